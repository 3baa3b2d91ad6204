"""Paragraphs, with their lead-ins found: `**Decision:** ...`, `*Do nothing*: ...`, `Verdict: KILL`."""

import re

from ghost_es.intake.tree import Node

_EMPHASISED = re.compile(
    r"""(?P<label> (?:[^\w\s*~`"'(\[]{1,3}\ ?|\d{1,2}[.)]\ |\(?[a-z]\)\ )?  # an emoji or a number may come first
            (?P<mark>\*\*\*|\*\*|__|~~|\*|_) (?=\S) .{1,240}? (?<=\S) (?P=mark) (?![\w*])
            (?:\ ?\([^()]{1,40}\)(?=\ ?(?:[:—–]|-\ |$)))? )             # and a note may follow: (chosen)
        \ ?(?:[:.](?=\ |$)|[—–]|-{1,2}(?=\ ))?""",
    re.X | re.I,
)
_PLAIN = re.compile(r"(?P<label>[^\W\d][\w'’-]*(?: [\w'’()#/-]+){0,4}) ?:(?= |$)")
_BOLD_FIELD = re.compile(r"\W{0,3}(\*\*|__)[^*]{1,80}?(:\1|\1 ?:)")
_BOLD_LINE = re.compile(r"\W{0,3}(\*\*|__)[^*]+\1:?")
_PLAIN_FIELD = re.compile(
    r"((approach|option|alternative) \w{1,2}|verdict|status|date|decision|rationale|reasons?|refutations?|salvage"
    r"|created|(last[ -])?(updated|modified)|resolution|superseded[ -]by"
    r"|sketch|pros?|cons?|chosen( \w+)?|rejected( \w+)?|why( not| rejected)?|alternatives?( \w+)?) ?:( |$)",
    re.I,
)


def paragraphs(text: str, line: int) -> list[Node]:
    """People stack fields on consecutive lines, which makes them one paragraph to a parser. Part them again."""
    lines = [part.strip() for part in text.split("\n")]
    starts = [0, *(n for n in range(1, len(lines)) if _starts_anew(lines[n], lines[n - 1]))]
    nodes = []
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        if end - start > 1 and _is_flat_heading(lines[start], lines[start + 1]):
            nodes.append(paragraph(lines[start], line + start))
            start += 1
        nodes.append(paragraph(" ".join(lines[start:end]), line + start))
    return nodes


def paragraph(text: str, line: int) -> Node:
    if lead_in := _EMPHASISED.match(text) or _PLAIN.match(text):
        return Node("paragraph", line, text, lead_in["label"], text[lead_in.end() :].strip())
    return Node("paragraph", line, text, rest=text)


def _starts_anew(line: str, previous: str) -> bool:
    if ":" not in line:
        return False
    if _BOLD_FIELD.match(line):
        return True
    # A sentence can wrap just before "reason:", so a field in lower case has to follow the end of something.
    follows_an_end = not previous[-1:].isalpha() or ":" in previous or line.lower().startswith("verdict")
    return bool(_PLAIN_FIELD.match(line)) and (line[0].isupper() or follows_an_end)


def _is_flat_heading(line: str, following: str) -> bool:
    """`Approach B: Sorted list`, with its description on the very next line."""
    if _BOLD_LINE.fullmatch(line):
        return not following[:1].islower() and bool(re.match(r"\W*(approach|option|alternative) ", line, re.I))
    return len(line) < 70 and bool(re.match(r"(approach|option|alternative) \w{1,2} ?[:.)—–-] *\S", line, re.I))
