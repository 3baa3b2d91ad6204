"""The user's own builder: the spec on stdin, files in the working directory."""

import json
import os
import re
from collections.abc import Callable, Mapping

from ghost_es import programs
from ghost_es.config import MAX_USD, BuildConfig, Price, micros
from ghost_es.errors import Fault
from ghost_es.home import Home
from ghost_es.idea import Idea
from ghost_es.money.payer import Payer
from ghost_es.money.purse import Meter
from ghost_es.sandbox import Network
from ghost_es.sandbox.jail import Jail
from ghost_es.sandbox.process import Finished
from ghost_es.seats import Job
from ghost_es.seats.ending import blame_the_limits, blame_the_surroundings, decline_for, require_experiment
from ghost_es.text import printable

MAX_REPORT_BYTES = 1 << 20


class CommandSeat:
    trial_method = ""

    def __init__(self, config: BuildConfig, home: Home, jail: Jail, prices: Mapping[str, Price]) -> None:
        self._config = config
        self._home = home
        self._jail = jail
        self._payer = Payer(config, config.api, home, prices) if config.api else None

    def prepare(self) -> None:
        self.command_line()
        if self._payer:
            self._payer.secret()

    def command_line(self) -> list[str]:
        return programs.resolve(self._config.command, self._home)

    def method(self, idea: Idea) -> str:
        return ""

    def build(self, job: Job) -> str:
        reports = _Reports()
        finished = self._through_gateway(job, self._payer, reports) if self._payer else self._on_trust(job, reports)
        if finished.code == os.EX_TEMPFAIL:
            raise Fault(f"The seat cannot work just now: {finished.last_line}\nMend that, then: ghost-es run")
        if reports.declined:
            raise decline_for(reports.declined)
        return finished.text

    def _through_gateway(self, job: Job, payer: Payer, reports: "_Reports") -> Finished:
        """The gateway counts the cost, so the seat's own reports of it are not charged again."""
        with payer.gateway(job.purse) as gateway:
            prefix = payer.api.upper()
            env = {f"{prefix}_BASE_URL": gateway.base_url, f"{prefix}_API_KEY": gateway.token}
            finished = self._run(job, env, gateway.door, lambda piece: reports.read(piece, None))
        blame_the_surroundings(gateway, job.directory, succeeded=not finished.code and not finished.stopped)
        blame_the_limits(finished, self._config.timeout, silent_s=gateway.relay.silent_s)
        return finished

    def _on_trust(self, job: Job, reports: "_Reports") -> Finished:
        with job.purse.metered(self._config.identity) as meter:
            env, cut_short = {"GHOST_BUDGET_USD": f"{meter.allowed_micros / 1e6:.6f}"}, True
            try:
                finished = self._run(job, env, "none", lambda piece: reports.read(piece, meter))
                cut_short = finished.stopped is not None
            finally:
                # A seat that usually reports a cost, and was stopped before it could, did not work for free.
                meter.unknown |= cut_short and not reports.costs and job.purse.has_paid(self._config.identity)
        blame_the_limits(finished, self._config.timeout, silent_s=0)
        if finished.stopped:
            require_experiment(job.directory)
        return finished

    def _run(self, job: Job, env: dict[str, str], network: Network, read: Callable[[bytes], bool]) -> Finished:
        def watch(piece: bytes) -> bool:
            may_go_on = read(piece)  # first: an interrupt during the write must not lose a cost
            job.raw_log.write(piece)
            return may_go_on

        argv = self.command_line()
        finished = self._jail.run(
            argv,
            workdir=job.directory,
            timeout_s=job.timeout_s,
            stdin=job.spec,
            also_readable=[*programs.files_of(argv)],
            supplies=job.supplies,
            env=env,
            network=network,
            watch=watch,
        )
        read(b"\n")
        return finished


class _Reports:
    """The JSON lines in a seat's output: {"cost_usd": 0.12} and {"declined": "why"}."""

    def __init__(self) -> None:
        self.declined = ""
        self.costs = 0
        self._unfinished = b""

    def read(self, piece: bytes, meter: Meter | None) -> bool:
        """Returns whether the seat may go on: one that reports again from beyond its cap may not."""
        *lines, rest = re.split(b"[\r\n]", self._unfinished + piece)
        self._unfinished = rest[:MAX_REPORT_BYTES]
        may_go_on = True
        for report in filter(None, map(_parse, lines)):
            if report.get("declined"):
                self.declined = str(report["declined"])
            if meter and "cost_usd" in report:
                may_go_on &= meter.spent_micros <= meter.allowed_micros
                self._charge(report["cost_usd"], meter)
        return may_go_on

    def _charge(self, usd: object, meter: Meter) -> None:
        self.costs += 1
        if isinstance(usd, int | float) and not isinstance(usd, bool) and 0 <= usd <= MAX_USD:
            meter.spent_micros += micros(usd)
        else:
            meter.unknown = True


def _parse(line: bytes) -> dict[str, object] | None:
    if b'"cost_usd"' not in line and b'"declined"' not in line:
        return None
    text = printable(line.decode(errors="replace"))
    try:
        report, _ = json.JSONDecoder().raw_decode(text, text.index("{"))
    except (ValueError, RecursionError):
        return None
    return dict(report)
