"""A person's decisions: pin, skip, unskip, unpark and resume."""

import argparse

from ghost_es.cli.opening import open_workspace
from ghost_es.cli.output import result
from ghost_es.core.text import count, one_line
from ghost_es.pipeline.sync import sync
from ghost_es.schedule import steering
from ghost_es.storage.log import Log


def pin(args: argparse.Namespace) -> int:
    workspace = open_workspace(args)
    sync(workspace)
    keys = steering.pin(workspace.log, args.keys)
    return result(args, {"key": keys[0], "keys": keys}, f"{_titles(workspace.log, keys)}That will be built next.")


def skip(args: argparse.Namespace, *, undo: bool = False) -> int:
    workspace = open_workspace(args)
    sync(workspace)
    keys = steering.skip(workspace.log, workspace.home, args.names, args.reason, undo=undo)
    done = "Put {} back in the queue." if undo else "Skipped {}. What is skipped still counts for check."
    return result(args, {"keys": keys}, _titles(workspace.log, keys) + done.format(count(len(keys), "idea")))


def unskip(args: argparse.Namespace) -> int:
    return skip(args, undo=True)


def _titles(log: Log, keys: list[str]) -> str:
    return "".join(f"{key}  {one_line(log.state.ideas[key].title, 100)}\n" for key in keys)


def unpark(args: argparse.Namespace) -> int:
    log = open_workspace(args).log
    key = steering.unpark(log, args.key, args.reason)
    return result(args, {"key": key}, f'"{one_line(log.state.ideas[key].title)}" has one more attempt.')


def resume(args: argparse.Namespace) -> int:
    was_paused = steering.resume(open_workspace(args).log, args.reason)
    return result(args, {"resumed": was_paused}, "The pause is lifted." if was_paused else "Nothing is paused.")
