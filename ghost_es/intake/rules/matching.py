"""Finds what a document chose, and which option that is. In doubt an option is held back: it may have shipped."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice, takewhile
from typing import NamedTuple

from ghost_es.intake.keys import essence
from ghost_es.intake.rules import Contest, Option, cues, headings
from ghost_es.intake.rules.header import Header
from ghost_es.intake.rules.headings import means
from ghost_es.intake.rules.likeness import MAX_OPTIONS, mentions, opens_with, overlap, words
from ghost_es.intake.rules.options import ID, KIND, mentions_a_number
from ghost_es.intake.text import any_of, joined, plain, sentences, standing
from ghost_es.intake.tree import Node, passages, unlisted, walk

MAX_STATEMENTS = 4

_DECIDES = re.compile("decision|recommend|conclusion|outcome|choice|winner|chosen|selected|preferred", re.I)
_PREFIXED = re.compile(r"(?P<label>[^:—–]{1,40}?)(?::| [—–-]) (?P<rest>.+)")
_NUMBERED = re.compile(r"\W*(?:[\d.]+ )?(?:decision|d)[ -]?\d+[a-z]?\W* (?P<rest>.*)", re.I)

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
_POSES_A_QUESTION = re.compile(r"\b(?:vs|versus|or)\b|\?", re.I)
_LEADS_IN = re.compile(r"(?!.*\b(?:because|reasons?|why|rationale)\b).*[^.]", re.I)
_ORDINALS = ["first", "second", "third", "fourth", "fifth"]
_ORDINAL = re.compile(rf"\b({'|'.join(_ORDINALS)}) (?:{KIND}|one)\b", re.I)


class Decision(NamedTuple):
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
    if contest.stance == "rejected" or (contest.stance == "shared" and contest.heading):
        return Match(marked if contest.stance == "rejected" else [], [])
    stated = [decision for decision in stated if not cues.UNDECIDED.search(decision.said[0])]
    clauses = [clause for decision in stated for clause in choices(decision.said)]
    beside = _in_passing(node for node in contest.blocks if node.kind == "paragraph")
    named = [option for decision in stated for option in _exactly(real, decision.said[0])]
    if not unmarked:  # a column of "Why rejected" marks even the winner's row
        return Match(marked or named, [])
    in_passing = _in_passing(walk(contest.blocks)) or ([] if stated else _elsewhere(header))
    numbered = _by_number(real, clauses) or _by_number(real, in_passing)
    said = [_CONTRAST.split(sentence)[0] for decision in stated for sentence in sentences(decision.text)[:30]]
    suspects = _spoken_for(unmarked, said) + [o for o in unmarked if said and opens_with(said[0], o.title)]
    if sure := list(dict.fromkeys(marked + named + (numbered if trust_numbers else []))):
        if len(sure) == 1 and any(cues.TAKES_BOTH.search(decision.said[0]) for decision in stated):
            return Match(sure, unmarked)
        unnumbered = [option for option in unmarked if not option.id]
        return Match(sure, [] if named else suspects + numbered + _restating(unnumbered, clauses[:1]))
    if contest.stance == "options" or any(decision.names_an_option for decision in stated):
        match = _by_name(unmarked, clauses or beside)
        if match.winners:  # what seems one more option may be a question, with the chosen answer listed under it
            asking = [o for o in unmarked if any(mentions(" ".join(clauses), text) for text in o.description[:8])]
            return Match(match.winners, match.suspects + asking + _spoken_for(unmarked, said[1:]))
        # What opens a decision without being a sentence is a subtitle, or leads in to a list of choices.
        led_in = [text for decision in stated if _LEADS_IN.fullmatch(decision.said[0]) for text in decision.said]
        later = [clause for text in led_in for clause in choices([text]) if not cues.HARMS.search(clause)]
        winners = [option for option in suspects if any(mentions(clause, option.title) for clause in later)]
        return Match(winners, match.suspects + suspects + _by_name(unmarked, later).winners)
    is_numbered = any(option.id or option.position for option in real)
    if not is_numbered and any(map(mentions_a_number, clauses[:1])) and stated[0].node.line > real[0].line:
        return Match([], unmarked)  # the number is from another list, which may name these in other words
    # A heading over the alternatives names the choice, unless it poses the question.
    above = [header.title] if any(decision.node.kind == "section" for decision in stated) else []
    above = [name for name in above + header.topics(contest.path[:-1])[-1:] if not _POSES_A_QUESTION.search(name)]
    suspects += _restating(unmarked, clauses + beside + [clause for name in above for clause in choices([name])])
    if header.is_rejected:
        suspects += _restating(unmarked, header.preferred)
    if stated and len(real) > 1 and stated[0].node.line > contest.path[-1].line:
        suspects += _closest(real, clauses)  # alternatives that lead up to the decision usually hold it
    return Match([], suspects + _unopposed(real, words(clauses[0])) if clauses else suspects)


def _spoken_for(options: Sequence[Option], clauses: Sequence[str]) -> list[Option]:
    """Those that a decision names without finding fault. It may have chosen several."""
    kind = [clause for clause in clauses if not cues.OBJECTS.search(clause) and not _DISMISSES.search(clause)]
    return [option for option in options if any(mentions(clause, _name(option)) for clause in kind)]


def _name(option: Option) -> str:
    """A numbered option's title often ends with a gloss, which nobody repeats."""
    return option.title.partition(" (")[0] if option.id else option.title


def _unopposed(options: Sequence[Option], choice: frozenset[str]) -> list[Option]:
    """A winner among the alternatives is described as the choice is, or has nothing against it where the others do."""
    told = {option: joined(option.description) for option in options if not option.verdict}
    spared = [option for option, text in told.items() if not option.objections and not cues.HARMS.search(text)]
    if len(options) > 1 and len(told) == 1 and spared:
        return spared
    lengthy = [option for option, text in told.items() if len(sentences(joined([text, *option.objections]))) > 1]
    echoes = [o for o in lengthy if overlap(choice, words(told[o])) > (0.3 if [o] == spared else 0.7)]
    return [o for o in spared if cues.PRAISES.search(told[o])] + (echoes if len(echoes) < len(options) else [])


def _elsewhere(header: Header) -> list[str]:
    """With no Decision to say so, the choice may be made under "Why this approach" or "Proposal"."""
    sections = (*header.sections(headings.RATIONALE), *header.sections(headings.PROPOSAL))
    return _in_passing(node for section in sections for node in section.skim(mentions_a_number))


def _in_passing(nodes: Iterable[Node]) -> list[str]:
    """What is chosen amid the options: a closing "We went with the second" falls under the last one's heading."""
    choosing = []
    for node in nodes:
        if means(headings.DECISION, node.label):
            choosing += [] if cues.is_a_verdict(node.rest) else [plain(node.rest)]
        elif node.kind != "code" and cues.CHOOSES.search(node.text):
            choosing += filter(cues.HAS_CHOSEN.search, sentences(plain(node.text)))
    return [clause for passage in choosing for clause in choices([passage])]


class Decisions:
    def __init__(self, header: Header) -> None:
        self._header = header
        self._stated_in = cache(_stated_in)
        loosely = islice(header.sections(headings.SETTLEMENT), MAX_STATEMENTS)
        self._settlements = {node: list(passages(node.children, most=8)) for node in loosely}

    def of(self, contest: Contest) -> tuple[Node, list[Decision]]:
        """The innermost part of the document around the contest that states a decision, and what it states."""
        opener = contest.path[-1]
        for scope in reversed(contest.path):
            if scope is opener and not contest.heading:  # that is the first option, and not a heading over them
                continue
            if found := _nearest(self._stated_in(scope), opener):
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


def _stated_in(scope: Node) -> list[Decision]:
    blocks = list(unlisted(scope.children))
    found = (_as_decision(node, blocks[at + 1 : at + 6]) for at, node in enumerate(blocks) if node.label)
    return [decision for decision in found if decision]


def _nearest(found: list[Decision], opener: Node) -> list[Decision]:
    """Where a label repeats, each is about its own question. Alternatives follow theirs; options precede it."""
    labels = {headings.name_of(re.split(r"[:\d]", d.node.label)[0]) for d in found[: MAX_STATEMENTS + 1]}
    if len(labels) == len(found):
        return found
    before = bisect(found, opener.line, key=lambda decision: decision.node.line)
    follows = headings.stance_of(opener.label) in ("options", None)
    return found[before : before + 1] if follows or not before else found[before - 1 : before]


def _as_decision(node: Node, following: Sequence[Node]) -> Decision | None:
    label, said = re.sub(r"^([\w .]+) \([\w ,-]+\)$", r"\1", node.label), node.rest  # a heading may be dated
    if not _DECIDES.search(label):
        return None
    if not means(headings.DECISION, label):
        prefixed = _PREFIXED.fullmatch(plain(label))
        if not prefixed or not _is_decision_label(prefixed["label"], node):
            return None
        subtitle = "" if means(headings.DECISION, prefixed["rest"]) else prefixed["rest"]
        label, said = prefixed["label"], f"{subtitle} {said}".strip()
    if node.kind != "section" and said and cues.is_a_verdict(said):
        return None
    leads_in = node.kind == "paragraph" and said[-1:] in ("", ":")
    body = _unlabelled(following) if leads_in else node.children
    weighs = [child for child in body if child.kind != "table" and not headings.stance_of(child.label)]
    own = [child for child in weighs if child.kind != "section"] or weighs[:1]
    text = [passage for passage in (standing(said), *passages(own, most=8)) if passage]
    explicit = re.search(r"\b(chosen|selected|recommended) (option|alternative)\b", f"{label} {text[:1]}", re.I)
    return Decision(node, text, bool(explicit)) if text else None


def _is_decision_label(label: str, node: Node) -> bool:
    """A numbered heading is about its own section only, but a numbered lead-in heads the lines after it."""
    return means(headings.DECISION, label) or (node.kind == "paragraph" and bool(_NUMBERED.match(label)))


def _unlabelled(nodes: Sequence[Node]) -> list[Node]:
    first = takewhile(lambda node: node.kind != "section", nodes[:4])
    return list(takewhile(lambda node: not headings.is_field(node.label) and not headings.stance_of(node.label), first))


def choices(texts: Sequence[str]) -> list[str]:
    """What the passages affirm: the opening clause, and later ones that choose. "A rather than B" affirms only A."""
    said = [sentence for passage in texts for sentence in sentences(_LABEL.sub("", passage))]
    affirmed = []
    for at, sentence in enumerate(said[:30]):
        reason_free = re.split(r",? because\b", sentence, maxsplit=1, flags=re.I)[0]
        if at == 0 and _QUOTED.match(reason_free):
            affirmed.append(reason_free)
        elif (
            at == 0
            or cues.CHOOSES.search(sentence)
            or (at == 1 and said[0].endswith(":") and _LEADS_IN.fullmatch(said[0]))
        ):
            clause = _CONTRAST.split(_REPLACED.sub("", _CONCESSION.sub("", sentence)), maxsplit=1)[0]
            is_denied = re.search(r"\b(?:is|was|are|were|will|do|does|did|ca|wo) ?$", clause, re.I)
            affirmed += [] if is_denied or _DISMISSES.search(clause) else [clause]
    return affirmed


def _exactly(options: Sequence[Option], opening: str) -> list[Option]:
    """Options whose very title is the choice, which holds even if the title has a "not" or an "over" in it."""
    choice = essence(re.split(r",? because\b|\. ", _LABEL.sub("", opening), maxsplit=1, flags=re.I)[0])
    return [option for option in options if choice and choice in map(essence, (option.title, *option.aliases))]


def _by_number(options: Sequence[Option], clauses: Sequence[str]) -> list[Option]:
    listed = [hit for clause in clauses for naming in (_IDS, _BARE_IDS, _CHOSEN_ID) for hit in naming.findall(clause)]
    ids = {one.upper() for found in listed for one in re.findall(rf"\b{ID}\b", found, re.I)}
    places = {_ORDINALS.index(found.lower()) + 1 for clause in clauses for found in _ORDINAL.findall(clause)}
    numbered = [option for option in options if option.id or option.position]
    return [o for place, o in enumerate(numbered, start=1) if (o.id or str(o.position)) in ids or place in places]


def _by_name(options: Sequence[Option], clauses: Sequence[str]) -> Match:
    """For a list that holds the winner: those like the choice, unless another explains the same words better."""
    match = Match([], [])
    common = frozenset.intersection(*(words(o.title) for o in options)) if len(options) > 1 else frozenset[str]()
    for said in (words(clause) - common for clause in clauses):
        names = {option: words(option.title) - common for option in options}
        like = [option for option, name in names.items() if overlap(name, said) >= 0.5 or overlap(said, name) >= 0.6]
        for option in like[:MAX_OPTIONS]:
            name = names[option]
            if not any(name & said < names[o] & said or name & said == names[o] < name for o in like[:MAX_OPTIONS]):
                is_clear = max(overlap(name, said), overlap(said, name)) >= 0.6
                (match.winners if is_clear else match.suspects).append(option)
        match.suspects.extend(like[MAX_OPTIONS:])
    return Match(list(dict.fromkeys(match.winners)), match.suspects)


def _restating(options: Sequence[Option], clauses: Sequence[str]) -> list[Option]:
    """For a list that should hold only losers: any option that says what the choice says."""
    # A long decision mentions much in passing, so only its head counts.
    heads = [words(" ".join(clause.partition(";")[0].split()[:MAX_HEAD_WORDS])) for clause in clauses]
    return [option for option in options if any(overlap(words(_name(option)), head) > 0.75 for head in heads)]


def _closest(options: Sequence[Option], clauses: Sequence[str]) -> list[Option]:
    """The options whose own words, those that no rival has, are most in the choice."""
    said = frozenset[str]().union(*map(words, clauses))
    texts = {option: words(" ".join([option.title, *option.description[:2]])) for option in options}
    counts = Counter(word for text in texts.values() for word in text)
    own = {option: {word for word in text & said if counts[word] == 1} for option, text in texts.items()}
    scores = {option: len(own[option]) + len(own[option] & words(option.title)) for option in options}
    best = max(2, *scores.values())
    return [option for option in options if scores[option] == best]
