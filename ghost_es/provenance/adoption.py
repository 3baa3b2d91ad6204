"""Several homes can share a sink. Each adopts the others' memories, and leaves their files alone."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from ghost_es.core import events as e
from ghost_es.core.machine import UNBUILT
from ghost_es.core.text import one_line
from ghost_es.intake.keys import lineage_of
from ghost_es.projections import State
from ghost_es.provenance import drift, marking
from ghost_es.provenance.marking import MOCK_TITLE, body_sha256, file_name, front_matter, lost_marks, sections_of
from ghost_es.provenance.placement import place_in_sink
from ghost_es.storage.files import is_plain_file, sha256_of
from ghost_es.storage.log import CANNOT_WRITE
from ghost_es.storage.search_index import MAX_NOTE_BYTES, memory_files
from ghost_es.storage.workspace import Workspace

_MOCK = file_name(MOCK_TITLE, "").removesuffix(".md")
_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?: |$)", re.MULTILINE)


class _Facts(msgspec.Struct):
    layer: Literal["synthetic"]
    run: str
    chain_root: str = ""
    chain_head: str = ""
    key: Annotated[str, Meta(pattern=r"^[0-9a-f]{16}$")] = ""
    verdict: e.Verdict | None = None
    evidence_level: e.EvidenceLevel = "weak"
    sources: tuple[Annotated[str, Meta(pattern=r"^\d{8}-[0-9a-f]{8}$")], ...] = ()
    lineage: str = ""
    commit: Annotated[str, Meta(pattern=r"^[0-9a-f]{0,64}$")] = ""
    files: tuple[str, ...] = ()
    models: dict[str, str] = {}
    reviewed: bool = False
    reviewer: str = ""
    control: e.Control = "none"
    body_sha256: str = ""  # an earlier release wrote none

    def __post_init__(self) -> None:
        if not (self.run.startswith("lesson-") or (self.key and self.verdict and self.chain_head)):
            raise ValueError("a memory needs a key, a verdict and a chain_head")


def adopt_from_the_sink(workspace: Workspace) -> None:
    log, state = workspace.log, workspace.state
    adopted = {memory.run: memory for memory in state.memories.adopted()}
    ours, present = state.memories.runs() - adopted.keys(), set()
    for name in sorted(memory_files(workspace.sink)):
        run = drift.run_in(name)
        if run in ours or name.rpartition("/")[2].startswith(_MOCK):
            continue
        path, before = Path(name), adopted.get(run)
        present.add(run)
        file = before.file if before and before.file and before.file.path.endswith(f"/{path.name}") else None
        if file and workspace.home.is_as_logged(file):
            continue
        if objections := [*objections_to(path)]:
            workspace.reporter.warn(one_line(f"{path} was not adopted: {'; '.join(objections)}.", 600))
        elif (event := _adoption(workspace, path)) and not (before and file and before.origin == event.origin):
            log.append(event)  # it is new, renamed or distilled again; a mere edit is for `verify` to find
    if drift.is_in_reach(workspace):
        log.append(*(e.AdoptionEnded(run=run) for run, memory in adopted.items() if memory.file and run not in present))
    if _built_elsewhere(state):
        with log.transaction():
            log.append(*_built_elsewhere(state))


def adopt_if_possible(workspace: Workspace) -> None:
    """For a command that only reads, and must answer whatever is the matter with the log."""
    with suppress(*CANNOT_WRITE), workspace.log.impatiently():
        adopt_from_the_sink(workspace)


def objections_to(path: Path) -> Iterator[str]:
    try:
        if not path.name.isprintable():
            yield "its name is not plain text"
        elif not is_plain_file(path) or path.stat().st_size > MAX_NOTE_BYTES:
            yield "it is not a plain file of under 1 MB"
        elif _CONFLICT.search(text := path.read_text(encoding="utf-8", errors="replace")):
            yield "it has merge conflict markers"
        elif lost := [*lost_marks(text)]:
            yield from lost
        elif msgspec.convert(facts := front_matter(text), _Facts).run != drift.run_in(path.name):
            yield "its name does not end with its run"
        elif marking.is_broken(facts):
            yield "its front matter was edited"
    except (msgspec.ValidationError, OSError) as error:
        yield f"its front matter cannot be used ({error})"


def _adoption(workspace: Workspace, path: Path) -> e.MemoryAdopted | None:
    """None for one of this home's own that its log has lost, which `replay --verify` reports."""
    text = path.read_text(encoding="utf-8", errors="replace")
    facts = msgspec.convert(front_matter(text), _Facts)
    # Two homes that began in the same second with the same config have the same root, but not each other's ghosts.
    made_here = (workspace.home.ghosts / facts.run, workspace.home.lessons / f"{facts.run}.md")
    if facts.chain_root == workspace.log.stamp()["chain_root"] and any(map(Path.exists, made_here)):
        return None
    is_reviewed = facts.reviewed and facts.body_sha256  # without that hash, an edit could not be told
    draft = e.Draft(
        file=e.File(place_in_sink(workspace, path.name), sha256_of(path)),
        body_sha256=facts.body_sha256 or body_sha256(text),
        makers="",
        distiller=one_line(facts.models.get("distil", ""), 100),
        review=e.Review(one_line(facts.reviewer, 100), True, facts.control) if is_reviewed else None,
    )
    return e.MemoryAdopted(
        run=facts.run,
        key=facts.key,
        lineage=one_line(facts.lineage, 20),
        title=one_line(next(iter(sections_of(text)), "")),
        draft=draft,
        verdict=facts.verdict,
        level=facts.evidence_level,
        origin=one_line(f"{facts.chain_root}/{facts.chain_head}"),
        sources=facts.sources,
        commit=facts.commit,
        files=tuple(map(one_line, facts.files[:20])),
    )


def _built_elsewhere(state: State) -> list[e.KeyBuiltElsewhere]:
    """A memory may arrive before its document, be about an earlier wording of it, or replace one that has left."""
    lineages, found = Lineages(state), {}
    for memory in state.memories.adopted():
        if memory.file and memory.key and (key := state.keys.get(lineages.key(memory.key, memory.lineage))):
            lost_its_memory = key.state == "emitted" and key.memory and not state.memories[key.memory].file
            if (key.state in UNBUILT or lost_its_memory) and memory.run not in key.earlier:
                found[key.key] = e.KeyBuiltElsewhere(key=key.key, run=memory.run)
    return list(found.values())


class Lineages:
    """What another home says of an idea follows it through edits, even if this one never saw that wording."""

    def __init__(self, state: State) -> None:
        self._state = state

    def key(self, id: str, lineage: str) -> str:
        """The idea's key today, or the ID as it is unless exactly one idea fits."""
        keys = self._state.keys
        kin = self._by_lineage[lineage] if lineage and not keys.get(id) else [id]
        heirs = {keys.last_heir(key).key for key in filter(None, map(keys.get, kin))}
        return heirs.pop() if len(heirs) == 1 else id

    @cached_property
    def _by_lineage(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for idea in self._state.ideas.all():
            found[lineage_of(idea)].append(idea.key)
        return found
