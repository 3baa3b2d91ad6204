"""Whether a claim points the same way as the measurements. It objects only if every reading that fits disagrees."""

import re
from collections.abc import Iterator
from itertools import permutations

from ghost_es.pipeline.evidence import Kind, Reading, readings, words_in
from ghost_es.pipeline.validate.clauses import asserted, is_denied
from ghost_es.pipeline.validate.labels import (
    ASPECTS,
    are_alike,
    at_the_scale_of,
    closest,
    kinds_in,
    labels_of,
    opening_of,
    spoken,
)

MARGIN = 1.02
FLAT_UNDER, GREW_FROM = 3.0, 1.05
MAX_COMPARED = 60
_LESS: dict[Kind, bool] = {"time": True, "size": True, "failures": True, "rate": True, "other": True}
_BETTER: dict[Kind, bool] = {"time": True, "size": True, "failures": True, "rate": False}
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
        _BETTER | {"other": False},
    ),
]
_WANTED = re.compile(r"recall|precision|accura|hit|pass|correct|cover|success|found|caught", re.IGNORECASE)
_RIVAL = re.compile(r"\b(?:than|compared|relative to|versus|vs|against|as(?! (?:many|much|long)))\b", re.IGNORECASE)
_TAKES_AN_OBJECT = re.compile(r"beat|out|overt|edged|ahead|los|trail|lagged|behind|w[oi]n", re.IGNORECASE)
_CAUSES = re.compile(r"cut|reduced|halved|lowered|saved|raised|sped|slowed", re.IGNORECASE)
_GOES_ON = re.compile(r" ?(?:but |yet )?(?:\w+ing|\w+ed|was|were|took|ran|made|had) (?:far |much |also )?")
_DESCRIBES = re.compile(r"(?:^\W*|\b(?:on|at|for|of|with|in) )(?:the |a |its )?$", re.IGNORECASE)
_NO_NOUN = re.compile(r"\W*$| (?:than|often|for|with|in|on|at|under|by)\b")
_SCENE = re.compile(r"\b(?:on|at|for|in|under|with|when|while|during|once|as)\b.*", re.IGNORECASE)
_FAILURES = (
    r"los[st]\w*|los(?:e|es|ing)|drop(?:s|ped)?(?! (?:to|from|by|below|off)\b)|miss(?:ed|es|ing)?|skip\w*|vanish\w+"
    r"|disappear\w+",
    r"duplicat\w+|dup(?:e?s)?|repeated|double\b(?! the)|twice(?! (?:as|the)\b)",
    r"colli\w+|clash\w*",
    r"stale|outdated|out of date",
    r"denied|denials?|refused|throttled|turned away",
    r"g[ai]ve up|abandon\w*|exhausted",
    r"timeouts|timed out",
    r"false \w+|wrongly|confused",
    r"violat\w+|out of order|inversions?|reordered",
    r"deadlock\w*|hung",
    r"fail(?:ed|s|ures?)?|errors?|corrupt\w+|mismatch\w*|disagree\w*|broke|wrong|incorrect\w*|mangled|garbled|torn|crash\w+",
)
_NOT_SUFFERED = re.compile(
    r"\b(?:count(?:s|ed|ing|er)|check\w*|test(?:ed|ing|s? for)|detect(?:s|ed)?|catch\w*|caught|found|surviv\w+|recover\w*|inject\w*|handled"
    r"|fix(?:ed|es)|cure[sd]|(?:re)?solve[sd]|rid|stop\w*|ended|cleared|immune|free|gone|cut|against"
    r"|(?:errors|failures|\w+ions|duplicates) (?:\w+ )?(?:vanish|disappear|went)\w*|lost (?:to|on|by|out)|(?:was|were|is) wrong|fail\w* to)\b",
    re.IGNORECASE,
)
_NONE = r"(?:no|zero|never|without|not (?:a single|one)|none of the|\w+n't|did not)"
_SOME = (
    r"(?:a few|some|several|occasional\w*|a (?:handful|couple) of|still|dozens of|hundreds of|many|most|frequent\w*)"
)
_FLAWLESS = re.compile(
    r"\b(?:flawless\w*|exactly once|got every \w+ right|(?:every|all) [\w ]{1,30} (?:correctly|intact))\b", re.I
)
_FLAT = re.compile(
    r"\b(?:stay|remain|held|was|were)\w* (?:\w+ )?(?:flat|constant|steady|unchanged|the same)\b"
    r"|\b(?:barely|hardly) (?:moved|changed|grew)",
    re.IGNORECASE,
)
_GREW = re.compile(r"\b(?:grew|rose|climb(?:ed|ing)|increased|ballooned|went up|scaled (?:up|\w*ly))\b", re.IGNORECASE)
_FELL = re.compile(r"\b(?:fell|shrank|decreased|declined|went down|dropped)\b", re.IGNORECASE)

Pair = tuple[Reading, Reading]


class Directions:
    def __init__(self, evidence: str) -> None:
        self._readings = readings(evidence)[-MAX_COMPARED:]
        self._labels = {reading: labels_of(reading) for reading in self._readings}
        taken = {(reading.labels, reading.setting) for reading in self._readings}
        self._pairs = [  # at one scale, wherever both were measured at it
            (a, b)
            for a, b in permutations(self._readings, 2)
            if are_alike(a, b) and (a.setting == b.setting or (b.labels, a.setting) not in taken)
        ]

    def contradicted_in(self, sentence: str) -> Iterator[str]:
        for clause in asserted(sentence):
            for part in re.split(r" and (?=\S+ \S+)", clause):
                scene = opening_of(sentence)
                if re.search(r"\b(?:it|its|they|their)\b", part, re.IGNORECASE):
                    scene = sentence.partition(part)[0]
                found = self._comparison(part, sentence) or self._trend(part) or self._failures(part, scene)
                if found:
                    measured = ", ".join(f"{reading.name}={reading.written}" for reading in found)
                    yield f'"{part.strip()}", but the evidence has {measured}'

    def _failures(self, clause: str, opening: str) -> list[Reading]:
        counts = [reading for reading in self._readings if reading.kind in ("failures", "other")]
        failures = [reading for reading in counts if reading.kind == "failures"]
        # What the evidence itself counts can be said to have happened or not, whatever it is called.
        names = sorted({word.removesuffix("s") for r in counts for word in words_in(r.name) if len(word) >= 5})
        is_quantified = re.search(rf"\b(?:{_NONE}|{_SOME})\b", clause, re.IGNORECASE)
        own = [rf"{name}\w*" for name in names if is_quantified]
        for kind in (*_FAILURES, *own):
            if not (said := re.search(rf"\b(?:{kind})\b", clause, re.IGNORECASE)):
                continue
            named = [r for r in counts if re.search(rf"\b(?:{kind})\b", " ".join(words_in(r.name)))]
            about = opening + " " + clause[: said.end()] + re.split(r" (?:that|which|than) ", clause[said.end() :])[0]
            meant = at_the_scale_of(closest(named or failures, about) or named or failures, about)
            if not is_denied(clause):
                is_certain = named or re.match(r"fail|miss|lost|corrupt|wrong|confused|mangled|garbled", said[0], re.I)
                if is_certain and not _NOT_SUFFERED.search(clause) and not any(reading.value for reading in meant):
                    return meant[:1]
            elif re.search(rf"\b{_NONE}( \w+){{0,2}} {said[0]}|{said[0]} no(ne|thing)?\b", clause, re.IGNORECASE):
                is_a_count = kind in _FAILURES or not all(reading.value for reading in named)
                return meant[:1] if named and is_a_count and all(reading.value for reading in meant) else []
        meant = closest(failures, f"{opening} {clause}") if _FLAWLESS.search(clause) and not is_denied(clause) else []
        return meant[:1] if all(reading.value for reading in meant) else []

    def _comparison(self, clause: str, sentence: str) -> list[Reading]:
        for low, high, lower_is in _SCALES:
            for found in re.finditer(rf"\b(?:({low})|{high})\b", clause, re.IGNORECASE):
                before, after = clause[: found.start()], clause[found.end() :]
                if is_denied(before) or (_DESCRIBES.search(before) and " than " not in after):
                    continue  # "on the larger input" compares nothing
                pairs = [pair for pair in self._pairs if pair[0].kind in lower_is]
                if lower_is is _LESS:  # more of what?
                    what = (
                        clause
                        if _NO_NOUN.match(after)
                        else " ".join(before.split()[-1:] + after.partition(" than")[0].split()[:4])
                    )
                    pairs = [(a, b) for a, b in pairs if a.kind in kinds_in(what) or self._counted(a, b, what)]
                elif len(lower_is) > 2:
                    kinds = kinds_in(f"{before} {after}") or lower_is
                    pairs = [
                        (a, b) for a, b in pairs if a.kind in kinds and (a.kind != "other" or _WANTED.search(a.name))
                    ]
                pairs = self._fittest(pairs, *_sides(found, sentence), sentence)
                wrong = [p for p in pairs if _exceeds(*(p if lower_is[p[0].kind] == bool(found[1]) else p[::-1]))]
                is_a_superlative = found[0].endswith("st")  # which any one rival undoes
                if wrong == pairs or (is_a_superlative and dict(wrong).keys() == dict(pairs).keys()):
                    return [*wrong[-1]] if wrong else []
                return []
        return []

    def _counted(self, one: Reading, other: Reading, clause: str) -> bool:
        name = self._labels[one] & self._labels[other]
        is_a_failure = one.kind == "failures" and re.search(rf"\b(?:often|{'|'.join(_FAILURES)})\b", clause, re.I)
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

    def _trend(self, clause: str) -> list[Reading]:
        found = _FLAT.search(clause) or _GREW.search(clause) or _FELL.search(clause)
        if not found or is_denied(clause) or re.search(r"\b(until|up to|below|between|at first|only|as)\b.*\d", clause):
            return []
        subject = clause[: found.start()]
        kinds = kinds_in(subject)
        if re.search(r"\b(?:gap|lead|advantage|ratio|margin|share|per|each|as)\b", subject, re.IGNORECASE):
            return []  # derived from the readings, and may go either way
        scaled = [r for r in self._readings if r.setting and r.kind in (kinds or _BETTER)]
        series: dict[object, list[Reading]] = {}
        for reading in closest(scaled, subject) or (scaled if kinds else []):
            series.setdefault((reading.kind, reading.labels), []).append(reading)
        runs = [sorted(run, key=lambda r: int(r.setting)) for run in series.values() if len(run) > 1]
        values = [[reading.value for reading in run] for run in runs]
        if found.re is _FLAT:
            wrong = (max(run) > FLAT_UNDER * min(run) for run in values)
        elif found.re is _GREW:
            wrong = (max(run) < GREW_FROM * run[0] for run in values)
        else:
            wrong = (min(run) >= run[0] > 0 for run in values)
        return [runs[0][0], runs[0][-1]] if runs and all(wrong) else []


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
