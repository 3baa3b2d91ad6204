"""A home's surroundings, all drawn from one seed: the clock, the seats' moods, outages and deaths."""

import os
import shutil
from collections import Counter
from contextlib import suppress
from functools import cache
from random import Random
from types import SimpleNamespace

from proofs import stand_ins
from proofs.choices import HOUR_S, Choices
from proofs.simulation.journal import Asked, Began
from proofs.stand_ins import Reply

from ghost_es.provenance import sink
from ghost_es.schedule.tick import tick
from ghost_es.storage import workspace
from ghost_es.storage.home import Home
from ghost_es.storage.log import Log
from ghost_es.storage.workspace import Workspace
from ghost_es.wiring import Wiring, open_home

START = 1_800_000_000
ACTS = {
    "expand": {"works": 30, "refuses": 1},
    "build": {"works": 40, "botches": 10, "writes nothing": 10, "declines": 12, "fills the disk": 1},
    "rerun": {"works": 1},
    "distil": {"works": 20, "botches": 10, "refuses": 1},
    "review": {"works": 20, "botches": 2, "refuses": 1},
    "gate": {"works": 8, "botches": 1},
}


class Death(BaseException):
    """After it, the process can append nothing, so no `finally` puts anything right."""


class World:
    def __init__(self, seed, home, patch):
        self.random, self.home, self.log = Random(seed), home, Log()
        self.choices, self.journal, self.tally = Choices(), [], Counter()
        self.hour, self.skew_s, self.now = 0, 0, START  # the hour is the true one; `now` is what the clock says
        self.down_until, self.filler, self.forged = {}, None, set()
        self.hostility = self.random.choice([0.5, 1, 2])
        self._appends_left, self._is_dead = None, False
        (home / "docs").mkdir(parents=True)
        self.choices.write(home)
        stand_ins.install(patch, self)
        patch.setattr(Workspace, "log", self.log)
        patch.setattr(workspace, "parse_config", cache(workspace.parse_config))
        patch.setattr(sink, "covers", cache(sink.covers))  # no link changes here
        patch.setattr(sink, "_lies_within", cache(sink._lies_within))
        patch.setattr(os, "fsync", lambda descriptor: None)  # the power never fails here
        patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0 if self.filler else stand_ins.DISK_BYTES))
        patch.setattr(Log, "append", self._mortal(Log.append))

    def chance(self, probability):
        return self.random.random() < probability

    def pass_time(self):
        """Skips idle hours, and often stops an hour short of a cadence, where a tick is most tempted."""
        cadence_h = self.choices.cadence_h
        self.hour += self.random.choice([1, 1, 1, self.random.randint(2, cadence_h // 2), cadence_h - 1])
        if self.chance(0.01):
            jump_s = self.random.choice([600, 5 * HOUR_S, 50 * HOUR_S, 1000 * HOUR_S, 10_000 * HOUR_S])
            before = self.skew_s
            self.skew_s = self.random.choice([jump_s, -jump_s, *[0, 0] * bool(before)])
            self.tally["clock jumps " + ("forward" if self.skew_s > before else "back")] += self.skew_s != before
        if self.chance(0.015 * self.hostility):
            self.down_until[self.random.choice(list(ACTS))] = self.hour + self.random.randint(1, 3 * cadence_h)
            self.tally["outages"] += 1
        self.now = START + self.hour * HOUR_S + self.skew_s + self.random.randrange(60)  # no timer is exact

    def tick(self):
        def act():
            workspace = open_home(Home(self.home))
            return {"outcome": tick(workspace, Wiring(workspace)).outcome}

        return self._process("tick", act)

    def command(self, *arguments):
        return self._process(arguments[0], lambda: stand_ins.command(self.home, *arguments))

    def reply(self, call):
        act = self.random.choices(*zip(*ACTS[call.stage].items(), strict=True))[0]
        if self.hour < self.down_until.get(call.stage, 0):
            act = "is down"
        elif self.chance(0.03 * self.hostility):
            act = self.random.choice(["dies", "dies", "is interrupted"])
        reply = Reply(act, 0 if call.ceiling_micros is None or act == "is interrupted" else self._cost_micros(call))
        self.journal.append(Asked(self.log.head()[0], self.now, call, reply))
        self.tally[act] += 1
        if act == "dies":
            self._die()
        if act == "is interrupted":
            raise KeyboardInterrupt
        return reply

    def _cost_micros(self, call):
        if call.stage in ("build", "gate") and self.chance(0.04):
            self.tally["overruns"] += 1
            return call.ceiling_micros + self.random.randint(1, 1_000_000)
        return call.ceiling_micros if self.chance(0.1) else self.random.randint(0, call.ceiling_micros // 2)

    def _process(self, command, act):
        self.journal.append(Began(self.log.head()[0], self.now, command, self.choices))
        self._appends_left = self.random.randrange(16) if self.chance(0.08 * self.hostility) else None
        self._is_dead, result = False, {}
        with suppress(Death):
            result = act()
        self.tally.update([command, *(["deaths"] if self._is_dead else [])])
        return result

    def _mortal(self, append):
        def mortal_append(log, *events):
            if self._is_dead or self._appends_left == 0:
                self._die()
            if self._appends_left:
                self._appends_left -= 1
            append(log, *events)

        return mortal_append

    def _die(self):
        self._is_dead = True
        raise Death
