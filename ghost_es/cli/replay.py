"""replay. It prints as it reads, since a log can be long."""

import argparse
import json
from collections.abc import Iterator

from ghost_es import clock, lookup, machine, story
from ghost_es import events as e
from ghost_es.app import App
from ghost_es.audit import Audit, audit, standing_of
from ghost_es.cli.opening import open_app
from ghost_es.cli.output import say, warn
from ghost_es.log import BrokenLog
from ghost_es.story import Step
from ghost_es.text import count, dollars


def replay(args: argparse.Namespace) -> int:
    app = open_app(args)
    fault, notes = audit(app) if args.verify else Audit(None, [])
    with app.log.snapshot():
        told = story.steps(app.log.records())
        if args.which:
            told = story.about(_full_name(app, args.which), told)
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
        length = app.log.head()[0]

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
            standing = "intact" if file == getattr(event, "memory", None) else standing_of(app.home, file)
            say(f"{'':7}sha256 {file.sha256}  {file.path}{'' if standing == 'intact' else f'  ({standing} since)'}")
        spent_micros += event.micros if isinstance(event, e.CostCharged | e.CostCorrected) else 0
        state = step.after or state
        times += [step.record.at] if step.after or not state else []
    took = f" after {clock.span(times[-1] - times[0])}" if times else ""
    say(f"\n{(state or 'ended').capitalize()}{took}, for {dollars(spent_micros)}.")
