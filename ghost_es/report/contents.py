"""Everything that the page shows, in the order that it shows it."""

import re
from collections import Counter
from collections.abc import Callable
from typing import get_args

from msgspec import Struct

from ghost_es.audit.status import Status, live_needs, settings_in_force, status_now
from ghost_es.backlog import team
from ghost_es.core.config import micros
from ghost_es.core.events import Verdict
from ghost_es.decisions.attention import Need, needs, why_gated
from ghost_es.decisions.decide import decide
from ghost_es.decisions.queue import Entry, held_back, in_order, runnable
from ghost_es.money import firmness
from ghost_es.provenance.adoption import adopt_from_the_sink
from ghost_es.provenance.trust import edited_under_appeal
from ghost_es.report.bugs import BugCard, bug_cards
from ghost_es.report.cards import Card, cards
from ghost_es.report.months import Spending, spending
from ghost_es.report.places import shortener
from ghost_es.report.timelines import Timeline, timelines
from ghost_es.schedule.gates.makers import what_to_change
from ghost_es.storage import clock
from ghost_es.storage.workspace import Workspace


class Contents(Struct, frozen=True, kw_only=True):
    home: str  # its name alone, since a report gets passed around
    now: int
    status: Status
    shorten_paths: Callable[[str], str]
    tasks: list[Need]
    bugs: list[BugCard]
    has_source: bool
    cards: list[Card]
    verdicts: dict[str, int]
    spending: Spending
    firmness: str | None
    next_run: str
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
        shorten_paths=shortener(workspace),
        tasks=[*map(_without_its_label, needed)],
        bugs=bug_cards(workspace.home, state),
        has_source=bool(workspace.config.build.source),
        cards=memories,
        verdicts={verdict: kinds[verdict] for verdict in get_args(Verdict)},
        spending=spending(records, state.spend.charges(), micros(status.spend.month_cap_usd), now),
        firmness=firmness(workspace.config),
        next_run=_next_run(workspace, status, now),
        queue=in_order(state, workspace.config),
        held=[(entry, why) for entry in runnable(state) if (why := held_back(entry, workspace.config))],
        timelines=timelines(records, state),
    )


def _without_its_label(need: Need) -> Need:
    """The label stands beside it."""
    return need._replace(trouble=re.sub(rf"(?i)^{re.escape(need.label)}[:.] ", "", need.trouble))


def _next_run(workspace: Workspace, status: Status, now: int) -> str:
    """What a tick would say, so that no run is promised that something blocks."""
    if status.paused:
        return "Nothing is built during the pause."
    if missing := what_to_change(workspace.config, by_hand=False):
        return missing
    for gate, standing in status.gates.items():
        if standing != "passed":
            return why_gated(gate, standing)
    step = decide(workspace.log.state, settings_in_force(workspace), now, workspace.config, by_hand=False)
    return step.reason or "The next run is due now."
