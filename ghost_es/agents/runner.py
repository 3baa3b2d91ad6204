"""Runs a coding CLI in the sandbox, on the payer's money, and listens to its stream."""

import json
import math
import re
import tempfile
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

from ghost_es import programs
from ghost_es.agents import Cli, Route, Story
from ghost_es.config import Backend, Price, micros, seconds
from ghost_es.errors import Fault
from ghost_es.files import plain_files
from ghost_es.home import Home
from ghost_es.money.payer import Payer
from ghost_es.money.prices import Usage
from ghost_es.money.purse import Purse
from ghost_es.progress import Reporter
from ghost_es.sandbox import NO_SUPPLIES, Network, Supplies
from ghost_es.sandbox.jail import PROBE_TIMEOUT_S, Jail
from ghost_es.sandbox.process import Finished
from ghost_es.text import one_line, redact

if TYPE_CHECKING:
    from ghost_es.gateway import Gateway

MAX_SCRUBBED_BYTES = 16 << 20


class Task(NamedTuple):
    prompt: str
    directory: Path
    purse: Purse
    raw_log: IO[bytes]
    with_tools: bool
    supplies: Supplies = NO_SUPPLIES


class Session(NamedTuple):
    finished: Finished
    story: Story
    gateway: "Gateway | None"


class Agent:
    def __init__(
        self, cli: Cli, config: Backend, home: Home, jail: Jail, prices: Mapping[str, Price], reporter: Reporter
    ) -> None:
        self.cli, self.config = cli, config
        self._home, self._jail, self._reporter = home, jail, reporter
        self._payer = Payer(config, cli.API, home, prices)

    def prepare(self) -> None:
        self._payer.secret()
        self._payer.tariff()
        _ = self.version

    @cached_property
    def program(self) -> list[str]:
        try:
            return programs.resolve(self.config.command or [self.cli.NAME], self._home)
        except Fault as fault:
            raise Fault(f"{fault} To install it: {self.cli.INSTALL}") from None

    @cached_property
    def version(self) -> str:
        with tempfile.TemporaryDirectory(prefix="ghost-es-") as folder:
            asked = self._jail.run(
                [*self.program, "--version"],
                workdir=Path(folder),
                timeout_s=PROBE_TIMEOUT_S,
                also_readable=[*programs.files_of(self.program)],
            )
        if asked.code:
            raise Fault(f"{self.program[-1]} does not start in the sandbox: {asked.last_line}\nCheck its install.")
        version = "".join(re.findall(r"\d+\.\d+\.\d+", asked.text)[-1:])
        if version != self.cli.TESTED_VERSION:
            self._reporter.warn(f"{self.cli.NAME} {version} is untested; ghost-es knows {self.cli.TESTED_VERSION}.")
        return version

    def command_line(self) -> list[str]:
        from ghost_es.gateway import base_url

        is_login = self._payer.is_subscription
        route = Route(self.config.base_url if is_login else base_url(self.cli.API, "PORT"), "", is_login)
        return [*self.program, *self.cli.launch(self.config.model_name, route, with_tools=True).arguments]

    def run(self, task: Task) -> Session:
        story = Story()
        if not self._payer.is_subscription:
            with self._payer.gateway(task.purse) as gateway:
                route = Route(gateway.base_url, gateway.token, is_login=False)
                return Session(self._listen(task, route, gateway.door, story, lambda: True), story, gateway)

        tariff = self._payer.tariff()
        one_answer = Usage(cache_write_1h=len(task.prompt.encode(errors="replace")) + 8000, output=16_000)
        with self._payer.subscription(
            task.purse, math.inf if task.with_tools else int(tariff.micros(one_answer))
        ) as meter:

            def update_the_meter() -> None:
                counted = math.ceil(sum(map(tariff.micros, story.usage)))
                meter.spent_micros = max(counted, micros(story.own_usd or 0))

            def within_the_cap() -> bool:
                update_the_meter()
                return meter.spent_micros <= meter.allowed_micros

            route = Route(self.config.base_url, self._payer.secret(), is_login=True)
            try:
                return Session(self._listen(task, route, "open", story, within_the_cap), story, None)
            finally:
                meter.unknown = story.usage_is_unreadable or (story.in_mid_call and story.own_usd is None)
                _scrub(task.directory, _secrets_in(route))
                update_the_meter()  # an interrupt can come between hearing of usage and checking the cap

    def explain(self, session: Session) -> Fault:
        said = redact(session.story.error or session.finished.last_line)
        return Fault(
            f"{self.cli.NAME} could not work: {one_line(said)}\nCheck its login and the service, then try again."
        )

    def _listen(self, task: Task, route: Route, network: Network, story: Story, go_on: Callable[[], bool]) -> Finished:
        secrets = _secrets_in(route)
        unread = bytearray()

        def watch(piece: bytes) -> bool:
            unread.extend(piece)
            story.heard_at = time.monotonic()
            if b"\n" in piece:
                *lines, unread[:] = bytes(unread).split(b"\n")
                for line in lines:
                    for secret in secrets:
                        line = line.replace(secret, b"[redacted]")
                    if not (route.is_login and b'"content_block_delta"' in line):  # which could spell out the token
                        task.raw_log.write(line + b"\n")
                    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
                        self.cli.hear(json.loads(line), story)  # a line of another shape is passed over
            while story.doing:
                self._reporter.note(one_line(redact(story.doing.pop(0)), 110))
            return go_on()

        launch = self.cli.launch(self.config.model_name, route, with_tools=task.with_tools)
        finished = self._jail.run(
            [*self.program, *launch.arguments],
            workdir=task.directory,
            timeout_s=seconds(self.config.timeout),
            stdin=f"Your task:\n\n{task.prompt}",  # so that nothing in it comes first, where a slash makes a command
            also_readable=[*programs.files_of(self.program)],
            supplies=task.supplies,
            env=launch.env,
            network=network,
            home_files=launch.home_files,
            watch=watch,
        )
        if unread:
            watch(b"\n")
        return finished


def _secrets_in(route: Route) -> list[bytes]:
    return [word.encode() for word in re.findall(r"[\w.~+/=-]{20,}", route.secret) or [route.secret]]


def _scrub(directory: Path, secrets: list[bytes]) -> None:
    """A ghost is kept for ever, so a token that its builder wrote down must not be."""
    for path in plain_files(directory):
        with suppress(OSError):
            content = path.read_bytes() if path.stat().st_size <= MAX_SCRUBBED_BYTES else b""
            if any(secret in content for secret in secrets):
                path.write_bytes(re.sub(b"|".join(map(re.escape, secrets)), b"[redacted]", content))
