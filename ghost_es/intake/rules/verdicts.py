"""Verdicts as people write them: a word in a field or a cell, a note on a title, a tick, a line through it."""

import re

from ghost_es.intake.rules.model import Verdict
from ghost_es.intake.text import plain

_WORDS: dict[Verdict, str] = {  # the first that matches holds
    "salvage": r"(?:kill(?:ed)?|reject(?:ed)?)\W+(?:with|but|and)\W+salvage\w*|salvaged?",
    "lost": r"kill(?:ed)?|reject(?:ed)?|discard(?:ed)?|dismissed|declined|dropped|abandoned|withdrawn|eliminated"
    r"|ruled out|not (?:chosen|selected|recommended|adopted|preferred|viable|suitable|pursued|accepted)",
    "won": r"chosen|selected|accept(?:ed)?|adopt(?:ed)?|recommended|preferred|winner|approved|implemented|picked"
    r"|this (?:adr|rfc|kep|pep|proposal|decision|design)|current proposal|proposed|decided|our choice",
    "open": r"defer(?:red)?|postponed|future|later|tbd|pending|undecided|open|maybe|fallback"
    r"|under (?:review|discussion)|current(?: approach| state)?",
}
_ANY = "|".join(f"(?P<{verdict}>{words})" for verdict, words in _WORDS.items())
# "Rejected after a trial" is a verdict. "Reject empty input" and "Open source only" are not.
_ENDS = r"(?= ?[^\w\s'-]| -|$| (?:because|as|for|due|since)\b)|(?<=rejected)|(?<=deferred)|(?<=chosen)|(?<=selected)"
_OPENING = re.compile(rf"\W*(?:{_ANY})(?: (?:approach|option|solution)(?=\W*$))?(?:{_ENDS})[\s.,:;!—–-]*", re.I)
_NOTES = [
    re.compile(rf"[(\[]\W*(?:the |our )?(?:{_ANY})(?: (?:option|approach|solution)|{_ENDS})[^()\[\]]*[)\]]", re.I),
    re.compile(rf"(?: [—–-]+ |: |, | ?[←✅✔✓⭐❌]\W*)(?:{_ANY})\W*$", re.I),
    re.compile(rf"^\W*(?:{_ANY})(?: (?:option|approach|alternative|idea|solution))?(?::| [—–-]) ", re.I),
]
_TICK = re.compile("[✅✔✓☑⭐★🏆👍]\ufe0f?|:white_check_mark:|:heavy_check_mark:|:star:")
_CROSS = re.compile("[❌✗✘✖🚫⛔👎]\ufe0f?|:x:")


def stated(text: str) -> tuple[Verdict | None, str]:
    """The verdict that opens a field or a cell, and what is said after it."""
    if found := _OPENING.match(text):
        rest = text[found.end() :]
        is_mid_sentence = rest and found[0].rstrip()[-1].isalpha()
        return _verdict(found), text if is_mid_sentence else rest
    if re.fullmatch(r"\W*(yes|no|keep|use|go)\W*", text, re.I):
        return "lost" if "no" in text.lower() else "won", ""
    return marked(text)


def is_bare(markdown: str) -> bool:
    """A bare "Rejected: too slow" rules on the option above it, whereas "Selected: option B" names one."""
    text = plain(markdown)
    return bool(_OPENING.match(text)) and not re.search(r"\b(?:option|approach|alternative) \w\b", text[:30], re.I)


def marked(markdown: str) -> tuple[Verdict | None, str]:
    """The verdict that a title is marked with, and the title in plain words without it."""
    title = plain(markdown)
    verdict: Verdict | None = None
    for note in _NOTES:
        if found := note.search(title):
            verdict, title = _verdict(found), title[: found.start()] + title[found.end() :]
            break
    if verdict is None and (_CROSS.search(title) or markdown.lstrip("*").startswith("~~")):
        verdict = "lost"
    elif verdict is None and _TICK.search(title):
        verdict = "won"
    return verdict, " ".join(_TICK.sub("", _CROSS.sub("", title)).split())


def _verdict(found: re.Match[str]) -> Verdict:
    return next(verdict for verdict in _WORDS if found[verdict])
