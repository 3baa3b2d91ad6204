"""Recall: by meaning where the embedding model can be had, and otherwise by keyword."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby, islice
from pathlib import Path
from typing import Literal

from msgspec import Struct

from ghost_es.core import english
from ghost_es.core.config import SYNTHETIC
from ghost_es.core.errors import Fault, UsageError
from ghost_es.core.events import Retest
from ghost_es.core.marks import BANNER, MARK, with_marks, without_marks
from ghost_es.core.text import one_line
from ghost_es.decisions.strength import is_marked_wrong
from ghost_es.memory import by_file
from ghost_es.memory.bugs import Bug, describe
from ghost_es.memory.feedback import note_use
from ghost_es.memory.layers import notes
from ghost_es.memory.rejections import check, corpus
from ghost_es.ports.models import Models
from ghost_es.provenance.adoption import adopt_if_possible, objections_to
from ghost_es.provenance.drift import run_in
from ghost_es.provenance.marking import MOCK_TITLE, PROBLEM, file_name
from ghost_es.provenance.vouching import MemoryView, Vouched, vouch_by_seal
from ghost_es.storage.search_index import Chunk, Index, memory_files
from ghost_es.storage.workspace import Workspace

MAX_TERMS, MAX_LIMIT = 64, 1000
RELATED_FROM, USED_FROM = 0.2, 0.4  # cosine similarity
# Fusing the two rankings is worse than meaning alone. Only a chunk that has every word of the query is lifted.
HAS_EVERY_WORD, HAS_THE_PHRASE = 0.2, 0.8
GIST = ("What surprised", "Technique emerged", "Transfers to", "Summary", "Generalisation", "Disagreement")
REJECTION_FROM = 0.25  # of check's scores
_IDENTIFIER = r"\b(?=[A-Za-z][\w-]*(?:\d\d|_\w)|[a-z]+[A-Z])[\w-]{4,}"
_NOT_THE_SUBJECT = re.compile(
    r"(?i)^\W*why\b(?:\W+(?:did|do|does|was|were|is|we|not|never|\w+n't|reject\w*|use)\b)*\W*"
)
PART = "+"  # before the ID of a vector that stands for part of a memory


class Found(Struct, kw_only=True):
    run: str | None
    layer: str
    title: str
    memory: str  # the file
    text: str
    score: float
    strength: float | None = None
    faded: bool = False
    reviewed: bool | None = None  # None for one of your own notes
    control: str | None = None
    retest: Retest | None = None
    commit: str | None = None  # the last at which it was true


class Rejected(Struct):
    id: str
    title: str
    reason: str
    chosen: str
    source: str


class Recalled(Struct):
    results: list[Found]
    method: Literal["meaning", "keyword", "file"]
    note: str | None = None  # why it was by keyword
    bugs: list[Bug] = []  # facts about your code, with no marks
    rejections: list[Rejected] = []


def recall(
    workspace: Workspace,
    models: Models,
    query: str,
    *,
    limit: int = 5,
    layers: Sequence[str] = (),
    faded_too: bool = False,
) -> Recalled:
    known = {SYNTHETIC, *workspace.config.layers.values()}
    if not query.strip() or not 1 <= limit <= MAX_LIMIT:
        raise UsageError(f"Give some words to search for, and a limit from 1 to {MAX_LIMIT}: recall 'slow lookups'")
    if unknown := set(layers) - known:
        raise UsageError(f'There is no layer "{min(unknown)}".\nThe layers are: {", ".join(sorted(known))}.')
    terms = [term for term in re.findall(r"\w+", query[:5000]) if english.content(term)] or re.findall(r"\w+", query)
    adopt_if_possible(workspace)
    files, note = _files(workspace), None
    with Index(workspace.home.cache / "recall.db") as index:
        version = index.follow(files)
        try:
            scores = _by_meaning(workspace, models, index, version, query, terms[:MAX_TERMS]) if files and terms else {}
        except Fault as fault:
            note = f"This search was by keyword only. {one_line(str(fault))}"
            scores = {id: 1 / rank for rank, id in enumerate(index.matching(terms[:MAX_TERMS]), start=1)}
        every = (found for found in _best_first(workspace, index, scores) if found.layer in (layers or known))
        results = list(islice((found for found in every if faded_too or not found.faded), limit))
    if results and results[0].run and results[0].score >= USED_FROM and not faded_too:
        note_use(workspace.log, workspace.state.memories[results[0].run])
    rejections = [] if layers else _rejections(workspace, models, query)
    return Recalled(results, "keyword" if note else "meaning", note, rejections=rejections[:limit])


def recall_by_file(workspace: Workspace, path: Path) -> Recalled:
    """`path` is from here, or from the top of the source."""
    if not workspace.config.build.source:
        raise UsageError("No ghost has read your code.\nSet source under [build] in ghost.toml.")
    adopt_if_possible(workspace)
    file = by_file.name_in_the_source(workspace, path) if path.exists() or path.is_absolute() else None
    file = file or os.path.normpath(path)
    results = [
        Found(
            run=view.memory.run,
            layer=SYNTHETIC,
            title=view.title,
            memory=str(view.path),
            text=with_marks(f"{view.memory.title}\n{view.takeaway()}\n{view.retest_in_words}"),
            score=1,
            reviewed=view.reviewed,
            retest=view.retest,
            commit=view.commit,
        )
        for view in by_file.memories_on(workspace, file)
    ]
    return Recalled(results, "file", bugs=[*map(describe, by_file.bugs_in(workspace, file))])


def _rejections(workspace: Workspace, models: Models, query: str) -> list[Rejected]:
    """Most ideas are never built, and "why did we not use X" has an answer all the same."""
    with suppress(UsageError):  # a home may have memories and no corpus
        corpus.refresh_or_pretend(workspace)
    subject = _NOT_THE_SUBJECT.sub("", query) or query
    *_, checked = check.checking(workspace, models, subject, with_judge=False)
    near = (match for match in checked.nearest if match.similarity >= REJECTION_FROM)
    return [Rejected(match.id, match.title, match.reason, match.chosen, match.source) for match in near]


def _files(workspace: Workspace) -> dict[str, str]:
    files = notes(workspace) if workspace.config.recall.other_layers else {}
    # A memory that strayed among the notes is still synthetic.
    strays = [path for path in files if Path(path).name.startswith("ghost--")]
    mock = file_name(MOCK_TITLE, "").removesuffix(".md")
    memories = (*memory_files(workspace.sink), *memory_files(workspace.home.retired), *strays)
    return files | {path: SYNTHETIC for path in memories if mock not in path}


def _by_meaning(
    workspace: Workspace, models: Models, index: Index, version: str, query: str, terms: list[str]
) -> dict[int, float]:
    import numpy as np

    from ghost_es.memory.vectors import VectorFile

    model = models.embedder(may_download=True)
    vectors = VectorFile(workspace.home.cache / "recall-vectors", model, workspace.reporter)
    rows = vectors.rows(version, lambda: _texts_to_embed(index))
    similarity = rows["vector"] @ model.embed([query])[0]
    # A part is averaged with its whole memory, since one sentence alone often matches by chance.
    whole = np.maximum.accumulate(np.where(np.char.startswith(rows["id"], PART.encode()), 0, np.arange(len(rows))))
    similarity = (similarity + similarity[whole]) / 2
    related = similarity.argsort()[(similarity < RELATED_FROM).sum() :]
    scores = dict(zip(map(int, rows["id"][related]), similarity[related].tolist(), strict=True))  # the best comes last
    # The model knows only English, and finds any two texts in another script alike.
    lift = HAS_THE_PHRASE if re.search(english.UNSPACED, query) else HAS_EVERY_WORD
    for id in index.matching(terms, "AND"):
        scores[id] = scores.get(id, RELATED_FROM) + lift
    # Nor can it tell one ticket's number, or one function's name, from another.
    for id in index.matching(re.findall(_IDENTIFIER, query[:5000])[:MAX_TERMS]):
        scores[id] = scores.get(id, RELATED_FROM) + HAS_THE_PHRASE
    return scores


def _texts_to_embed(index: Index) -> Iterator[tuple[str, str]]:
    """A memory whole, and then its parts. Without marks, which make all memories look alike."""
    for _, same_file in groupby(index.chunks(), key=lambda chunk: chunk.path):
        chunks = list(same_file)
        if chunks[0].layer != SYNTHETIC:
            yield from ((str(chunk.id), f"{chunk.title}. {chunk.text}") for chunk in chunks)
            continue
        title, gist = chunks[0], {chunk.id: _prose(chunk) for chunk in chunks if _heading(chunk) in GIST}
        yield str(title.id), " ".join([f"{title.title}.", *reversed(gist.values())])
        yield from ((f"{PART}{id}", text) for id, text in gist.items())
        for problem in re.findall(rf"{PROBLEM}(.*?)\n\n", without_marks(title.text), re.DOTALL):
            yield f"{PART}{title.id}", " ".join(problem.split())


def _heading(chunk: Chunk) -> str:
    return without_marks(chunk.text.partition("\n")[0]).lstrip("# ")


def _prose(chunk: Chunk) -> str:
    return " ".join(without_marks(chunk.text.partition("\n")[2]).split())


def _best_first(workspace: Workspace, index: Index, scores: dict[int, float]) -> Iterator[Found]:
    """Each file once, for its best chunk."""
    seen = set()
    for id in sorted(scores, key=scores.__getitem__, reverse=True):
        if (chunk := index.chunk(id)).path in seen:
            continue
        seen.add(chunk.path)
        text = f"{BANNER}\n\n{chunk.text}" if MARK in chunk.text else chunk.text
        score = round(scores[id], 3)
        found = Found(run=None, layer=chunk.layer, title=chunk.title, memory=chunk.path, text=text, score=score)
        if chunk.layer == SYNTHETIC:
            if _was_turned_away(workspace, path := Path(chunk.path)):
                continue
            try:
                whole = path.read_text(encoding="utf-8", errors="replace")
            except OSError:  # it has been moved since it was indexed
                continue
            shown = (each.text for each in index.chunks(chunk.path) if each == chunk or _heading(each) in GIST)
            _as_a_memory(workspace, found, whole, "\n\n".join(shown))
        yield found


def _was_turned_away(workspace: Workspace, path: Path) -> bool:
    """What is in the sink and could not be adopted could not be marked wrong either."""
    is_unknown = path.is_relative_to(workspace.sink) and not workspace.state.memories.get(run_in(path.name))
    return is_unknown and any(objections_to(path))


def _as_a_memory(workspace: Workspace, found: Found, whole: str, excerpt: str) -> None:
    vouched: Vouched
    if memory := workspace.state.memories.get(run_in(found.memory)):
        vouched = view = MemoryView(workspace, memory, whole)
        found.run, found.strength, found.control = memory.run, view.strength.strength, view.control
        found.retest, found.commit = view.retest, view.commit
        found.faded = view.strength.faded or bool(memory.retired)
        verdict = f"The rejection was {memory.verdict}, on {memory.level} evidence.\n" if memory.verdict else ""
        wrong = "\n\nThis memory has been marked wrong." if is_marked_wrong(memory) else ""
        closing = f"{verdict}{view.trust_and_origin}{wrong}"
    else:
        vouched = vouch_by_seal(workspace.state, whole)
        closing = vouched.review_in_words
    found.title, found.reviewed = f"{MARK} {found.title}", vouched.reviewed
    found.faded |= bool(vouched.wrong_sources) or Path(found.memory).parent == workspace.home.retired
    opening = "" if excerpt.startswith("# ") else f"# {found.title}\n\n"
    found.text = with_marks(f"{opening}{vouched.amend(excerpt)}\n\n{closing}")
