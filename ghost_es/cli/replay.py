"""replay. It prints as it reads, since a log can be long."""

import argparse
from collections.abc import Iterator

import apsw

from ghost_es.audit import history
from ghost_es.audit.history import Step
from ghost_es.audit.replay import Audit, audit, condition_of
from ghost_es.cli.opening import open_workspace
from ghost_es.cli.output import as_json, say, warn
from ghost_es.core import events as e
from ghost_es.core import machine
from ghost_es.core.text import count, dollars
from ghost_es.core.times import iso, span
from ghost_es.decisions import lookup
from ghost_es.storage.database import describe_database_error
from ghost_es.storage.home import Home
from ghost_es.storage.log import BrokenLog, Log


def replay(args: argparse.Namespace) -> int:
    workspace = open_workspace(args)
    fault, notes = audit(workspace) if args.verify else Audit(None, [])
    with workspace.log.snapshot():
        length, told = workspace.log.head()[0], history.steps(workspace.log.records())
        if args.which:
            told = history.about(_with_earlier_keys(workspace.log, _full_name(workspace.log, args.which)), told)
        try:
            if args.json:
                _print_json_events(told)
            elif args.which:
                _tell(workspace.home, told)
            elif not args.verify:
                for step in told:
                    say(_line(step))
        except (BrokenLog, machine.Refused) as broken:  # what came before it was still worth showing
            fault = fault or str(broken)
        except apsw.Error as error:
            fault = fault or describe_database_error(error)

    if args.json:
        print(f"], {as_json({'ok': not fault, 'fault': fault, 'notes': notes})[1:]}")
    else:
        for note in notes:
            say(f"Noted: {note}")
        if not fault and (args.verify or not length):
            say(f"{count(length, 'event')}: the chain, the transitions, the projections and the files all agree.")
    if fault:
        warn(fault)
    return 1 if fault else 0


def _full_name(log: Log, prefix: str) -> str:
    names = log.db.execute("SELECT key FROM events WHERE key NOTNULL UNION SELECT run FROM events WHERE run NOTNULL")
    return lookup.unique(prefix, (name for (name,) in names), "run or key", "replay")


def _with_earlier_keys(log: Log, name: str) -> set[str]:
    """An idea's story begins before its sketch was edited."""
    earlier, names = {key.heir: key.key for key in log.state.keys.in_state("superseded")}, {name}
    while (name := earlier.get(name, name)) not in names:
        names.add(name)
    return names


def _print_json_events(told: Iterator[Step]) -> None:
    print('{"events": [')
    for number, step in enumerate(told):
        print("," if number else " ", as_json(step.row()))


def _line(step: Step) -> str:
    record, move = step.record, f"{step.before} > {step.after}" if step.after else ""
    name = type(record.event).__name__
    return f"{record.seq:>5}  {iso(record.at)}  {name:<17} {move:<21} {history.gist(record.event)}".rstrip()


def _tell(home: Home, told: Iterator[Step]) -> None:
    times, spent_micros, state = [], 0, None
    for step in told:
        say(_line(step))
        for file in history.files_of(event := step.record.event):
            condition: str = condition_of(home, file)
            if file == getattr(event, "memory", None) and condition != "intact":
                condition = "moved or rewritten"  # which `verify` can tell from an edit
            say(f"{'':7}sha256 {file.sha256}  {file.path}{'' if condition == 'intact' else f'  ({condition} since)'}")
        spent_micros += event.micros if isinstance(event, e.CostCharged | e.CostCorrected) else 0
        state = step.after or state
        times += [step.record.at] if step.after or not state else []
    took = f" after {span(times[-1] - times[0])}" if times else ""
    say(f"\n{(state or 'ended').capitalize()}{took}, for {dollars(spent_micros)}.")
