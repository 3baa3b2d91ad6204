"""Reserve before spending, settle afterwards, and pause when a cap is passed."""

from collections.abc import Iterator
from contextlib import contextmanager

from ghost_es import clock
from ghost_es import events as e
from ghost_es.app import App
from ghost_es.seats import Meter
from ghost_es.text import dollars


@contextmanager
def metered(app: App, *, run: str, stage: e.Stage, cap_micros: int) -> Iterator[Meter]:
    """Reserves all that the run may still spend, so that a crash cannot lose a charge."""
    if not app.config.build.paid:
        yield Meter(allowed_micros=0)
        return
    spend, model = app.log.state.spend, app.config.build.identity
    month_left = app.settings.month_cap_micros - spend.month_micros(clock.now())
    meter = Meter(allowed_micros=max(min(cap_micros - spend.run_micros(run), month_left), 0))
    reserved = e.CostReserved(
        reservation=f"{run}/{stage}", run=run, stage=stage, model=model, micros=meter.allowed_micros
    )
    app.log.append(reserved)
    try:
        yield meter
    finally:
        # A seat that usually reports a cost, and was stopped before it could, did not work for free.
        unknown = meter.unreadable or (meter.cut_short and not meter.reports and spend.has_charged(model))
        _settle(app, reserved, max(meter.spent_micros, reserved.micros) if unknown else meter.spent_micros)


def charge_abandoned(app: App) -> None:
    """With the home's lock held, an open reservation belongs to a process that died."""
    for reserved in app.log.state.spend.reservations.all():
        _settle(app, reserved, reserved.micros)


def _settle(app: App, reserved: e.CostReserved, micros: int) -> None:
    run = reserved.run
    events: list[e.Event] = [
        e.CostCharged(
            reservation=reserved.reservation, run=run, stage=reserved.stage, model=reserved.model, micros=micros
        )
    ]
    if micros > reserved.micros:
        reason = f"Run {run} cost {dollars(micros)}, and the caps allowed it {dollars(reserved.micros)}."
        events.append(e.CapPaused(run=run, reason=reason))
    app.log.append(*events)
