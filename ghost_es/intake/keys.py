"""An idea's key. Any change to what this file computes makes every user's backlog look new."""

import hashlib
import re
import unicodedata
from pathlib import Path

GENERIC_NAMES = {"readme", "index", "design", "research", "proposal", "spec", "plan", "context", "brainstorm"}

# These few symbols stay, because they are all that tells C++ from C#, or `x = T` from `x: T`.
_FORM = re.compile(r"[^\w+#=<>]|_")


def essence(text: str) -> str:
    """The text without its case, accents, spacing and punctuation."""
    return _FORM.sub("", unicodedata.normalize("NFKD", text).casefold())


def document_name(path: Path) -> str:
    return path.parent.name if essence(path.stem) in GENERIC_NAMES else path.stem


def idea_key(name: str, approach: str, sketch: str, repeat: int = 0) -> str:
    """`repeat` tells apart the times that one document rejects the same words, in different decisions."""
    parts = [essence(name), essence(approach), essence(sketch), *([str(repeat)] if repeat else [])]
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


def key_in_one_document(key: str, source: str) -> str:
    return hashlib.sha256(f"{key}\n{source}".encode()).hexdigest()[:16]
