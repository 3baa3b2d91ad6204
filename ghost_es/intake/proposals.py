"""Where proposals are made: in commit messages, and in the text that commits add to plans and design documents."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ghost_es.core.english import letters
from ghost_es.core.errors import UsageError
from ghost_es.core.idea import DOCUMENT_SUFFIXES
from ghost_es.core.marks import MARK
from ghost_es.core.text import one_line
from ghost_es.intake.corpus import is_fiction
from ghost_es.intake.plans import proposing_lines
from ghost_es.intake.source import Source, Unreadable, decode
from ghost_es.storage import git

MAX_COMMITS, MAX_DOCUMENTS, MAX_DIFF_BYTES = 500, 200, 5_000_000
PLANS = [f":(top,icase)*{suffix}" for suffix in sorted(DOCUMENT_SUFFIXES)]
# Neither histories, licences nor lists of packages propose anything.
NO_PLANS = re.compile(
    r"(?:^|/)(?:(?i:change(?:log|s)|history|news|licen[cs]e|cmakelists)|(?:CHANGELOG|LICEN[CS]E)[^/]*)\.\w+$"
    r"|(?:requirements|constraints)[^/]*(?:/[^/]*)?\.txt$"
)
WHOLE_FILE = "-U1000000"  # a heading or a fence far above an added line says whether it proposes anything
DEEPEN = "Fetch the history: git fetch --unshallow, or in GitHub Actions, fetch-depth: 0"
_LOG = ("log", "--no-merges", "--no-show-signature", "--reverse", "--name-only", "-z", "--format=%x00%x00%x00%H%x00%B")
_SCISSORS = re.compile(r"(?ms)^\S+ -+ >8 -+$.*")
_REVERT = re.compile(r'(?i)\s*revert(?: "(?!revert ")|(?:\(.*?\))?!?: )')  # the revert of a revert brings it back


class Proposal(NamedTuple):
    lines: dict[int, str]  # by their number
    file: str = ""  # from the top of the repository, or as it was given
    commit: str = ""
    document: Path | None = None  # that the lines are from
    changed: tuple[Path, ...] = ()  # by the commit: one that records a rejection does not propose it
    left_out: str = ""  # why its file could not be read

    @property
    def text(self) -> str:
        """Lines that were not neighbours are not one paragraph."""
        return "".join(("\n" if n - 1 in self.lines else "\n\n") + line for n, line in self.lines.items())[2:]

    def line_of(self, passage: str) -> int:
        wanted = letters(passage)
        within = (n for n, line in self.lines.items() if len(said := letters(line)) > 8 and said[:40] in wanted)
        around = (n for n, line in self.lines.items() if wanted[:20] in letters(line))
        return next(within, next(around, min(self.lines)))


def in_text(text: str) -> Proposal:
    return Proposal(dict(enumerate(text.split("\n"), start=1)))


def in_file(name: str) -> Proposal:
    """A commit message that is being written is read without git's comments, and beside what is staged."""
    try:
        text = decode(Source.load(Path(name)).content)
    except Unreadable as why:
        if Path(name).is_file():  # a hook is given whatever is committed, and must not stop the commit
            return Proposal({}, name, left_out=str(why))
        raise UsageError(f"{one_line(name)}: {why}.\nGive text files to --files.") from None
    if Path(name).name != "COMMIT_EDITMSG":
        return in_text(text)._replace(file=name, document=Path(name))
    staged = filter(None, _git("diff", "--cached", "--name-only", "-z").split("\0"))
    mark = re.escape(_git("stripspace", "--comment-lines", stdin=b"\n").strip())
    # A blank follows the mark in each of git's own comments. With -m, it keeps a subject such as "#42 Add a cache".
    message = re.sub(rf"(?m)^{mark}(?:[ \t].*)?$", "", _SCISSORS.sub("", text))
    return _in_message(message)._replace(file=name, changed=tuple(map(_top().joinpath, staged)))


def _in_message(message: str) -> Proposal:
    return in_text("" if _REVERT.match(message) else message)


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
    log = _git(*_LOG, revisions, "--")
    for commit, message, files in re.findall(r"\0\0\0([0-9a-f]{40,64})\0([^\0]*)((?:\0[^\0]+)*)", log):
        changed = (top / name.lstrip("\n") for name in files.split("\0")[1:])
        yield _in_message(message.strip())._replace(commit=commit, changed=tuple(changed))
    if commits:
        command = ["diff", revisions.replace("..", "...")] if is_a_range else ["show", "--format=", wanted]
        yield from _added(top, command)


def _added(top: Path, command: list[str]) -> list[Proposal]:
    plain = ("--no-ext-diff", "--no-textconv", "--no-color", "--no-relative", "--no-prefix", "--find-renames", "--text")
    diff = _git("-c", "core.quotePath=false", command[0], *plain, WHOLE_FILE, *command[1:], "--", *PLANS)
    found = []
    for file in re.split(r"(?m)^diff --git ", diff)[1:]:
        head, _, hunk = file.partition("\n@@ ")
        name = _unquoted("".join(re.findall(r"(?m)^\+\+\+ (.*?)\t?$", head)))
        if not (is_fiction(top / name) or NO_PLANS.search(name) or "\0" in hunk) and (lines := _added_lines(hunk)):
            found.append(Proposal(lines, file=name, document=top / name))
    if len(found) > MAX_DOCUMENTS or sum(len(each.text) for each in found) > MAX_DIFF_BYTES:
        limit = f"{MAX_DOCUMENTS} documents or {MAX_DIFF_BYTES // 1_000_000} MB of them"
        raise UsageError(f"That range adds to more than {limit}.\nCheck a shorter range.")
    return found


def _added_lines(hunk: str) -> dict[int, str]:
    after = [line for line in hunk.split("\n")[1:] if not line.startswith(("-", "\\"))]
    proposing = proposing_lines("\n".join(line[1:] for line in after))
    return {
        number: text
        for number, (line, text) in enumerate(zip(after, proposing, strict=True), start=1)
        if line.startswith("+") and MARK not in line  # a memory in a shared sink is about an idea, and proposes nothing
    }


def _unquoted(name: str) -> str:
    """git writes a name that has a quote or a control character as C would."""
    return os.fsdecode(os.fsencode(name[1:-1]).decode("unicode_escape").encode("latin-1")) if name[:1] == '"' else name


def _top() -> Path:
    return Path(_git("rev-parse", "--show-toplevel").rstrip("\n"))


def _git(*arguments: str, stdin: bytes = b"") -> str:
    try:
        return git.ask(git.HERE, *arguments, stdin=stdin).decode(errors="replace")
    except git.GitFailed as said:
        usage = "Run this in a repository, with a range such as origin/main..HEAD."
        fix = DEEPEN if git.cut_off_at(git.HERE) else usage
        raise UsageError(f"git said: {said}\n{fix}") from None
