"""One HTML page of a whole home: everything that it shows, in the order that it shows it."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import takewhile
from pathlib import Path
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
from ghost_es.provenance.drift import edited_under_appeal
from ghost_es.report.cards import BugCard, Card, bug_cards, cards
from ghost_es.report.timelines import Spending, Timeline, spending, timelines
from ghost_es.schedule.gates import what_to_change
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
    state, records, now = workspace.state, list(workspace.log.records()), clock.now()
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
    step = decide(workspace.state, settings_in_force(workspace), now, workspace.config, by_hand=False)
    return step.reason or "The next run is due now."


_SCRATCH = re.compile(r"(?<![\w./-])/[\w./-]{0,200}ghost-es-tmp-\w+")  # a sandbox's, which scripts print


def shortener(workspace: Workspace) -> Callable[[str], str]:
    config, home = workspace.config, workspace.home
    named = [*config.corpus, config.sink, *config.layers, *filter(None, [config.build.source])]
    documents = (Path(idea.source).parent for idea in workspace.state.ideas.all())  # perhaps of an earlier corpus
    folders = {home.root, *(_before_any_glob(home.path(name)) for name in named)}
    folders |= {folder.resolve() for folder in folders} | {folder for folder in documents if folder.is_absolute()}
    names = {str(folder): folder.name for folder in folders if len(folder.parts) > 2}
    # The outermost folder wins, so that a document keeps its place in its repository.
    places = sorted(names, key=len)
    if (user := Path.home()).name:
        names[str(user)] = "~"
        places.append(str(user))
    pattern = re.compile(rf"(?<![\w.~-])(?:{'|'.join(map(re.escape, places)) or '(?!)'})(?![\w-])")
    return lambda text: pattern.sub(lambda found: names[found[0]], _SCRATCH.sub("$TMPDIR", text))


def _before_any_glob(path: Path) -> Path:
    return Path(*takewhile(lambda part: not re.search(r"[*?\[]", part), path.parts))
