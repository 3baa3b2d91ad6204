"""backup and export."""

import argparse
import shlex
from collections.abc import Iterator

from ghost_es.audit import history
from ghost_es.audit.backup import back_up
from ghost_es.cli.opening import open_workspace
from ghost_es.cli.output import as_json, result
from ghost_es.core.errors import UsageError
from ghost_es.core.text import count
from ghost_es.storage.files import write_atomically
from ghost_es.storage.log import Log
from ghost_es.storage.paths import user_path


def backup(args: argparse.Namespace) -> int:
    target = user_path(args.folder).resolve()
    events = back_up(open_workspace(args), target)
    check = f"ghost-es --home {shlex.quote(str(target))} replay --verify"
    text = f"Copied {count(events, 'event')}, with their ghosts and memories, to {target}\nTo check it: {check}"
    return result(args, {"backup": str(target), "events": events}, text)


def export(args: argparse.Namespace) -> int:
    log = open_workspace(args).log
    with log.snapshot():
        if not args.output:
            for line in _json_lines(log):
                print(line)
            return 0
        if (target := user_path(args.output)).exists():
            raise UsageError(f"{target} exists, and an export overwrites nothing.\nName a new file.")
        write_atomically(target, (f"{line}\n" for line in _json_lines(log)))
        events = log.head()[0]
    return result(args, {"export": str(target), "events": events}, f"Wrote {count(events, 'event')} to {target}")


def _json_lines(log: Log) -> Iterator[str]:
    for step in history.steps(log.records()):
        yield as_json(step.row() | {"hash": log.hash_at(step.record.seq).hex()})
