"""Stage 1: the sketch becomes a mini-spec, with the test of the claim fixed before anything is built."""

from ghost_es import events as e
from ghost_es.errors import Fault, UsageError
from ghost_es.models import Ask, without_reasoning
from ghost_es.pipeline import spec
from ghost_es.pipeline.run import Run
from ghost_es.text import keep_ends, one_line, printable

MAX_PLAN_CHARS = 20_000
OPEN_PROMPT = """\
A team rejected the design below without building it. Plan a small experiment that tests their reason.
Aim at what is unusual in the design, and at its best version: beating a straw man teaches nothing.
If it is a process, a template or a policy, plan a validator or a simulation.
The experiment needs a control, and must run offline on one machine in under a minute.

{idea}

Answer with these five lines, a sentence or two each:
Claim: what the rejection says would happen
Unusual: what this design does differently
Experiment: what to build, what to compare it with, and what to measure
Confirms if: the result that would prove the claim right
Refutes if: the result that would prove it wrong"""
FIXED_PROMPT = """\
Design: {title}. {sketch}
Chosen instead: {chosen}

In one short sentence, what does the first design do differently?"""


def expand(run: Run) -> None:
    app, history = run.app, run.history
    if history.build:
        app.log.append(e.BuildReused(key=run.key, run=run.id))
        return
    context = _context(run)
    run.model("distil").prepare()  # found missing now, it costs no build
    if (plan := history.plan) and plan.seat == app.config.build.identity:
        file = run.save("spec.md", spec.compose(run.idea, plan, context, history.failure))
        app.log.append(e.SpecReused(key=run.key, run=run.id, spec=file))
        return
    app.seat.prepare()
    with app.reporter.step("Expanding the idea into a spec"):
        plan = _plan(run, app.seat.method(run.idea))
        app.reporter.note(one_line(plan.text.partition("\n")[0], 160))
    file = run.save("spec.md", spec.compose(run.idea, plan, context, history.failure))
    app.log.append(e.SpecExpanded(key=run.key, run=run.id, spec=file, plan=plan))


def _plan(run: Run, method: str) -> e.Plan:
    config, idea = run.app.config, run.idea
    model = run.model("expand")
    model.prepare()
    if method:  # the seat's instrument has fixed the experiment already
        sketch, chosen = one_line(idea.sketch, 120), one_line(idea.chosen, 60) or "not recorded"
        prompt = FIXED_PROMPT.format(title=idea.title, sketch=sketch, chosen=chosen)
        grammar = r'root ::= " " [^\n.]{20,} "."'
        ask = Ask(stage="expand", prompt=prompt, max_tokens=50, prefill="Unusual: It", grammar=grammar)
    else:
        prompt = OPEN_PROMPT.format(idea=keep_ends(spec.describe(idea), model.prompt_chars))
        labels = ("Claim", "Unusual", "Experiment", "Confirms if", "Refutes if")
        grammar = "root ::= " + " ".join(rf'"{label}: " [^\n]{{20,400}} "\n"' for label in labels)
        ask = Ask(stage="expand", prompt=prompt, max_tokens=450, grammar=grammar)
    text = printable(without_reasoning(model.answer(ask))).strip()[:MAX_PLAN_CHARS]
    if not text:
        raise Fault(f"The expander ({config.expand.identity}) answered with nothing.\nCheck [expand] in ghost.toml.")
    if method:
        text = f"Claim: {one_line(' '.join(idea.reasons), 400)}\n{text}"
    return e.Plan(text=text, method=method, seat=config.build.identity, expander=config.expand.identity)


def _context(run: Run) -> dict[str, str]:
    paths = {name: run.app.home.path(name) for name in run.app.config.context}
    for name, path in paths.items():
        if not path.is_file():
            raise UsageError(
                f"The context file {name} is missing.\nRestore it, or take it out of context in ghost.toml."
            )
    return {name: path.read_text(encoding="utf-8", errors="replace") for name, path in paths.items()}
