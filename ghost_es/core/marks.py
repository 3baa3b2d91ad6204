"""The counterfactual marks. Stores cut files into chunks and a banner reaches few of them, so every line has one."""

import re

BANNER = "SYNTHETIC COUNTERFACTUAL // this build never shipped"
MARK = "(synthetic)"  # in round brackets: some stores read [SYNTHETIC] as a tag, and strip it
FILE_PATTERN = "ghost--*.md"


def body_of(memory: str) -> str:
    return re.sub(r"\A\ufeff?(---\n.*?\n---\n\s*)+", "", memory, flags=re.DOTALL).strip()


def with_marks(text: str) -> str:
    """For whatever ghost-es returns from a memory, even one that was edited by hand."""
    lines = (line for line in text.splitlines() if line.strip() != BANNER)
    marked = "\n".join(line if not line.strip() or is_marked(line) else f"{MARK} {line}" for line in lines)
    return f"{BANNER}\n\n{marked.strip()}"


def is_marked(line: str) -> bool:
    return line.lstrip("# ").startswith(MARK)


def without_marks(text: str) -> str:
    return text.replace(BANNER, "").replace(MARK, "")
