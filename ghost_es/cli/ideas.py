"""The queue, and a person's decisions: pin, unpark and resume."""

import argparse

from ghost_es import events as e
from ghost_es import lookup
from ghost_es.cli.opening import open_app
from ghost_es.cli.output import print_json, result, say, table
from ghost_es.errors import UsageError
from ghost_es.intake import NOTHING_FOUND
from ghost_es.pipeline.queue import Entry, held_back, in_order, runnable
from ghost_es.pipeline.sync import sync
from ghost_es.text import one_line, printable


def queue(args: argparse.Namespace) -> int:
    app = open_app(args)
    scan = sync(app)
    with app.log.snapshot() as state:
        ideas = [_describe(entry) for entry in in_order(state, app.config)]
        held = [_describe(entry) | {"why": why} for entry in runnable(state) if (why := held_back(entry, app.config))]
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
    app = open_app(args)
    sync(app)
    with app.log.transaction() as state:
        key = lookup.runnable_key(state, args.key)
        app.log.append(e.KeyPinned(key=key))
    return result(args, {"key": key}, f'"{one_line(state.ideas[key].title)}" will be built next.')


def unpark(args: argparse.Namespace) -> int:
    app = open_app(args)
    with app.log.transaction() as state:
        key = lookup.key(state, args.key)
        if key.state != "parked":
            raise UsageError(f"Key {key.key} is {key.state}, not parked.\nTo see what is parked: ghost-es status")
        app.log.append(e.KeyUnparked(key=key.key, reason=printable(args.reason)))
    return result(args, {"key": key.key}, f'"{one_line(state.ideas[key.key].title)}" has one more attempt.')


def resume(args: argparse.Namespace) -> int:
    app = open_app(args)
    with app.log.transaction() as state:
        if was_paused := state.spend.pause() is not None:
            app.log.append(e.CapCleared(reason=printable(args.reason)))
    return result(args, {"resumed": was_paused}, "The pause is lifted." if was_paused else "Nothing is paused.")
