"""bugs and retest."""

import msgspec

from ghost_es.cli.opening import Arguments, alone_in, share
from ghost_es.cli.output import Table, result
from ghost_es.core.errors import UsageError
from ghost_es.decisions import lookup
from ghost_es.memory import bugs as reports
from ghost_es.projections.bugs import BugState
from ghost_es.provenance.vouching import retest_of
from ghost_es.schedule import follow_up

NO_SOURCE = "Ghosts look for bugs only in code that they can read: set source under [build] in ghost.toml."


def bugs(args: Arguments) -> int:
    workspace = args.workspace
    if args.action != "list" and not args.id:
        raise UsageError(f"Say which: ghost-es bugs {args.action} ID")
    if args.action == "dismiss":
        dismissed = reports.describe(reports.dismiss(workspace.log, args.id, args.reason))
        share(workspace)
        return result(args, dismissed, f"Dismissed {dismissed.id}: {dismissed.title}")
    if args.action == "show":
        text = reports.as_markdown(workspace.home, found := reports.find(workspace.state, args.id))
        return result(args, msgspec.structs.asdict(reports.describe(found)) | {"text": text}, text)
    listed = sorted(map(reports.describe, workspace.state.bugs.listed()), key=lambda bug: bug.status != "open")
    if not listed:
        return result(args, {"bugs": []}, "No bug has been found." if workspace.config.build.source else NO_SOURCE)
    rows = (
        (bug.id, bug.status if bug.reviewed else f"{bug.status}, unreviewed", bug.commit[:10], bug.title, bug.files[0])
        for bug in listed
    )
    table = Table(("ID", "Status", "Commit", "Bug", "File"), rows)
    return result(args, {"bugs": listed}, [table, "\nFor a report to paste into your tracker: ghost-es bugs show ID"])


def retest(args: Arguments) -> int:
    from ghost_es.memory import retest as retests  # which brings in the pipeline

    workspace, state = args.workspace, args.workspace.state
    if not workspace.config.build.source:
        raise UsageError("There is no code to retest against.\nSet source under [build] in ghost.toml.")
    with alone_in(workspace):
        args.adapters.supplier.head()  # a source that cannot be read is one error, and not one for each script
        chosen = {each.bug.id if isinstance(each, BugState) else each.run: each for each in retests.subjects(state)}
        if args.which:
            name = lookup.unique(args.which, chosen, "bug or memory that can be retested", "bugs, or ghost-es show")
            chosen = {name: chosen[name]}
        tried = [*retests.retest(workspace, args.adapters, [*chosen.values()])]
        follow_up.attend(workspace, args.adapters)
    value: dict[str, list[object]] = {"bugs": [], "memories": [], "errors": []}
    lines = []
    for name, (each, error) in zip(chosen, tried, strict=True):
        if error:
            value["errors"].append({"id": name, "error": error})
            lines.append(f"{name}  Not retested. {error}")
        elif isinstance(each, BugState):
            value["bugs"].append(reports.describe(each))
            lines.append(f"{name}  {each.status:<7}  {each.bug.title}\n  {reports.standing_of(each)}")
        elif each.retest:
            value["memories"].append({"run": name, "retest": each.retest.result, "commit": each.retest.commit})
            lines.append(f"{name}  {each.retest.result:<7}  (synthetic) {each.title}\n  {retest_of(state, each)}")
    return result(args, value, lines or "No bug or memory rests on your code yet.", 1 if value["errors"] else 0)
