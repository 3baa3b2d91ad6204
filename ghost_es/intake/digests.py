"""A model's digests of documents that the rules cannot read. Each stands in for its document's exact text.

Once the document is edited, the rules read it again, and the digest adds the rejections that it still gives.
"""

import hashlib
import json
import os
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from ghost_es.core.english import holds_quote, letters
from ghost_es.core.idea import Idea
from ghost_es.intake.source import Reading, Source

PIECE_LETTERS = 8  # a passage is still there if half of its pieces are, so that a mended typo does not lose it
_HASH_IN_NAME = re.compile(r"-([0-9a-f]{16})\.md$")
_DOCUMENT = re.compile(r'^document: (".*")$', re.MULTILINE)


class Digests:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._paths = {found[1]: path for path in folder.glob("*.md") if (found := _HASH_IN_NAME.search(path.name))}
        self._used: set[Path | None] = set()

    def of(self, document: Source) -> Path | None:
        digest = self._paths.get(_text_hash(document)) if self._paths else None
        self._used.add(digest)
        return digest

    def place_for(self, document: Source) -> Path:
        name = "-".join(re.findall(r"\w+", document.name))[:50]
        return self._folder / f"{name}-{_text_hash(document)}.md"

    @cached_property
    def by_document(self) -> dict[Path, Path]:
        """The latest digest of each, by where the document was when it was read."""
        found = []
        for path in self._paths.values():
            with suppress(OSError, ValueError):
                for written in _DOCUMENT.findall(path.read_text(encoding="utf-8", errors="replace")):
                    document = Path(os.path.realpath(self._folder.parent / json.loads(written)))
                    found.append((path.stat().st_mtime_ns, document, path))
        return {document: path for _, document, path in sorted(found)}

    def orphans(self) -> list[Path]:
        """Those whose document is not where it was read, and whose text was in none that `of` has been given."""
        return [path for was, path in self.by_document.items() if path not in self._used and not os.path.lexists(was)]


def after_an_edit(digest: Reading, by_rules: Reading, text: str) -> tuple[Reading, list[str]]:
    """What the edited document rejects, and the titles of the digest's ideas that it no longer seems to."""
    if digest.failure:
        return digest, []
    winners, whole = {letters(each.title) for each in by_rules.candidates if each.won}, letters(text)
    ideas = {idea.key: idea for idea in by_rules.ideas}
    lost, digested = [], {idea.key for idea in digest.ideas}
    reworded = [idea for idea in by_rules.ideas if idea.key not in digested]
    for idea in digest.ideas:
        if idea.key not in ideas and any(_is_the_same(idea, other) for other in reworded):
            continue
        is_still_said = any(_is_mostly_in(whole, letters(passage)) for passage in idea.reasons or [idea.title])
        if idea.key in ideas or (is_still_said and letters(idea.title) not in winners):
            ideas[idea.key] = idea
        else:
            lost.append(idea.title)
    return replace(by_rules, ideas=tuple(ideas.values()), title_words=by_rules.title_words | digest.title_words), lost


def _is_the_same(idea: Idea, by_rules: Idea) -> bool:
    shares_a_reason = any(holds_quote(" ".join(by_rules.reasons), reason) for reason in idea.reasons)
    return letters(idea.title) == letters(by_rules.title) or shares_a_reason


def _is_mostly_in(whole: str, passage: str) -> bool:
    pieces = [passage[at : at + PIECE_LETTERS] for at in range(max(len(passage) - PIECE_LETTERS, 0) + 1)]
    return 2 * sum(piece in whole for piece in pieces) >= len(pieces)


def _text_hash(document: Source) -> str:
    return hashlib.sha256(document.content.replace(b"\r\n", b"\n")).hexdigest()[:16]
