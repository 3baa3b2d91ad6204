"""Everything that the page shows, in the order that it shows it."""

import re
from collections import Counter
from typing import NamedTuple, get_args

from msgspec import Struct

from ghost_es.audit.status import Status, live_needs, settings_in_force, status_now
from ghost_es.backlog import team
from ghost_es.core.config import micros
from ghost_es.core.events import Verdict
from ghost_es.decisions.attention import Need, needs
from ghost_es.decisions.queue import Entry, held_back, in_order, runnable
from ghost_es.money import firmness
from ghost_es.provenance.adoption import adopt_from_the_sink
from ghost_es.provenance.trust import edited_under_appeal
from ghost_es.report.cards import Card, cards
from ghost_es.report.months import Spending, spending
from ghost_es.report.timelines import Timeline, timelines
from ghost_es.storage import clock
from ghost_es.storage.workspace import Workspace


class Task(NamedTuple):
    label: str
    text: str
    command: str


class Contents(Struct, frozen=True, kw_only=True):
    home: str  # its name alone, since a report gets passed around
    now: int
    status: Status
    tasks: list[Task]
    cards: list[Card]
    verdicts: dict[str, int]
    spending: Spending
    firmness: str | None
    queue: list[Entry]
    held: list[tuple[Entry, str]]
    timelines: list[Timeline]


def gather(workspace: Workspace) -> Contents:
    """From a dry run, whose log is a copy: a run that goes on meanwhile cannot make two sections disagree."""
    assert workspace.dry_run
    adopt_from_the_sink(workspace)
    team.catch_up(workspace)
    state, records, now = workspace.log.state, list(workspace.log.records()), clock.now()
    status, memories = status_now(workspace), cards(workspace, now)
    needed = [*needs(state, settings_in_force(workspace), now, edited_under_appeal(workspace)), *live_needs(workspace)]
    kinds = Counter(card.kind for card in memories)
    return Contents(
        home=workspace.home.root.name,
        now=now,
        status=status,
        tasks=[*map(_task, needed)],
        cards=memories,
        verdicts={verdict: kinds[verdict] for verdict in get_args(Verdict)},
        spending=spending(records, state.spend.charges(), micros(status.spend.month_cap_usd), now),
        firmness=firmness(workspace.config),
        queue=in_order(state, workspace.config),
        held=[(entry, why) for entry in runnable(state) if (why := held_back(entry, workspace.config))],
        timelines=timelines(records, state),
    )


def _task(need: Need) -> Task:
    text = re.sub(
        rf"^{re.escape(need.label)}[:.] ", "", need.trouble, flags=re.IGNORECASE
    )  # the label stands beside it
    return Task(need.label, text, need.command)
