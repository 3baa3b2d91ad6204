"""Other people's text made safe to print, and amounts and times as text."""

import re
import time
from collections.abc import Iterable

from ghost_es.core.secrets import redact as redact

# Left for `re` to compile when each is first used, which an idle tick never does.
_ESCAPE_SEQUENCE = (
    r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]"  # colours and cursor moves
    r"|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?"  # titles, links and other strings
    r"|\x1b[ -/]*[0-~]"
)
_CONTROL = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def printable(text: str) -> str:
    """Without escape sequences or control characters, other than newline and tab."""
    return text if text.isprintable() else re.sub(_CONTROL, "", re.sub(_ESCAPE_SEQUENCE, "", text))


def one_line(text: str, limit: int = 300) -> str:
    line = " ".join(printable(text).split())
    return line if len(line) <= limit else line[: limit - 1].rsplit(" ", 1)[0] + "…"


def keep_ends(text: str, limit: int) -> str:
    """Cuts the middle out: a log's start says what was tried, and its end what came of it."""
    if len(text) <= limit:
        return text
    return f"{text[: limit // 3]}\n[... cut ...]\n{text[-(limit * 2 // 3) :]}"


def quoted(text: str) -> str:
    """Inside a fence that nothing in the text can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", text))])
    return f"{fence}text\n{text.strip()}\n{fence}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def size(byte_count: float) -> str:
    for unit in ("B", "kB", "MB"):
        if byte_count < 1000:
            return f"{byte_count:.0f} {unit}"
        byte_count /= 1000
    return f"{byte_count:.1f} GB"


def dollars(micros: int) -> str:
    whole, fraction = divmod(abs(micros), 1_000_000)
    return f"{'-' if micros < 0 else ''}${whole}.{f'{fraction:06}'.rstrip('0'):0<2}"


def cost(micros: int, *, is_measured: bool) -> str:
    """What was never measured is not nothing."""
    if is_measured:
        return dollars(micros)
    return f"at least {dollars(micros)}" if micros else "not measured"


def why_unmeasured(stages: Iterable[str]) -> str:
    return f"Not measured: {', '.join(stages)}. A command did that work, and ghost-es cannot see what it spent."


def as_sentences(phrases: Iterable[str]) -> str:
    bare = filter(None, (phrase.strip().rstrip(",;") for phrase in phrases))
    return " ".join(phrase if re.search(r"[.!?:…。][\"'”’)*_]*$", phrase) else f"{phrase}." for phrase in bare)


def iso(at: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(at))


def span(seconds: int) -> str:
    unit, length_s = next(
        (pair for pair in (("days", 86_400), ("h", 3600), ("min", 60)) if seconds >= 2 * pair[1]), ("s", 1)
    )
    return f"{seconds // length_s} {unit}"
