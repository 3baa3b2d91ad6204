"""Money is reserved in the log before it is spent, and settled afterwards. A cap that is reached pauses the home."""

import fcntl
from contextlib import AbstractContextManager, nullcontext

from msgspec.structs import asdict, replace

from ghost_es.core import events as e
from ghost_es.core.config import Config
from ghost_es.core.text import printable
from ghost_es.storage.log import Log


def charge_abandoned(log: Log) -> None:
    """With the home's lock held, an open reservation belongs to a process that died, or to a judge at work."""
    if log.state.spend.reservations.all():
        with _judges_lock(log, fcntl.LOCK_EX | fcntl.LOCK_NB) as no_judge_is_at_work, log.transaction() as state:
            abandoned = (
                each for each in state.spend.reservations.all() if no_judge_is_at_work or each.stage != "judge"
            )
            log.append(*(charge(reserved, reserved.micros) for reserved in abandoned))


def judging(log: Log) -> AbstractContextManager[bool]:
    """A judge works outside the home's lock. This tells a tick that it is alive, and will settle for itself."""
    return _judges_lock(log, fcntl.LOCK_SH)


def _judges_lock(log: Log, kind: int) -> AbstractContextManager[bool]:
    return log.home.lock_if_possible("judge.lock", kind) if log.home else nullcontext(True)


def pause_if_due(log: Log) -> None:
    """Apart from CapReached, so that a run can first finish from the money that was held back for it."""
    if reached := log.state.spend.cap_reached():
        log.append(e.CapPaused(run=reached.run, reason=reached.reason))


def correct(log: Log, month: str, run: str | None, micros: int, reason: str) -> None:
    log.append(e.CostCorrected(month=month, run=run, micros=micros, reason=printable(reason)))


def charge(reserved: e.CostReserved, micros: int) -> e.CostCharged:
    return e.CostCharged(**asdict(replace(reserved, micros=micros)))


def firmness(config: Config) -> str | None:
    """How well the cap holds this seat, in plain words."""
    build = config.build
    if not config.seat_may_cost:
        return None
    if build.seat == "model" and build.kind == "command":
        return "none: what a command provider spends is outside the caps"
    if build.seat == "command" and not build.api:
        return "soft: it rests on what the seat reports"
    if build.payer != "subscription":
        return "hard: a call whose worst case does not fit is never sent"
    if build.kind == "claude":
        return "soft, in notional dollars: the seat is interrupted once it has passed the cap, by up to one call"
    return "soft, in notional dollars: Codex reports its use only at the end, so only the timeout bounds a build"
