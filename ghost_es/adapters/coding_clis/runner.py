"""Runs a coding CLI in the sandbox, on the payer's money, and listens to its stream."""

import json
import math
import re
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import IO, NamedTuple

from ghost_es.adapters.coding_clis import Cli, Heard, Route, claude, codex
from ghost_es.adapters.gateway import Payer
from ghost_es.adapters.gateway.dialects import MALFORMED
from ghost_es.adapters.gateway.server import Calls, base_url, open_gateway
from ghost_es.adapters.processes import programs
from ghost_es.core.config import Backend, is_loopback, micros, seconds
from ghost_es.core.errors import Fault
from ghost_es.core.text import one_line, redact
from ghost_es.money.budget import Budget
from ghost_es.money.prices import Usage
from ghost_es.ports.sandbox import NO_SUPPLIES, Finished, Network, Sandbox, Supplies
from ghost_es.storage.credentials import network_variables
from ghost_es.storage.files import plain_files, write_atomically
from ghost_es.storage.scratch import scratch_folder
from ghost_es.storage.workspace import Workspace

CLIS: dict[str, Cli] = {"claude": claude, "codex": codex}
PROBE_TIMEOUT_S = 30
_CHECKED: set[tuple[str, ...]] = set()  # one run prepares the same program for several stages
MAX_SCRUBBED_BYTES = 16 << 20


class CliTask(NamedTuple):
    prompt: str
    directory: Path
    budget: Budget
    raw_log: IO[bytes]
    with_tools: bool
    supplies: Supplies = NO_SUPPLIES


class CodingCli:
    def __init__(self, workspace: Workspace, config: Backend, sandbox: Sandbox, role: str) -> None:
        self.cli, self.config, self._role = CLIS[config.kind], config, role
        self._home, self._sandbox, self._reporter = workspace.home, sandbox, workspace.reporter
        self.payer = Payer(workspace, config, self.cli.API)

    def prepare(self) -> None:
        self.payer.secret()
        self.payer.tariff()
        if tuple(self.program) not in _CHECKED:
            self._check_version()
            _CHECKED.add(tuple(self.program))

    @cached_property
    def program(self) -> list[str]:
        try:
            return programs.resolve(self.config.command or [self.cli.NAME], self._home)
        except Fault as fault:
            raise Fault(f"{fault} To install it: {self.cli.INSTALL}") from None

    def command_line(self) -> list[str]:
        is_login = self.payer.is_subscription
        route = Route(self.config.base_url if is_login else base_url(self.cli.API, "PORT"), "", is_login)
        return [*self.program, *self.cli.launch(self.config.model_name, route, self._role, with_tools=True).arguments]

    def run(self, task: CliTask) -> tuple[Finished, Heard, Calls]:
        """A subscription's calls pass no gateway, so only the stream tells of them."""
        heard = Heard()
        if not self.payer.is_subscription:
            with open_gateway(self.payer.metered_api(task.budget), logs_calls=task.with_tools) as gateway:
                route = Route(gateway.base_url, gateway.token, is_login=False)
                finished = self._listen(task, route, gateway.address, heard, lambda: True)
            return finished, heard, gateway.calls

        started, earlier_bills = time.monotonic(), len(task.budget.bills)
        try:
            return self._on_a_subscription(task, heard), heard, Calls()
        finally:
            if task.with_tools and (bills := task.budget.bills[earlier_bills:]):  # its single calls cannot be seen
                said, took_s = "\n".join(heard.transcript), time.monotonic() - started
                task.budget.log_call(self.config.identity, task.prompt, said, bills, took_s, heard.error)

    def _on_a_subscription(self, task: CliTask, heard: Heard) -> Finished:
        tariff = self.payer.tariff()
        one_answer = Usage(cache_write_1h=len(task.prompt.encode(errors="replace")) + 8000, output=16_000)
        at_most = math.inf if task.with_tools else int(tariff.micros(one_answer))
        task.budget.require_money(self.config.model_name)
        with task.budget.metered(self.config.model_name, notional=True, at_most=at_most) as meter:

            def update_the_meter() -> None:
                counted = math.ceil(sum(map(tariff.micros, heard.usage)))
                meter.usage = Usage.sum_of(heard.usage)
                meter.spent_micros = max(counted, micros(heard.own_usd or 0))

            def within_the_cap() -> bool:
                update_the_meter()
                return meter.spent_micros <= meter.allowed_micros

            route = Route(self.config.base_url, self.payer.secret(), is_login=True)
            try:
                return self._listen(task, route, "open", heard, within_the_cap)
            finally:
                meter.unknown = heard.usage_is_unreadable or (heard.in_mid_call and heard.own_usd is None)
                _scrub(task.directory, _secrets_in(route.secret))
                update_the_meter()  # an interrupt can come between hearing of usage and checking the cap

    def explain(self, finished: Finished, heard: Heard) -> Fault:
        said = redact(heard.error or finished.last_line)
        return Fault(
            f"{self.cli.NAME} could not work: {one_line(said)}\n"
            f"Check its login, the service and that your plan has {self.config.model_name}. "
            f"Has that model been retired? {self.payer.how_to_change_model()}"
        )

    def _check_version(self) -> None:
        argv, files = [*self.program, "--version"], [*programs.files_of(self.program)]
        with scratch_folder() as folder:
            asked = self._sandbox.run(argv, workdir=folder, timeout_s=PROBE_TIMEOUT_S, also_readable=files)
        if asked.code:
            raise Fault(f"{self.program[-1]} does not start in the sandbox: {asked.last_line}\nCheck its install.")
        version = "".join(re.findall(r"\d+\.\d+\.\d+", asked.text)[-1:])
        if version != self.cli.TESTED_VERSION:
            self._reporter.warn(f"{self.cli.NAME} {version} is untested; ghost-es knows {self.cli.TESTED_VERSION}.")

    def _listen(
        self, task: CliTask, route: Route, network: Network, heard: Heard, go_on: Callable[[], bool]
    ) -> Finished:
        secrets = _secrets_in(route.secret)
        unread = bytearray()

        def watch(piece: bytes) -> bool:
            unread.extend(piece)
            heard.heard_at = time.monotonic()
            if b"\n" in piece:
                *lines, unread[:] = bytes(unread).split(b"\n")
                for line in lines:
                    line = _blanked(line, secrets)
                    if not (route.is_login and b'"content_block_delta"' in line):  # which could spell out the token
                        task.raw_log.write(line + b"\n")
                    with suppress(*MALFORMED):
                        self.cli.hear(json.loads(line), heard)  # a line of another shape is passed over
            while heard.doing:
                self._reporter.note(one_line(redact(heard.doing.pop(0)), 110))
            return go_on()

        def keep_a_renewed_login(its_home: Path) -> None:
            """A refresh token works once, so the login is lost with the copy that was given a new one."""
            file = self.config.api_key_file
            if route.is_login and file and (login := self.cli.renewed_login(route.secret, its_home)):
                write_atomically(self._home.path(file).resolve(), login, is_private=True)
                renewed = _secrets_in(login)
                _scrub(task.directory.parent if task.with_tools else task.directory, renewed)  # with its raw.log
                heard.transcript[:] = [
                    _blanked(said.encode(errors="replace"), renewed).decode() for said in heard.transcript
                ]

        launch = self.cli.launch(self.config.model_name, route, self._role, with_tools=task.with_tools)
        companions = [Path(self.program[0]).resolve().with_name(name) for name in self.cli.COMPANIONS]
        online = network_variables() if network == "open" and not is_loopback(route.base_url or "") else {}
        finished = self._sandbox.run(
            [*self.program, *launch.arguments],
            workdir=task.directory,
            timeout_s=seconds(self.config.timeout),
            stdin=f"Your task:\n\n{task.prompt}",  # so that nothing in it comes first, where a slash makes a command
            also_readable=[*programs.files_of(self.program), *companions],
            supplies=task.supplies,
            env=launch.env | online,
            network=network,
            home_files=launch.home_files,
            watch=watch,
            look_at_its_home=keep_a_renewed_login,
        )
        if unread:
            watch(b"\n")
        return finished


def _secrets_in(login: str) -> list[bytes]:
    return [word.encode() for word in re.findall(r"[\w.~+/=-]{20,}", login) or [login]]


def _scrub(directory: Path, secrets: list[bytes]) -> None:
    """A ghost is kept for ever, so a token that its builder wrote down must not be."""
    for path in plain_files(directory):
        with suppress(OSError):
            content = path.read_bytes() if path.stat().st_size <= MAX_SCRUBBED_BYTES else b""
            if any(secret in content for secret in secrets):
                path.write_bytes(_blanked(content, secrets))


def _blanked(content: bytes, secrets: list[bytes]) -> bytes:
    return re.sub(b"|".join(map(re.escape, secrets)), b"[redacted]", content)
