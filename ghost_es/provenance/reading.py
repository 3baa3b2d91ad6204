"""What a memory's file says of itself, and whether it has kept its marks and its seal."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from ghost_es.core.config import fingerprint
from ghost_es.core.marks import BANNER, MARK, body_of, is_marked
from ghost_es.provenance.marking import body_sha256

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


SEALED_FACTS = ("key", "run", "sources", "verdict", "evidence_level", "reviewed", "control", "body_sha256")


def sealed(memory: str) -> str:
    hashes = {"body_sha256": body_sha256(memory)}
    hashes["seal"] = _seal_of(front_matter(memory) | hashes)
    lines = "".join(f'\n{name}: "{value}"  # {MARK}' for name, value in hashes.items())
    return memory.replace("\n---\n", f"{lines}\n---\n", 1)


def is_broken(facts: Mapping[str, object]) -> bool:
    """An earlier release wrote neither hash."""
    return ("seal" in facts or "body_sha256" in facts) and facts.get("seal") != _seal_of(facts)


def _seal_of(facts: Mapping[str, object]) -> str:
    return fingerprint([str(facts.get(name)) for name in SEALED_FACTS])
