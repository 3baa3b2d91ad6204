"""replay, verify, backup, export and report. A log can be long, so each prints as it reads."""

import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

import apsw

from ghost_es.audit import history
from ghost_es.audit.backup import back_up
from ghost_es.audit.history import Step
from ghost_es.audit.replay import Audit, audit, condition_of
from ghost_es.audit.verify import Stamp, leaks, stamps
from ghost_es.cli.opening import Arguments, open_as_it_is
from ghost_es.cli.output import as_json, result, say, warn
from ghost_es.core import events as e
from ghost_es.core import machine
from ghost_es.core.errors import UsageError
from ghost_es.core.text import count, dollars, iso, span
from ghost_es.decisions import lookup
from ghost_es.provenance.adoption import adopt_if_possible
from ghost_es.report import Report, destination
from ghost_es.storage.database import describe_database_error
from ghost_es.storage.files import user_path, write_atomically
from ghost_es.storage.home import Home, find_home
from ghost_es.storage.log import BrokenLog, Log
from ghost_es.wiring import open_home


def replay(args: Arguments) -> int:
    workspace = open_as_it_is(args)
    fault, notes = audit(workspace) if args.verify else Audit(None, [])
    with workspace.log.snapshot():
        length, told = workspace.log.head()[0], history.steps(workspace.log.records())
        if args.which:
            told = history.about(_with_earlier_keys(workspace.log, _full_name(workspace.log, args.which)), told)
        try:
            if args.json:
                print('{"events": [')
                for number, step in enumerate(told):
                    print("," if number else " ", as_json(step.row()))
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


def verify(args: Arguments) -> int:
    adopt_if_possible(workspace := args.workspace)
    if missing := [name for name in args.files if not Path(name).is_file()]:
        raise UsageError(f"{missing[0]} is not a file.\nGive memory files, or none to check them all.")
    checked = stamps(workspace, [Path(name).absolute() for name in args.files])
    copied = list(leaks(workspace, {stamp.run for stamp in checked if stamp.run}))
    ok = all(stamp.ok for stamp in checked) and not copied
    lines = [*map(_describe, checked)]
    for leak in copied:
        lines.append(f'COPIED  {leak.file}:{leak.line}, in the layer "{leak.layer}", from {leak.run}')
        lines.append(f"        {leak.text}")
    sound = f"{sum(stamp.ok for stamp in checked)} of {count(len(checked), 'file')}"
    lines.append(f"{sound} as logged; {count(len(copied), 'unmarked passage')} in other layers.")
    if copied:
        lines.append("Nothing was changed. To mend a copy, put (synthetic) at the start of each of its lines.")
    return result(args, {"ok": ok, "files": checked, "leaks": copied}, lines, 0 if ok else 1)


def _describe(stamp: Stamp) -> str:
    made = {"built by": stamp.seat, "written by": stamp.distiller, "from": stamp.evidence}
    story = ", ".join(f"{label} {value}" for label, value in made.items() if value)
    if stamp.made_elsewhere:
        story = f"made elsewhere, so its evidence cannot be checked; {story}".rstrip("; ")
    return "\n        ".join(filter(None, [f"{'ok' if stamp.ok else 'FAULT':<7} {stamp.file}", story, *stamp.problems]))


def backup(args: Arguments) -> int:
    target = user_path(args.folder).resolve()
    events = back_up(open_as_it_is(args), target)
    check = f"ghost-es --home {shlex.quote(str(target))} replay --verify"
    text = f"Copied {count(events, 'event')}, with their ghosts and memories, to {target}\nTo check it: {check}"
    return result(args, {"backup": str(target), "events": events}, text)


def export(args: Arguments) -> int:
    log = open_as_it_is(args).log
    with log.snapshot():
        rows = (step.row() | {"hash": log.hash_at(step.record.seq).hex()} for step in history.steps(log.records()))
        lines = (f"{as_json(row)}\n" for row in rows)
        if not args.output:
            sys.stdout.writelines(lines)
            return 0
        if (target := user_path(args.output)).exists():
            raise UsageError(f"{target} exists, and an export overwrites nothing.\nName a new file.")
        write_atomically(target, lines)
        events = log.head()[0]
    return result(args, {"export": str(target), "events": events}, f"Wrote {count(events, 'event')} to {target}")


def report(args: Arguments) -> int:
    workspace = open_home(find_home(args.home), dry_run=True)
    path = destination(workspace, args.output)
    contents = Report(workspace)
    write_atomically(path, contents.as_html())
    counts = {"attention": len(contents.tasks), "memories": len(contents.cards), "runs": len(contents.timelines)}
    return result(args, {"report": str(path), **counts}, f"Wrote {path}. Open it in a browser.")
