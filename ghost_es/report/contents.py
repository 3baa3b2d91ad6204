"""Everything that the page shows, in the order that it shows it."""

import re
from collections import Counter
from typing import NamedTuple, get_args

from msgspec import Struct

from ghost_es import clock
from ghost_es.app import App
from ghost_es.config import micros
from ghost_es.events import Verdict
from ghost_es.money import firmness
from ghost_es.pipeline.queue import Entry, held_back, in_order, runnable
from ghost_es.report.cards import Card, cards
from ghost_es.report.months import Spending, spending
from ghost_es.report.timelines import Timeline, timelines
from ghost_es.status import Status, live_needs, status_now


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


def gather(app: App) -> Contents:
    """From a rehearsal, whose log is a copy: a run that goes on meanwhile cannot make two sections disagree."""
    assert app.rehearsal
    state, records, now = app.log.state, list(app.log.records()), clock.now()
    status, memories = status_now(app), cards(app, now)
    needs = [*zip(status.labels, status.attention, strict=True), *((n.label, n.text) for n in live_needs(app))]
    kinds = Counter(card.kind for card in memories)
    return Contents(
        home=app.home.root.name,
        now=now,
        status=status,
        tasks=[_task(label, text) for label, text in needs],
        cards=memories,
        verdicts={verdict: kinds[verdict] for verdict in get_args(Verdict)},
        spending=spending(records, state.spend.charges(), micros(status.spend.month_cap_usd), now),
        firmness=firmness(app.config),
        queue=in_order(state, app.config),
        held=[(entry, why) for entry in runnable(state) if (why := held_back(entry, app.config))],
        timelines=timelines(records, state),
    )


def _task(label: str, text: str) -> Task:
    text = re.sub(rf"^{re.escape(label)}[:.] ", "", text, flags=re.IGNORECASE)  # the label stands beside it
    before, found, command = text.rpartition(" Next: ghost-es ")
    return Task(label, before, f"ghost-es {command}") if found else Task(label, text, "")
