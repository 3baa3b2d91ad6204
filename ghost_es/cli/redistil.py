"""redistil and evaluate."""

import argparse
from pathlib import Path

from ghost_es import config, lookup
from ghost_es.cli.memories import print_memory
from ghost_es.cli.opening import alone_in, open_app
from ghost_es.cli.output import print_json, result, say, table
from ghost_es.errors import AttemptFailed, GhostError, UsageError
from ghost_es.memory.shelf import read_memory, whereabouts
from ghost_es.pipeline import aftercare
from ghost_es.pipeline import redistil as drafts


def redistil(args: argparse.Namespace) -> int:
    app = open_app(args)
    with alone_in(app):
        memory = lookup.ghosts_memory(app.log.state, args.run)
        try:
            drafts.redistil(app, memory)
        except AttemptFailed as failure:
            raise GhostError(f"No new draft passed: {' '.join(failure.args)}\nThe old memory stays.") from None
        aftercare.attend(app)
    memory = app.log.state.memories[memory.run]
    if not args.json:
        print_memory(read_memory(app, memory))
    path = str(whereabouts(app, memory))
    return result(args, {"run": memory.run, "memory": path}, f"\nWrote {path}\nThe old one is in {app.home.retired}")


def evaluate(args: argparse.Namespace) -> int:
    app = open_app(args)
    distillers = [app.config.distil, *(config.load(Path(name)).distil for name in args.configs)]
    memories = [m for m in app.log.state.memories.emitted() if (app.home.ghosts / m.run).is_dir()][
        -max(args.limit, 1) :
    ]
    if not memories:
        raise UsageError("There is no finished ghost to distil.\nMake one with: ghost-es run")
    with alone_in(app):
        trials = [list(drafts.evaluate(app, distiller, memories)) for distiller in distillers]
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
