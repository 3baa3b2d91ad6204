"""A model's digests of documents that the rules cannot read. Each stands in for its document's exact text."""

import hashlib
import json
import os
import re
from contextlib import suppress
from pathlib import Path

from ghost_es.intake.source import Source

_HASH_IN_NAME = re.compile(r"-([0-9a-f]{16})\.md$")
_DOCUMENT = re.compile(r'^document: (".*")$', re.MULTILINE)


class Digests:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._paths = {found[1]: path for path in folder.glob("*.md") if (found := _HASH_IN_NAME.search(path.name))}

    def of(self, document: Source) -> Path | None:
        return self._paths.get(_text_hash(document)) if self._paths else None

    def place_for(self, document: Source) -> Path:
        name = "-".join(re.findall(r"\w+", document.name))[:50]
        return self._folder / f"{name}-{_text_hash(document)}.md"

    def documents(self) -> set[Path]:
        """Where each was when it was read, so that one that has changed since can be named."""
        found = set()
        for path in self._paths.values():
            with suppress(OSError, ValueError):
                for written in _DOCUMENT.findall(path.read_text(encoding="utf-8", errors="replace")):
                    found.add(Path(os.path.realpath(self._folder.parent / json.loads(written))))
        return found


def _text_hash(document: Source) -> str:
    return hashlib.sha256(document.content.replace(b"\r\n", b"\n")).hexdigest()[:16]
