"""Whether a draft is true to the ghost: its citations, verdict, figures and files, and that it never shipped."""

import re
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from ghost_es.core import english
from ghost_es.core.events import Verdict
from ghost_es.core.text import one_line
from ghost_es.pipeline.distil.material import Grounds, numbered
from ghost_es.pipeline.distil.sections import VERDICT, cited_in
from ghost_es.pipeline.rerun.evidence import UNITS, measurements
from ghost_es.pipeline.rerun.sources import CODE

_SHIPPED = re.compile(
    r"\b(?:(?:we|i|team|was|were|been|is|are|it|this|has|have) (?:(?:now|then|later|since|already|\w+ly) )?"
    r"(?:shipped|went live|rolled (?:it |this )?out|(?:deployed|released|merged) (?:it |this )?(?:to|in|into) "
    r"(?:prod|main|master|users|customers))"
    r"|(?:shipped|deployed|released|rolled out|went out) (?:\w+ )?to (?:production|users|customers)"
    r"|(?:merged|integrated|deployed|added) [^.;]{0,40}(?:to|in) (?:the |our )?(?:production|live) \w+"
    r"|(?:went out|landed|shipped|included) (?:in|with) (?:\w+ ){0,3}release"
    r"|serv(?:es|ing) (?:\w+ )?(?:live|production)"
    r"|(?:(?:is|runs|running|live) (?:\w+ )?|(?:now|currently) [^.,;]{0,60})in production"
    r"|\b(?:ran|been|put|went|deployed|enabled) (?:\w+ ){0,2}(?:in|into|to) prod(?:uction)?\b"
    r"|(?:has|have) been (?:\w+ing|live|in use)\b[^.;]{0,60}\b(?:since|for (?:\w+ )?(?:weeks|months|years))"
    r"|(?:now|today|currently|already) (?:\w+s|\w+ing|live|in use)\b[^.;]{0,40}\b(?:customers|traffic|fleet)"
    r"|(?:we|team) (?:\w+ )?(?:adopted|deployed|launched|migrated|switched)\b[^.;]{0,50}\b(?:our|service|production)"
    r"|(?:replaced|adopted|launched|switched|migrated|enabled|released|merged)\b[^.;]{0,60}last (?:week|month|quarter)"
    r"|since (?:the |its )?(?:launch|rollout|roll-out|deploy\w*|going live)|(?:went|now) live\b"
    r"|(?:was|were|been|got) (?:\w+ )?(?:merged upstream|deployed (?:to|across)|released (?:in|as) v(?:ersion|\d))"
    r"|(?:team|customers|users) (?:now )?(?:uses?|rel(?:y|ies) on) it\b"
    r"|now (?:the|our) default|our (?:users|customers) (?:now|love|have|report\w*))",
    re.IGNORECASE,
)
_DENIED = re.compile(
    r"\b(?:never|not|nothing|no|none|without|instead|chosen?|control|what|had|if|any\w*|would|could)\b|n't",
    re.IGNORECASE,
)
_THE_REJECTION = r"(?:rejection|kill|claim|objection|team|concerns?|fears?|worry|worries|prediction|decision|reviewers)"
_VERDICT_WORD = re.compile(r"(?:^\W*|\bverdict(?:\W*:|\W+(?:is|was))\W+)(confirmed|refuted|mixed|inconclusive)\b", re.I)
_HELD = r"confirm\w*|right|correct|uph[oe]ld\w*|h[oe]lds?|stands?|stood|survive[sd]?|justified|vindicate\w|b\w+ out"
_FELL = (
    r"refute\w?|wrong|mistaken?|overturn\w*|disprove\w?|unfounded|groundless|baseless|misplaced|unjustified|reversed"
)
_IN_PART = r"(?:about|at|for|only|that|in|on|up to|to worry)\b"
_STANCE = re.compile(
    rf"\b{_THE_REJECTION}(?P<between>(?: (?:is|was|were|are|has|been|does|did|do|not|\w+n't|\w+ly|proved|turn\w+ out"
    rf"|to be|should be|a|therefore))*) (?:(?P<held>{_HELD})|{_FELL})\b(?! {_IN_PART})"
    rf"|\b(?:(?P<holds>{_HELD}|supports?|backs? up)|{_FELL}) the (?:\w+ )?{_THE_REJECTION}"
    r"|\b(?:(?P<rightly>right|correct)|wrong|mistake)(?:ly rejected| to (?:reject|kill))",
    re.IGNORECASE,
)
_QUALIFIED = re.compile(
    r"\b(?:but|yet|only|though|although|while|however|except|part\w*|half|mixed|neither|both|not(?=[.;]))\b", re.I
)
_NUMBER = r"\d{1,3}(?:,\d{3}){1,5}(?!\d)|\d{1,18}(?:\.\d{1,18})?"
_MEASUREMENT = re.compile(
    rf"(?<![\w.,-])({_NUMBER}) ?(%|percent\b|[x×](?!\w| ?\d)|(?:[nuµm]s|(?<= )s|seconds|minutes|bytes|[kmg]i?b)\b)",
    re.I,
)
_A_HASH = re.compile(r"\b(?:\d{8}-[0-9a-f]{8}|(?=\d*[a-f])[0-9a-f]{12,64})\b")  # whose digits are no figures
_LOOSELY = re.compile(r"(?:about|around|roughly|some|nearly|almost|~) ?$")
_A_BOUND = re.compile(r"(?:under|over|than|within|below|above|most|least) $")
SCALES = [base**power for base in (1000, 1024) for power in range(-3, 4)]
MAX_MEASUREMENTS, MAX_SIZES, LOOSE_SLACK = 120, 8, 0.35


class Finding(NamedTuple):
    why: str
    quote: str = ""  # the words at fault, unless it is a whole section

    def __str__(self) -> str:
        return f'"{one_line(self.quote, 200)}": {self.why}' if self.quote else self.why


def miscited(cited: dict[str, str], grounds: Grounds) -> Iterator[Finding]:
    facts = {"E": len(numbered(grounds.evidence)), "C": len(grounds.code)}
    for sentence in english.sentences("\n\n".join(cited.values())):
        if unknown := [f"{kind}{n}" for kind in facts for n in cited_in(sentence, kind) if not 1 <= n <= facts[kind]]:
            yield Finding(f"It cites {unknown[0]}, and there is no such fact.", sentence)


def another_verdict(sections: dict[str, str], verdict: Verdict) -> Iterator[Finding]:
    """The section opens with the bare word, and it is the wrong one."""
    stated = re.match(r"\W*(?:verdict\W+)?(confirmed|refuted|mixed|inconclusive)[*_]*[.:]", sections[VERDICT], re.I)
    if stated and stated[1].lower() != verdict:
        yield Finding(f'"{VERDICT}" says {stated[1].lower()}, but the evidence says {verdict}.', stated[0])


def against_the_evidence(sections: dict[str, str], verdict: Verdict) -> Iterator[Finding]:
    text = sections[VERDICT]
    stated = [found[1].lower() for found in _VERDICT_WORD.finditer(text)]
    if verdict == "mixed" and stated and re.match(r"\W*\w+ (?:for|at|on|in|only)\b", text):
        return  # "Confirmed for writes, refuted for reads"
    is_two_sided = _QUALIFIED.search(text) or re.search(rf"\b(?:{_HELD}|{_FELL}) {_IN_PART}", text)
    if not stated and (verdict in ("confirmed", "refuted") or not is_two_sided):
        stated = [*_stances(text)]
        stated = [] if verdict in stated or len(set(stated)) > 1 else stated
    if stated and stated[0] != verdict:
        yield Finding(f'"{VERDICT}" says {stated[0]}, but the evidence says {verdict}.', english.sentences(text)[0])


def _stances(text: str) -> Iterator[Verdict]:
    for sentence in english.sentences(text):
        for found in _STANCE.finditer(sentence):
            is_negated = re.search(r"not|n't", found["between"] or "") is not None
            is_open = is_negated and re.search(r"confirm|refute|disprove", found[0])  # which is not the opposite
            holds = any(found.group("held", "holds", "rightly")) != is_negated
            if not (is_open or _is_hedged(found) or _QUALIFIED.search(re.split(r"[:;]", sentence)[0])):
                yield "confirmed" if holds else "refuted"


def _is_hedged(found: re.Match[str]) -> bool:
    lead_in = re.split(r"[.;:]|, (?:and|so) ", found.string[: found.start()])[-1]
    return bool(re.search(r"\b(?:not|neither|cannot|can't|whether|if|either|too \w+ to|enough to)\b", lead_in, re.I))


def of_shipping(sections: dict[str, str]) -> Iterator[Finding]:
    for name, text in sections.items():
        for sentence in english.sentences(text):
            shipped = _SHIPPED.search(sentence)
            if shipped and not sentence.endswith("?") and not _DENIED.search(sentence[: shipped.end()][-60:]):
                yield Finding(f'"{name}" says "{shipped[0]}", but this build never shipped.', sentence)


def unfounded(text: str, grounds: Grounds) -> Iterator[Finding]:
    told = [grounds.rejection, grounds.spec, grounds.document, grounds.transcript, grounds.computed, grounds.file_names]
    told += [grounds.team_code, grounds.evidence, grounds.second_run, *grounds.code, *grounds.code.values()]
    material = "\n".join(told)
    figures = re.sub(r"(?<=\d)_(?=\d)", "", _A_HASH.sub("", material))
    plain = re.findall(r"\d{1,18}(?:\.\d{1,18})?(?:e[-+]?\d\d?)?", figures)
    given = {float(number.replace(",", "")) for number in {*plain, *re.findall(_NUMBER, figures)}}
    amounts, ratios = _derived(grounds.evidence, sorted(n for n in given if n >= 100 and n % 100 == 0)[-MAX_SIZES:])
    for sentence in english.sentences(text):
        for found in (f for f in _MEASUREMENT.finditer(sentence) if not _A_BOUND.search(sentence[: f.start()].lower())):
            if (unit := found[2].lower()) in UNITS:
                candidates = [value * scale for value in given for scale in SCALES]
                candidates += [amount / (UNITS[unit] if has_a_unit else 1) for amount, has_a_unit in amounts]
            elif unit in "x×":
                candidates = [*given, *ratios]
            else:
                candidates = [*given, *(100 * share for ratio in given | ratios for share in (ratio, abs(1 - ratio)))]
            claimed, slack = float(found[1].replace(",", "")), _slack(found)
            if not any(abs(value - claimed) < slack for value in candidates):
                yield Finding(f"{found[0]} is not in the evidence.", sentence)
        for name in re.findall(r"(?<![\w.])[a-z_][\w-]*(?:\.\w+)+", sentence):
            if CODE.search(name) and name not in material and name != "node.js":
                yield Finding(f"{name} is not in the build.", sentence)


def _derived(evidence: str, sizes: list[float]) -> tuple[set[tuple[float, bool]], set[float]]:
    """From any two measurements: amounts, each with whether it is in seconds or bytes; and ratios."""
    found = measurements(evidence)[-MAX_MEASUREMENTS:]
    amounts = {(measurement.amount / size, bool(measurement.unit)) for measurement in found for size in (1, *sizes)}
    ratios = {int(a) / int(b) for a, b in re.findall(r"(\d{1,18})/([1-9]\d{0,17})", evidence)}
    for one, other in permutations(found, 2):
        a, b = abs(one.amount), abs(other.amount)
        if is_alike := bool(one.unit) == bool(other.unit) and (one.kind == other.kind or not one.unit):
            amounts |= {(a + b, bool(one.unit)), (abs(a - b), bool(one.unit))}
        if b and not other.unit:
            amounts |= {(a / b, bool(one.unit)), (a * b, bool(one.unit))}
        if b and (is_alike or one.row == other.row):
            ratios |= {a / b, a / (a + b)}
    return amounts, ratios


def _slack(found: re.Match[str]) -> float:
    """41.7 may be written as 42 or 41, and 1,987 as 2,000."""
    whole, _, decimals = (written := found[1].replace(",", "")).partition(".")
    step = 10.0 ** -len(decimals) if decimals else min(10.0 ** (len(whole) - len(whole.rstrip("0"))), float(whole) / 10)
    is_loose = bool(_LOOSELY.search(found.string[: found.start()].lower()))
    return max(step, 0 if decimals else 1, float(written) * LOOSE_SLACK if is_loose else 0)
