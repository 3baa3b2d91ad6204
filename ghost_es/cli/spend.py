"""spend."""

import csv
import re
import sys
from collections import defaultdict

from ghost_es import money
from ghost_es.cli.opening import Arguments
from ghost_es.cli.output import inert, print_json, result, say, table
from ghost_es.core.config import MAX_USD, micros
from ghost_es.core.errors import UsageError
from ghost_es.core.text import cost, dollars, why_unmeasured
from ghost_es.decisions import lookup
from ghost_es.projections.spend import Charge, month_of, unmeasured_stages
from ghost_es.storage import clock

COLUMNS = ("month", "run", "stage", "model")


class Sum:
    def __init__(self, charges: list[Charge]) -> None:
        self.micros = sum(charge.micros for charge in charges)
        self.notional = sum(charge.micros for charge in charges if charge.notional)
        self.unmeasured = unmeasured_stages(charges)
        self.cost = cost(self.micros, is_measured=not self.unmeasured)


def spend(args: Arguments) -> int:
    workspace, by = args.workspace, args.by.split(",")
    if not set(by) <= set(COLUMNS):
        raise UsageError(f'--by cannot be "{args.by}".\nGive some of {",".join(COLUMNS)}, with commas between.')
    if args.month and not re.fullmatch(r"\d{4}-(0[1-9]|1[0-2])", args.month):
        raise UsageError(f'"{args.month}" is not a month.\nWrite it as 2026-03.')
    charges = workspace.state.spend.charges()
    run = args.run and lookup.unique(args.run, (charge.run for charge in charges), "run with a charge", "spend")
    charges = [c for c in charges if c.month == (args.month or c.month) and c.run == (run or c.run)]
    if args.action:
        return _correct(args, run, charges)

    groups: dict[tuple[str, ...], list[Charge]] = defaultdict(list)
    for charge in charges:
        groups[tuple(getattr(charge, column) for column in by)].append(charge)
    sums, total = {group: Sum(some) for group, some in groups.items()}, Sum(charges)
    rows = {group: each for group, each in sums.items() if each.micros or each.unmeasured}
    if args.json:
        print_json(_as_json(by, rows, total))
    elif args.csv:
        body = ([*map(_no_formula, group), *_as_csv(each)] for group, each in rows.items())
        csv.writer(sys.stdout, lineterminator="\n").writerows([[*by, "usd", "notional_usd", "not_measured"], *body])
    elif rows:
        cells = [(*group, each.cost, dollars(each.notional) if each.notional else "") for group, each in rows.items()]
        table([*map(str.capitalize, by), "Cost", "Of which notional" if total.notional else ""], cells)
        say(f"\nIn all: {total.cost}.")
        if total.unmeasured:
            say(why_unmeasured(total.unmeasured))
    else:
        say("Nothing has been spent.")
    return 0


def _as_json(by: list[str], rows: dict[tuple[str, ...], Sum], total: Sum) -> dict[str, object]:
    named = [(dict(zip(by, group, strict=True)), each) for group, each in rows.items()]
    spent = [{**names, "usd": s.micros / 1e6, "notional_usd": s.notional / 1e6} for names, s in named if s.micros]
    not_measured = [names for names, each in named if each.unmeasured]
    return {"rows": spent, "not_measured": not_measured, "total_usd": total.micros / 1e6}


def _as_csv(row: Sum) -> list[str]:
    amounts = [f"{amount / 1e6:.6f}" if row.micros else "" for amount in (row.micros, row.notional)]
    return [*amounts, " ".join(row.unmeasured)]


def _correct(args: Arguments, run: str | None, charges: list[Charge]) -> int:
    if args.amount is None or not 0 < abs(args.amount) <= MAX_USD:
        raise UsageError("Give the dollars to add, or with a minus to take off: ghost-es spend correct -0.42")
    month = args.month or (charges[-1].month if run and charges else month_of(clock.now()))
    before = sum(charge.micros for charge in charges if charge.month == month)
    if (after := before + micros(args.amount)) < 0:
        raise UsageError(f"Only {dollars(before)} was charged there in {month}.\nTake off no more than that.")
    money.correct(args.workspace.log, month, run, after - before, args.reason)
    text = f"{run or month} now stands at {dollars(after)}, from {dollars(before)}."
    return result(args, {"month": month, "run": run, "usd": after / 1e6}, text)


def _no_formula(cell: str) -> str:
    """A seat chooses its model's name, and a spreadsheet would run one that looks like a formula."""
    text = inert(cell)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
