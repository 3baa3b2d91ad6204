"""Two hashes in the front matter, by which a home that has only the file can tell that it was edited.

They are of the parsed facts and of the body as text, so a store's rewriting and git's line ends leave them true.
"""

from collections.abc import Mapping

from ghost_es.core.config import fingerprint
from ghost_es.core.marks import MARK
from ghost_es.provenance.marking import body_sha256
from ghost_es.provenance.reading import front_matter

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
