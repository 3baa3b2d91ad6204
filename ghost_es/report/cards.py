"""Each memory, with the rejection that it tested and the evidence that it rests on; and each bug. Cut for the page."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from ghost_es.core import events as e
from ghost_es.core.english import sentences
from ghost_es.core.marks import body_of, without_marks
from ghost_es.core.text import printable, redact, size
from ghost_es.decisions.strength import is_marked_wrong
from ghost_es.memory.bugs import standing_of
from ghost_es.pipeline.distil.material import numbered
from ghost_es.projections.bugs import BugState
from ghost_es.projections.memories import Memory
from ghost_es.provenance.marking import TABLE_ROW, TAKEAWAY, body_sha256, takeaway_of
from ghost_es.provenance.placement import copies_of
from ghost_es.provenance.vouching import MemoryView
from ghost_es.storage.files import is_plain_file, tree_sha256
from ghost_es.storage.home import Home
from ghost_es.storage.workspace import Workspace

MEMORY_BYTES, BUG_FILE_BYTES = 48_000, 6_000
EVIDENCE_BYTES, CITED_BYTES = 4_000, 200_000
HASHED_BYTES = 16 << 20  # more than a re-run can leave, so a larger file has been changed
_HEADING = re.compile(r"^#{2,6} +(.*)$", re.MULTILINE)


class Card:
    def __init__(self, workspace: Workspace, memory: Memory) -> None:
        self.memory = memory
        self.view = MemoryView(workspace, memory)
        self.kind = memory.verdict or "lesson"
        self.standing = _standing(self.view)
        text, self.caveat = _text_and_caveat(workspace, memory)
        self.takeaway = takeaway_of(text)
        self.sections = _sections(self.view.amend(text))
        self.rejection = workspace.state.rejections.get(memory.key)
        self.sources = workspace.state.memories.sources_of(memory)
        ghost = workspace.state.keys.behind(memory)
        self.evidence = ghost.evidence if ghost else None
        self.output = _output(workspace.home, self.evidence.file) if self.evidence else Output()
        cited = {number for numbers in memory.draft.citations.values() for number in numbers}
        self.cited = {number: line for number, line in self.output.lines.items() if number in cited}


class BugCard:
    def __init__(self, home: Home, state: BugState) -> None:
        self.state = state
        self.standing = standing_of(state)
        self.report: list[str] = []  # its lines, without the title. Empty, as is the output, if its files were changed
        self.output = ""
        folder = home.bugs / state.bug.id
        report, output = (_excerpt(home, folder / name, BUG_FILE_BYTES) for name in ("bug.md", "output.txt"))
        if report and output and tree_sha256(folder) == state.bug.tree_sha256:
            self.report = [*filter(str.strip, report.text.splitlines()[1:])]
            self.output = output.text


def _standing(view: MemoryView) -> str:
    if is_marked_wrong(view.memory) or view.wrong_sources:
        return "wrong"
    if view.memory.has_changed:
        return "changed"
    return "faded" if view.strength.faded or view.memory.retired == "faded" else "current"


def _text_and_caveat(workspace: Workspace, memory: Memory) -> tuple[str, str]:
    stores, our_own = copies_of(workspace, memory)
    in_store = _excerpt(workspace.home, stores, MEMORY_BYTES)
    if not (found := in_store or _excerpt(workspace.home, our_own, MEMORY_BYTES)):
        return "", "Its file is gone, and so is the home's own copy. Restore one from a backup."
    caveats = [] if in_store else ["Its file is gone, so this is the home's own copy."]
    if found.file_bytes > MEMORY_BYTES:
        caveats.append("It is too long to show whole.")
    elif body_sha256(found.text) != memory.draft.body_sha256:
        caveats.append("It was edited after it was validated.")
    return found.text, " ".join(caveats)


class Output(Struct, frozen=True):
    text: str = ""
    caveat: str = ""
    lines: dict[int, str] = {}  # that can be cited, so none from evidence that has been changed


def _output(home: Home, file: e.File) -> Output:
    if not (found := _excerpt(home, home.path(file.path), EVIDENCE_BYTES)):
        return Output(caveat="The evidence file is gone, or is not a plain file that can be read.")
    if found.file_bytes > HASHED_BYTES or not home.is_as_logged(file):
        return Output(found.text, "This file was changed after it was logged.")
    whole = _excerpt(home, home.path(file.path), CITED_BYTES)
    return Output(found.text, lines=numbered(whole.text) if whole and whole.file_bytes <= CITED_BYTES else {})


class Row(NamedTuple):
    line: str  # of the evidence, as in E13
    words: list[tuple[str, str]]  # each with its value, if it has one


class Section(NamedTuple):
    heading: str  # empty for the lead
    parts: list[str | Row]  # sentences, and the rows of its table


def _sections(memory: str) -> list[Section]:
    """Without the title and the takeaway, which the page puts first."""
    body = re.sub(r"\A\s*# .*", "", redact(without_marks(body_of(memory))))
    body = re.sub(rf"\A\s*{TAKEAWAY}.*?\n\s*\n", "", body, flags=re.DOTALL)
    split = ["", *_HEADING.split(body)]
    return [Section(heading.strip(), [*_parts(text)]) for heading, text in zip(split[::2], split[1::2], strict=True)]


def _parts(text: str) -> Iterator[str | Row]:
    """A sentence that the file wrapped is joined again, since a screen has a width of its own."""
    for sentence in sentences(text):
        if not (row := TABLE_ROW.fullmatch(sentence)):
            if sentence != "|---|---|":
                yield sentence
        elif row[2] == "Line":
            yield f"{row[1]}:"
        else:
            yield Row(row[2], re.findall(r"(?=\S)([^\s=]*=?)(\S*)", row[1].replace("`", "")))


class Excerpt(NamedTuple):
    text: str
    file_bytes: int


def _excerpt(home: Home, path: Path, limit_bytes: int) -> Excerpt | None:
    """The file, or its two ends. None unless it is a plain file that can be read."""
    # The sink or ghosts/ itself may be a link of the user's. Nothing within ghosts/ may.
    folders = (folder for folder in path.parents if home.ghosts in folder.parents)
    try:
        if not is_plain_file(path) or any(folder.is_symlink() for folder in folders):
            return None
        with open(path, "rb", opener=_unless_swapped) as file:
            file_bytes = os.fstat(file.fileno()).st_size
            if file_bytes <= limit_bytes:
                return Excerpt(_text(file.read(limit_bytes)), file_bytes)
            head = file.read(limit_bytes // 3)
            file.seek(len(head) - limit_bytes, os.SEEK_END)
            tail = file.read(limit_bytes - len(head))
    except OSError:
        return None
    # Half a line could show half a number.
    head, tail = head.rpartition(b"\n")[0] or head, tail.partition(b"\n")[2] or tail
    cut = f"[... {size(file_bytes - len(head) - len(tail))} cut ...]"
    return Excerpt(f"{_text(head)}\n{cut}\n{_text(tail)}", file_bytes)


def _unless_swapped(path: str, flags: int) -> int:
    """A link or a pipe may have taken the file's place since it was looked at."""
    return os.open(path, flags | os.O_NOFOLLOW | os.O_NONBLOCK)


def _text(data: bytes) -> str:
    return printable(data.decode(errors="replace"))
