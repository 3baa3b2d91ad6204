"""status."""

from collections import Counter

import msgspec

from ghost_es.audit import status as statuses
from ghost_es.audit.status import Live, Spent, Status
from ghost_es.cli.opening import Arguments
from ghost_es.cli.output import print_json, say
from ghost_es.core.config import micros
from ghost_es.core.text import cost, count, dollars, size, why_unmeasured
from ghost_es.decisions.attention import STANDING
from ghost_es.storage.clock import moment

COUNTED = ("bug", "unreviewed bug", "parked", "appealed", "failed")


def status(args: Arguments) -> int:
    workspace = args.workspace
    if args.at:
        from ghost_es.audit.replay import state_at

        past = state_at(workspace.log, at := moment(args.at))
        report = statuses.status(past, past.schedule.get().settings or workspace.settings, at)
    else:
        report = statuses.status_now(workspace)
    if args.json:
        print_json(msgspec.structs.asdict(report) | {"live": statuses.live(workspace)})
    elif args.line:
        say(_line(report, [] if args.at else [need.label for need in statuses.live_needs(workspace)]))
    else:
        _print(report, statuses.live(workspace), is_now=not args.at)
    return 0


def _usd(amount: float) -> str:
    return dollars(micros(amount))


def _this_month(spend: Spent) -> str:
    return f"{cost(micros(spend.month_usd), is_measured=not spend.month_not_measured)} this month"


def _is_unattended(report: Status) -> bool:
    return all(state == "passed" for state in report.gates.values())


def _line(report: Status, live_labels: list[str]) -> str:
    labels = Counter([*report.labels, *live_labels, *["failed"] * report.keys.get("failed", 0)])
    parts = [f"{number} {label}" if label in COUNTED else label for label, number in labels.items()] or ["ok"]
    parts.append(f"{report.keys.get('emitted', 0)} emitted")
    parts.append(f"cost {_this_month(report.spend)}" if report.spend.month_not_measured else _this_month(report.spend))
    if report.next_due and _is_unattended(report) and not report.paused:
        parts.append(f"next {report.next_due[:10]}")
    return f"ghost-es: {', '.join(parts)}"


def _print(report: Status, live: Live, *, is_now: bool) -> None:
    if attention := report.attention + (live.attention if is_now else []):
        say(f"{count(len(attention), 'thing')} for you:")
        for need in attention:
            say("  " + need.replace("\n", "\n    "))
    else:
        say("Nothing needs you.")
    spend, sandbox = report.spend, report.sandbox
    total = cost(micros(spend.total_usd), is_measured=not spend.not_measured)
    rows = {
        "Home": live.home,
        "Ideas": ", ".join(f"{number} {state}" for state, number in report.keys.items()) or "none seen yet",
        "Worth": report.worthy is not None and f"{count(report.worthy, 'idea')} worth building",
        "Open run": report.open_run,
        "Next due": (report.next_due or "now") if _is_unattended(report) else "only when you start one: ghost-es run",
        "Spent": f"{_this_month(spend)}, {total} in all" if spend.total_usd else total,
        "": spend.not_measured and why_unmeasured(spend.not_measured),
        "Caps": f"{_usd(spend.month_cap_usd)} a month, {_usd(spend.run_cap_usd)} a run",
        "Notional": spend.notional_usd
        and f"{_usd(spend.notional_usd)} of this month's was a subscription's, not billed",
        "The cap": is_now and live.cap,
        "Gates": ", ".join(f"{gate} {STANDING[state]}" for gate, state in report.gates.items()),
        "Sandbox": sandbox and f"{sandbox['name']} (not covered: {sandbox['not_covered']})",
        "Ghosts": is_now and size(live.disk_bytes),
        "Last tick": is_now and (live.last_tick or "never"),
        "Config": is_now and live.config_not_yet_logged and "edited; the next tick or run takes it up",
    }
    say("".join(f"\n{label:<10} {value}" for label, value in rows.items() if value))
