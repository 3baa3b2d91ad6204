"""redistil and evaluate."""

import argparse
from pathlib import Path

from ghost_es.cli.memories import print_memory
from ghost_es.cli.opening import alone_in, open_workspace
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
from ghost_es.wiring import Wiring


def redistil(args: argparse.Namespace) -> int:
    workspace = open_workspace(args)
    adapters = Wiring(workspace)
    with alone_in(workspace):
        memory = lookup.ghosts_memory(workspace.state, args.run)
        require_sound_sink(workspace)
        require(workspace, adapters, ("inspect", "provenance"), by_hand=True)
        try:
            drafts.redistil(workspace, adapters.models, memory)
        except AttemptFailed as failure:
            raise GhostError(f"No new draft passed: {' '.join(failure.args)}\nThe old memory stays.") from None
        follow_up.attend(workspace, adapters)
    memory = workspace.state.memories[memory.run]
    if not args.json:
        print_memory(read_memory(workspace, memory))
    path = str(whereabouts(workspace, memory))
    return result(
        args, {"run": memory.run, "memory": path}, f"\nWrote {path}\nThe old one is in {workspace.home.retired}"
    )


def evaluate(args: argparse.Namespace) -> int:
    workspace = open_workspace(args)
    distillers = [workspace.config.distil, *(load_config(Path(name)).distil for name in args.configs)]
    memories = [m for m in workspace.state.memories.emitted() if (workspace.home.ghosts / m.run).is_dir()][
        -max(args.limit, 1) :
    ]
    if not memories:
        raise UsageError("There is no finished ghost to distil.\nMake one with: ghost-es run")
    with alone_in(workspace):
        trials = [
            list(drafts.evaluate(workspace, Wiring(workspace).models, distiller, memories)) for distiller in distillers
        ]
    if args.json:
        print_json({"trials": [trial._asdict() for each in trials for trial in each]})
        return 0
    for trial in (trial for same_ghost in zip(*trials, strict=True) for trial in same_ghost):
        say(f"\n{trial.run}, by {trial.distiller}: {'passed' if trial.passed else 'turned down'}\n")
        print_memory(trial.text)
    say()
    rows = [
        (
            each[0].distiller,
            f"{sum(trial.passed for trial in each)} of {len(each)}",
            sum(trial.passed and trial.tries == 1 for trial in each),
            f"{sum(trial.seconds for trial in each) / len(each):.0f}",
            f"${sum(trial.usd for trial in each):.4f}",
        )
        for each in trials
    ]
    table(("Distiller", "Passed", "At first try", "Seconds each", "Cost"), rows)
    say("\nPassing is not the same as true or useful: read the drafts above. Nothing was emitted.")
    return 0
