"""An idea's key. Any change to what this file computes makes every user's backlog look new."""

import hashlib
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ghost_es.core.idea import Idea

GENERIC_NAMES = {"readme", "index", "design", "research", "proposal", "spec", "plan", "context", "brainstorm"}

# These few symbols stay, because they are all that tells C++ from C#, or `x = T` from `x: T`.
_FORM = re.compile(r"[^\w+#=<>]|_")
_ONLY_AN_ID = re.compile(r"(?:approach|option|alternative|proposal|solution)?[a-z0-9]{0,2}")


def essence(text: str) -> str:
    """The text without its case, accents, spacing and punctuation."""
    return _FORM.sub("", unicodedata.normalize("NFKD", text).casefold())


def document_name(path: Path) -> str:
    return path.parent.name if essence(path.stem) in GENERIC_NAMES else path.stem


def idea_key(name: str, approach: str, sketch: str, repeat: int = 0) -> str:
    """`repeat` tells apart the times that one document rejects the same words, in different decisions."""
    return _hash(essence(name), essence(approach), essence(sketch), *([str(repeat)] if repeat else []))


def _hash(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


def title_of(idea: Idea) -> str:
    """Its essence; empty if it is no more than a letter or a number, which says nothing of the design."""
    return "" if _ONLY_AN_ID.fullmatch(title := essence(idea.title)) else title


def lineage_of(idea: Idea) -> str:
    """What a key's successors share, for a home that never saw its earlier wording."""
    return _hash(essence(document_name(Path(idea.source))), title_of(idea)) if idea.source and title_of(idea) else ""


def with_keys_of_their_own(ideas: list[Idea], known: Mapping[str, Idea]) -> list[Idea]:
    """The plain key stays with the document that has it in the log, or else goes to the first."""
    holders = {idea.key: idea for idea in reversed(ideas)}
    holders |= {key: known[key] for key in holders.keys() & known.keys()}
    holders |= {idea.key: idea for idea in ideas if idea.source == holders[idea.key].source}  # as it reads today
    settled: dict[str, Idea] = {}
    for idea in ideas:
        if (holder := holders[idea.key]) is not idea:
            own_key = _hash(idea.key, idea.source)
            if own_key in known or _decision(idea) != _decision(holder):
                idea = replace(idea, key=own_key)
        settled.setdefault(idea.key, idea)
    return list(settled.values())


def _decision(idea: Idea) -> str:
    return essence(" ".join([*idea.reasons, idea.chosen, idea.problem]))


NAME_FIELD, TRUST_FIELD = "imported_pull_request", "proposed_by"
DIFF, WITHDRAWN = ".diff", ".withdrawn"  # the suffixes of what is kept beside the documents
MAX_DIFF_BYTES = 500_000


def with_its_origin(idea: Idea, metadata: dict[str, Any]) -> Idea:
    """Its key is made of no words that can be edited. Anything but the exact claim makes it a stranger's."""
    if NAME_FIELD not in metadata:
        return idea
    return replace(
        idea,
        key=idea_key(str(metadata[NAME_FIELD]), idea.approach, ""),
        problem=idea.problem if "problem" in metadata else "",  # the rules would take its title for one
        proposed_by="maintainer" if metadata.get(TRUST_FIELD) == "maintainer" else "stranger",
    )
