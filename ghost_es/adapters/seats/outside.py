"""The seats that are other programs: a coding CLI or the user's own command. And whose fault it is when one stops."""

import json
import os
import re
import time
from pathlib import Path

from ghost_es.adapters.coding_clis.runner import CliTask, CodingCli
from ghost_es.adapters.gateway import Payer
from ghost_es.adapters.gateway.server import Calls, open_gateway
from ghost_es.adapters.processes import programs
from ghost_es.adapters.seats import STALLED_FROM_S, TimedOut, has_experiment
from ghost_es.core.config import MAX_USD, micros, seconds
from ghost_es.core.errors import AttemptFailed, Fault, ModelRefused
from ghost_es.core.text import printable
from ghost_es.money.budget import Meter, OverCap
from ghost_es.ports.sandbox import Finished, Network, Sandbox
from ghost_es.ports.seats import LAST_WORDS, BuildTask, Seat, decline_for
from ghost_es.storage.workspace import Workspace

MAX_REPORT_BYTES = 1 << 20


def _blame(finished: Finished, calls: Calls, directory: Path, timeout: str, *, succeeded: bool) -> None:
    """A build that the cap cut short goes on if it got as far as run.sh. One that the API cut short does not."""
    if calls.over_cap:
        if not has_experiment(directory):
            raise calls.over_cap
    elif calls.error and not (succeeded and has_experiment(directory)):
        raise AttemptFailed(str(calls.error).partition("\n")[0]) if calls.is_the_seats_fault else calls.error
    match finished.stopped:
        case "timeout" if calls.silent_s >= min(STALLED_FROM_S, seconds(timeout) / 2):
            raise Fault(
                f"The API had stalled for {calls.silent_s:.0f} s when the seat's timeout came.\nTry again later."
            )
        case "timeout":
            raise TimedOut(timeout)
        case "output":
            raise AttemptFailed("The seat printed more than its limit, and was stopped.")
        case "asked" if not has_experiment(directory):
            raise OverCap("The seat was stopped at its cap, before it had left a run.sh.")


class CodingCliSeat(CodingCli, Seat):
    def build(self, task: BuildTask) -> str:
        asked = CliTask(task.spec, task.directory, task.budget, task.raw_log, with_tools=True, supplies=task.supplies)
        finished, heard, calls = self.run(asked)
        if heard.was_refused and self.payer.is_subscription:
            raise ModelRefused
        # From the stream, since a subscription has no gateway to time it.
        calls.silent_s = time.monotonic() - heard.heard_at if heard.awaits_the_model else 0
        _blame(finished, calls, task.directory, self.config.timeout, succeeded=heard.finished and not heard.error)
        has_failed = not heard.finished or (heard.error and not heard.ran_out_of_output)
        if has_failed and not (finished.stopped or calls.over_cap):
            raise self.explain(finished, heard)
        return "\n".join(heard.transcript).removesuffix(heard.answer) + LAST_WORDS + heard.answer


class CommandSeat(Seat):
    """The spec on stdin, files in the working directory."""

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
        if self._payer:  # the gateway counts the cost, so the seat's own reports of it are not charged again
            with open_gateway(self._payer.metered_api(task.budget)) as gateway:
                prefix = self._payer.api.upper()
                env = {f"{prefix}_BASE_URL": gateway.base_url, f"{prefix}_API_KEY": gateway.token}
                finished = self._run(task, env, gateway.address, reports)
            calls = gateway.calls
        else:
            finished, calls = self._on_trust(task, reports), Calls()
        _blame(finished, calls, task.directory, self._config.timeout, succeeded=not (finished.code or finished.stopped))
        if finished.code == os.EX_TEMPFAIL:
            raise Fault(f"The seat cannot work just now: {finished.last_line}\nMend that, then: ghost-es run")
        if reports.declined:
            raise decline_for(reports.declined)
        return finished.text

    def _on_trust(self, task: BuildTask, reports: "_Reports") -> Finished:
        with task.budget.metered(self._config.identity) as meter:
            reports.meter = meter
            cut_short = True
            try:
                finished = self._run(task, {"GHOST_BUDGET_USD": f"{meter.allowed_micros / 1e6:.6f}"}, "none", reports)
                cut_short = finished.stopped is not None
            finally:
                # A seat that usually reports a cost, and was stopped before it could, did not work for free.
                meter.unknown |= cut_short and not reports.costs and task.budget.has_paid(self._config.identity)
        return finished

    def _run(self, task: BuildTask, env: dict[str, str], network: Network, reports: "_Reports") -> Finished:
        def watch(piece: bytes) -> bool:
            may_go_on = reports.read(piece)  # first: an interrupt during the write must not lose a cost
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
        reports.read(b"\n")
        return finished


class _Reports:
    """The JSON lines in a seat's output: {"cost_usd": 0.12} and {"declined": "why"}."""

    def __init__(self) -> None:
        self.meter: Meter | None = None  # if its costs are to be charged
        self.declined = ""
        self.costs = 0
        self._unfinished = b""

    def read(self, piece: bytes) -> bool:
        """Returns whether the seat may go on: one that reports again from beyond its cap may not."""
        *lines, rest = re.split(b"[\r\n]", self._unfinished + piece)
        self._unfinished = rest[:MAX_REPORT_BYTES]
        may_go_on = True
        for report in filter(None, map(_parse, lines)):
            if report.get("declined"):
                self.declined = str(report["declined"])
            if self.meter and "cost_usd" in report:
                may_go_on &= self.meter.spent_micros <= self.meter.allowed_micros
                self._charge(report["cost_usd"], self.meter)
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
