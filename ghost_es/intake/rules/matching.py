"""The ways in which a decision names an option: by its very title, by number, or in other words."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ghost_es.intake.keys import essence
from ghost_es.intake.rules import cues
from ghost_es.intake.rules.likeness import overlap, words
from ghost_es.intake.rules.model import Option
from ghost_es.intake.rules.titles import ID, KIND
from ghost_es.intake.text import any_of, sentences

MAX_HEAD_WORDS = 18

_LABEL = re.compile(
    r"^(?:chosen|selected|recommended) (?:option|alternative|approach)s?: ?|^the (?:chosen|selected) \w+ is ", re.I
)
_QUOTED = re.compile(r"[\"“](.+)[\"”]")
_CONCESSION = re.compile(
    r"^(?:while|although|though|unlike|instead of|rather than|despite|given|since|because)\b[^,]*,", re.I
)
_REPLACED = any_of(
    r"\breplac\w+ .+? (?:with|by)\b", r"\b(?:switch|mov|migrat)\w+ (?:\w+ )?from .+? to\b", r"\((?:not|no|vs)\b[^()]*\)"
)
_CONTRAST = re.compile(
    r"\b(?:because|since|rather than|instead of|as opposed to|in place of|compared (?:to|with)|unlike|whereas|without"
    r"|over|vs|not|no|never|but)\b|n['’]t\b",
    re.I,
)
_DISMISSES = re.compile(r"\b(?:reject\w*|ruled? out|discard\w*|dismiss\w*|too \w+|against|would|fails?|lacks?)\b", re.I)
_IDS = re.compile(
    rf"\b{KIND}e?s? #?\(?({ID}\b(?:\)?(?:, | and | ?[+&/] ?| with | plus )\(?{ID}\b(?! [a-z]{{4}}))*)", re.I
)
_CHOSEN_ID = re.compile(rf"\b(?:chose|picked|selected|went with) \(?({ID})(?=[).,:]| ?$)", re.I)
_BARE_IDS = re.compile(rf"^\W*({ID}(?:(?:, | and | ?[+&] ?){ID})*)(?:$|[.:,)]| [—–(-])", re.I)
_ORDINALS = ["first", "second", "third", "fourth", "fifth"]
_ORDINAL = re.compile(rf"\b({'|'.join(_ORDINALS)}) (?:{KIND}|one)\b", re.I)


class Match(NamedTuple):
    winners: list[Option]
    suspects: list[Option]  # too like the choice to be called losers


def choices(passages: Sequence[str]) -> list[str]:
    """What the passages affirm: the opening clause, and later ones that choose. "A rather than B" affirms only A."""
    said = [sentence for passage in passages for sentence in sentences(_LABEL.sub("", passage))]
    affirmed = []
    for at, sentence in enumerate(said[:30]):
        reason_free = re.split(r",? because\b", sentence, maxsplit=1, flags=re.I)[0]
        if at == 0 and _QUOTED.match(reason_free):
            affirmed.append(reason_free)
        elif at == 0 or cues.CHOOSES.search(sentence) or said[at - 1].endswith(":"):
            clause = _CONTRAST.split(_REPLACED.sub("", _CONCESSION.sub("", sentence)), maxsplit=1)[0]
            is_denied = re.search(r"\b(?:is|was|are|were|will|do|does|did|ca|wo) ?$", clause, re.I)
            affirmed += [] if is_denied or _DISMISSES.search(clause) else [clause]
    return affirmed


def exactly(options: Sequence[Option], passages: Sequence[str]) -> list[Option]:
    """Options whose very title is the choice, which holds even if the title has a "not" or an "over" in it."""
    opening = _LABEL.sub("", passages[0]) if passages else ""
    choice = essence(re.split(r",? because\b|\. ", opening, maxsplit=1, flags=re.I)[0])
    return [option for option in options if choice and choice in map(essence, (option.title, *option.aliases))]


def by_number(options: Sequence[Option], clauses: Sequence[str], *, positional: bool) -> list[Option]:
    listed = [hit for clause in clauses for naming in (_IDS, _BARE_IDS, _CHOSEN_ID) for hit in naming.findall(clause)]
    ids = {one.upper() for found in listed for one in re.findall(rf"\b{ID}\b", found, re.I)}
    places = {_ORDINALS.index(found.lower()) + 1 for clause in clauses for found in _ORDINAL.findall(clause)}
    return [
        option
        for place, option in enumerate(options, start=1)
        if (option.id or str(option.position or (place if positional else ""))) in ids or place in places
    ]


def by_name(options: Sequence[Option], clauses: Sequence[str]) -> Match:
    """For a list that holds the winner: the option most like the choice, if one stands out."""
    winners: list[Option] = []
    suspects: list[Option] = []
    common = frozenset.intersection(*(words(o.title) for o in options)) if len(options) > 1 else frozenset[str]()
    for clause in clauses:
        said = words(clause) - common
        scores = {option: _scores(option, said, common) for option in options}
        best = max(options, key=lambda option: sum(scores[option]))
        shared = sorted(len((words(option.title) - common) & said) for option in options)
        stands_out = len(words(best.title) & said) >= 3 * max([1, *shared[:-1]])  # two long phrases share only a core
        if max(scores[best]) < 0.6 and not stands_out:
            suspects += [option for option in options if scores[option][0] >= 0.5]
            continue
        own = said - words(best.title)  # a rival counts only for what it explains that the best does not
        rivals = [o for o in options if o is not best and scores[o][0] >= 0.5 and overlap(words(o.title) - common, own)]
        ties = [o for o in options if o is not best and sum(scores[best]) - sum(scores[o]) < 0.15]
        winners += [] if ties else [best]
        suspects += [best, *rivals, *ties]
    return Match(list(dict.fromkeys(winners)), suspects)


def restating(options: Sequence[Option], clauses: Sequence[str]) -> list[Option]:
    """For a list that should hold only losers: any option that says what the choice says."""
    # A long decision mentions much in passing, so only its head counts.
    heads = [words(" ".join(clause.partition(";")[0].split()[:MAX_HEAD_WORDS])) for clause in clauses]
    names = {option: words(option.title.partition(" (")[0] if option.id else option.title) for option in options}
    return [option for option in options if any(overlap(names[option], head) > 0.75 for head in heads)]


def opening(options: Sequence[Option], decision: str) -> list[Option]:
    """Options whose title is the decision's first words, whatever the rest of that sentence goes on to deny."""
    said = decision.split()
    return [o for o in options if words(o.title) and words(o.title) == words(" ".join(said[: len(o.title.split())]))]


def closest(options: Sequence[Option], clauses: Sequence[str]) -> list[Option]:
    """The options whose own words, those that no rival has, are most in the choice."""
    said = frozenset[str]().union(*map(words, clauses))
    texts = {option: words(" ".join([option.title, *option.description[:2]])) for option in options}
    counts = Counter(word for text in texts.values() for word in text)
    own = {option: {word for word in text & said if counts[word] == 1} for option, text in texts.items()}
    scores = {option: len(own[option]) + len(own[option] & words(option.title)) for option in options}
    best = max(2, *scores.values())
    return [option for option in options if scores[option] == best]


def _scores(option: Option, said: frozenset[str], common: frozenset[str]) -> tuple[float, float]:
    """How much of the title is in the choice, and how much of the choice is in the title."""
    names = [words(name) - common for name in (option.title, *option.aliases)]
    return max(((overlap(name, said), overlap(said, name)) for name in names), key=sum)
