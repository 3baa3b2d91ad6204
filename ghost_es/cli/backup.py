"""backup and export."""

import argparse
import json
import shlex
from collections.abc import Iterator
from pathlib import Path

from ghost_es.audit import history
from ghost_es.audit.backup import back_up
from ghost_es.cli.opening import open_workspace
from ghost_es.cli.output import result
from ghost_es.core.errors import UsageError
from ghost_es.core.text import count
from ghost_es.storage.files import write_atomically
from ghost_es.storage.log import Log


def backup(args: argparse.Namespace) -> int:
    target = Path(args.folder).expanduser().resolve()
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
        if (target := Path(args.output).expanduser()).exists():
            raise UsageError(f"{target} exists, and an export overwrites nothing.\nName a new file.")
        write_atomically(target, (f"{line}\n" for line in _json_lines(log)))
        events = log.head()[0]
    return result(args, {"export": str(target), "events": events}, f"Wrote {count(events, 'event')} to {target}")


def _json_lines(log: Log) -> Iterator[str]:
    for step in history.steps(log.records()):
        yield json.dumps(step.row() | {"hash": log.hash_at(step.record.seq).hex()})
