"""Whether a comparison points the same way as the two readings that it speaks of."""

import re
from itertools import permutations

from ghost_es.pipeline.evidence import Kind, Reading
from ghost_es.pipeline.validate.clauses import is_denied
from ghost_es.pipeline.validate.counts import FAILURES
from ghost_es.pipeline.validate.labels import (
    ASPECTS,
    are_alike,
    at_the_scale_of,
    kinds_in,
    labels_of,
    opening_of,
    spoken,
)

MARGIN = 1.02
_LESS: dict[Kind, bool] = {"time": True, "size": True, "failures": True, "rate": True, "other": True}
_BETTER: dict[Kind, bool] = {"time": True, "size": True, "failures": True, "rate": False, "other": False}
# Words for one end of a scale, words for the other, and for each kind of reading whether the first end is the lower.
_SCALES: list[tuple[str, str, dict[Kind, bool]]] = [
    (
        r"faster|fastest|quicker|quickest|sooner|sped up|more quickly",
        r"slower|slowest|slowed|more slowly",
        {"time": True, "rate": False},
    ),
    (r"more (?:accurate|reliable)|safer", r"less (?:accurate|reliable)", {"failures": True}),
    (r"smaller|smallest|leaner|leanest|lighter|more compact", r"larger|largest|bigger|biggest|heavier", {"size": True}),
    (r"shorter|shortest", r"(?<!no )longer|longest|(?:times|twice) as long", {"time": True, "other": True}),
    (r"cheaper|cheapest", r"costlier|dearer|more (?:expensive|costly)", {"time": True, "size": True, "rate": False}),
    (
        r"(?:fewer|less|lower)(?! than \d)|fewest|lowest|(?<!at )least|cut|reduced|halved|lowered|saved",
        r"(?:more|higher|greater)(?! than \d)|highest|the most|(?:times|twice) as m(?:any|uch)|raised",
        _LESS,
    ),
    (
        r"beats?|out(?:perform|pac|r[au]n)\w*|overtook|edged out|won|wins|winner|ahead|better|best",
        r"lost (?:out )?to|loses to|trail(?:ed|s)|lagged|behind|worse",
        _BETTER,
    ),
]
_WANTED = re.compile(r"recall|precision|accura|hit|pass|correct|cover|success|found|caught", re.IGNORECASE)
_RIVAL = re.compile(r"\b(?:than|compared|relative to|versus|vs|against|as(?! (?:many|much|long)))\b", re.IGNORECASE)
_TAKES_AN_OBJECT = re.compile(r"beat|out|overt|edged|ahead|los|trail|lagged|behind|w[oi]n", re.IGNORECASE)
_CAUSES = re.compile(r"cut|reduced|halved|lowered|saved|raised|sped|slowed", re.IGNORECASE)
_GOES_ON = re.compile(r" ?(?:but |yet )?(?:\w+ing|\w+ed|was|were|took|ran|made|had) (?:far |much |also )?")
_DESCRIBES = re.compile(r"(?:^\W*|\b(?:on|at|for|of|with|in) )(?:the |a |its )?$", re.IGNORECASE)
_DERIVED = re.compile(
    r"\b(?:surprise|advantage|difference|gap between|gains?|benefit|(?:bigger|larger) (?:lead|win))\b"
)
_NO_NOUN = re.compile(r"\W*$| (?:than|often|for|with|in|on|at|under|by)\b")
_SCENE = re.compile(r"\b(?:on|at|for|in|under|with|when|while|during|once|as)\b.*", re.IGNORECASE)

Pair = tuple[Reading, Reading]


class Comparisons:
    def __init__(self, measured: list[Reading]) -> None:
        self._readings = measured
        self._labels = {reading: labels_of(reading) for reading in self._readings}
        taken = {(reading.labels, reading.setting) for reading in self._readings}
        self._pairs = [  # at one scale, wherever both were measured at it
            (a, b)
            for a, b in permutations(self._readings, 2)
            if (a.value or b.value) and are_alike(a, b)
            if (a.setting == b.setting or (b.labels, a.setting) not in taken)
        ]

    def against(self, clause: str, sentence: str) -> list[Reading]:
        for low, high, lower_is in _SCALES:
            for found in re.finditer(rf"\b(?:({low})|{high})\b", clause, re.IGNORECASE):
                before, after = clause[: found.start()], clause[found.end() :]
                if is_denied(before) or _DERIVED.search(clause) or (_DESCRIBES.search(before) and "than" not in after):
                    continue  # "on the larger input" compares nothing
                pairs = self._fittest(self._on_the_scale(lower_is, before, after), *_sides(found, sentence), sentence)
                wrong = [p for p in pairs if _exceeds(*(p if lower_is[p[0].kind] == bool(found[1]) else p[::-1]))]
                is_a_superlative = found[0].endswith("st")  # which any one rival undoes
                is_wrong = dict(wrong).keys() == dict(pairs).keys() if is_a_superlative else wrong == pairs
                return [*wrong[-1]] if wrong and is_wrong else []
        return []

    def _on_the_scale(self, lower_is: dict[Kind, bool], before: str, after: str) -> list[Pair]:
        pairs = [pair for pair in self._pairs if pair[0].kind in lower_is]
        if lower_is is _LESS:  # more of what?
            nearby = before.split()[-1:] + after.partition(" than")[0].split()[:4]
            what = before + after if _NO_NOUN.match(after) else " ".join(nearby)
            return [(a, b) for a, b in pairs if a.kind in kinds_in(what) or self._counted(a, b, what)]
        if len(lower_is) > 2:  # better at what?
            kinds = kinds_in(before + after) or lower_is
            return [(a, b) for a, b in pairs if a.kind in kinds and (a.kind != "other" or _WANTED.search(a.name))]
        return pairs

    def _counted(self, one: Reading, other: Reading, clause: str) -> bool:
        name = self._labels[one] & self._labels[other]
        is_a_failure = one.kind == "failures" and re.search(rf"\b(?:often|{'|'.join(FAILURES)})\b", clause, re.I)
        return bool(is_a_failure or spoken(spoken(name, one.name), clause))

    def _fittest(self, pairs: list[Pair], head: str, subject: str, rival: str, sentence: str) -> list[Pair]:
        """The pairs that fit best. One side may go unnamed, or be called by a word that the evidence does not use."""
        every = frozenset[str]().union(*self._labels.values())
        said, in_subject, in_rival = (spoken(every, text) for text in (sentence, subject, rival))
        heads = [spoken(every - ASPECTS, text) for text in (head, _SCENE.sub("", rival))]
        is_open = not re.search(r"\d|budget|limit|target|before|usual|hoped|sounds|looks", rival)
        at_scale = at_the_scale_of(self._readings, sentence)
        fits: dict[tuple[int, ...], list[Pair]] = {}
        for ours, theirs in pairs:
            a, b = self._labels[ours], self._labels[theirs]
            is_named = bool((a - b) & in_subject and (b - a) & in_rival)
            is_implied = is_open and not (a ^ b) & ASPECTS and bool((a - b) & heads[0] or (b - a) & heads[1])
            is_crossed = (b - a) & in_subject or (a - b) & in_rival
            if (is_named or is_implied) and not is_crossed:
                fit = (is_named, len(a & b & said), ours in at_scale, -len((a ^ b) - said) * is_named)
                fits.setdefault(fit, []).append((ours, theirs))
        return fits[max(fits)] if fits else []


def _sides(comparative: re.Match[str], sentence: str) -> tuple[str, str, str]:
    """The words that must name the subject if its rival is not named; all those about it; and those about its rival."""
    before, after = comparative.string[: comparative.start()], comparative.string[comparative.end() :]
    head = _SCENE.sub("", before.removeprefix(opening_of(before)))
    if _GOES_ON.fullmatch(before) and not sentence.startswith(before):  # ", sending fewer requests"
        head = before = " ".join(sentence.removeprefix(opening_of(sentence)).split()[:2])
    if _CAUSES.match(comparative[0]):  # in "a second random draw cut the wait", random is not what did it
        head = re.sub(r"^\W*(?:the |an? )?(\S*).*", r"\1", head, flags=re.IGNORECASE)
    if than := _RIVAL.search(after):
        return head, f"{before} {after[: than.start()]}", after[than.end() :]
    return (head, before, after) if _TAKES_AN_OBJECT.match(comparative[0]) else (head, f"{before} {after}", "")


def _exceeds(one: Reading, other: Reading) -> bool:
    return one.amount > other.amount * MARGIN
