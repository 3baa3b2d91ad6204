"""Checks memory files against the log, and looks for their words in layers that are taken for fact."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from ghost_es.core.english import UNSPACED
from ghost_es.core.marks import MARK
from ghost_es.core.text import one_line
from ghost_es.decisions.strength import wrong_among
from ghost_es.memory.layers import notes
from ghost_es.projections.memories import Memory
from ghost_es.provenance.adoption import objections_to
from ghost_es.provenance.marking import body_sha256, front_matter, is_broken, lost_marks, sections_of
from ghost_es.provenance.placement import copies_of, whereabouts
from ghost_es.storage.files import is_plain_file, sha256_of
from ghost_es.storage.search_index import MAX_NOTE_BYTES, memory_files
from ghost_es.storage.workspace import Workspace

PHRASE_WORDS = 8  # so many in a row are a copy, not a coincidence
Phrase = tuple[str, ...]
_UNMARKED_PARAGRAPH = re.compile(rf"(?m)(?:^(?![^\n]*{re.escape(MARK)})[^\n]*\S[^\n]*\n?)+")


class Stamp(Struct, kw_only=True):
    file: str
    ok: bool
    problems: list[str]
    run: str | None = None
    seat: str | None = None
    distiller: str | None = None
    evidence: str | None = None
    made_elsewhere: bool = False


class Leak(Struct):
    file: str
    line: int
    layer: str
    run: str
    text: str


def stamps(workspace: Workspace, files: list[Path]) -> list[Stamp]:
    memories = workspace.state.memories.with_lessons()
    expected = {whereabouts(workspace, memory): memory for memory in memories}
    paths = files or sorted({*expected, *map(Path, memory_files(workspace.sink))})
    return [_stamp(workspace, path, expected.get(path), memories) for path in paths]


def _stamp(workspace: Workspace, path: Path, memory: Memory | None, memories: list[Memory]) -> Stamp:
    if not path.is_file():
        return Stamp(file=str(path), ok=False, problems=["it is missing"], run=memory.run if memory else None)
    text = path.read_text(encoding="utf-8", errors="replace")
    facts, digest = front_matter(text), body_sha256(text)
    memory = memory or next((m for m in memories if m.run == facts.get("run") or m.draft.body_sha256 == digest), None)
    problems = list(lost_marks(text))
    if not memory:
        problems = [*objections_to(path)] or problems
        return Stamp(file=str(path), ok=False, problems=["this home's log does not know it", *problems])
    if digest != memory.draft.body_sha256:
        problems.insert(0, "its text was edited, or is from before a redistil")
    if is_broken(facts):
        problems.append("its front matter was edited")
    if path.parent.resolve() == workspace.sink.resolve():
        wrong = wrong_among(memory.sources, workspace.state)
        problems += [f"it rests on {run}, which has been marked wrong" for run in wrong]
        if memory.retired:
            problems.append(f"it was retired as {memory.retired}, and is in the sink; `ghost-es tick` takes it out")
    stamp = Stamp(file=str(path), ok=True, problems=problems, run=memory.run, distiller=memory.draft.distiller)
    logged: dict[str, object] = {"run": memory.run, "layer": "synthetic", "counterfactual": True, "shipped": False}
    if (key := workspace.state.keys.behind(memory)) and key.build and key.evidence:
        stamp.seat, stamp.evidence = key.build.seat, key.evidence.file.path
        logged |= {"key": memory.key, "seat": key.build.seat, "verdict": memory.verdict, "evidence_level": memory.level}
        evidence = workspace.home.path(stamp.evidence)
        if is_plain_file(evidence) and sha256_of(evidence) != key.evidence.file.sha256:
            problems.append(f"its evidence, {stamp.evidence}, was edited")
    if memory.origin:  # its ghost and its log are out of reach
        stamp.made_elsewhere, stamp.seat = True, one_line(str(facts.get("seat", "")), 100)
        if memory.key:
            logged |= {"key": memory.key, "verdict": memory.verdict, "evidence_level": memory.level}
    # Format 1 had no such line, and another home's counts only with a seal.
    if memory.draft.review or ("reviewed" in facts and not memory.origin):
        logged["reviewed"] = memory.draft.review is not None
    problems += [f"its front matter should have {n}: {v}" for n, v in logged.items() if facts.get(n) != v]
    stamp.ok = not problems
    return stamp


def leaks(workspace: Workspace, runs: set[str]) -> Iterator[Leak]:
    if not (owners := _owners_of_phrases(workspace, runs)):
        return
    for name, layer in notes(workspace).items():
        with suppress(OSError), Path(name).open(encoding="utf-8", errors="replace") as file:
            for paragraph in _UNMARKED_PARAGRAPH.finditer(note := file.read(MAX_NOTE_BYTES)):
                if run := next(filter(None, map(owners.get, _phrases_in(paragraph[0]))), None):
                    line = note.count("\n", 0, paragraph.start()) + 1
                    yield Leak(name, line, layer, run, f"{MARK} {one_line(paragraph[0], 160)}")


def _owners_of_phrases(workspace: Workspace, runs: set[str]) -> dict[Phrase, str]:
    """A memory quotes its rejection, which the user's own documents hold by right."""
    owners: dict[Phrase, str] = {}
    for memory in (memory for memory in workspace.state.memories.with_lessons() if memory.run in runs):
        idea = workspace.state.ideas.get(memory.key)
        quoted = set(_phrases_in(" ".join([idea.title, idea.sketch, *idea.reasons, idea.chosen]))) if idea else set()
        for path in filter(Path.is_file, copies_of(workspace, memory)):
            for section in list(sections_of(path.read_text(encoding="utf-8", errors="replace")).values())[1:]:
                owners |= {phrase: memory.run for phrase in _phrases_in(section) if phrase not in quoted}
    return owners


def _phrases_in(text: str) -> Iterator[Phrase]:
    found = re.findall(rf"{UNSPACED}|[^\W_]+", text.casefold())
    return zip(*(found[offset:] for offset in range(PHRASE_WORDS)), strict=False)
