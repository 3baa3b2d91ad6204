"""Everything that can happen, in the past tense. Money is in millionths of a dollar; times are Unix seconds."""

from typing import Literal

from msgspec import Struct

from ghost_es.idea import Idea

Verdict = Literal["confirmed", "refuted", "mixed", "inconclusive"]
Stage = Literal["expand", "build", "rerun", "distil", "emit", "gate"]
Gate = Literal["inspect", "provenance", "executor", "score", "timer"]


class File(Struct, frozen=True):
    path: str  # relative to the home, so that a home can be moved
    sha256: str


class Build(Struct, frozen=True, kw_only=True):
    path: str
    seat: str
    files: int
    lines: int
    transcript: File


class Evidence(Struct, frozen=True, kw_only=True):
    file: File
    tree_sha256: str  # of the build, as its re-run left it
    verdict: Verdict
    platform: str


class Plan(Struct, frozen=True, kw_only=True):
    text: str  # the mini-spec, before the pipeline's attachments
    method: str  # how the seat will measure, if it has a fixed way
    seat: str
    expander: str


class Settings(Struct, frozen=True, kw_only=True):
    cadence_s: int
    run_cap_micros: int
    month_cap_micros: int
    gates: dict[Gate, str]  # a fingerprint of the settings that each gate proves


class Event(Struct, frozen=True, kw_only=True, tag=True):
    pass


class KeyEvent(Event, frozen=True, kw_only=True):
    """A step in the life of a key. The machine must allow it."""

    key: str


class RunEvent(KeyEvent, frozen=True, kw_only=True):
    run: str


# Ideas


class IdeaSeen(KeyEvent, frozen=True, kw_only=True):
    idea: Idea
    inherits: str | None = None  # the key that it had before its sketch was edited


class IdeaSuperseded(KeyEvent, frozen=True, kw_only=True):
    heir: str


class IdeaWithdrawn(KeyEvent, frozen=True, kw_only=True):
    """An unbuilt idea left the corpus."""


class IdeaUnlisted(KeyEvent, frozen=True, kw_only=True):
    """A built idea left the corpus. Its memory stays."""


class KeyPinned(KeyEvent, frozen=True, kw_only=True):
    pass


class KeyParked(KeyEvent, frozen=True, kw_only=True):
    run: str | None
    reason: str


class KeyUnparked(KeyEvent, frozen=True, kw_only=True):
    reason: str


# Runs


class RunStarted(RunEvent, frozen=True, kw_only=True):
    cap_micros: int
    retry: bool = False
    follows: str | None = None  # the declined run whose slot it shares


class SpecExpanded(RunEvent, frozen=True, kw_only=True):
    spec: File
    plan: Plan


class SpecReused(RunEvent, frozen=True, kw_only=True):
    spec: File


class BuildStarted(RunEvent, frozen=True, kw_only=True):
    seat: str
    sandbox: str


class BuildFinished(RunEvent, frozen=True, kw_only=True):
    build: Build
    raw_log: File


class BuildReused(RunEvent, frozen=True, kw_only=True):
    pass


class BuildFailed(RunEvent, frozen=True, kw_only=True):
    reason: str


class BuildDeclined(RunEvent, frozen=True, kw_only=True):
    seat: str
    reason: str


class EvidenceMeasured(RunEvent, frozen=True, kw_only=True):
    evidence: Evidence


class EvidenceReused(RunEvent, frozen=True, kw_only=True):
    pass


class ValidationFailed(RunEvent, frozen=True, kw_only=True):
    findings: tuple[str, ...]


class MemoryDistilled(RunEvent, frozen=True, kw_only=True):
    """Logged before the sink is touched, so that a file found there after a crash can be recognised."""

    draft: File
    makers: str  # a fingerprint of the seat and the distiller, which a score vouches for


class MemoryEmitted(RunEvent, frozen=True, kw_only=True):
    memory: File
    verdict: Verdict


class RunWaiting(RunEvent, frozen=True, kw_only=True):
    reason: str


class RunResumed(RunEvent, frozen=True, kw_only=True):
    crashed_in: Stage | None


class RunAborted(RunEvent, frozen=True, kw_only=True):
    reason: str


# Money


class CostReserved(Event, frozen=True, kw_only=True):
    reservation: str
    run: str
    stage: Stage
    model: str
    micros: int


class CostCharged(Event, frozen=True, kw_only=True):
    reservation: str
    run: str
    stage: Stage
    model: str
    micros: int


class CapPaused(Event, frozen=True, kw_only=True):
    run: str
    reason: str


class CapCleared(Event, frozen=True, kw_only=True):
    reason: str


# Settings and gates


class SettingsChanged(Event, frozen=True, kw_only=True):
    settings: Settings


class ClockWentBack(Event, frozen=True, kw_only=True):
    """The last run is dated in the future. The schedule counts from now instead."""


class GatePassed(Event, frozen=True, kw_only=True):
    gate: Gate
    fingerprint: str
    report: dict[str, str]


class GateFailed(Event, frozen=True, kw_only=True):
    gate: Gate
    fingerprint: str
    reason: str


class MemoryScored(Event, frozen=True, kw_only=True):
    run: str
    scores: tuple[int, ...]


class TimerDisabled(Event, frozen=True, kw_only=True):
    pass


class Record(Struct, frozen=True):
    """An event at its place in the log."""

    seq: int
    at: int
    event: Event


EVENT_TYPES: tuple[type[Event], ...] = tuple(
    kind
    for family in (Event, KeyEvent, RunEvent)
    for kind in family.__subclasses__()
    if kind not in (KeyEvent, RunEvent)
)
