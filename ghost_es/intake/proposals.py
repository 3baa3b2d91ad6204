"""Where proposals are made: in commit messages, and in the text that commits add to plans and design documents."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ghost_es.core.english import letters
from ghost_es.core.errors import UsageError
from ghost_es.core.marks import MARK
from ghost_es.core.text import one_line
from ghost_es.intake.corpus import SUFFIXES
from ghost_es.intake.ignores import is_ghost_output
from ghost_es.intake.reading import Unreadable
from ghost_es.intake.source import Source, decode
from ghost_es.storage import git

MAX_COMMITS, MAX_DOCUMENTS, MAX_DIFF_BYTES = 500, 200, 5_000_000
PLANS = [f":(top,icase)*{suffix}" for suffix in sorted(SUFFIXES)]
# Neither lists of requirements nor histories propose anything.
NO_PLANS = re.compile(
    r"(?i)(?:^|/)(?:change(?:log|s)|history|news|licen[cs]e|cmakelists|\w*requirements|constraints)[^/]*$"
)
DEEPEN = "Fetch the history: git fetch --unshallow, or in GitHub Actions, fetch-depth: 0"
_SCISSORS = re.compile(r"(?ms)^# -+ >8 -+$.*|^#[^\n]*")


class Proposal(NamedTuple):
    lines: dict[int, str]  # by their number
    file: str = ""  # from the top of the repository, or as it was given
    commit: str = ""
    own_documents: tuple[Path, ...] = ()  # a document that records a rejection does not propose it

    @property
    def text(self) -> str:
        """Lines that were not neighbours are not one paragraph."""
        return "".join(("\n" if n - 1 in self.lines else "\n\n") + line for n, line in self.lines.items())[2:]

    def line_of(self, passage: str) -> int:
        wanted = letters(passage)
        within = (n for n, line in self.lines.items() if len(said := letters(line)) > 8 and said[:40] in wanted)
        around = (n for n, line in self.lines.items() if wanted[:20] in letters(line))
        return next(within, next(around, min(self.lines)))


def in_text(text: str, file: str = "", commit: str = "", own_documents: tuple[Path, ...] = ()) -> Proposal:
    return Proposal(dict(enumerate(text.split("\n"), start=1)), file, commit, own_documents)


def in_file(name: str) -> Proposal:
    """A commit message that is being written is read without git's comments, and beside what is staged."""
    try:
        text = decode(Source.load(Path(name)).content or b"\n")
    except Unreadable as why:
        raise UsageError(f"{one_line(name)}: {why}.\nGive text files to --files.") from None
    if Path(name).name != "COMMIT_EDITMSG":
        return in_text(text, name, own_documents=(Path(name).resolve(),))
    staged = _git("diff", "--cached", "--name-only", "-z").split("\0")
    return in_text(_SCISSORS.sub("", text), name, own_documents=tuple(map(_top().joinpath, filter(None, staged))))


def in_commits(wanted: str) -> Iterator[Proposal]:
    """`wanted` is a range such as main..HEAD, or one commit."""
    if wanted.startswith("-") or not wanted.strip():
        raise UsageError(f'"{one_line(wanted)}" is no range of commits.\nGive one such as origin/main..HEAD.')
    top, is_a_range = _top(), ".." in wanted
    revisions = wanted.replace("...", "..") if is_a_range else f"{wanted}^!"
    commits = _git("rev-list", f"--max-count={MAX_COMMITS + 1}", revisions, "--").split()
    if len(commits) > MAX_COMMITS:
        raise UsageError(f"{one_line(wanted)} has more than {MAX_COMMITS} commits.\nCheck a shorter range.")
    if not git.cut_off_at(git.HERE).isdisjoint(commits):
        raise UsageError(f"This clone is shallow, and does not reach the start of {one_line(wanted)}.\n{DEEPEN}")
    log = _git(
        "log",
        "--no-merges",
        "--no-show-signature",
        "--reverse",
        "--name-only",
        "-z",
        "--format=%x00%x00%x00%H%x00%B",
        revisions,
        "--",
    )
    for commit, message, files in re.findall(r"\0\0\0([0-9a-f]{40,64})\0([^\0]*)((?:\0[^\0]+)*)", log):
        changed = (top / name.lstrip("\n") for name in files.split("\0")[1:])
        yield in_text(message.strip(), commit=commit, own_documents=tuple(changed))
    if commits:
        yield from _added(
            top, ["diff", revisions.replace("..", "...")] if is_a_range else ["show", "--format=", wanted]
        )


def _added(top: Path, command: list[str]) -> Iterator[Proposal]:
    plain = ("--no-ext-diff", "--no-textconv", "--no-color", "--no-relative", "--no-prefix", "--find-renames", "-U0")
    diff = _git("-c", "core.quotePath=false", command[0], *plain, *command[1:], "--", *PLANS)
    files = re.split(r"(?m)^diff --git ", diff)[1:]
    if len(diff) > MAX_DIFF_BYTES or len(files) > MAX_DOCUMENTS:
        limit = f"{MAX_DOCUMENTS} documents or {MAX_DIFF_BYTES // 1_000_000} MB of them"
        raise UsageError(f"That range changes more than {limit}.\nCheck a shorter range.")
    for file in files:
        head, *hunks = re.split(r"(?m)^@@ -\S+ \+(\d+).*\n", file)
        name = _unquoted("".join(re.findall(r"(?m)^\+\+\+ (.*?)\t?$", head)))
        lines = {
            number: line.rstrip("\r")
            for first, hunk in zip(hunks[::2], hunks[1::2], strict=True)
            for number, line in enumerate(re.findall(r"(?m)^\+(.*)", hunk), start=int(first))
            if MARK not in line  # a memory in a shared sink is about a rejected idea, and proposes nothing
        }
        is_ours = any(is_ghost_output(path, ()) for path in (top / name, *(top / name).parents))
        if lines and not (is_ours or NO_PLANS.search(name)):
            yield Proposal(lines, file=name, own_documents=(top / name,))


def _unquoted(name: str) -> str:
    """git writes a name that has a quote or a control character as C would."""
    return os.fsdecode(os.fsencode(name[1:-1]).decode("unicode_escape").encode("latin-1")) if name[:1] == '"' else name


def _top() -> Path:
    return Path(_git("rev-parse", "--show-toplevel").rstrip("\n"))


def _git(*arguments: str) -> str:
    try:
        return git.ask(git.HERE, *arguments).decode(errors="replace")
    except git.GitFailed as said:
        usage = "Run this in a repository, with a range such as origin/main..HEAD."
        fix = DEEPEN if git.cut_off_at(git.HERE) else usage
        raise UsageError(f"git said: {said}\n{fix}") from None
