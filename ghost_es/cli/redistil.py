"""redistil and evaluate."""

from pathlib import Path

from ghost_es.cli.memories import print_memory
from ghost_es.cli.opening import Arguments, alone_in
from ghost_es.cli.output import print_json, result, say, table
from ghost_es.core.errors import AttemptFailed, GhostError, UsageError
from ghost_es.decisions import lookup
from ghost_es.pipeline import redistil as drafts
from ghost_es.provenance.placement import whereabouts
from ghost_es.provenance.sink import require_sound_sink
from ghost_es.provenance.vouching import read_memory
from ghost_es.schedule import follow_up
from ghost_es.schedule.gates import require
from ghost_es.storage.workspace import load_config


def redistil(args: Arguments) -> int:
    workspace = args.workspace
    with alone_in(workspace):
        memory = lookup.ghosts_memory(workspace.state, args.run)
        require_sound_sink(workspace)
        require(workspace, args.adapters, ("inspect", "provenance"), by_hand=True)
        try:
            drafts.redistil(workspace, args.adapters.models, memory)
        except AttemptFailed as failure:
            raise GhostError(f"No new draft passed: {' '.join(failure.args)}\nThe old memory stays.") from None
        follow_up.attend(workspace, args.adapters)
    memory = workspace.state.memories[memory.run]
    if not args.json:
        print_memory(read_memory(workspace, memory))
    path = str(whereabouts(workspace, memory))
    text = f"\nWrote {path}\nThe old one is in {workspace.home.retired}"
    return result(args, {"run": memory.run, "memory": path}, text)


def evaluate(args: Arguments) -> int:
    workspace = args.workspace
    distillers = [workspace.config.distil, *(load_config(Path(name)).distil for name in args.configs)]
    kept = [memory for memory in workspace.state.memories.emitted() if (workspace.home.ghosts / memory.run).is_dir()]
    if not (latest := kept[-max(args.limit, 1) :]):
        raise UsageError("There is no finished ghost to distil.\nMake one with: ghost-es run")
    with alone_in(workspace):
        trials = [[*drafts.evaluate(workspace, args.adapters.models, distiller, latest)] for distiller in distillers]
    if args.json:
        print_json({"trials": [trial._asdict() for each in trials for trial in each]})
        return 0
    for trial in (trial for same_ghost in zip(*trials, strict=True) for trial in same_ghost):
        say(f"\n{trial.run}, by {trial.distiller}: {'passed' if trial.passed else 'turned down'}\n")
        print_memory(trial.text)
    say()
    table(("Distiller", "Passed", "At first try", "Seconds each", "Cost"), map(_summary, trials))
    say("\nPassing is not the same as true or useful: read the drafts above. Nothing was emitted.")
    return 0


def _summary(trials: list[drafts.Trial]) -> tuple[object, ...]:
    passed = [trial for trial in trials if trial.passed]
    at_first_try = sum(trial.tries == 1 for trial in passed)
    seconds, usd = sum(trial.seconds for trial in trials) / len(trials), sum(trial.usd for trial in trials)
    return trials[0].distiller, f"{len(passed)} of {len(trials)}", at_first_try, f"{seconds:.0f}", f"${usd:.4f}"
