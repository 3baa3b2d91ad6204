"""replay. It prints as it reads, since a log can be long."""

import argparse
import json
from collections.abc import Iterator

import apsw

from ghost_es import clock, lookup, machine, story
from ghost_es import events as e
from ghost_es.app import App
from ghost_es.audit import Audit, audit, standing_of
from ghost_es.cli.opening import open_app
from ghost_es.cli.output import say, warn
from ghost_es.database import describe_database_error
from ghost_es.log import BrokenLog
from ghost_es.story import Step
from ghost_es.text import count, dollars


def replay(args: argparse.Namespace) -> int:
    app = open_app(args)
    fault, notes = audit(app) if args.verify else Audit(None, [])
    with app.log.snapshot():
        length, told = app.log.head()[0], story.steps(app.log.records())
        if args.which:
            told = story.about(_with_earlier_keys(app, _full_name(app, args.which)), told)
        try:
            if args.json:
                _print_json_events(told)
            elif args.which:
                _tell(app, told)
            elif not args.verify:
                for step in told:
                    say(_line(step))
        except (BrokenLog, machine.Refused) as broken:  # what came before it was still worth showing
            fault = fault or str(broken)
        except apsw.Error as error:
            fault = fault or describe_database_error(error)

    if args.json:
        print(f"], {json.dumps({'ok': not fault, 'fault': fault, 'notes': notes})[1:]}")
    else:
        for note in notes:
            say(f"Noted: {note}")
        if not fault and (args.verify or not length):
            say(f"{count(length, 'event')}: the chain, the transitions, the projections and the files all agree.")
    if fault:
        warn(fault)
    return 1 if fault else 0


def _full_name(app: App, prefix: str) -> str:
    names = app.log.db.execute(
        "SELECT key FROM events WHERE key NOTNULL UNION SELECT run FROM events WHERE run NOTNULL"
    )
    return lookup.unique(prefix, (name for (name,) in names), "run or key", "replay")


def _with_earlier_keys(app: App, name: str) -> set[str]:
    """An idea's story begins before its sketch was edited."""
    earlier, names = {key.heir: key.key for key in app.log.state.keys.in_state("superseded")}, {name}
    while (name := earlier.get(name, name)) not in names:
        names.add(name)
    return names


def _print_json_events(told: Iterator[Step]) -> None:
    print('{"events": [')
    for number, step in enumerate(told):
        print("," if number else " ", json.dumps(step.row()))


def _line(step: Step) -> str:
    record, move = step.record, f"{step.before} > {step.after}" if step.after else ""
    name = type(record.event).__name__
    return f"{record.seq:>5}  {clock.iso(record.at)}  {name:<17} {move:<21} {story.gist(record.event)}".rstrip()


def _tell(app: App, told: Iterator[Step]) -> None:
    times, spent_micros, state = [], 0, None
    for step in told:
        say(_line(step))
        for file in story.files_of(event := step.record.event):
            standing: str = standing_of(app.home, file)
            if file == getattr(event, "memory", None) and standing != "intact":
                standing = "moved or rewritten"  # which `verify` can tell from an edit
            say(f"{'':7}sha256 {file.sha256}  {file.path}{'' if standing == 'intact' else f'  ({standing} since)'}")
        spent_micros += event.micros if isinstance(event, e.CostCharged | e.CostCorrected) else 0
        state = step.after or state
        times += [step.record.at] if step.after or not state else []
    took = f" after {clock.span(times[-1] - times[0])}" if times else ""
    say(f"\n{(state or 'ended').capitalize()}{took}, for {dollars(spent_micros)}.")
