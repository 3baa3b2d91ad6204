"""What a memory's file says of itself, and whether it has kept its marks."""

import re
from collections.abc import Iterator
from contextlib import suppress

from ghost_es.core.marks import BANNER, body_of, is_marked

_FRONT_MATTER = re.compile(r"\ufeff?---\n(.*?\n)---\n\s*", re.DOTALL)


def front_matter(memory: str) -> dict[str, object]:
    """A store may requote it, add to it, or put a block of its own in front."""
    import yaml

    facts: dict[str, object] = {}
    at = 0
    while block := _FRONT_MATTER.match(memory, at):
        at = block.end()
        with suppress(yaml.YAMLError, TypeError, ValueError, RecursionError):
            facts |= yaml.safe_load(block[1])
    return facts


def lost_marks(memory: str) -> Iterator[str]:
    lines = [line for line in body_of(memory).splitlines() if line.strip()]
    if lines[:1] != [BANNER] or lines[-1:] != [BANNER]:
        yield "it has lost a banner"
    if bare := [line for line in lines if line != BANNER and not is_marked(line)]:
        yield f"it has lost the marks of {len(bare)} of its lines"
