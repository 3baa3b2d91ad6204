"""reject and rejections."""

import argparse

import msgspec
from msgspec.structs import replace

from ghost_es.audit.history import gist, row
from ghost_es.cli.opening import open_workspace, share
from ghost_es.cli.output import print_json, result, say, table, warn
from ghost_es.core import events as e
from ghost_es.core.errors import UsageError
from ghost_es.core.text import iso, one_line
from ghost_es.decisions import lookup
from ghost_es.decisions.attention import reason_for
from ghost_es.memory.rejections import corpus, records
from ghost_es.projections.rejections import RejectionState
from ghost_es.provenance.vouching import edited_among
from ghost_es.storage import clock
from ghost_es.storage.log import Log
from ghost_es.storage.workspace import Workspace

FIELDS = ("title", "sketch", "reason", "chosen", "kind", "authority", "context", "related", "expires", "build")


def reject(args: argparse.Namespace) -> int:
    workspace = open_workspace(args)
    recorded = records.reject(workspace.log, by="ghost-es reject", **{name: getattr(args, name) for name in FIELDS})
    share(workspace)
    for warning in recorded.warnings:
        warn(f"Warning: {warning}")
    return result(args, recorded, f"Recorded as {recorded.id}" + (", and queued" if args.build else ""))


def rejections(args: argparse.Namespace) -> int:
    workspace = open_workspace(args)
    corpus.refresh(workspace)
    if args.action == "list":
        return _list(args, workspace.log)
    if not args.id or (args.action == "supersede" and not args.by):
        example = "supersede ID --by OTHER" if args.action == "supersede" else f"{args.action} ID"
        raise UsageError(f"Say which: ghost-es rejections {example}")
    if args.action == "show":
        return _show(args, workspace, lookup.rejection(workspace.state, args.id))
    described = _describe(records.rule(workspace.log, args.action, args.id, args.reason, args.by or "person"))
    share(workspace)
    return result(args, described, f'"{described["title"]}" is now {described["status"]}.')


def _describe(standing: RejectionState) -> dict[str, object]:
    rejection, now = standing.by_intake or standing.rejection, clock.now()
    expires = rejection.expires_at and iso(rejection.expires_at)
    extra = {"status": standing.status(now), "age": records.age_of(rejection, now), "expires_at": expires}
    return msgspec.structs.asdict(rejection) | extra


def _list(args: argparse.Namespace, log: Log) -> int:
    listed = [standing for standing in log.state.rejections.all() if args.all or standing.holds(clock.now())]
    rows = [_describe(standing) for standing in sorted(listed, key=lambda standing: standing.rejection.date)]
    if args.json or not rows:
        return result(args, {"rejections": rows}, "No rejection is on record. To add one: ghost-es reject --help")
    cells = [(str(r["id"])[:8], r["status"], r["authority"], r["age"], r["title"]) for r in rows]
    table(("ID", "Status", "Authority", "Age", "Rejected"), cells)
    return 0


def _as_it_stands(workspace: Workspace, record: e.Record) -> e.Record:
    if not (isinstance(appeal := record.event, e.RejectionAppealed) and appeal.run):
        return record
    reason = reason_for(appeal, edited_among(workspace, [appeal.run]))
    return replace(record, event=replace(appeal, reason=reason))


def _show(args: argparse.Namespace, workspace: Workspace, standing: RejectionState) -> int:
    described = _describe(standing)
    about = workspace.log.about(standing.rejection.id)
    trail = [_as_it_stands(workspace, record) for record in about if not isinstance(record.event, e.RulingMade)]
    if args.json:
        print_json(described | {"trail": [row(record) for record in trail]})
        return 0
    for name, value in described.items():
        if value:
            say(f"{name:<11}{one_line(', '.join(value) if isinstance(value, tuple) else str(value), 1000)}")
    say()
    for record in trail:
        say(f"{iso(record.at)}  {type(record.event).__name__:<19}  {gist(record.event)}".rstrip())
    return 0
