"""replay."""

import argparse
from typing import Any

import msgspec

from ghost_es import audit, clock, lookup
from ghost_es import events as e
from ghost_es.cli.opening import open_app
from ghost_es.cli.output import print_json, say, warn
from ghost_es.log import BrokenLog
from ghost_es.text import count, dollars, one_line


def replay(args: argparse.Namespace) -> int:
    app = open_app(args)
    fault = audit.first_fault(app.log, app.home) if args.verify else None
    records: list[e.Record] = []
    try:
        for record in app.log.records():
            records.append(record)  # one by one: what comes before a break is still worth showing
    except BrokenLog as broken:
        fault = fault or str(broken)
    shown = _about(args.which, records) if args.which else records

    if args.json:
        print_json({"ok": fault is None, "fault": fault, "events": [row(record) for record in shown]})
    elif args.which or not args.verify:
        for record in shown:
            line = f"{record.seq:>5}  {clock.iso(record.at)}  {type(record.event).__name__:<16}  {gist(record.event)}"
            say(line.rstrip())
    if fault:
        warn(fault)
    elif not args.json and (args.verify or not records):
        say(f"{count(len(records), 'event')}: the chain, the transitions, the projections and the files all agree.")
    return 1 if fault else 0


def _names(event: e.Event) -> set[str]:
    return {name for field in ("key", "run") if (name := getattr(event, field, None))}


def _about(prefix: str, records: list[e.Record]) -> list[e.Record]:
    name = lookup.unique(prefix, (name for record in records for name in _names(record.event)), "run or key", "replay")
    # Charges name only their run, and belong to its key's story too.
    wanted = {name} | {r.event.run for r in records if isinstance(r.event, e.RunStarted) and r.event.key == name}
    return [record for record in records if wanted & _names(record.event)]


def row(record: e.Record) -> dict[str, Any]:
    data = msgspec.to_builtins(record.event)
    placed = {"seq": record.seq, "type": data.pop("type"), "at": clock.iso(record.at)}
    return placed | {"key": data.pop("key", None), "run": data.pop("run", None), "data": data}


def gist(event: e.Event) -> str:
    match event:
        case e.IdeaSeen():
            return f"{event.key}  {one_line(event.idea.title, 80)}"
        case e.RunStarted():
            return f"{event.key}  run {event.run}"
        case e.BuildStarted():
            return f"{event.seat}, under {event.sandbox}"
        case e.BuildFinished():
            return f"{count(event.build.files, 'file')} in {event.build.path}"
        case e.EvidenceMeasured():
            return event.evidence.verdict
        case e.ValidationFailed():
            return one_line(" ".join(event.findings), 120)
        case e.MemoryEmitted():
            return event.memory.path
        case e.CostReserved() | e.CostCharged():
            return f"{dollars(event.micros)} for {event.stage}"
        case e.RejectionAppealed():
            return one_line(f"by {event.by}: {event.reason} {event.evidence.path if event.evidence else ''}", 200)
        case e.ProposalMatched():
            return event.action
        case e.GatePassed() | e.GateFailed():
            return event.gate
    key = "" if isinstance(event, e.RunEvent) else getattr(event, "key", "")
    return one_line(f"{key} {getattr(event, 'reason', '')}", 120)
