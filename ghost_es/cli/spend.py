"""spend."""

import argparse
import csv
import re
import sys
from collections import Counter

from ghost_es import money
from ghost_es.cli.opening import open_workspace
from ghost_es.cli.output import inert, print_json, result, say, table
from ghost_es.core.config import MAX_USD, micros
from ghost_es.core.errors import UsageError
from ghost_es.core.text import dollars
from ghost_es.decisions import lookup
from ghost_es.projections.spend import Charge, month_of
from ghost_es.storage import clock
from ghost_es.storage.log import Log

COLUMNS = ("month", "run", "stage", "model")


def spend(args: argparse.Namespace) -> int:
    workspace, by = open_workspace(args), args.by.split(",")
    if not set(by) <= set(COLUMNS):
        raise UsageError(f'--by cannot be "{args.by}".\nGive some of {",".join(COLUMNS)}, with commas between.')
    if args.month and not re.fullmatch(r"\d{4}-(0[1-9]|1[0-2])", args.month):
        raise UsageError(f'"{args.month}" is not a month.\nWrite it as 2026-03.')
    charges = workspace.log.state.spend.charges()
    run = args.run and lookup.unique(args.run, (charge.run for charge in charges), "run with a charge", "spend")
    charges = [c for c in charges if c.month == (args.month or c.month) and c.run == (run or c.run)]
    if args.action:
        return _correct(args, workspace.log, run, charges)

    sums: Counter[tuple[str, ...]] = Counter()
    notional: Counter[tuple[str, ...]] = Counter()
    for charge in charges:
        group = tuple(getattr(charge, column) for column in by)
        sums[group] += charge.micros
        notional[group] += charge.micros if charge.notional else 0
    rows = [(group, total, notional[group]) for group, total in sums.items() if total]
    if args.json:
        listed = [
            {**dict(zip(by, g, strict=True)), "usd": usd / 1e6, "notional_usd": part / 1e6} for g, usd, part in rows
        ]
        print_json({"rows": listed, "total_usd": sums.total() / 1e6})
    elif args.csv:
        body = ([*map(_no_formula, group), f"{usd / 1e6:.6f}", f"{part / 1e6:.6f}"] for group, usd, part in rows)
        csv.writer(sys.stdout, lineterminator="\n").writerows([[*by, "usd", "notional_usd"], *body])
    elif rows:
        cells = [(*group, dollars(usd), dollars(part) if part else "") for group, usd, part in rows]
        table([*map(str.capitalize, by), "Cost", "Of which notional" if notional.total() else ""], cells)
        say(f"\n{dollars(sums.total())} in all.")
    else:
        say("Nothing has been spent.")
    return 0


def _correct(args: argparse.Namespace, log: Log, run: str | None, charges: list[Charge]) -> int:
    if args.amount is None or not 0 < abs(args.amount) <= MAX_USD:
        raise UsageError("Give the dollars to add, or with a minus to take off: ghost-es spend correct -0.42")
    month = args.month or (charges[-1].month if run and charges else month_of(clock.now()))
    before = sum(charge.micros for charge in charges if charge.month == month)
    if (after := before + micros(args.amount)) < 0:
        raise UsageError(f"Only {dollars(before)} was charged there in {month}.\nTake off no more than that.")
    money.correct(log, month, run, after - before, args.reason)
    text = f"{run or month} now stands at {dollars(after)}, from {dollars(before)}."
    return result(args, {"month": month, "run": run, "usd": after / 1e6}, text)


def _no_formula(cell: str) -> str:
    """A seat chooses its model's name, and a spreadsheet would run one that looks like a formula."""
    text = inert(cell)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
