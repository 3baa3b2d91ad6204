"""reject and rejections."""

from msgspec.structs import asdict, replace

from ghost_es.audit.history import gist, row
from ghost_es.cli.opening import Arguments, share
from ghost_es.cli.output import Table, result, warn
from ghost_es.core import events as e
from ghost_es.core.errors import UsageError
from ghost_es.core.text import iso, one_line
from ghost_es.decisions import lookup
from ghost_es.decisions.attention import reason_for
from ghost_es.memory.rejections import corpus, records
from ghost_es.projections.rejections import RejectionState
from ghost_es.provenance.vouching import edited_among
from ghost_es.storage import clock
from ghost_es.storage.workspace import Workspace

NONE_YET = "No rejection is on record. To add one: ghost-es reject --help"
FIELDS = ("title", "sketch", "reason", "chosen", "kind", "authority", "context", "related", "expires", "build")


def reject(args: Arguments) -> int:
    recorded = records.reject(
        args.workspace.log, by="ghost-es reject", **{name: getattr(args, name) for name in FIELDS}
    )
    share(args.workspace)
    for warning in recorded.warnings:
        warn(f"Warning: {warning}")
    return result(args, recorded, f"Recorded as {recorded.id}" + (", and queued" if args.build else ""))


def rejections(args: Arguments) -> int:
    corpus.refresh(workspace := args.workspace)
    if args.action == "list":
        return _list(args)
    if not args.id or (args.action == "supersede" and not args.by):
        example = "supersede ID --by OTHER" if args.action == "supersede" else f"{args.action} ID"
        raise UsageError(f"Say which: ghost-es rejections {example}")
    if args.action == "show":
        return _show(args, lookup.rejection(workspace.state, args.id))
    described = _describe(records.rule(workspace.log, args.action, args.id, args.reason, args.by or "person"))
    share(workspace)
    return result(args, described, f'"{described["title"]}" is now {described["status"]}.')


def _describe(standing: RejectionState) -> dict[str, object]:
    rejection, now = standing.by_intake or standing.rejection, clock.now()
    expires = rejection.expires_at and iso(rejection.expires_at)
    extra = {"status": standing.status(now), "age": records.age_of(rejection, now), "expires_at": expires}
    return asdict(rejection) | extra


def _list(args: Arguments) -> int:
    listed = [standing for standing in args.workspace.state.rejections.all() if args.all or standing.holds(clock.now())]
    rows = [_describe(standing) for standing in sorted(listed, key=lambda standing: standing.rejection.date)]
    cells = [(str(r["id"])[:8], r["status"], r["authority"], r["age"], r["title"]) for r in rows]
    text = [Table(("ID", "Status", "Authority", "Age", "Rejected"), cells)] if rows else NONE_YET
    return result(args, {"rejections": rows}, text)


def _as_it_stands(workspace: Workspace, record: e.Record) -> e.Record:
    if not (isinstance(appeal := record.event, e.RejectionAppealed) and appeal.run):
        return record
    reason = reason_for(appeal, edited_among(workspace, [appeal.run]))
    return replace(record, event=replace(appeal, reason=reason))


def _show(args: Arguments, standing: RejectionState) -> int:
    described, about = _describe(standing), args.workspace.log.about(standing.rejection.id)
    trail = [_as_it_stands(args.workspace, record) for record in about if not isinstance(record.event, e.RulingMade)]
    said = {name: ", ".join(value) if isinstance(value, tuple) else value for name, value in described.items()}
    fields = [f"{name:<11}{one_line(str(value), 1000)}" for name, value in said.items() if value]
    steps = [f"{iso(record.at)}  {type(record.event).__name__:<19}  {gist(record.event)}".rstrip() for record in trail]
    return result(args, described | {"trail": [*map(row, trail)]}, [*fields, "", *steps])
