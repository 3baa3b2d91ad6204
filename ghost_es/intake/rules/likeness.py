"""When two phrases name the same thing, and so when a document lists the same options twice."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

from ghost_es.intake.keys import essence
from ghost_es.intake.rules import Contest, Option, headings, options
from ghost_es.intake.tree import Node, outline

_FILLER = re.compile(
    "an?|the|of|to|in|on|for|and|or|with|by|as|at|is|are|be|its?|we|will|our|this|that|use|using|used|option|approach"
    "|based|via"
)

MAX_OPTIONS = 60  # pairing is quadratic, and a longer list is a catalogue that nobody repeats


@lru_cache(maxsize=4096)
def words(text: str) -> frozenset[str]:
    return frozenset(_stems(text, limit=60))


def mentions(text: str, name: str) -> bool:
    """Whether the words of the name stand together in the text."""
    return bool(words(name)) and f" {' '.join(_stems(name))} " in f" {' '.join(_stems(text))} "


def opens_with(text: str, name: str) -> bool:
    return bool(words(name)) and _stems(text)[: len(_stems(name))] == _stems(name)


@lru_cache(maxsize=4096)
def _stems(text: str, limit: int = 200) -> tuple[str, ...]:
    telling = (word for word in re.findall(r"[^\W_]+[+#]*", text.casefold())[:limit] if not _FILLER.fullmatch(word))
    return tuple(re.sub(r"(?<=\w{3})(?:ing|ions?|ed|es|e|s)$", "", word) for word in telling)


def overlap(these: frozenset[str], those: frozenset[str]) -> float:
    """The share of these words that are among those."""
    return sum(word in those or any(_mistyped(word, other) for other in those) for word in these) / max(1, len(these))


def _mistyped(word: str, other: str) -> bool:
    if word[:2] != other[:2] or abs(len(word) - len(other)) > 1 or min(len(word), len(other)) < 4:
        return False
    return word.isalpha() and other.isalpha() and SequenceMatcher(None, word, other).ratio() >= 0.85


def merged(contests: list[Contest], root: Node) -> list[Contest]:
    kept: list[Contest] = []
    for contest in contests:
        if not any(_absorb(earlier, contest) for earlier in reversed(kept[-3:])):
            kept.append(contest)
    if tabled := [contest for contest in kept if contest.path[-1].kind == "table"]:
        sections = {essence(options.named(node.label, 0).title): node for node in outline(root)}
        for option in (option for contest in tabled for option in contest.options):
            if not option.description and (section := sections.get(essence(option.title))):
                _fill(option, options.from_block(section))
    return kept


def _absorb(first: Contest, second: Contest) -> bool:
    if max(len(first.options), len(second.options)) > MAX_OPTIONS or not _same_question(first, second):
        return False
    pairs = _pair(first.options, second.options)
    details = headings.name_of(second.heading).startswith("pros")
    if not details and 2 * len(pairs) <= min(len(first.options), len(second.options)):
        return False
    spare_first = [option for option in first.options if option not in pairs.values() and not option.doubt]
    spare_second = [option for option in second.options if option not in pairs and not option.doubt]
    if details and len(spare_first) == len(spare_second):  # reworded past recognition, but in the same order
        pairs |= zip(spare_second, spare_first, strict=True)
    for option in second.options:
        if option in pairs:
            if second.stance == "rejected":  # the design was described the first time, so this says why it lost
                option.description, option.objections = [], option.description + option.objections
            _fill(pairs[option], option)
        else:
            if details and (spare_first or pairs):
                option.doubt = option.doubt or f'it is not listed under "{first.heading}"'
            first.options.append(option)
        if second.stance == "rejected":
            kept = pairs.get(option, option)
            kept.verdict = kept.verdict or "lost"
    return True


def _same_question(first: Contest, second: Contest) -> bool:
    """Two decisions of one document may each reject Redis, and those are two rejections."""
    are_together = first.path[-2] in second.path or second.path[-2] in first.path
    if not are_together and {first.stance, second.stance}.isdisjoint(("options", "shared")):
        return False
    return first.heading != second.heading or first.path[-1].kind != second.path[-1].kind


def _pair(first: list[Option], second: list[Option]) -> dict[Option, Option]:
    scored = [(_likeness(a, place, b), a, b) for place, a in enumerate(first, start=1) for b in second]
    pairs: dict[Option, Option] = {}
    for likeness, a, b in sorted(scored, key=lambda entry: -entry[0]):
        if likeness >= 0.6 and b not in pairs and a not in pairs.values():
            pairs[b] = a
    return pairs


def _likeness(a: Option, place: int, b: Option) -> float:
    if essence(a.title) == essence(b.title):
        return 3
    ours, theirs = words(a.title), words(b.title)
    shared = (overlap(ours, theirs) + overlap(theirs, ours)) / 2
    same_id = b.id == (a.id or str(place)) and (shared or any(options.is_only_a_number(o.title) for o in (a, b)))
    return shared + 1 if same_id else shared


def _fill(option: Option, other: Option) -> None:
    if options.is_unnamed(option):
        option.title = other.title
    option.id = option.id or other.id
    option.aliases.append(other.title)
    if option.verdict is None or other.verdict == "won":
        option.verdict = other.verdict
    option.description += other.description
    option.objections += other.objections
    option.salvage += other.salvage
