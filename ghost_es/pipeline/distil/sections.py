"""Finds the six sections in a draft, however it is dressed, and its citations. Only the review is strict."""

import re

from ghost_es.core import english
from ghost_es.ports.models import without_reasoning

SURPRISE, TECHNIQUE, TRANSFER, VERDICT, SHAPE, QUESTIONS = SECTIONS = (
    "What surprised",
    "Technique emerged",
    "Transfers to",
    "Kill verdict",
    "Build shape",
    "Open questions",
)
TAKEAWAY = "Takeaway"  # which a draft may leave out
MAX_TAKEAWAY_WORDS, MAX_WORDS = 50, 300  # the rest of a memory's 500 are the pipeline's
_NAMES = {
    TAKEAWAY: r"take-?away",
    SURPRISE: r"what[ _](?:was[ ])?surpris(?:ed|ing)(?:[ ](?:me|us))?",
    TECHNIQUE: r"(?:what[ ])?techniques?(?:[ ]that)?[ _]emerged",
    TRANSFER: r"(?:what[ ]it[ ])?transfers?[ _]to",
    VERDICT: r"kill[ _-]verdict",
    SHAPE: r"build[ _-]shape",
    QUESTIONS: r"open[ _-]questions?",
}
_DRESS = r"(?:[^\w\n]|_|\(synthetic\)|</?(?:h\d|b|strong)>|section|\d+|[ivx]+[.)]|[a-f][.)]){0,24}?"
_LABELS = {
    name: re.compile(
        rf"{_DRESS}(?:{pattern})(?:[ ]\([^)]*\))?"
        r"(?:(?:[^\w]|_|</\w+>)*$|(?:[*_]*[ ]*(?::|[—–]|-[ ])[*_]*|[.?]?(?:\*\*|__))\s*(?P<rest>.*))",
        re.IGNORECASE,
    )
    for name, pattern in _NAMES.items()
}
_RULE_OR_FENCE = re.compile(r"\s*(?:[-=*_]{3,}|(?:`{3,}|~{3,})[\w-]*)\s*")
_SIGN_OFF = re.compile(
    r"\W*(?:let me know|(?:i )?hope (?:this|that)|feel free|would you like|do you want me|happy to|thanks|thank you"
    r"|if you(?:'d| would)? (?:like|need|want|have any)|best regards|cheers|is there anything|that's (?:it|all))\b",
    re.IGNORECASE,
)
_CITATION = re.compile(r" ?[\[(]([ECT]\d+(?:(?:[,;]|,? and| ?[-–]) ?[ECT]?\d+)*)[\])]")
MAX_RANGE = 30


def parse(draft: str) -> dict[str, str]:
    """What comes before the first label is preamble. A section given twice was planned first and written second."""
    found: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in without_reasoning(draft).splitlines():
        if label := _label_in(line):
            name, rest = label
            if not (found.get(name) is lines and any(lines)):  # a section that repeats its own name goes on
                lines = found[name] = []
            lines.append(rest)
        elif not _RULE_OR_FENCE.fullmatch(line):
            lines.append(line)
    lines[:] = lines[: next((n for n, line in enumerate(lines) if _SIGN_OFF.match(line)), len(lines))]
    return {name: "\n".join(found[name]).strip() for name in (TAKEAWAY, *SECTIONS) if name in found}


def _label_in(line: str) -> tuple[str, str] | None:
    for name, pattern in _LABELS.items():
        if re.search(_NAMES[name], line[:80], re.IGNORECASE) and (label := pattern.match(line)):
            return name, label["rest"] or ""
    return None


def as_markdown(sections: dict[str, str]) -> str:
    return "\n\n".join(f"## {name}\n{text}" for name, text in sections.items())


def too_long(cited: dict[str, str]) -> str:
    """Says how, if it is."""
    words = {name: len(text.split()) for name, text in uncited(cited).items()}
    if words.get(TAKEAWAY, 0) > MAX_TAKEAWAY_WORDS:
        return f"The takeaway has {words[TAKEAWAY]} words. Keep it under {MAX_TAKEAWAY_WORDS}."
    total = sum(words.values())
    return f"It has {total} words. Keep it well under {MAX_WORDS}." if total > MAX_WORDS else ""


def shortened(sections: dict[str, str]) -> dict[str, str]:
    """To the limits, by dropping last sentences from the longest."""
    kept = {name: english.sentences(text) for name, text in sections.items()}

    def words_in(name: str) -> int:
        return sum(len(sentence.split()) for sentence in kept[name])

    if TAKEAWAY in kept:
        kept[TAKEAWAY] = [english.opening_words(sections[TAKEAWAY], MAX_TAKEAWAY_WORDS)]
    while sum(map(words_in, kept)) > MAX_WORDS and (longer := [name for name in kept if kept[name][1:]]):
        kept[max(longer, key=words_in)].pop()
    return {name: " ".join(sentences) for name, sentences in kept.items()}


def cited_in(text: str, kind: str = "E") -> list[int]:
    groups = " ".join(_CITATION.findall(text))
    spans = re.findall(rf"{kind}(\d{{1,9}})(?: ?[-–] ?{kind}?(\d{{1,9}}))?", groups)
    return [n for first, last in spans for n in range(int(first), int(last or first) + 1)[:MAX_RANGE]]


def without_citations(text: str) -> str:
    return _CITATION.sub("", text)


def uncited(sections: dict[str, str]) -> dict[str, str]:
    return {name: without_citations(text) for name, text in sections.items()}


def with_citations_inside(text: str) -> str:
    """One that follows a full stop belongs to the sentence before it."""
    return re.sub(rf"([.!?])((?:{_CITATION.pattern})+)", r"\2\1", text)
