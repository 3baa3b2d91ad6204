"""The user's own builder: the spec on stdin, files in the working directory."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from ghost_es.config import BuildConfig, micros
from ghost_es.errors import AttemptFailed, Declined, Fault
from ghost_es.home import Home
from ghost_es.idea import Idea
from ghost_es.programs import find_program
from ghost_es.sandbox import readable
from ghost_es.sandbox.jail import Jail
from ghost_es.seats import Job, Meter
from ghost_es.text import one_line, printable

MAX_REPORT_BYTES = 1 << 20
MAX_USD = 1e9


class CommandSeat:
    trial_method = ""

    def __init__(self, config: BuildConfig, home: Home, jail: Jail) -> None:
        self._config = config
        self._home = home
        self._jail = jail

    def prepare(self) -> None:
        self._argv()

    def method(self, idea: Idea) -> str:
        return ""

    def build(self, job: Job) -> str:
        argv, reports = self._argv(), _Reports(job.meter)

        def watch(piece: bytes) -> bool:
            job.raw_log.write(piece)
            return reports.read(piece)

        job.meter.cut_short = True
        finished = self._jail.run(
            argv,
            workdir=job.directory,
            timeout_s=job.timeout_s,
            stdin=job.spec,
            also_readable=[*_files_of(argv), *map(self._home.path, self._config.readable)],
            env={"GHOST_BUDGET_USD": f"{job.meter.allowed_micros / 1e6:.6f}"},
            watch=watch,
        )
        reports.read(b"\n")
        job.meter.cut_short = finished.stopped is not None
        if finished.stopped == "timeout":
            raise AttemptFailed(f"The seat was still working at its timeout of {self._config.timeout}.")
        if finished.stopped == "output":
            raise AttemptFailed("The seat printed more than its limit, and was stopped.")
        if finished.code == os.EX_TEMPFAIL:
            raise Fault(f"The seat cannot work just now: {finished.last_line}\nMend that, then: ghost-es run")
        if reports.declined:
            raise Declined(reports.declined)
        return finished.text

    def _argv(self) -> list[str]:
        """The seat starts in the build directory, so whatever names a file of the home's is made absolute."""
        name, *arguments = self._config.command
        program = find_program(name, self._home)
        if program.parent.name == "shims":  # a version manager's, which needs the user's home to run
            program = Path(shutil.which(program.name, path=readable.SEARCH_PATH) or program)
        return [str(program), *(str(self._home.path(a)) if _is_file(self._home.path(a)) else a for a in arguments)]


class _Reports:
    """The JSON lines in a seat's output: {"cost_usd": 0.12} and {"declined": "why"}."""

    def __init__(self, meter: Meter) -> None:
        self.declined = ""
        self._meter = meter
        self._unfinished = b""

    def read(self, piece: bytes) -> bool:
        """Returns whether the seat may go on: one that reports again from beyond its cap may not."""
        *lines, rest = re.split(b"[\r\n]", self._unfinished + piece)
        self._unfinished = rest[:MAX_REPORT_BYTES]
        may_go_on = True
        for report in filter(None, map(_parse, lines)):
            if report.get("declined"):
                self.declined = one_line(str(report["declined"]))
            if "cost_usd" in report:
                may_go_on &= self._meter.spent_micros <= self._meter.allowed_micros
                self._charge(report["cost_usd"])
        return may_go_on

    def _charge(self, usd: object) -> None:
        self._meter.reports += 1
        if isinstance(usd, int | float) and not isinstance(usd, bool) and 0 <= usd <= MAX_USD:
            self._meter.spent_micros += micros(usd)
        else:
            self._meter.unreadable = True


def _parse(line: bytes) -> dict[str, object] | None:
    if b'"cost_usd"' not in line and b'"declined"' not in line:
        return None
    text = printable(line.decode(errors="replace"))
    try:
        report, _ = json.JSONDecoder().raw_decode(text, text.index("{"))
    except (ValueError, RecursionError):
        return None
    return dict(report)


def _files_of(argv: list[str]) -> Iterator[Path]:
    for path in map(Path, argv):
        if path.is_absolute() and _is_file(path):
            yield from readable.install_of(path)
    with Path(argv[0]).open("rb") as program:
        if interpreter := re.match(rb"#!\s*(/\S+)", program.readline(500)):
            yield from readable.install_of(Path(os.fsdecode(interpreter[1])))


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113  (Path.is_file raises on an argument too long to be a name)
