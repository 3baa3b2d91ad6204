"""The rules. Each sees the events and the journal in order, and keeps its own books: none reads a projection."""

import time
from collections import Counter
from itertools import takewhile

from proofs.choices import HOUR_S

from ghost_es.core import events as e

SLACK_S = 300
MAX_IDEAS_IN_A_SLOT = 5
GATES = ("inspect", "provenance", "executor", "score", "timer")


class Broken(Exception):
    pass


class Rule:
    process = None  # the one that is running, as its Began

    def logged(self, event, at):
        pass

    def asked(self, call, reply, at):
        pass

    def require(self, holds, otherwise):
        if not holds:
            raise Broken(f"{type(self).__name__}: {otherwise}")


class Attempts(Rule):
    """No attempt beyond the second without `unpark`. It counts by idea, so a reworded sketch is no way round."""

    def __init__(self):
        self.titles, self.left, self.bad_builds, self.unparks = {}, {}, Counter(), Counter()

    def logged(self, event, at):
        match event:
            case e.IdeaSeen():
                forebear = self.titles.get(event.inherits, event.idea.title)
                self.require(forebear == event.idea.title, f"{event.idea.title} inherited from {forebear}")
                self.titles[event.key] = event.idea.title
                self.left.setdefault(event.idea.title, 2)
            case e.BuildFailed() | e.ValidationFailed():
                self.left[self.titles[event.key]] -= 1
            case e.KeyUnparked():
                self.require(self.process.command == "unpark", "a key was unparked, and nobody had asked")
                self.left[self.titles[event.key]] = 1
                self.unparks[self.titles[event.key]] += 1
            case e.RunStarted():
                self.require(self.left[self.titles[event.key]] > 0, f"{event.key} was run with no attempt left")

    def asked(self, call, reply, at):
        if call.stage == "build":
            has_room = self.bad_builds[call.title] < 2 + self.unparks[call.title]
            self.require(has_room, f"the seat was given {call.title} after its last attempt")
            self.bad_builds[call.title] += reply.act in ("botches", "writes nothing", "fills the disk", "dies")


class Money(Rule):
    """No paid call while paused or beyond a cap, and none that the ledger misses."""

    def __init__(self):
        self.is_paused, self.overran_in = False, None
        self.slots, self.by_slot, self.by_month = {}, Counter(), Counter()
        self.reserved = self.unsettled = None
        self.dated = []  # each event's month and charge

    def logged(self, event, at):
        self.dated.append((time.gmtime(at)[:2], event.micros if isinstance(event, e.CostCharged) else 0))
        match event:
            case e.CapPaused():
                self.is_paused = True
            case e.CapCleared():
                self.require(self.process.command == "resume", "a pause was lifted, and nobody had asked")
                self.is_paused, self.overran_in = False, None
            case e.RunStarted() if event.follows:
                self.slots[event.run] = self.slot_of(event.follows)
            case e.RunStarted():
                self.require(self.month_left(at) >= self.process.choices.run_cap_micros, "a run's cap did not fit")
            case e.CostReserved():
                self.require(not self.reserved, "a reservation was never charged")
                self.reserved = event
            case e.CostCharged():
                self.charge(event, at)

    def charge(self, event, at):
        if self.unsettled:
            process, ceiling_micros, cost_micros = self.unsettled
            owed_micros = cost_micros if process is self.process else ceiling_micros  # a death takes the bill with it
            self.require(event.micros >= owed_micros, f"{event.micros} was charged for a call of {owed_micros}")
            if owed_micros > ceiling_micros:
                self.overran_in = self.overran_in or event.run
        self.by_slot[self.slot_of(event.run)] += event.micros
        self.by_month[time.gmtime(at)[:2]] += event.micros
        self.reserved = self.unsettled = None

    def asked(self, call, reply, at):
        if call.ceiling_micros is None:
            return
        self.require(not self.is_paused, "a paid call was made while paused")
        self.require(self.reserved and not self.unsettled, "a paid call had no reservation")
        self.require(self.overran_in in (None, self.reserved.run), "a paid call followed an overrun, with no resume")
        run_left = self.process.choices.run_cap_micros - self.by_slot[self.slot_of(self.reserved.run)]
        left = min(run_left, self.month_left(at))
        self.require(left > 0, "a paid call was made with nothing left under the caps")
        self.require(call.ceiling_micros <= left, f"a call could spend {call.ceiling_micros} of {left}")
        self.unsettled = self.process, call.ceiling_micros, reply.cost_micros

    def slot_of(self, run):
        return self.slots.get(run, run)

    def month_left(self, at):
        """What is dated later, with nothing older after it, was spent this month under a wrong clock."""
        month = time.gmtime(at)[:2]
        since = takewhile(lambda each: each[0] >= month, reversed(self.dated))
        misdated = sum(micros for dated, micros in since if dated > month)
        return self.process.choices.month_cap_micros - self.by_month[month] - misdated


class Allowance(Rule):
    """What one idea costs between two acts of a person is at most twice `run_usd`, but for a seat's own overrun."""

    def __init__(self):
        self.titles, self.spent, self.cap_micros, self.reserved = {}, Counter(), Counter(), 0

    def logged(self, event, at):
        match event:
            case e.IdeaSeen():
                self.titles[event.key] = event.idea.title
            case e.RunStarted():
                self.titles[event.run] = self.titles[event.key]
            case e.KeyPinned() | e.KeyUnparked() | e.KeyUnskipped() | e.KeyReopened():
                self.spent[self.titles[event.key]] = self.cap_micros[self.titles[event.key]] = 0
            case e.CostReserved() if title := self.titles.get(event.run):
                self.reserved = event.micros
                self.cap_micros[title] = max(self.cap_micros[title], self.process.choices.run_cap_micros)
            case e.CostCharged() if title := self.titles.get(event.run):
                self.spent[title] += min(event.micros, self.reserved)
                self.require(self.spent[title] <= 2 * self.cap_micros[title], f"{title} cost {self.spent[title]}")


class Cadence(Rule):
    """No tick starts a run before its cadence. An aborted run gives its slot back; declined ideas share one."""

    def __init__(self):
        self.slot_at = self.slot_before = self.declined = None
        self.ideas_in_slot = 0

    def logged(self, event, at):
        match event:
            case e.RunStarted() if event.follows:
                self.ideas_in_slot += 1
                self.require(self.declined == (event.follows, self.process), "a slot was shared with no decline")
                self.require(self.ideas_in_slot <= MAX_IDEAS_IN_A_SLOT, "too many ideas shared a slot")
            case e.RunStarted():
                if self.process.command != "run" and self.slot_at is not None:
                    early_s = self.slot_at + self.process.choices.cadence_h * HOUR_S - at
                    self.require(early_s <= SLACK_S, f"a run started {early_s} s before its cadence")
                self.slot_before, self.slot_at, self.ideas_in_slot = self.slot_at, at, 1
            case e.BuildDeclined():
                self.declined = event.run, self.process
            case e.RunAborted():
                self.slot_at = self.slot_before
            case e.ClockWentBack() if self.slot_at:
                self.slot_at = min(self.slot_at, at)


class Gates(Rule):
    """No tick builds with a gate open, or passed for other settings. `run` needs the first three."""

    def __init__(self):
        self.proved = {}

    def logged(self, event, at):
        match event:
            case e.GatePassed():
                self.proved[event.gate] = self.settings(event.gate)
            case e.GateFailed():
                self.proved.pop(event.gate, None)
            case e.TimerDisabled():
                self.proved.pop("timer", None)

    def asked(self, call, reply, at):
        by_hand = self.process.command != "tick"
        self.require(by_hand or call.stage != "gate", "a tick paid for a gate")
        for gate in GATES[: 3 if by_hand else 5] if call.stage == "build" else ():
            self.require(self.proved.get(gate) == self.settings(gate), f"a ghost was built with the {gate} gate open")

    def settings(self, gate):
        choices = self.process.choices
        tied = {
            "executor": (choices.seat, choices.sandbox),
            "score": (choices.seat, choices.paid_distiller),
            "timer": (),
        }
        return tied.get(gate, (choices.notes,))
