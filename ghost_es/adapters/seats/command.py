"""The user's own builder: the spec on stdin, files in the working directory."""

import json
import os
import re
from collections.abc import Callable

from ghost_es.adapters.gateway import Payer
from ghost_es.adapters.gateway.server import open_gateway
from ghost_es.adapters.processes import programs
from ghost_es.adapters.seats import blame_the_limits, blame_the_surroundings, require_experiment
from ghost_es.core.config import MAX_USD, micros
from ghost_es.core.errors import Fault
from ghost_es.core.text import printable
from ghost_es.money.budget import Meter
from ghost_es.ports.sandbox import Finished, Network, Sandbox
from ghost_es.ports.seats import BuildTask, Seat, decline_for
from ghost_es.storage.workspace import Workspace

MAX_REPORT_BYTES = 1 << 20


class CommandSeat(Seat):
    def __init__(self, workspace: Workspace, sandbox: Sandbox) -> None:
        self._config, self._home, self._sandbox = workspace.config.build, workspace.home, sandbox
        self._payer = Payer(workspace, self._config, self._config.api) if self._config.api else None

    def prepare(self) -> None:
        self.command_line()
        if self._payer:
            self._payer.secret()

    def command_line(self) -> list[str]:
        return programs.resolve(self._config.command, self._home)

    def build(self, task: BuildTask) -> str:
        reports = _Reports()
        finished = self._through_gateway(task, self._payer, reports) if self._payer else self._on_trust(task, reports)
        if finished.code == os.EX_TEMPFAIL:
            raise Fault(f"The seat cannot work just now: {finished.last_line}\nMend that, then: ghost-es run")
        if reports.declined:
            raise decline_for(reports.declined)
        return finished.text

    def _through_gateway(self, task: BuildTask, payer: Payer, reports: "_Reports") -> Finished:
        """The gateway counts the cost, so the seat's own reports of it are not charged again."""
        with open_gateway(payer.metered_api(task.budget)) as gateway:
            prefix = payer.api.upper()
            env = {f"{prefix}_BASE_URL": gateway.base_url, f"{prefix}_API_KEY": gateway.token}
            finished = self._run(task, env, gateway.address, lambda piece: reports.read(piece, None))
        calls = gateway.ending()
        blame_the_surroundings(calls, task.directory, succeeded=not finished.code and not finished.stopped)
        blame_the_limits(finished, self._config.timeout, silent_s=calls.silent_s)
        return finished

    def _on_trust(self, task: BuildTask, reports: "_Reports") -> Finished:
        with task.budget.metered(self._config.identity) as meter:
            env, cut_short = {"GHOST_BUDGET_USD": f"{meter.allowed_micros / 1e6:.6f}"}, True
            try:
                finished = self._run(task, env, "none", lambda piece: reports.read(piece, meter))
                cut_short = finished.stopped is not None
            finally:
                # A seat that usually reports a cost, and was stopped before it could, did not work for free.
                meter.unknown |= cut_short and not reports.costs and task.budget.has_paid(self._config.identity)
        blame_the_limits(finished, self._config.timeout, silent_s=0)
        if finished.stopped:
            require_experiment(task.directory)
        return finished

    def _run(self, task: BuildTask, env: dict[str, str], network: Network, read: Callable[[bytes], bool]) -> Finished:
        def watch(piece: bytes) -> bool:
            may_go_on = read(piece)  # first: an interrupt during the write must not lose a cost
            task.raw_log.write(piece)
            return may_go_on

        argv = self.command_line()
        finished = self._sandbox.run(
            argv,
            workdir=task.directory,
            timeout_s=task.timeout_s,
            stdin=task.spec,
            also_readable=[*programs.files_of(argv)],
            supplies=task.supplies,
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
