"""tick and run."""

from pathlib import Path

import apsw
import msgspec

from ghost_es.cli.opening import Arguments
from ghost_es.cli.output import print_json, say, warn
from ghost_es.core.errors import LogUnusable
from ghost_es.decisions.decide import Outcome
from ghost_es.schedule.tick import run_now
from ghost_es.schedule.tick import tick as timer_tick
from ghost_es.storage.database import describe_database_error
from ghost_es.storage.home import find_home
from ghost_es.wiring import Wiring, open_home


def tick(args: Arguments) -> int:
    try:
        outcome = timer_tick(args.workspace, args.adapters)
    except (LogUnusable, apsw.Error) as error:
        if not args.dry_run:
            from ghost_es.schedule.hooks import Announcer

            said = describe_database_error(error) if isinstance(error, apsw.Error) else str(error)
            workspace = open_home(find_home(args.home))
            Announcer(workspace, Wiring(workspace).commands).announce_a_lost_log(said)
        raise
    if args.json or args.dry_run or outcome.exit_code or outcome.bugs:
        return report(args, outcome, show_memory=False)
    return 0


def run(args: Arguments) -> int:
    return report(args, run_now(args.workspace, args.adapters, args.key))


def report(args: Arguments, outcome: Outcome, *, show_memory: bool = True) -> int:
    dry_run = getattr(args, "dry_run", False)
    if args.json:
        print_json(msgspec.structs.asdict(outcome) | ({"dry_run": True} if dry_run else {}))
        return outcome.exit_code
    for bug in outcome.bugs:
        say(f"Bug in {bug['file']}: {bug['title']}\n  ghost-es bugs show {bug['id']}")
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
