"""Each memory, with the rejection that it tested and the evidence that it rests on; and each bug."""

from typing import Literal, NamedTuple

from msgspec import Struct

from ghost_es.core import events as e
from ghost_es.decisions.strength import is_marked_wrong, strength_of
from ghost_es.memory.bugs import standing_of
from ghost_es.pipeline.distil.material import numbered
from ghost_es.projections import State, rejections
from ghost_es.projections.bugs import BugState
from ghost_es.projections.memories import Memory
from ghost_es.provenance.marking import body_sha256, takeaway_of
from ghost_es.provenance.placement import vouched_for, whereabouts
from ghost_es.provenance.vouching import retest_of, true_at
from ghost_es.report import prose
from ghost_es.report.prose import excerpt
from ghost_es.storage.files import tree_sha256
from ghost_es.storage.home import Home
from ghost_es.storage.workspace import Workspace

MEMORY_BYTES = 48_000
EVIDENCE_BYTES, CITED_BYTES = 4_000, 200_000
HASHED_BYTES = 16 << 20  # more than a re-run can leave, so a larger file has been changed

MemoryStatus = Literal["current", "faded", "changed", "wrong"]


class Shown(Struct, frozen=True):
    """What could be read of a file, and what a reader should know about it."""

    text: str = ""
    caveat: str = ""


class Card(Struct, frozen=True, kw_only=True):
    memory: Memory
    kind: str  # its verdict, or "lesson"
    standing: MemoryStatus
    strength: float
    takeaway: str
    sections: list[prose.Section]
    caveat: str
    rejection: rejections.RejectionState | None
    evidence: e.Evidence | None
    output: Shown
    cited: dict[int, str]  # the lines of evidence that its sentences lead to
    evidence_lines: int
    true_at: str | None
    retest: str  # in words
    reviewed: bool
    trust: str
    sources: list[Memory]


def cards(workspace: Workspace, now: int) -> list[Card]:
    """The newest first. A lesson that a later one replaced is left out, as it is from `show`."""
    memories = reversed(workspace.state.memories.with_lessons())
    return [_card(workspace, memory, now) for memory in memories if memory.retired != "replaced"]


def _card(workspace: Workspace, memory: Memory, now: int) -> Card:
    state = workspace.state
    strength, key, body = strength_of(memory, state, now), state.keys.behind(memory), _body(workspace, memory)
    evidence = key.evidence if key else None
    lines = _logged_lines(workspace.home, evidence.file) if evidence else {}
    cited = {n: lines[n] for n in sorted({n for each in memory.draft.citations.values() for n in each}) if n in lines}
    vouched, retest = vouched_for(workspace, memory), retest_of(state, memory)
    standing: MemoryStatus = "faded" if strength.faded or memory.retired == "faded" else "current"
    if is_marked_wrong(memory) or vouched.wrong_sources:
        standing = "wrong"
    elif memory.has_changed:
        standing = "changed"
    return Card(
        memory=memory,
        kind=memory.verdict or "lesson",
        standing=standing,
        strength=strength.strength,
        takeaway=takeaway_of(body.text),
        sections=prose.sections(vouched.amend(body.text)),
        caveat=body.caveat,
        rejection=state.rejections.get(memory.key),
        evidence=evidence,
        output=_output(workspace.home, evidence.file) if evidence else Shown(),
        cited=cited,
        evidence_lines=len(lines),
        true_at=true_at(state, memory),
        retest=retest,
        reviewed=vouched.reviewed,
        trust=vouched.trust.removesuffix(retest),
        sources=state.memories.sources_of(memory),
    )


def _body(workspace: Workspace, memory: Memory) -> Shown:
    in_store = excerpt(workspace.home, whereabouts(workspace, memory), MEMORY_BYTES)
    found = in_store or excerpt(workspace.home, workspace.home.path(memory.draft.file.path), MEMORY_BYTES)
    if not found:
        return Shown(caveat="Its file is gone, and so is the home's own copy. Restore one from a backup.")
    caveats = [] if in_store else ["Its file is gone, so this is the home's own copy."]
    if found.file_bytes > MEMORY_BYTES:
        caveats.append("It is too long to show whole.")
    elif body_sha256(found.text) != memory.draft.body_sha256:
        caveats.append("It was edited after it was validated.")
    return Shown(found.text, " ".join(caveats))


def _output(home: Home, file: e.File) -> Shown:
    found = excerpt(home, home.path(file.path), EVIDENCE_BYTES)
    if not found:
        return Shown(caveat="The evidence file is gone, or is not a plain file that can be read.")
    is_as_logged = found.file_bytes <= HASHED_BYTES and home.is_as_logged(file)
    return Shown(found.text, "" if is_as_logged else "This file was changed after it was logged.")


def _logged_lines(home: Home, file: e.File) -> dict[int, str]:
    """Nothing is quoted from evidence that has been changed."""
    found = excerpt(home, home.path(file.path), CITED_BYTES)
    return numbered(found.text) if found and found.file_bytes <= CITED_BYTES and home.is_as_logged(file) else {}


FILE_BYTES = 6_000


class BugCard(NamedTuple):
    state: BugState
    standing: str
    report: list[str]  # its lines, without the title. Empty, as is the output, if its files were changed
    output: str


def bug_cards(home: Home, state: State) -> list[BugCard]:
    """The open ones first."""
    return [_bug_card(home, bug) for bug in sorted(state.bugs.listed(), key=lambda bug: bug.status != "open")]


def _bug_card(home: Home, state: BugState) -> BugCard:
    folder = home.bugs / state.bug.id
    report, output = (excerpt(home, folder / name, FILE_BYTES) for name in ("bug.md", "output.txt"))
    if not report or not output or tree_sha256(folder) != state.bug.tree_sha256:
        return BugCard(state, standing_of(state), [], "")
    return BugCard(state, standing_of(state), [*filter(str.strip, report.text.splitlines()[1:])], output.text)
