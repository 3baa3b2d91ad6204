"""Bugs in the team's code, as people and agents are told of them. They are facts, so they carry no mark."""

from msgspec import Struct

from ghost_es.core import events as e
from ghost_es.core.errors import UsageError
from ghost_es.core.text import one_line, printable, quoted, redact
from ghost_es.decisions import lookup
from ghost_es.projections import State
from ghost_es.projections.bugs import BugState
from ghost_es.storage.files import plain_files, tree_sha256
from ghost_es.storage.git import who
from ghost_es.storage.home import Home, NotAsLogged
from ghost_es.storage.log import Log

MAX_FILE_CHARS = 20_000


class Bug(Struct, kw_only=True):
    id: str
    title: str
    status: e.BugStatus
    commit: str  # at which it was fixed; or else the last at which it was seen
    present_at: str
    files: tuple[str, ...]
    reviewed: bool
    run: str  # that found it
    reason: str  # it is broken or dismissed


def describe(state: BugState) -> Bug:
    return Bug(
        id=state.bug.id,
        title=state.bug.title,
        status=state.status,
        commit=state.since if state.status == "fixed" else state.present_at,
        present_at=state.present_at,
        files=state.bug.files,
        reviewed=state.is_reviewed,
        run=state.run,
        reason=state.reason,
    )


def find(state: State, prefix: str) -> BugState:
    return state.bugs[lookup.unique(prefix, (each.bug.id for each in state.bugs.listed()), "bug", "bugs")]


def dismiss(log: Log, prefix: str, reason: str) -> BugState:
    person = who()
    with log.transaction() as state:
        if (found := find(state, prefix)).status == "dismissed":
            raise UsageError(f"Bug {found.bug.id} was dismissed already.\nSee: ghost-es bugs show {found.bug.id}")
        log.append(e.BugDismissed(id=found.bug.id, reason=one_line(redact(reason), 2000), who=person))
        return state.bugs[found.bug.id]


def standing_of(state: BugState) -> str:
    seen = f"last seen at commit {state.present_at[:12]}"
    match state.status:
        case "fixed":
            return f"Fixed at commit {state.since[:12]}; {seen}."
        case "broken":
            return f"Its script cannot tell at commit {state.since[:12]}; {seen}. {state.reason}"
        case "dismissed":
            return f"Dismissed; {seen}. {state.reason}".rstrip()
    return f"{'Open again, after a fix' if state.was_fixed else 'Open'}; {seen}."


def as_markdown(home: Home, state: BugState) -> str:
    """For a tracker, where the reader has neither this home nor ghost-es."""
    bug, folder = state.bug, home.bugs / state.bug.id
    if tree_sha256(folder) != bug.tree_sha256:
        raise NotAsLogged(f"bugs/{bug.id}")
    files = {path.relative_to(folder).as_posix(): path.read_text(errors="replace") for path in plain_files(folder)}
    report, output = files.pop("bug.md").partition("\n")[2].strip(), files.pop("output.txt")
    review = "A second reader agreed that it is real." if state.is_reviewed else "It is unreviewed."
    needs = f" It needs {', '.join(f'`{pin}`' for pin in bug.inputs.packages)}." if bug.inputs.packages else ""
    parts = [
        f"# {bug.title}",
        report,
        f"Where: {', '.join(f'`{place}`' for place in bug.places)}, at commit `{bug.inputs.commit}`.",
        f"{standing_of(state)} {review}",
        "## To reproduce",
        f"Save these files in one folder, and run this there.{needs}",
        "```sh\nGHOST_SOURCE=/path/to/the/repository TMPDIR=$(mktemp -d) bash repro.sh\n```",
        *(
            f"`{name}`\n\n{quoted(text)}" if _is_short_text(text) else f"`{name}` is in {folder}."
            for name, text in files.items()
        ),
        f"It ends with `bug=absent` once this is fixed. It printed:\n\n{quoted(output)}",
    ]
    return redact(printable("\n\n".join(filter(None, parts))))


def _is_short_text(text: str) -> bool:
    return len(text) <= MAX_FILE_CHARS and "\0" not in text
