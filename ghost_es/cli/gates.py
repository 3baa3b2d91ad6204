"""gate, score and timer. For the executor gate, the timer starts: python -m ghost_es.cli.gates HOME DIRECTORY"""

import sys
from pathlib import Path

import msgspec

from ghost_es.cli import stopping_as_ctrl_c_does
from ghost_es.cli.memories import print_memory
from ghost_es.cli.opening import Arguments, alone_in
from ghost_es.cli.output import result, say
from ghost_es.core.errors import AttemptFailed, Declined, Gated, GhostError, UsageError, describe_os_error
from ghost_es.core.marks import with_marks
from ghost_es.core.text import keep_ends, one_line
from ghost_es.decisions import lookup
from ghost_es.decisions.attention import NEXT_COMMAND, STANDING, next_command, why_gated
from ghost_es.pipeline.distil.sections import SECTIONS
from ghost_es.projections.gates import GATES
from ghost_es.provenance.sink import check_sink, require_sound_sink
from ghost_es.provenance.vouching import read_memory
from ghost_es.schedule.gates import attempt, by_hand, require
from ghost_es.schedule.gates.executor import RESULT_FILE, TrialResult, trial
from ghost_es.storage.files import write_atomically
from ghost_es.storage.home import Home
from ghost_es.wiring import Wiring, open_home

PROVES = {
    "inspect": "the documents can be read, and memories have a folder of their own",
    "provenance": "your store keeps the marks",
    "executor": "the builder works in the sandbox, with nobody there",
    "score": "a real memory is worth keeping",
    "timer": "you want it to run by itself",
}


def gate(args: Arguments) -> int:
    workspace = args.workspace
    check_sink(workspace.config, workspace.home)
    if args.name:
        with alone_in(workspace):
            require(workspace, args.adapters, GATES[: GATES.index(args.name)], by_hand=True)
            report = attempt(workspace, args.adapters, args.name, "asked for")
        lines = [f"The {args.name} gate passed.", *(f"  {label}: {value}" for label, value in report.items())]
        return result(args, {"gate": args.name, "passed": True, "report": report}, lines)

    states = workspace.state.gates.states(workspace.settings)
    waiting = next((gate for gate in GATES if states[gate] != "passed"), None)
    then = next_command(waiting, workspace.state, workspace.settings) if waiting else None
    lines = []
    for number, name in enumerate(GATES, start=1):
        last = workspace.state.gates.get(name)
        failure = f": {one_line(last.failure or '', 200)}" if last and states[name] == "failed" else ""
        lines.append(f"{number}. {name:<11} {STANDING[states[name]]:<12} {PROVES[name]}{failure}")
    if waiting:
        lines.append(f"\n{why_gated(waiting, states[waiting])}\nNext: {then}")
    else:
        lines.append("\nAll five have passed, so ghosts are built unattended.")
    return result(args, {"gates": states, "next": then}, lines)


def score(args: Arguments) -> int:
    workspace = args.workspace
    memory = lookup.ghosts_memory(workspace.state, args.run)
    scores = args.scores
    if not scores and not args.json:
        print_memory(read_memory(workspace, memory))
        if evidence := workspace.state.keys[memory.key].as_of(memory.run).evidence:
            path = workspace.home.path(evidence.file.path)
            printed = keep_ends(path.read_text(errors="replace"), 4000) if path.is_file() else "(deleted)"
            say(f"\nWhat the experiment printed, from {path}:\n\n{with_marks(printed)}\n")
            say("Is each section true to that, and worth recalling? 3 or more in all six passes.")
        scores = [_ask_score(name) for name in SECTIONS]
    shortfall = by_hand.score(workspace, memory, scores)
    states = workspace.state.gates.states(workspace.settings)
    value = {"run": memory.run, "scores": workspace.state.memories[memory.run].scores, "passed": not shortfall}
    if states["score"] != "passed":
        text = f"Recorded, but it does not pass the score gate. {shortfall}\nTo make another: ghost-es run"
        return result(args, value, text, Gated.exit_code)
    then = "" if states["timer"] == "passed" else f"\nNext: {NEXT_COMMAND['timer']}"
    return result(args, value, f"Recorded. The score gate has passed.{then}")


def _ask_score(section: str) -> int:
    try:
        while (answer := input(f"{section} (1-5): ").strip()) not in tuple("12345"):
            pass
    except EOFError:
        raise UsageError("No score was recorded.\nGive all six, or one for all: ghost-es score RUN 4") from None
    return int(answer)


def timer(args: Arguments) -> int:
    workspace = args.workspace
    if args.action == "enable":
        require_sound_sink(workspace)
        with alone_in(workspace):
            by_hand.enable(workspace, args.adapters)
    elif args.action == "disable":
        by_hand.disable(workspace, args.adapters)
    enabled = workspace.has_passed("timer")
    how = args.adapters.timer(workspace.config.timer.runner).describe()
    text = f"The timer is enabled. {how}" if enabled else "The timer is disabled, so nothing is built unattended."
    return result(args, {"enabled": enabled, "runner": workspace.config.timer.runner, "how": how}, text)


@stopping_as_ctrl_c_does()
def run_the_trial(home: str, directory: str) -> int:
    found = TrialResult()
    try:
        workspace = open_home(Home(Path(home)))
        adapters = Wiring(workspace)
        trial(workspace, adapters.seat, adapters.sandbox, adapters.supplier, Path(directory), found)
    except AttemptFailed as failure:
        found.failure = str(failure)
    except Declined as why:
        found.failure = f"The seat declined a trivial build: {why}"
    except GhostError as fault:
        found.fault = str(fault)
    except OSError as error:
        found.fault = describe_os_error(error)
    except KeyboardInterrupt:
        found.failure = "The trivial build was stopped."
    write_atomically(Path(directory, RESULT_FILE), msgspec.json.encode(found).decode())
    return 1 if found.failure or found.fault else 0


if __name__ == "__main__":
    sys.exit(run_the_trial(*sys.argv[1:]))
