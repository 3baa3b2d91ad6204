"""tick and run."""

import argparse
from pathlib import Path

import apsw
import msgspec

from ghost_es.app import App
from ghost_es.cli.opening import open_app
from ghost_es.cli.output import print_json, say, warn
from ghost_es.database import describe_database_error
from ghost_es.errors import LogUnusable
from ghost_es.home import find_home
from ghost_es.pipeline.outcome import Outcome
from ghost_es.pipeline.tick import run_now
from ghost_es.pipeline.tick import tick as timer_tick


def tick(args: argparse.Namespace) -> int:
    try:
        outcome = timer_tick(open_app(args))
    except (LogUnusable, apsw.Error) as error:
        from ghost_es.hooks import announce_a_lost_log

        if not args.dry_run:
            said = describe_database_error(error) if isinstance(error, apsw.Error) else str(error)
            announce_a_lost_log(App(find_home(args.home)), said)
        raise
    if args.json or args.dry_run or outcome.exit_code:
        return report(args, outcome, show_memory=False)
    return outcome.exit_code


def run(args: argparse.Namespace) -> int:
    return report(args, run_now(open_app(args), args.key))


def report(args: argparse.Namespace, outcome: Outcome, *, show_memory: bool = True) -> int:
    dry_run = getattr(args, "dry_run", False)
    if args.json:
        print_json(msgspec.structs.asdict(outcome) | ({"dry_run": True} if dry_run else {}))
        return outcome.exit_code
    if outcome.memory and show_memory:
        from ghost_es.cli.memories import print_memory

        say()
        print_memory(Path(outcome.memory).read_text(encoding="utf-8"))
        say()
    if outcome.memory:
        say(f"Run {outcome.run} emitted {outcome.memory}")
    if outcome.reason:
        line = outcome.reason if dry_run and outcome.key else f"{outcome.outcome}: {outcome.reason}"
        (warn if outcome.exit_code else say)(line)
    for label, text in (outcome.plan or {}).items():
        say(f"  {label:<8} {text}")
    return outcome.exit_code
