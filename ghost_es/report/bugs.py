"""Each bug in the team's code, with its report and what its script printed."""

from typing import NamedTuple

from ghost_es.memory.bugs import standing_of
from ghost_es.projections import State
from ghost_es.projections.bugs import BugState
from ghost_es.report.prose import excerpt
from ghost_es.storage.files import tree_sha256
from ghost_es.storage.home import Home

FILE_BYTES = 6_000


class BugCard(NamedTuple):
    state: BugState
    standing: str
    report: list[str]  # its lines, without the title. Empty, as is the output, if its files were changed
    output: str


def bug_cards(home: Home, state: State) -> list[BugCard]:
    """The open ones first."""
    return [_card(home, bug) for bug in sorted(state.bugs.listed(), key=lambda bug: bug.status != "open")]


def _card(home: Home, state: BugState) -> BugCard:
    folder = home.bugs / state.bug.id
    report, output = (excerpt(home, folder / name, FILE_BYTES) for name in ("bug.md", "output.txt"))
    if not report or not output or tree_sha256(folder) != state.bug.tree_sha256:
        return BugCard(state, standing_of(state), [], "")
    return BugCard(state, standing_of(state), [*filter(str.strip, report.text.splitlines()[1:])], output.text)
