"""New drafts from finished ghosts. Nothing is ever rebuilt."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from ghost_es import events as e
from ghost_es.app import App
from ghost_es.config import ModelConfig
from ghost_es.errors import Fault
from ghost_es.gates import Gated, require, require_sound_sink
from ghost_es.memory import shelf
from ghost_es.money.payer import costs_money
from ghost_es.pipeline import sections
from ghost_es.pipeline.distil import drafts, grounds_of, keep_draft, write_memory
from ghost_es.pipeline.run import Run
from ghost_es.projections.memories import Memory
from ghost_es.provenance.marking import with_marks


class Trial(NamedTuple):
    run: str
    distiller: str
    passed: bool
    tries: int
    seconds: float
    usd: float
    findings: list[str]
    text: str


def redistil(app: App, memory: Memory) -> None:
    """Raises AttemptFailed if no draft passes, and the old memory then stays. Otherwise that moves to retired/."""
    require_sound_sink(app)
    require(app, ("inspect", "provenance"), by_hand=True)
    run = _finished_run(app, memory, app.config.distil)
    model = app.model(app.config.distil, app.purse(_account(app, "redistil"), "distil"))
    number = len(list(run.directory.glob("memory*.md"))) + 1
    draft = keep_draft(app, run.directory / f"memory-{number}.md", write_memory(run, model, []))
    assert memory.file
    app.log.append(e.MemoryRedistilled(run=memory.run, draft=draft, memory=e.File(memory.file.path, draft.file.sha256)))
    shelf.tidy(app)


def evaluate(app: App, distiller: ModelConfig, memories: list[Memory]) -> Iterator[Trial]:
    """One distiller's drafts of these ghosts, which between them may cost as much as one run."""
    account = _account(app, "evaluate")
    model = app.model(distiller, app.purse(account, "distil"))
    model.prepare()
    for memory in memories:
        run = _finished_run(app, memory, distiller)
        grounds = grounds_of(app.home, run.idea, run.history)
        started, spent = time.monotonic(), app.log.state.spend.run_micros(account)
        with app.reporter.step(f"{distiller.identity} distils {memory.run}"):
            tried = list(drafts(model, run.idea, grounds, []))
        text, last_findings = tried[-1]
        shown = "\n\n".join(f"## (synthetic) {name}\n{part}" for name, part in sections.parse(text).items())
        usd = (app.log.state.spend.run_micros(account) - spent) / 1e6
        every = [finding for _, findings in tried for finding in findings]
        seconds = round(time.monotonic() - started, 1)
        yield Trial(
            memory.run, distiller.identity, not last_findings, len(tried), seconds, usd, every, with_marks(shown)
        )


def _account(app: App, purpose: str) -> str:
    return f"{purpose}-{app.log.head()[0]}"


def _finished_run(app: App, memory: Memory, distiller: ModelConfig) -> Run:
    if app.log.state.spend.pause() and costs_money(distiller, app.config):
        raise Gated("This distiller costs money, and spending is paused.\nNext: ghost-es resume")
    run = Run(app, memory.run, memory.key)
    assert run.history.build and run.history.evidence
    for file in (run.history.evidence.file, run.history.build.transcript):
        if not app.home.is_as_logged(file):
            raise Fault(
                f"{file.path} is missing or was changed, and a ghost is never rebuilt.\nRestore it from a backup."
            )
    return run
