"""The queue, and a person's decisions: pin, unpark and resume."""

import argparse

from ghost_es.cli.opening import open_workspace
from ghost_es.cli.output import print_json, result, say, table
from ghost_es.core.text import one_line
from ghost_es.decisions.queue import Entry, held_back, in_order, runnable
from ghost_es.intake import NOTHING_FOUND
from ghost_es.pipeline.sync import sync
from ghost_es.schedule import steering


def queue(args: argparse.Namespace) -> int:
    workspace = open_workspace(args)
    scan = sync(workspace)
    with workspace.log.snapshot() as state:
        ideas = [_describe(entry) for entry in in_order(state, workspace.config)]
        held = [
            _describe(entry) | {"why": why} for entry in runnable(state) if (why := held_back(entry, workspace.config))
        ]
    if args.json:
        print_json({"ideas": ideas, "held": held})
        return 0
    if ideas:
        states = ("pinned" if idea["pinned"] else idea["state"] for idea in ideas)
        rows = [(i["key"], i["date"], state, i["title"], i["source"]) for i, state in zip(ideas, states, strict=True)]
        table(("Key", "Date", "State", "Idea", "Source"), rows)
    else:
        say("Nothing is waiting to be built." if scan.ideas else NOTHING_FOUND)
    if held:
        say("\nHeld back:")
        table(("Key", "Idea", "Why"), [(idea["key"], idea["title"], idea["why"]) for idea in held])
    return 0


def _describe(entry: Entry) -> dict[str, object]:
    key, idea, _ = entry
    return {
        "key": key.key,
        "title": idea.title,
        "state": key.state,
        "pinned": bool(key.pinned_seq),
        "date": idea.date,
        "source": idea.source,
    }


def pin(args: argparse.Namespace) -> int:
    workspace = open_workspace(args)
    sync(workspace)
    key = steering.pin(workspace.log, args.key)
    return result(args, {"key": key}, f'"{one_line(workspace.log.state.ideas[key].title)}" will be built next.')


def unpark(args: argparse.Namespace) -> int:
    log = open_workspace(args).log
    key = steering.unpark(log, args.key, args.reason)
    return result(args, {"key": key}, f'"{one_line(log.state.ideas[key].title)}" has one more attempt.')


def resume(args: argparse.Namespace) -> int:
    was_paused = steering.resume(open_workspace(args).log, args.reason)
    return result(args, {"resumed": was_paused}, "The pause is lifted." if was_paused else "Nothing is paused.")
