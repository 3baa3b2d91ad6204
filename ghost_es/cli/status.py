"""status."""

import argparse
from datetime import UTC, date, datetime, time

import msgspec

from ghost_es import clock
from ghost_es.app import App
from ghost_es.cli.opening import open_app
from ghost_es.cli.output import print_json, say
from ghost_es.config import micros
from ghost_es.errors import UsageError
from ghost_es.files import disk_bytes
from ghost_es.status import Status
from ghost_es.status import status as status_of
from ghost_es.text import count, dollars, size


class Live(msgspec.Struct):
    """What has to be looked up now, and so is no part of the log."""

    home: str
    disk_bytes: int
    last_tick: str | None
    config_not_yet_logged: bool


def status(args: argparse.Namespace) -> int:
    app = open_app(args)
    if args.at:
        from ghost_es.audit import state_at

        at = _moment(args.at)
        past = state_at(app.log, at)
        report = status_of(past, past.schedule.get().settings or app.settings, at)
    else:
        with app.log.snapshot() as state:
            # Caps and cadence as logged; gates against the config as it is, since an edit makes them stale at once.
            settings = msgspec.structs.replace(state.schedule.get().settings or app.settings, gates=app.settings.gates)
            report = status_of(state, settings, clock.now())
    if args.json:
        print_json(msgspec.structs.asdict(report) | {"live": _live(app)})
    elif args.line:
        say(_line(report))
    else:
        _print(report, _live(app))
    return 0


def _moment(text: str) -> int:
    try:
        try:
            moment = datetime.combine(date.fromisoformat(text), time.max)
        except ValueError:
            moment = datetime.fromisoformat(text)
    except ValueError:
        raise UsageError(f'"{text}" is not a date or a time.\nWrite it as 2026-03-01 or 2026-03-01T09:00.') from None
    return int((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp())


def _live(app: App) -> Live:
    try:
        last_tick = clock.iso(int(app.home.last_tick.read_text()))
    except (OSError, ValueError):
        last_tick = None
    changed = app.log.state.schedule.get().settings not in (None, app.settings)
    return Live(str(app.home.root), disk_bytes(app.home.ghosts), last_tick, changed)


def _usd(amount: float) -> str:
    return dollars(micros(amount))


def _line(report: Status) -> str:
    parts = ["PAUSED"] if report.paused else []
    parts += [f"{len(report.parked)} parked"] if report.parked else []
    parts += [f"{gate} gate {state}" for gate, state in report.gates.items() if state != "passed"][:1]
    parts = parts or ["needs you" if report.attention else "ok"]
    parts += [f"{report.keys.get('emitted', 0)} emitted", f"{_usd(report.spend.month_usd)} this month"]
    parts += [f"next {report.next_due[:10]}"] if report.next_due and not report.paused else []
    return f"ghost-es: {', '.join(parts)}"


def _print(report: Status, live: Live) -> None:
    if report.attention:
        say("\n  ".join([f"{count(len(report.attention), 'thing')} for you:", *report.attention]))
    else:
        say("Nothing needs you.")
    spend, sandbox = report.spend, report.sandbox
    rows = {
        "Home": live.home,
        "Ideas": ", ".join(f"{number} {state}" for state, number in report.keys.items()) or "none seen yet",
        "Open run": report.open_run,
        "Next due": report.next_due or "now",
        "Spent": f"{_usd(spend.month_usd)} of {_usd(spend.month_cap_usd)} this month, {_usd(spend.total_usd)} in all; "
        f"a run may cost {_usd(spend.run_cap_usd)}",
        "Gates": ", ".join(f"{gate} {state}" for gate, state in report.gates.items()),
        "Sandbox": sandbox and f"{sandbox['name']} (not covered: {sandbox['not_covered']})",
        "Ghosts": size(live.disk_bytes),
        "Last tick": live.last_tick or "never",
        "Config": live.config_not_yet_logged and "edited; the next tick or run takes it up",
    }
    say("".join(f"\n{label:<10} {value}" for label, value in rows.items() if value))
