"""Stage 1: the document becomes a mini-spec, with the test of the claim fixed before anything is built."""

from pathlib import Path

from msgspec.structs import replace

from ghost_es import prompts
from ghost_es.core import events as e
from ghost_es.core.errors import AttemptFailed, Fault, PlanFailed, UsageError
from ghost_es.core.events import File
from ghost_es.core.text import keep_ends, one_line, printable, redact
from ghost_es.intake.keys import DIFF, MAX_DIFF_BYTES
from ghost_es.intake.source import as_text
from ghost_es.pipeline import document, team_code
from ghost_es.pipeline.expand import spec
from ghost_es.pipeline.expand.answer import read_answer, requests_in
from ghost_es.pipeline.run import Run, affordable_chars
from ghost_es.ports.models import Ask, Model, Models, Turn, without_reasoning
from ghost_es.ports.sandbox import Sandbox, Supplier
from ghost_es.ports.seats import Seat, decline_in
from ghost_es.storage.files import is_plain_file


def expand(run: Run, models: Models, seat: Seat, sandbox: Sandbox, supplier: Supplier) -> None:
    workspace, history, build = run.workspace, run.history, run.config.build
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
    plan = plan if plan and is_reused else _plan(run, text, models, seat, sandbox, supplier)
    # Later stages read the copy, so the team's edits meanwhile change nothing.
    plan = replace(plan, document=run.save(f"document{original.suffix}", original.content), diff=keep_diff(run))
    composed = spec.compose(
        run.idea,
        plan,
        offer=spec.describe_offer(sandbox, source, plan.packages),
        document=document.excerpt(text, run.idea, run.attachment_chars(), plan),
        context=context,
        last_failure=history.failure,
        registries=build.packages,
        known_bugs=[each.bug.title for each in workspace.state.bugs.listed("open", "dismissed")] if source else None,
    )
    file = run.save("spec.md", composed)
    if is_reused:
        workspace.log.append(e.SpecReused(key=run.key, run=run.id, spec=file, document=plan.document, diff=plan.diff))
    else:
        workspace.log.append(e.SpecExpanded(key=run.key, run=run.id, spec=file, plan=plan))


def _plan(run: Run, text: str, models: Models, seat: Seat, sandbox: Sandbox, supplier: Supplier) -> e.Plan:
    config, reporter = run.config, run.reporter
    seat.prepare()
    with reporter.step("Expanding the idea into a spec"):
        model = models.get(config.expand, run.budget("expand"))
        model.prepare()
        plan = make_plan(run, model, text, sandbox, supplier)
        reporter.note(one_line(plan.text.partition("\n")[0], 160))
    return plan


def _context(run: Run) -> dict[str, str]:
    paths = {name: run.home.path(name) for name in run.config.context}
    for name, path in paths.items():
        if not path.is_file():
            raise UsageError(
                f"The context file {name} is missing.\nRestore it, or take it out of context in ghost.toml."
            )
    limit = run.attachment_chars() // (2 * len(paths)) if paths and run.config.build.seat == "model" else 100_000
    return {name: keep_ends(path.read_text(encoding="utf-8", errors="replace"), limit) for name, path in paths.items()}


MAX_PLAN_CHARS, MAX_OUTLINE_CHARS = 20_000, 5000
MAX_LOOKS, MAX_REQUESTS, MAX_SEEN_CHARS = 3, 6, 12_000


def make_plan(run: Run, model: Model, text: str, sandbox: Sandbox, supplier: Supplier) -> e.Plan:
    """An answer with a false quote or an unusable package gets one chance to be mended."""
    workspace, idea, config = run.workspace, run.idea, run.config
    source = supplier.source()
    room = affordable_chars(config, config.expand, run.budget("expand"), model.prompt_chars)
    facts = {
        "idea": idea,
        "pointer": keep_ends(spec.describe(idea, e.Account()), room // 8),
        "offer": spec.describe_offer(sandbox, source, ()),
        "registries": config.build.packages,
        "outline": spec.outline(source.tree, min(MAX_OUTLINE_CHARS, room // 8)) if source else "",
        "looks": MAX_LOOKS if source else 0,
        "failure": run.history.failure,
    }
    room -= len(prompts.render("expand", document="", **facts))
    ask = prompts.ask("expand", "expand", document=document.excerpt(text, idea, max(room, 1000)), **facts)
    for tries_left in (1, 0):
        ask, said = _after_looking(model, ask, source.tree if source else None, min(MAX_SEEN_CHARS, room // 4))
        if not said:
            raise Fault(
                f"The expander ({config.expand.identity}) answered with nothing.\nCheck [expand] in ghost.toml."
            )
        if declined := decline_in(said, by_expander=True):
            raise declined
        answer = read_answer(said, text, config.build.packages)
        refusals = answer.package_faults or _refusals(supplier, answer.packages)
        if not (tries_left and (faults := answer.misquotes + refusals)):
            break
        ask = replace(ask, turns=(*ask.turns, Turn(said, prompts.render("mend", faults=faults))))
    if refusals:
        raise PlanFailed(f"The plan's packages were refused. {' '.join(refusals[:3])}")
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


def _after_looking(model: Model, ask: Ask, tree: Path | None, room: int) -> tuple[Ask, str]:
    """Answers its requests to search and read the team's code. Returns the conversation, and the answer after it."""
    while True:
        said = printable(without_reasoning(model.answer(ask))).strip()[:MAX_PLAN_CHARS]
        if not (tree and (requests := requests_in(said)[:MAX_REQUESTS])):
            return ask, said
        if len(ask.turns) > MAX_LOOKS:
            raise AttemptFailed("The expander went on asking to see code, and gave no plan.")
        share, looks_left = max(room, 2000) // len(requests), MAX_LOOKS - len(ask.turns) - 1
        seen = {
            f"{verb}: {what}": team_code.search(tree, what)[:share]
            if verb == "Search"
            else team_code.read(tree, what, share)
            for verb, what in (requests if looks_left >= 0 else ())
        }
        ask = replace(ask, turns=(*ask.turns, Turn(said, prompts.render("expand-seen", seen=seen, looks=looks_left))))


def _refusals(supplier: Supplier, packages: tuple[str, ...]) -> list[str]:
    """They are installed now, so that a set which is too large, or lacks a wheel, can be mended."""
    try:
        supplier.gather(packages)
    except PlanFailed as failure:
        return [str(failure)]
    except Fault:  # a registry's outage, which the build will meet with the plan kept
        pass
    return []


def keep_diff(run: Run) -> File | None:
    """Never through a link, which could hand the builder any of the user's files."""
    if not run.idea.proposed_by:
        return None
    path = run.home.path(run.idea.source).with_suffix(DIFF)
    if not is_plain_file(path) or path.stat().st_size > MAX_DIFF_BYTES:
        return None
    return run.save(f"pull-request{DIFF}", redact(path.read_bytes().decode(errors="replace")))
