"""Finds what a document chose, and which option that is. In doubt an option is held back: it may have shipped."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import NamedTuple

from ghost_es.intake.keys import essence
from ghost_es.intake.rules import cues, headings, options
from ghost_es.intake.rules.header import Header, passages
from ghost_es.intake.rules.headings import means
from ghost_es.intake.rules.likeness import overlap, words
from ghost_es.intake.rules.model import Contest, Option
from ghost_es.intake.rules.options import ID, KIND
from ghost_es.intake.text import any_of, joined, plain, sentences
from ghost_es.intake.tree import Node, unlisted, walk

MAX_STATEMENTS = 4

_DECIDES = re.compile("decision|recommend|conclusion|outcome|choice|winner|chosen|selected|preferred", re.I)
_PREFIXED = re.compile(r"(?P<label>[^:—–]{1,40}?)(?::| [—–-]) (?P<rest>.+)")
_NUMBERED = re.compile(r"\W*(?:[\d.]+ )?(?:decision|d)[ -]?\d+\b\W*(?P<rest>.*)", re.I)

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


@dataclass(frozen=True)
class Decision:
    node: Node
    said: list[str]  # its passages, the choice first
    names_an_option: bool  # "Chosen option: ..." promises that the winner is in the list

    @property
    def text(self) -> str:
        return joined(self.said)


class Match(NamedTuple):
    winners: list[Option]
    suspects: list[Option]  # too like the choice to be called losers


def find_winner(contest: Contest, stated: list[Decision], header: Header, *, trust_numbers: bool) -> Match:
    real = [option for option in contest.options if not option.doubt]
    marked = [option for option in real if option.verdict == "won"]
    unmarked = [option for option in real if option.verdict not in ("lost", "salvage")]
    if contest.stance == "rejected":
        return Match(marked, [])
    stated = [decision for decision in stated if not cues.UNDECIDED.search(decision.said[0])]
    clauses = [clause for decision in stated for clause in choices(decision.said)]
    holds_winner = contest.stance == "options" or any(decision.names_an_option for decision in stated)

    named = [option for decision in stated for option in exactly(real, decision.said)]
    if not unmarked:  # a column of "Why rejected" marks even the winner's row
        return Match(marked or named, [])
    beside = _in_passing(node for node in contest.blocks if node.kind == "paragraph")
    numbered = by_number(real, clauses, positional=holds_winner) or by_number(
        real, _in_passing(walk(contest.blocks)) or ([] if stated else _elsewhere(header)), positional=holds_winner
    )
    if sure := list(dict.fromkeys(marked + named + (numbered if trust_numbers else []))):
        if len(sure) == 1 and any(cues.TAKES_BOTH.search(decision.said[0]) for decision in stated):
            return Match(sure, unmarked)
        unnumbered = [option for option in unmarked if not option.id]
        return Match(sure, [] if named else numbered + restating(unnumbered, clauses[:1]))
    if holds_winner:
        return by_name(unmarked, clauses or beside)
    is_numbered = any(option.id or option.position for option in real)
    if not is_numbered and any(map(options.mentions_a_number, clauses[:1])) and stated[0].node.line > real[0].line:
        return Match([], unmarked)  # the number is from another list, which may name these in other words
    poses_the_question = re.search(r"\b(?:vs|versus|or)\b", header.title, re.IGNORECASE)
    if any(decision.node.kind == "section" for decision in stated) and not poses_the_question:
        clauses += choices([header.title])  # a decision record's title names its choice
    suspects = restating(unmarked, clauses + beside)
    suspects += opening(unmarked, stated[0].text) if stated else []
    if stated and len(unmarked) == 1 and len(real) > 2 and not unmarked[0].objections:
        suspects += unmarked  # all the others were rejected in so many words
    if header.is_rejected:
        suspects += closest(unmarked, header.preferred) + restating(unmarked, header.preferred)
    if stated and len(real) > 1:
        suspects += _unopposed(real) + _described(real, stated, contest)
    if contest.stance == "mixed":  # a bare name that the summary uses too
        proposal = words(header.proposal)
        suspects += [o for o in unmarked if not o.description and words(o.title) <= proposal]
    return Match([], suspects)


def _unopposed(options: list[Option]) -> list[Option]:
    """Praised, with nothing said against it."""
    return [o for o in options if not o.objections and any(map(cues.PRAISES.search, o.description))]


def _described(options: list[Option], stated: list[Decision], contest: Contest) -> list[Option]:
    """Alternatives that lead up to the decision usually hold it, whatever it is called by then."""
    if stated[0].node.line < contest.path[-1].line:
        return []
    return closest(options, [clause for decision in stated for clause in choices(decision.said)])


def _elsewhere(header: Header) -> list[str]:
    """With no Decision to say so, the choice may be made under "Why this approach" or "Proposal"."""
    sections = (*header.sections(headings.RATIONALE), *header.sections(headings.PROPOSAL))
    return _in_passing(node for section in sections for node in section.skim(options.mentions_a_number))


def _in_passing(nodes: Iterable[Node]) -> list[str]:
    """What is chosen amid the options: a closing "We went with the second" falls under the last one's heading."""
    choosing = []
    for node in nodes:
        if headings.means(headings.DECISION, node.label):
            choosing += [] if cues.is_a_verdict(node.rest) else [plain(node.rest)]
        elif node.kind != "code" and cues.CHOOSES.search(node.text):
            choosing += filter(cues.HAS_CHOSEN.search, sentences(plain(node.text)))
    return [clause for passage in choosing for clause in choices([passage])]


class Decisions:
    def __init__(self, header: Header) -> None:
        self._header = header
        self._within: dict[Node, list[Decision]] = {}
        loosely = islice(header.sections(headings.SETTLEMENT), MAX_STATEMENTS)
        self._settlements = {node: list(islice(passages(node.children), 8)) for node in loosely}

    def of(self, contest: Contest) -> tuple[Node, list[Decision]]:
        """The innermost part of the document around the contest that states a decision, and what it states."""
        opener = contest.path[-1]
        for scope in reversed(contest.path):
            if scope is opener and not contest.heading:  # that is the first option, and not a heading over them
                continue
            if found := self._nearest(self._stated_in(scope), opener):
                return scope, found
            if scope is not opener and (own := _as_decision(scope, ())) is not None:
                return scope, [own]
            numbered = _NUMBERED.match(plain(scope.label))
            if numbered and scope is not opener and contest.stance != "options":
                return scope, [Decision(scope, [numbered["rest"], *passages(_unlabelled(scope.children))], False)]
        stated = [(key, value) for key, value in self._header.metadata.items() if isinstance(value, str)]
        root = contest.path[0]
        named = [Decision(root, [value], True) for key, value in stated if re.match("chosen|selected|recommended", key)]
        return root, named or self._settled(contest)

    def _settled(self, contest: Contest) -> list[Decision]:
        """Alternatives need no decision to have lost, so for them a looser heading counts only if its text chooses."""
        beside = (node for node in self._settlements if node not in contest.path and node not in contest.blocks)
        found = (Decision(node, said, False) for node in beside if (said := self._settlements[node]))
        return [d for d in found if contest.stance == "options" or cues.HAS_CHOSEN.search(d.said[0])][:1]

    def _stated_in(self, scope: Node) -> list[Decision]:
        if scope not in self._within:
            blocks = list(unlisted(scope.children))
            found = (_as_decision(node, blocks[at + 1 : at + 6]) for at, node in enumerate(blocks) if node.label)
            self._within[scope] = [decision for decision in found if decision]
        return self._within[scope]

    @staticmethod
    def _nearest(found: list[Decision], opener: Node) -> list[Decision]:
        """Where a label repeats, each is about its own question. Alternatives follow theirs; options precede it."""
        labels = {headings.name_of(re.split(r"[:\d]", d.node.label)[0]) for d in found[: MAX_STATEMENTS + 1]}
        if len(labels) == len(found):
            return found
        before = bisect(found, opener.line, key=lambda decision: decision.node.line)
        follows = headings.stance_of(opener.label) in ("options", None)
        return found[before : before + 1] if follows or not before else found[before - 1 : before]


def _as_decision(node: Node, following: Sequence[Node]) -> Decision | None:
    label, said = node.label, node.rest
    if not _DECIDES.search(label):
        return None
    if not means(headings.DECISION, label):
        prefixed = _PREFIXED.fullmatch(plain(label))
        if not prefixed or not _is_decision_label(prefixed["label"], node):
            return None
        label, said = prefixed["label"], f"{prefixed['rest']} {said}"
    if node.kind != "section" and said and cues.is_a_verdict(said):
        return None
    body = node.children if node.kind != "paragraph" else _unlabelled(following) if said[-1:] in ("", ":") else []
    weighs = [child for child in body if child.kind != "table" and not headings.stance_of(child.label)]
    own = [child for child in weighs if child.kind != "section"] or weighs[:1]
    text = [passage for passage in (plain(said), *islice(passages(own), 8)) if passage]
    explicit = re.search(r"\b(chosen|selected|recommended) (option|alternative)\b", f"{label} {text[:1]}", re.I)
    return Decision(node, text, bool(explicit)) if text else None


def _is_decision_label(label: str, node: Node) -> bool:
    """A numbered heading is about its own section only, but a numbered lead-in heads the lines after it."""
    return means(headings.DECISION, label) or (node.kind == "paragraph" and bool(_NUMBERED.match(label)))


def _unlabelled(nodes: Sequence[Node]) -> list[Node]:
    first = list(takewhile(lambda node: node.kind != "section", nodes[:4]))
    return list(takewhile(lambda node: not headings.is_field(node.label) and not headings.stance_of(node.label), first))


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
