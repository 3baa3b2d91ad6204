"""Stage 1: the document becomes a mini-spec, with the test of the claim fixed before anything is built."""

from msgspec.structs import replace

from ghost_es import prompts
from ghost_es.core import events as e
from ghost_es.core.declining import decline_in
from ghost_es.core.errors import Fault, PlanFailed, UsageError
from ghost_es.core.text import keep_ends, one_line, printable
from ghost_es.intake.source import as_text
from ghost_es.pipeline import document
from ghost_es.pipeline.expand import spec
from ghost_es.pipeline.expand.answer import read_answer
from ghost_es.pipeline.run import Run, affordable_chars
from ghost_es.ports.models import Model, Models, Turn, without_reasoning
from ghost_es.ports.sandbox import Sandbox, Snapshot, Supplier
from ghost_es.ports.seats import Seat


def expand(run: Run, models: Models, seat: Seat, sandbox: Sandbox, supplier: Supplier) -> None:
    workspace, history, build = run.workspace, run.history, run.workspace.config.build
    if history.build:
        workspace.log.append(e.BuildReused(key=run.key, run=run.id))
        return
    context = _context(run)
    for writer in workspace.config.writers:  # found missing now, it costs no build
        models.get(writer, run.budget("distil")).prepare()
    original = document.original(workspace.home, run.idea)
    text, plan = as_text(original.content), history.plan
    is_reused = plan and plan.offer == build.offer and document.is_copy_of(original, plan.document)
    source = supplier.source()
    plan = plan if plan and is_reused else _plan(run, text, models, seat, sandbox, source)
    # Later stages read the copy, so the team's edits meanwhile change nothing.
    plan = replace(plan, document=run.save(f"document{original.suffix}", original.content))
    composed = spec.compose(
        run.idea,
        plan,
        offer=spec.describe_offer(sandbox, source, plan.packages),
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
        model = models.get(config.expand, run.budget("expand"))
        model.prepare()
        plan = make_plan(run, model, text, sandbox, source)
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


MAX_PLAN_CHARS, MAX_OUTLINE_CHARS = 20_000, 7500


def make_plan(run: Run, model: Model, text: str, sandbox: Sandbox, source: Snapshot | None) -> e.Plan:
    """An answer with a false quote or an unusable package gets one chance to be mended."""
    workspace, idea, config = run.workspace, run.idea, run.workspace.config
    room = affordable_chars(config, config.expand, run.budget("expand"), model.prompt_chars)
    facts = {
        "idea": idea,
        "pointer": keep_ends(spec.describe(idea, e.Account()), room // 8),
        "offer": spec.describe_offer(sandbox, source, ()),
        "registries": config.build.packages,
        "outline": spec.outline(source.tree, min(MAX_OUTLINE_CHARS, room // 8)) if source else "",
        "failure": run.history.failure,
    }
    room -= len(prompts.render("expand", document="", **facts))
    ask = prompts.ask("expand", "expand", document=document.excerpt(text, idea, max(room, 1000)), **facts)
    for _ in range(2):
        if not (said := printable(without_reasoning(model.answer(ask))).strip()[:MAX_PLAN_CHARS]):
            raise Fault(
                f"The expander ({config.expand.identity}) answered with nothing.\nCheck [expand] in ghost.toml."
            )
        if declined := decline_in(said, by_expander=True):
            raise declined
        answer = read_answer(said, text, config.build.packages)
        if not (faults := answer.misquotes + answer.package_faults):
            break
        ask = replace(ask, turns=(Turn(said, prompts.render("mend", faults=faults)),))
    if answer.package_faults:
        raise PlanFailed(f"The plan's packages were refused. {' '.join(answer.package_faults[:3])}")
    for misquote in answer.misquotes:
        workspace.reporter.note(f"left out of the spec: {misquote}")
    return e.Plan(
        text=answer.text,
        seat=config.build.identity,
        expander=config.expand.identity,
        offer=config.build.offer,
        account=answer.account,
        packages=answer.packages,
    )
