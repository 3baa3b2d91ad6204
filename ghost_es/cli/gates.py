"""gate, score and timer."""

import argparse

from ghost_es import lookup
from ghost_es.cli.memories import print_memory
from ghost_es.cli.opening import alone_in, open_app
from ghost_es.cli.output import result, say
from ghost_es.errors import UsageError
from ghost_es.gates import NEXT_COMMAND, attempt, require, require_sound_sink
from ghost_es.gates import timer as timer_gate
from ghost_es.gates.score import score as record_score
from ghost_es.memory.shelf import read_memory
from ghost_es.pipeline.sections import SECTIONS
from ghost_es.projections.gates import GATES
from ghost_es.provenance.marking import with_marks
from ghost_es.provenance.sink import check_sink
from ghost_es.text import keep_ends, one_line

A_PERSON_IS_NEEDED = 3
MEANING = {"passed": "", "open": "not tried yet", "stale": "the settings that it proved have changed", "failed": ""}


def gate(args: argparse.Namespace) -> int:
    app = open_app(args)
    check_sink(app.config, app.home)
    if args.name:
        with alone_in(app):
            require(app, GATES[: GATES.index(args.name)], by_hand=True)
            report = attempt(app, args.name, "asked for")
        lines = [f"The {args.name} gate passed.", *(f"  {label}: {value}" for label, value in report.items())]
        return result(args, {"gate": args.name, "passed": True, "report": report}, "\n".join(lines))

    states = app.log.state.gates.states(app.settings)
    next_command = next((NEXT_COMMAND[gate] for gate in GATES if states[gate] != "passed"), None)
    lines = []
    for number, name in enumerate(GATES, start=1):
        why = (last := app.log.state.gates.get(name)) and states[name] == "failed" and one_line(last.failure or "", 200)
        lines.append(f"{number}. {name:<11} {states[name]:<7} {why or MEANING[states[name]]}".rstrip())
    lines.append(f"\nNext: {next_command}" if next_command else "\nAll five have passed, so ticks build.")
    return result(args, {"gates": states, "next": next_command}, "\n".join(lines))


def score(args: argparse.Namespace) -> int:
    app = open_app(args)
    memory = lookup.ghosts_memory(app.log.state, args.run)
    scores = args.scores
    if not scores and not args.json:
        print_memory(read_memory(app, memory))
        if evidence := app.log.state.keys[memory.key].evidence:
            path = app.home.path(evidence.file.path)
            printed = keep_ends(path.read_text(errors="replace"), 4000) if path.is_file() else "(deleted)"
            say(f"\nWhat the experiment printed, from {path}:\n\n{with_marks(printed)}\n")
            say("Is each section true to that, and worth recalling? 3 or more in all six passes.")
        scores = [_ask_score(name) for name in SECTIONS]
    shortfall = record_score(app, memory, scores)
    states = app.log.state.gates.states(app.settings)
    value = {"run": memory.run, "scores": app.log.state.memories[memory.run].scores, "passed": not shortfall}
    if states["score"] != "passed":
        text = f"Recorded, but it does not pass the score gate. {shortfall}\nNext: {NEXT_COMMAND['score']}"
        return result(args, value, text, A_PERSON_IS_NEEDED)
    then = "" if states["timer"] == "passed" else f"\nNext: {NEXT_COMMAND['timer']}"
    return result(args, value, f"Recorded. The score gate has passed.{then}")


def _ask_score(section: str) -> int:
    try:
        while (answer := input(f"{section} (1-5): ").strip()) not in tuple("12345"):
            pass
    except EOFError:
        raise UsageError("No score was recorded.\nGive all six, or one for all: ghost-es score RUN 4") from None
    return int(answer)


def timer(args: argparse.Namespace) -> int:
    app = open_app(args)
    if args.action == "enable":
        require_sound_sink(app)
        with alone_in(app):
            timer_gate.enable(app)
    elif args.action == "disable":
        timer_gate.disable(app)
    enabled = app.log.state.gates.states(app.settings)["timer"] == "passed"
    how = app.runner(app.config.timer.runner).describe()
    text = f"The timer is enabled. {how}" if enabled else "The timer is disabled, so ticks do not build."
    return result(args, {"enabled": enabled, "runner": app.config.timer.runner, "how": how}, text)
