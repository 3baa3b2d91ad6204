"""The rejections in the form in which they are searched: their words, and their vectors. Both are cached."""

import math
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import PurePath

import numpy as np

from ghost_es.core import english
from ghost_es.core.idea import Rejection
from ghost_es.core.progress import Advance, Reporter
from ghost_es.memory import vectors
from ghost_es.memory.rejections.passages import is_to_refrain, without_urls
from ghost_es.memory.vectors import Rows, VectorFile, digest
from ghost_es.ports.models import Embedder
from ghost_es.projections.rejections import MAY_HAVE_SHIPPED
from ghost_es.storage.workspace import Workspace

FORMAT = 4  # of the cached files: raise it when what goes into them changes
OPTION_CHARS, CHOSEN_CHARS, FIELD_CHARS = 200, 150, 2000
UNSEEN_DOCUMENTS = 4  # so that in a home with one or two, a word is not common merely for being in all of them
TITLE_DOUBT = 0.5  # in rare words: a title of one common word is easily named by chance
LEAST_QUOTED_WORDS = 5
TEXTS_A_PROGRESS_LINE = 500
_NAME = re.compile(r"(?:Use |Using )?[\w.]+")
RECORD = np.dtype([("id", "S32"), ("document", "<u8"), ("is_to_refrain", "?"), ("is_a_name", "?")])
# What one word adds to one rejection's scores: for naming its title, and for quoting its opening.
WORD = np.dtype([("word", "<u8"), ("row", "<u4"), ("names", "<f4"), ("quotes", "<f4")])


class _LongWaits(Reporter):
    """For the API and the MCP server, which report nothing else: minutes of silence look like a hang."""

    @contextmanager
    def bar(self, label: str, *, in_bytes: bool = False) -> Iterator[Advance]:
        def advance(done: int, total: int) -> None:
            if done % TEXTS_A_PROGRESS_LINE == 0:
                print(f"{label}: {done:,} of {total:,} rejections", file=sys.stderr, flush=True)

        yield advance


class RejectionIndex:
    def __init__(self, workspace: Workspace, version: str) -> None:
        self.cache, self.version = workspace.home.cache, version
        self._vectors: Rows | None = None
        self.records = vectors.cached(self.cache / "rejection-ids", version, RECORD, lambda: _records(workspace))
        self._words = vectors.cached(self.cache / "rejection-words", version, WORD, lambda: _words(workspace))
        self._keys = np.ascontiguousarray(self._words["word"])

    def by_words(self, passages: list[set[str]]) -> tuple[Rows, Rows, Rows]:
        """How fully each names a title, how closely it quotes a sketch, and how many words they share."""
        count = len(self.records)
        named, quoted, shared = np.zeros((3, len(passages), count), dtype=np.float32)
        for row, words in enumerate(passages):
            uses = self._uses_of(words)
            named[row] = np.bincount(uses["row"], uses["names"], count)
            quoted[row] = np.bincount(uses["row"], uses["quotes"], count) / (len(words) or 1) ** 0.5
            shared[row] = np.bincount(uses["row"], minlength=count)
        return named, quoted.clip(max=1), shared

    def _uses_of(self, words: Iterable[str]) -> Rows:
        keys = np.array([digest(word) for word in sorted(words)], dtype="<u8")
        spans = zip(self._keys.searchsorted(keys), self._keys.searchsorted(keys, "right"), strict=True)
        return np.concatenate([self._words[:0], *(self._words[start:end] for start, end in spans)])

    def outside(self, documents: Iterable[str]) -> Rows:
        """For each rejection, whether it is in none of these."""
        return ~np.isin(self.records["document"], np.array([*map(digest, documents)], np.uint64))

    def vectors(self, workspace: Workspace, embedder: Embedder, most_new: int | None) -> Rows:
        if self._vectors is None:
            reporter = _LongWaits() if type(workspace.reporter) is Reporter else workspace.reporter
            file = VectorFile(self.cache / "rejection-vectors", embedder, reporter)
            rows = file.rows(self.version, lambda: ((each.id, _gist(each)) for each in _listed(workspace)), most_new)
            self._vectors = rows["vector"]
        return self._vectors


_latest: RejectionIndex | None = None  # one process may check hundreds of texts, with a cache that it cannot write


def index_of(workspace: Workspace) -> RejectionIndex:
    global _latest
    log = workspace.log
    version = f"{log.hash_at(log.state.rejections.last_change()).hex()[:16]}-{FORMAT}"
    index = _latest
    if not index or (index.cache, index.version) != (workspace.home.cache, version):
        index = _latest = RejectionIndex(workspace, version)
    return index


def _listed(workspace: Workspace) -> list[Rejection]:
    """Expired ones too, since the time is no part of a version."""
    standings = workspace.state.rejections.all()
    listed = (each.rejection for each in standings if each.listed and each.ruled_as not in MAY_HAVE_SHIPPED)
    return sorted(listed, key=lambda rejection: rejection.id)


def _document(rejection: Rejection) -> str:
    """Empty for one that somebody recorded."""
    path, _, line = rejection.source.rpartition(":")
    return path if line.isdigit() else ""


def _gist(rejection: Rejection) -> str:
    """An option is often a bare name. Its file's name says what it was an option for, in few words to embed."""
    path = PurePath(_document(rejection))
    name = path.parent.name if path.stem.lower() in ("readme", "index", "design", "proposal") else path.stem
    subject = " ".join(re.findall(r"[^\W\d_][^\W_]*", name))
    sketch = without_urls(rejection.sketch[:FIELD_CHARS])
    option = sketch if sketch.startswith(rejection.title) else f"{rejection.title}. {sketch}"
    return f"{subject}. {option[:OPTION_CHARS]}".removeprefix(". ")


def _records(workspace: Workspace) -> Rows:
    rows = [
        (each.id, digest(_document(each)), is_to_refrain(each.title), bool(_NAME.fullmatch(each.title)))
        for each in _listed(workspace)
    ]
    return np.array(rows, dtype=RECORD)


def _words(workspace: Workspace) -> Rows:
    rejections = _listed(workspace)
    documents: dict[str, set[str]] = defaultdict(set)
    for each in rejections:
        fields = (each.title, each.sketch, each.reason, each.chosen, each.context)
        documents[_document(each) or each.id] |= english.content(" ".join(field[:FIELD_CHARS] for field in fields))
    total = len(documents) + UNSEEN_DOCUMENTS
    counts = Counter(word for words in documents.values() for word in words)
    rarity = {word: (math.log(total / count) / math.log(total)) ** 2 for word, count in counts.items()}
    rows = (
        (digest(word), row, names, quotes)
        for row, each in enumerate(rejections)
        for word, names, quotes in _weights(each, rarity)
    )
    table = np.fromiter(rows, dtype=WORD)
    return table[table["word"].argsort(kind="stable")]


def _weights(rejection: Rejection, rarity: dict[str, float]) -> Iterator[tuple[str, float, float]]:
    title, chosen = english.content(rejection.title[:FIELD_CHARS]), english.content(rejection.chosen[:CHOSEN_CHARS])
    whole = sum(rarity[word] for word in title) + TITLE_DOUBT
    sentences = map(english.content, english.sentences(without_urls(rejection.sketch[:FIELD_CHARS])))
    opening = next((words for words in sentences if not words <= title), title)
    quotes = max(len(opening), LEAST_QUOTED_WORDS) ** -0.5
    for word in title | opening:
        names = rarity[word] / whole if word in title else 0
        # Ordinary work on what was chosen uses its words, so those tell half as much.
        yield word, names / 2 if word in chosen else names, quotes
