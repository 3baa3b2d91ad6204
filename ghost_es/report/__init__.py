"""One HTML page of a whole home. Other people's text is escaped, and only the page's own style and script may run."""

import base64
import hashlib
import os
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import get_args

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ghost_es.audit.status import Status, live_needs, settings_in_force, status_now
from ghost_es.backlog import team
from ghost_es.core import english, text
from ghost_es.core.config import micros
from ghost_es.core.errors import UsageError
from ghost_es.core.events import MEANING, Verdict
from ghost_es.core.marks import BANNER, MARK
from ghost_es.decisions.attention import Need, needs, why_gated
from ghost_es.decisions.decide import decide
from ghost_es.decisions.queue import held_back, in_order, runnable
from ghost_es.money import firmness
from ghost_es.provenance.adoption import adopt_from_the_sink
from ghost_es.provenance.drift import edited_under_appeal
from ghost_es.provenance.sink import covers
from ghost_es.report.cards import BugCard, Card
from ghost_es.report.timelines import STEPS_AT_EACH_END, Spending, timelines
from ghost_es.schedule.gates import what_to_change
from ghost_es.storage import clock
from ghost_es.storage.files import is_plain_file, user_path
from ghost_es.storage.workspace import Workspace, before_any_wildcard

TEMPLATES = Path(__file__).with_name("templates")
DEFAULT_NAME = "report.html"
SIGNATURE = "<!doctype html><!-- ghost-es report -->"  # how every report starts
ELSEWHERE = "Name another file: ghost-es report --output FILE"
_SCRATCH = re.compile(r"(?<![\w./-])/[\w./-]{0,200}ghost-es-tmp-\w+")  # a sandbox's, which scripts print
_CODE = re.compile(r"`([^`]+)`")
_ESCAPE = re.compile(r"\\(?=<)|(?<=!)\\(?=\[)")  # put there to keep a Markdown viewer from acting on the text


class Report:
    """Everything that the page shows, in the order that it shows it."""

    def __init__(self, workspace: Workspace) -> None:
        """From a dry run, whose log is a copy: a run that goes on meanwhile cannot make two sections disagree."""
        assert workspace.dry_run
        adopt_from_the_sink(workspace)
        team.catch_up(workspace)
        state, config, records = workspace.state, workspace.config, list(workspace.log.records())
        self._shorten_paths = _shortener(workspace)
        self.home = workspace.home.root.name  # its name alone, since a report gets passed around
        self.now = clock.now()
        self.status = status_now(workspace)
        needed = needs(state, settings_in_force(workspace), self.now, edited_under_appeal(workspace))
        self.tasks = [_without_its_label(need) for need in (*needed, *live_needs(workspace))]
        open_first = sorted(state.bugs.listed(), key=lambda bug: bug.status != "open")
        self.bugs = [BugCard(workspace.home, bug) for bug in open_first]
        self.has_source = bool(config.build.source)
        newest_first = reversed(state.memories.with_lessons())
        self.cards = [Card(workspace, memory) for memory in newest_first if memory.retired != "replaced"]
        kinds = Counter(card.memory.verdict for card in self.cards)
        self.verdicts = {verdict: kinds[verdict] for verdict in get_args(Verdict)}
        self.spending = Spending(records, state.spend.charges(), micros(self.status.spend.month_cap_usd), self.now)
        self.firmness = firmness(config)
        self.next_run = _next_run(workspace, self.status, self.now)
        self.queue = in_order(state, config)
        self.held = [(entry, why) for entry in runnable(state) if (why := held_back(entry, config))]
        self.timelines = timelines(records, state)

    def as_html(self) -> str:
        style, script = ((TEMPLATES / name).read_text(encoding="utf-8") for name in ("page.css", "page.js"))
        policy = (
            f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
            "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
        )
        template = _environment(self._shorten_paths).get_template("page.html")
        return f"{SIGNATURE}\n{template.render(report=self, style=style, script=script, policy=policy)}\n"


def destination(workspace: Workspace, named: str | None) -> Path:
    path = workspace.home.root / DEFAULT_NAME if named is None else Path.cwd() / user_path(named)
    stores = {workspace.sink: f"the sink {workspace.config.sink}"}
    for rule, layer in workspace.config.layers.items():
        stores.setdefault(workspace.home.path(rule), f'the layer "{layer}" (rule "{rule}")')
    for place, name in stores.items():
        if covers(place, path):
            raise UsageError(f"{path} is inside {name}, where your store would take it for a memory.\n{ELSEWHERE}")
    if os.path.lexists(path) and not _is_report(path):
        raise UsageError(f"{path} exists and is not an earlier report, so it was left alone.\n{ELSEWHERE}")
    return path


def _is_report(path: Path) -> bool:
    if not is_plain_file(path):
        return False
    with path.open("rb") as file:
        return file.read(len(SIGNATURE)) == SIGNATURE.encode()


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


def _shortener(workspace: Workspace) -> Callable[[str], str]:
    config, home = workspace.config, workspace.home
    named = [*config.corpus, config.sink, *config.layers, *filter(None, [config.build.source])]
    documents = (Path(idea.source).parent for idea in workspace.state.ideas.all())  # perhaps of an earlier corpus
    folders = {home.root, *(before_any_wildcard(home.path(name)) for name in named)}
    folders |= {folder.resolve() for folder in folders} | {folder for folder in documents if folder.is_absolute()}
    names = {str(folder): folder.name for folder in folders if len(folder.parts) > 2}
    # The outermost folder wins, so that a document keeps its place in its repository.
    places = sorted(names, key=len)
    if (user := Path.home()).name:
        names[str(user)] = "~"
        places.append(str(user))
    pattern = re.compile(rf"(?<![\w.~-])(?:{'|'.join(map(re.escape, places)) or '(?!)'})(?![\w-])")
    return lambda text: pattern.sub(lambda found: names[found[0]], _SCRATCH.sub("$TMPDIR", text))


def _environment(shorten_paths: Callable[[str], str]) -> Environment:
    def safe(value: object) -> object:
        """Every value passes through here, so no template can forget. Markup is the templates' own."""
        return shorten_paths(text.redact(text.printable(value))) if type(value) is str else value

    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        finalize=safe,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(BANNER=BANNER, MARK=MARK, MEANING=MEANING, STEPS_AT_EACH_END=STEPS_AT_EACH_END)
    environment.filters.update(one_line=_one_line, counted=text.count, spans=_spans, tag_of=english.tag_of)
    environment.filters.update(micros=micros, dollars=text.dollars, cents=_cents, iso=text.iso, duration=text.span)
    environment.filters.update(cost=text.cost, why_unmeasured=text.why_unmeasured)
    return environment


def _one_line(value: str, limit: int = 300) -> str:
    """Half a secret might not be known for one."""
    return text.one_line(text.redact(value), limit)


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _cents(amount_micros: int, is_measured: bool = True) -> str:
    """For a glance. The table and the timelines are exact."""
    rounded = amount_micros if abs(amount_micros) < 10_000 else round(amount_micros, -4)
    return text.cost(rounded, is_measured=is_measured)


def _spans(sentence: str) -> list[tuple[str, bool]]:
    """Each part, and whether it is code. No other Markdown is honoured."""
    parts = _CODE.split(sentence)
    return [(part, True) if number % 2 else (_ESCAPE.sub("", part), False) for number, part in enumerate(parts)]
