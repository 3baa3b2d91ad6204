"""Plain text is read as Markdown, once the lines that serve as its headings are marked."""

import re

_SHORT_LINE = re.compile(r"(\d+(\.\d+)*\.? )?[^\W\d][^:.!]{1,60}(?<![,;])")
_BULLET = re.compile(r"\s*([-*+]|\d+[.)]) ")


def to_markdown(text: str) -> str:
    lines = text.replace("•", "-").split("\n")
    return "\n".join(map(_respell, ["", *lines], lines, [*lines[1:], ""]))


def _respell(previous: str, line: str, following: str) -> str:
    words = line.strip()
    stands_apart = not previous.strip() and not re.match(r"===|---", following)
    if stands_apart and _SHORT_LINE.fullmatch(words) and len(words.split()) <= 7:
        if words.isupper():
            return f"## {words}"
        if not following.strip() or (_BULLET.match(following) and not _BULLET.match(line)):
            return f"**{words}**"
    return re.sub(r"^\s{4,}", "   ", line)  # indentation is layout here, and never marks code
