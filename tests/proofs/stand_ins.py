"""A sandbox and models that start no process and call no server. A script decides what each does, and sees each call.

The seat is the product's own command seat, with its meter; only the program that it starts is played here.
"""

import io
import json
import re
from contextlib import redirect_stderr, redirect_stdout
from decimal import Decimal
from typing import NamedTuple

from workshop import draft, in_this_process, review

from ghost_es.adapters.timers import ExternalTimer
from ghost_es.cli import main
from ghost_es.core.errors import Fault, ModelRefused
from ghost_es.ports.sandbox import Finished
from ghost_es.storage import clock
from ghost_es.wiring import Wiring

MEASURED = b"files=20000 lookup_us=14 listing_ms=310\nverdict=refuted\n"
FILLER, DISK_BYTES = "data.bin", 30_000_000
SCRIPTS = {"works": "sh measure.sh\n", "botches": "exit 1\n"}


class Call(NamedTuple):
    stage: str  # expand, build, rerun, distil, review, or gate for the executor gate's build
    title: str
    ceiling_micros: int | None  # what it was told that it may spend; None if it is free


class Reply(NamedTuple):
    act: str = "works"  # or: botches, writes nothing, fills the disk, declines, refuses, is down
    cost_micros: int = 0


def install(patch, script):
    """`script` has `now`, `choices` and `reply(call)`."""
    patch.setattr(clock, "now", lambda: script.now)
    patch.setattr(Wiring, "sandbox", property(lambda wiring: Sandbox(script)))
    patch.setattr(
        Wiring, "get", lambda w, wanted, budget: Model(script, budget if w._config.may_cost(wanted) else None)
    )
    patch.setattr(ExternalTimer, "run_unattended", in_this_process)


def command(home, *arguments):
    """The real command line, in this process. Returns its JSON."""
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()):
        main(["--home", str(home), *map(str, arguments), "--json"])
    return json.loads(out.getvalue())


class Sandbox:
    allows_servers = False

    def __init__(self, script):
        self._script, self.name = script, script.choices.sandbox

    def escapes(self, folder):
        return []

    def gaps(self):
        return "it is scripted"

    def offers(self, program):
        return False

    def run(self, argv, *, workdir, stdin="", env=None, watch=None, **_):
        return self._experiment(workdir) if argv[-1] == "run.sh" else self._build(workdir, stdin, env, watch)

    def _build(self, workdir, spec, env, watch):
        title, ceiling_micros = _title_in(spec), round(float(env["GHOST_BUDGET_USD"]) * 1e6)
        reply = self._script.reply(Call("build" if title else "gate", title, ceiling_micros))
        if reply.act in SCRIPTS:
            (workdir / "run.sh").write_text(SCRIPTS[reply.act])
        if reply.act == "fills the disk":
            with (workdir / FILLER).open("wb") as file:
                file.truncate(DISK_BYTES)
            self._script.filler = workdir / FILLER
        report = {"cost_usd": reply.cost_micros / 1e6, "declined": reply.act == "declines"}
        watch(output := f"{json.dumps(report)}\n".encode())
        return Finished(75 if reply.act in ("is down", "fills the disk") else 0, output, None)

    def _experiment(self, workdir):
        if self._script.reply(Call("rerun", "", None)).act == "is down":
            raise Fault("The sandbox is down.")
        works = (workdir / "run.sh").read_text() == SCRIPTS["works"]
        return Finished(0, MEASURED, None) if works else Finished(1, b"", None)


class Model:
    """With a budget, it reserves and settles as the gateway does."""

    prompt_chars = 24_000

    def __init__(self, script, budget):
        self._script, self._budget = script, budget

    def prepare(self):
        pass

    def starts_at_once(self):
        return True

    def answer(self, ask):
        call = Call(ask.stage, _title_in(ask.prompt), None)
        reply = self._paid(call) if self._budget else self._script.reply(call)
        if reply.act == "is down":
            raise Fault("The model is down.")
        if reply.act == "refuses":
            raise ModelRefused
        sound = {"distil": draft().replace("310", _listing_ms_in(ask.prompt)), "review": review()}
        return sound[ask.stage] if ask.stage in sound and reply.act == "works" else "Experiment: time a lookup."

    def _paid(self, call):
        reserved, cost_micros = self._budget.reserve("scripted", Decimal(20_000), Decimal(15), 4096).reserved, None
        try:
            reply = self._script.reply(call._replace(ceiling_micros=reserved.micros))
            cost_micros = Decimal(reply.cost_micros)
            return reply
        finally:
            self._budget.settle(reserved, cost_micros)


def _listing_ms_in(prompt):
    """A distiller believes the evidence that it is shown."""
    return "".join(re.findall(r"listing_ms=(\d+)", prompt)[:1])


def _title_in(text):
    return "".join(re.findall(r"\bidea\d+\b", text)[:1])
