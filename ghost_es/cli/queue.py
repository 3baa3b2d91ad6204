"""queue, and what a person decides about it: pin, skip, dismiss, their undoing, unpark and resume."""

import re
import sys
from collections.abc import Callable
from functools import partial

from msgspec.structs import asdict

from ghost_es.backlog import steering
from ghost_es.backlog.sync import sync
from ghost_es.cli.opening import Arguments, share
from ghost_es.cli.output import print_json, result, say, table
from ghost_es.core.config import Config
from ghost_es.core.errors import UsageError
from ghost_es.core.idea import BY_HAND
from ghost_es.core.machine import NEW, RUNNABLE, STATES
from ghost_es.core.text import count, dollars, one_line
from ghost_es.decisions import lookup
from ghost_es.decisions.queue import Entry, entries, held_back, in_order
from ghost_es.decisions.strength import DAY_S
from ghost_es.intake import NOTHING_FOUND
from ghost_es.projections.appraisals import WORTHY_FROM
from ghost_es.projections.rejections import MAY_HAVE_SHIPPED
from ghost_es.storage.log import Log

IN_A_TERMINAL = 20
LABELS = sorted({*STATES, "pinned", "skipped", "dismissed", "lifted"} - {NEW})
DISMISSED = "Dismissed {}, from the queue and from check. To undo it: ghost-es undismiss"
UNDISMISSED = "Undid the dismissal of {}. To overrule the appraiser: ghost-es rejections uphold KEY"
Row = dict[str, object]


def queue(args: Arguments) -> int:
    if (args.state and args.state not in LABELS) or (args.limit or 0) < 0:
        raise UsageError(f"--limit takes a number from 0 up, and --state one of: {', '.join(LABELS)}.")
    workspace, text = args.workspace, " ".join(args.text)
    scan, config = sync(workspace), workspace.config
    with workspace.log.snapshot() as state:
        if re.fullmatch(r"[0-9a-f]{3,16}", text) and state.keys.starting_with(text):
            key = lookup.key(state, text)
            ruled_as, appraised = state.rejections[key.key].ruled_as, state.appraisals.of(key.key)
            return _show_whole(args, Entry(key, state.ideas[key.key], ruled_as, appraised))
        every = entries(state, *(STATES if args.state else RUNNABLE))
        ready = listed = in_order(state, config, every)
    in_the_queue = {entry.key.key for entry in ready}
    others = [entry for entry in every if entry.key.key not in in_the_queue]
    if args.state:
        listed, others = [entry for entry in (*ready, *others) if args.state == _label(entry)], []
    ideas = [_row(entry, config) for entry in listed if _mentions(entry, text)]
    held = [_row(entry, config) for entry in others if _mentions(entry, text)]
    default_limit = IN_A_TERMINAL if sys.stdout.isatty() and not args.json else 0
    limit = default_limit if args.limit is None else args.limit
    most_micros = len(ready) * workspace.settings.run_cap_micros if config.paid else 0
    unappraised = sum(not entry.appraised.appraisal for entry in ready)
    worthy = sum((entry.appraised.worth or 0) >= WORTHY_FROM for entry in ready)
    if args.json:
        shown = {"ideas": ideas[: limit or None], "held": held[: limit or None], "worthy": worthy}
        days = round(len(ready) * workspace.settings.cadence_s / DAY_S, 1)
        print_json(shown | {"matching": len(ideas), "total": len(ready), "days": days, "max_usd": most_micros / 1e6})
        return 0
    if ideas:
        columns = {"Key": "key", "Date": "date", "State": "label", "Idea": "title", "Source": "source"}
        _list(ideas, limit, columns | ({"Worth": "worth", "Why": "appraisal"} if unappraised < len(ready) else {}))
    elif text or args.state:
        say("No idea in the queue matches.")
    else:
        say("Nothing is waiting to be built." if scan.ideas or held else NOTHING_FOUND)
    if held:
        say("\nHeld back:")
        _list(held, limit, {"Key": "key", "Idea": "title", "Why": "why"})
    if ready:
        cost = f"could cost up to {dollars(most_micros)}, and more for retries" if most_micros else "costs nothing"
        worth = f"{worthy:,} worth building" if config.appraiser or worthy else "in order of age, with no appraiser"
        say(f"\nThe queue has {count(len(ready), 'idea')}, {worth}. It {cost}.")
        if config.appraiser and unappraised:
            say(f"Not yet appraised: {unappraised:,}. A run does that first, or: ghost-es appraise")
    return 0


def _list(rows: list[Row], limit: int, columns: dict[str, str]) -> None:
    cells = [[row[field] for field in columns.values()] for row in rows[: limit or None]]
    table([*columns], [["" if cell is None else cell for cell in row] for row in cells])
    if 0 < limit < len(rows):
        say(f"... and {len(rows) - limit:,} more. For all of them: --limit 0")


def _mentions(entry: Entry, text: str) -> bool:
    if not text:
        return True
    idea = entry.idea
    said = " ".join([idea.title, idea.sketch, *idea.reasons, idea.source]).casefold()
    return all(word in said for word in text.casefold().split())


def _label(entry: Entry) -> str:
    """Its state, or what a person has done about it."""
    key = entry.key
    if key.state not in (*RUNNABLE, "parked"):
        return key.state
    if entry.ruled_as in MAY_HAVE_SHIPPED:
        return entry.ruled_as
    if entry.appraised.is_no_rejection:
        return "dismissed"
    if key.skipped:
        return "skipped"
    return "pinned" if key.pinned_seq else key.state


def _row(entry: Entry, config: Config) -> Row:
    key, idea, _, appraised = entry
    label, why = _label(entry), held_back(entry, config) if key.state in RUNNABLE else key.parked_for
    return {
        "key": key.key,
        "title": idea.title,
        "sketch": idea.sketch,
        "reasons": idea.reasons,
        "worth": appraised.worth,
        "kind": appraised.appraisal and appraised.appraisal.kind,
        "appraisal": appraised.appraisal and appraised.appraisal.reason,
        "state": "skipped" if label == "skipped" else key.state,
        "label": label,
        "pinned": bool(key.pinned_seq),
        "date": idea.date,
        "source": idea.source or BY_HAND,
        **({"why": why} if why else {}),
    }


def _show_whole(args: Arguments, entry: Entry) -> int:
    key, idea, _, appraised = entry
    whole = asdict(idea) | _row(entry, args.workspace.config) | {"run": key.memory, "failure": key.failure}
    parts = {
        "Key": key.key,
        "State": f"{whole['label']}; {whole['why']}" if "why" in whole else whole["label"],
        "Worth": appraised.worth is not None and f"{appraised.worth} of 9. {whole['appraisal']}",
        "Source": f"{idea.source}:{idea.line}" if idea.source else BY_HAND,
        "Date": idea.date,
        "Problem": idea.problem,
        "Design": idea.sketch,
        "Rejected because": "\n  ".join(idea.reasons),
        "Chosen instead": idea.chosen,
        "Last failure": key.failure,
        "Its memory": key.memory and f"ghost-es show {key.memory}",
    }
    text = "\n".join([f"{idea.title}\n", *(f"{name}: {said}" for name, said in parts.items() if said)])
    return result(args, {"ideas": [whole], "held": []}, text)


def pin(args: Arguments) -> int:
    sync(args.workspace)
    keys = steering.pin(args.workspace.log, args.keys)
    share(args.workspace)
    return result(
        args, {"key": keys[0], "keys": keys}, [*_titles(args.workspace.log, keys), "That will be built next."]
    )


def _steer(change: Callable[..., list[str]], done: str, args: Arguments, *, undo: bool = False) -> int:
    sync(workspace := args.workspace)
    keys = change(workspace.log, workspace.home, args.names, args.reason, undo=undo)
    share(workspace)
    return result(args, {"keys": keys}, [*_titles(workspace.log, keys), done.format(count(len(keys), "idea"))])


skip = partial(_steer, steering.skip, "Skipped {}. What is skipped still counts for check.")
unskip = partial(_steer, steering.skip, "Put {} back in the queue.", undo=True)
dismiss = partial(_steer, steering.dismiss, DISMISSED)
undismiss = partial(_steer, steering.dismiss, UNDISMISSED, undo=True)


def _titles(log: Log, keys: list[str]) -> list[str]:
    return [f"{key}  {one_line(log.state.ideas[key].title, 100)}" for key in keys]


def unpark(args: Arguments) -> int:
    key = steering.unpark(args.workspace.log, args.key, args.reason)
    return result(args, {"key": key}, f'"{one_line(args.workspace.state.ideas[key].title)}" has one more attempt.')


def resume(args: Arguments) -> int:
    was_paused = steering.resume(args.workspace.log, args.reason)
    return result(args, {"resumed": was_paused}, "The pause is lifted." if was_paused else "Nothing is paused.")
