"""Stage 1: the document becomes a mini-spec, with the test of the claim fixed before anything is built."""

from msgspec.structs import replace

from ghost_es.core import events as e
from ghost_es.core.errors import UsageError
from ghost_es.core.text import keep_ends, one_line
from ghost_es.pipeline import document, expander, offer, spec
from ghost_es.pipeline.run import Run
from ghost_es.ports.models import Models
from ghost_es.ports.sandbox import Sandbox
from ghost_es.ports.seats import Seat
from ghost_es.ports.supplies import Snapshot, Supplier


def expand(run: Run, models: Models, seat: Seat, sandbox: Sandbox, supplier: Supplier) -> None:
    workspace, history, build = run.workspace, run.history, run.workspace.config.build
    if history.build:
        workspace.log.append(e.BuildReused(key=run.key, run=run.id))
        return
    context = _context(run)
    for writer in workspace.config.writers:  # found missing now, it costs no build
        models.get(writer, run.budget("distil")).prepare()
    original = document.original(workspace.home, run.idea)
    text, plan = document.as_text(original.content), history.plan
    is_reused = plan and plan.offer == build.offer and document.is_copy_of(original, plan.document)
    source = supplier.source()
    plan = plan if plan and is_reused else _plan(run, text, models, seat, sandbox, source)
    # Later stages read the copy, so the team's edits meanwhile change nothing.
    plan = replace(plan, document=run.save(f"document{original.suffix}", original.content))
    composed = spec.compose(
        run.idea,
        plan,
        offer=offer.describe(sandbox, source, plan.packages),
        document=document.excerpt(text, run.idea, run.attachment_chars(), plan),
        context=context,
        last_failure=history.failure,
    )
    file = run.save("spec.md", composed)
    if is_reused:
        workspace.log.append(e.SpecReused(key=run.key, run=run.id, spec=file, document=plan.document))
    else:
        workspace.log.append(e.SpecExpanded(key=run.key, run=run.id, spec=file, plan=plan))


def _plan(run: Run, text: str, models: Models, seat: Seat, sandbox: Sandbox, source: Snapshot | None) -> e.Plan:
    config, reporter = run.workspace.config, run.workspace.reporter
    seat.prepare()
    with reporter.step("Expanding the idea into a spec"):
        method, model = seat.method(run.idea), models.get(config.expand, run.budget("expand"))
        model.prepare()
        plan = e.Plan(
            text="",
            method=method.text,
            instrument=method.instrument,
            seat=config.build.identity,
            expander=config.expand.identity,
            offer=config.build.offer,
        )
        if method.text or model.steerable:
            plan = expander.from_the_sketch(run, model, plan)
        else:
            plan = expander.from_the_document(run, model, plan, text, sandbox, source)
        reporter.note(one_line(plan.text.partition("\n")[0], 160))
    return plan


def _context(run: Run) -> dict[str, str]:
    paths = {name: run.workspace.home.path(name) for name in run.workspace.config.context}
    for name, path in paths.items():
        if not path.is_file():
            raise UsageError(
                f"The context file {name} is missing.\nRestore it, or take it out of context in ghost.toml."
            )
    limit = (
        run.attachment_chars() // (2 * len(paths)) if paths and run.workspace.config.build.seat == "model" else 100_000
    )
    return {name: keep_ends(path.read_text(encoding="utf-8", errors="replace"), limit) for name, path in paths.items()}
