"""Stage 1: the document becomes a mini-spec, with the test of the claim fixed before anything is built."""

import os
import platform
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from ghost_es import prompts
from ghost_es.core import events as e
from ghost_es.core.errors import AttemptFailed, Fault, PlanFailed, UsageError
from ghost_es.core.idea import Idea
from ghost_es.core.text import keep_ends, one_line, printable, redact
from ghost_es.intake.keys import DIFF, MAX_DIFF_BYTES
from ghost_es.intake.source import Unreadable, as_text
from ghost_es.pipeline import Run, StageModel, affordable_chars, document, team_code
from ghost_es.pipeline.expand.answer import faults_in, read_answer, requests_in
from ghost_es.ports.models import CAPABLE_PROMPT_CHARS, Ask, Models, Turn, prompt_chars
from ghost_es.ports.sandbox import MEMORY_GIB, Sandbox, Snapshot, Supplier
from ghost_es.ports.seats import Seat, decline_in
from ghost_es.storage.files import is_plain_file

MAX_PLAN_CHARS, MAX_OUTLINE_CHARS = 20_000, 5000
MAX_LOOKS, MAX_REQUESTS, MAX_SEEN_CHARS = 3, 6, 12_000
LANGUAGES = (
    "bash node deno bun ruby perl php lua gcc g++ clang go rustc cargo java javac dotnet swiftc ghc elixir Rscript"
)
TOOLS = "git make cmake sqlite3 psql jq curl openssl"
SERVERS = "postgres mysqld mariadbd redis-server valkey-server memcached mongod nginx etcd"
MANIFESTS = ("pyproject.toml", "package.json", "requirements.txt", "requirements/base.in", "setup.cfg")
# `known_bugs` is None where there is no source to find any in.
NO_ATTACHMENTS: dict[str, object] = {
    "document": "",
    "context": {},
    "last_failure": "",
    "registries": (),
    "known_bugs": None,
}


def expand(run: Run, models: Models, seat: Seat, sandbox: Sandbox, supplier: Supplier) -> None:
    history, config = run.history, run.config
    if history.build:
        run.log.append(e.BuildReused(key=run.key, run=run.id))
        return
    context = _context(run)
    for writer in config.writers:  # found missing now, it costs no build
        models.get(writer, run.budget("distil")).prepare()
    original = document.original(run.home, run.idea)
    text, plan = as_text(original.content), history.plan
    is_reused = plan and plan.offer == config.build.offer and document.is_copy_of(original, plan.document)
    source = supplier.source()
    if not (plan and is_reused):
        seat.prepare()
        with run.reporter.step("Expanding the idea into a spec"):
            plan = _make_plan(run, text, models, sandbox, supplier)
            run.reporter.note(one_line(plan.text.partition("\n")[0], 160))
    # Later stages read the copy, so the team's edits meanwhile change nothing.
    plan = replace(plan, document=run.save(f"document{original.suffix}", original.content), diff=_keep_diff(run))
    spec = compose_spec(
        run.idea,
        plan,
        offer=describe_offer(sandbox, source, plan.packages),
        document=document.excerpt(text, run.idea, _attachment_chars(run), plan),
        context=context,
        last_failure=history.failure,
        registries=config.build.packages,
        known_bugs=[each.bug.title for each in run.state.bugs.listed("open", "dismissed")] if source else None,
    )
    file = run.save("spec.md", spec)
    if is_reused:
        run.log.append(e.SpecReused(key=run.key, run=run.id, spec=file, document=plan.document, diff=plan.diff))
    else:
        run.log.append(e.SpecExpanded(key=run.key, run=run.id, spec=file, plan=plan))


def _make_plan(run: Run, text: str, models: Models, sandbox: Sandbox, supplier: Supplier) -> e.Plan:
    """An answer with a false quote or an unusable package gets one chance to be mended."""
    expander = StageModel(run.workspace, models, run.config.expand, run.budget("expand"))
    idea, build, name = run.idea, run.config.build, run.config.expand.identity
    source, room = supplier.source(), expander.room_chars()
    facts = {
        "idea": idea,
        "pointer": keep_ends(_describe(idea, e.Account()), room // 8),
        "offer": describe_offer(sandbox, source, ()),
        "registries": build.packages,
        "outline": _outline(source.tree, min(MAX_OUTLINE_CHARS, room // 8)) if source else "",
        "looks": MAX_LOOKS if source else 0,
        "failure": run.history.failure,
    }
    room -= len(prompts.render("expand", document="", **facts))
    ask = prompts.ask("expand", "expand", document=document.excerpt(text, idea, max(room, 1000)), **facts)
    for tries_left in (1, 0):
        ask, said = _after_looking(expander, ask, source.tree if source else None, min(MAX_SEEN_CHARS, room // 4))
        if not said:
            raise Fault(f"The expander ({name}) answered with nothing.\nCheck [expand] in ghost.toml.")
        if declined := decline_in(said, by_expander=True):
            raise declined
        answer = read_answer(said, text, build.packages)
        refusals = faults_in(answer.packages, build.packages) or _refusals(supplier, answer.packages)
        if not (tries_left and (faults := answer.misquotes + refusals)):
            break
        ask = replace(ask, turns=(*ask.turns, Turn(said, prompts.render("mend", faults=faults))))
    if refusals:
        raise PlanFailed(f"The plan's packages were refused. {' '.join(refusals[:3])}")
    for misquote in answer.misquotes:
        run.reporter.note(f"left out of the spec: {misquote}")
    return e.Plan(
        text=answer.text,
        seat=build.identity,
        expander=name,
        offer=build.offer,
        account=answer.account,
        packages=answer.packages,
    )


def _after_looking(expander: StageModel, ask: Ask, tree: Path | None, room: int) -> tuple[Ask, str]:
    """Answers its requests to search and read the team's code. Returns the conversation, and the answer after it."""
    while True:
        said = expander.say(ask).strip()[:MAX_PLAN_CHARS]
        if not (tree and (requests := requests_in(said)[:MAX_REQUESTS])):
            return ask, said
        if len(ask.turns) > MAX_LOOKS:
            raise AttemptFailed("The expander went on asking to see code, and gave no plan.")
        share, looks_left = max(room, 2000) // len(requests), MAX_LOOKS - len(ask.turns) - 1
        seen = {}
        for verb, what in requests if looks_left >= 0 else ():
            found = team_code.search(tree, what)[:share] if verb == "Search" else team_code.read(tree, what, share)
            seen[f"{verb}: {what}"] = found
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


def _outline(tree: Path, limit: int) -> str:
    """The expander starts from the top of the team's code, and what that depends on."""
    rows = []
    for path in sorted(path for path in tree.iterdir() if not path.name.startswith(".")):
        inside = sorted(child.name for child in path.iterdir()) if path.is_dir() else []
        rows.append(f"{path.name}/: {' '.join(inside[:20])}{' ...' if inside[20:] else ''}" if inside else path.name)
    manifests = [name for name in MANIFESTS if is_plain_file(tree / name)][:2]
    shown = [f"{name}:\n{(tree / name).read_text(errors='replace')[: limit // 3]}" for name in manifests]
    return redact(printable("\n\n".join([keep_ends("\n".join(rows), limit // 3), *shown])))


def compose_spec(idea: Idea, plan: e.Plan, *, offer: str, **attachments: object) -> str:
    """The pipeline attaches these, so that no model can drop or reword them."""
    described, attached = _describe(idea, plan.account), NO_ATTACHMENTS | attachments
    return redact(prompts.render("spec", idea=idea, plan=plan, described=described, offer=offer, **attached)) + "\n"


def gives_no_reason(idea: Idea, account: e.Account) -> bool:
    """Said only if both intake and the expander found none. Where they disagree, nothing is said either way."""
    return "reason" in account.unstated and not idea.reasons


def _describe(idea: Idea, account: e.Account) -> str:
    """The expander's checked account where there is one, and otherwise what intake found."""

    def told(part: e.Part, by_intake: str) -> str:
        restated = account.parts.get(part)
        if restated:
            return f"{restated.sentence}\n> {restated.quote}"
        return "" if part in account.unstated else by_intake

    no_reason = "No reason was recorded." if gives_no_reason(idea, account) else "See the document."
    parts = {
        "The problem": told("problem", idea.problem),
        f"The rejected design: {idea.title}": told("design", idea.sketch),
        "Why it was rejected": told("reason", "\n".join(f"- {reason}" for reason in idea.reasons)) or no_reason,
        "What was chosen instead": told("chosen", idea.chosen),
    }
    return "\n\n".join(f"## {heading}\n\n{text.strip()}" for heading, text in parts.items() if text.strip())


def describe_offer(sandbox: Sandbox, source: Snapshot | None, packages: Sequence[str]) -> str:
    return prompts.render(
        "offer",
        system=platform.system(),
        cores=os.cpu_count(),
        memory_gib=MEMORY_GIB,
        python=platform.python_version(),
        programs=[*filter(sandbox.offers, f"{LANGUAGES} {TOOLS}".split()), *(source.toolchains if source else ())],
        servers=[*filter(sandbox.offers, SERVERS.split())],
        allows_servers=sandbox.allows_servers,
        packages=packages,
        source=source,
    ).rstrip()


def _attachment_chars(run: Run) -> int:
    """The document's share of a spec, which every call of a build repeats."""
    build = run.config.build
    if build.seat not in ("model", "claude", "codex"):
        return CAPABLE_PROMPT_CHARS
    payer = build.as_a_model() if build.seat == "model" else build
    reads = prompt_chars(payer.context_tokens) // (2 if build.seat == "model" else 1)
    return min(reads, affordable_chars(run.config, payer, run.budget("build"), 2 * reads) // 2)


def _context(run: Run) -> dict[str, str]:
    texts = {}
    for name in run.config.context:
        fix = "take it out of context in ghost.toml"
        if not (path := run.home.path(name)).is_file():
            raise UsageError(f"The context file {name} is missing.\nRestore it, or {fix}.")
        try:
            texts[name] = as_text(path.read_bytes())
        except Unreadable as why:
            raise UsageError(f"The context file {name} is {why}.\nSave it as UTF-8, or {fix}.") from None
    limit = _attachment_chars(run) // (2 * len(texts)) if texts and run.config.build.seat == "model" else 100_000
    return {name: keep_ends(text, limit) for name, text in texts.items()}


def _keep_diff(run: Run) -> e.File | None:
    """Never through a link, which could hand the builder any of the user's files."""
    if not run.idea.proposed_by:
        return None
    path = run.home.path(run.idea.source).with_suffix(DIFF)
    if not is_plain_file(path) or path.stat().st_size > MAX_DIFF_BYTES:
        return None
    return run.save(f"pull-request{DIFF}", redact(path.read_bytes().decode(errors="replace")))
