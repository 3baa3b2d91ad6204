"""Everything that can happen, in the past tense. Money is in millionths of a dollar; times are Unix seconds."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from ghost_es.core.idea import Idea, Rejection

Verdict = Literal["confirmed", "refuted", "mixed", "inconclusive"]
MEANING: dict[Verdict, str] = {
    "confirmed": "the rejection held",
    "refuted": "the rejection did not hold",
    "mixed": "the rejection held only in part",
    "inconclusive": "the experiment did not settle it",
}
EvidenceLevel = Literal["measured", "simulated", "weak"]
Retirement = Literal["wrong", "faded", "replaced"]
Stage = Literal[
    "expand", "build", "rerun", "distil", "review", "bug", "emit", "gate", "judge", "consolidate", "read", "appraise"
]
IdeaKind = Literal["rejected", "winner", "other"]
Part = Literal["problem", "design", "reason", "chosen"]
Control = Literal["real", "partly real", "stand-in", "none"]
Work = Literal["spec", "build", "evidence", "draft"]
Retest = Literal["holds", "changed", "broken"]
BugStatus = Literal["open", "fixed", "broken", "dismissed"]
Decliner = Literal["seat", "expander"]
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
    level: EvidenceLevel
    doubts: tuple[str, ...] = ()  # why it is weak
    second_run: File | None = None
    runs_disagree: bool = False
    files: tuple[str, ...] = ()  # of the team's, those that the experiment is about
    opened: tuple[str, ...] | None = None  # all of the team's that it read; None if that is unknown
    team_code: File | None = None  # what matters of `files`, for the distiller and the reviewer

    def level_after(self, review: "Review | None") -> EvidenceLevel:
        """A builder may not say that it simulated the design, and the reviewer has read the code."""
        return "simulated" if review and review.is_simulated and self.level == "measured" else self.level


class Restated(Struct, frozen=True):
    sentence: str
    quote: str  # found in the document


class Account(Struct, frozen=True, kw_only=True):
    """The expander's reading of the document. A part that it could not back with a quote is left out."""

    title: str = ""
    parts: dict[Part, Restated] = {}
    unstated: tuple[Part, ...] = ()  # what it found the document not to say


class BuildInputs(Struct, frozen=True, kw_only=True):
    """What a build was given, exactly enough to fetch it again."""

    commit: str | None = None
    packages: tuple[str, ...] = ()  # as pypi:NAME==VERSION and npm:NAME@VERSION
    diff: File | None = None


class Plan(Struct, frozen=True, kw_only=True):
    text: str  # the mini-spec, before the pipeline's attachments
    seat: str
    expander: str
    offer: str = ""  # the seat, source and registries that it was made for
    document: File | None = None
    diff: File | None = None  # of a pull request
    account: Account = Account()
    packages: tuple[str, ...] = ()  # as the plan asks for them


class Review(Struct, frozen=True):
    reviewer: str
    tests_the_reason: bool
    control: Control
    why: str = ""  # it does not test the reason
    is_simulated: bool = False  # a model of the design was run, and not the design
    follows_the_plan: bool | None = None  # its verdict, the rule that was fixed before the build
    is_true_by_construction: bool | None = None


class Objection(Struct, frozen=True):
    """What a reviewer faulted. No later draft passes while it has all of those sentences."""

    why: str
    quote: str
    sentences: tuple[str, ...]  # by their tags


class Draft(Struct, frozen=True, kw_only=True):
    """A memory that has passed the validator, as kept in the home."""

    file: File
    body_sha256: str  # some stores rewrite the front matter of what they index
    makers: str  # a fingerprint of the seat and the distiller, which a score vouches for
    distiller: str
    review: Review | None = None
    citations: dict[str, tuple[int, ...]] = {}  # from a sentence's tag to the lines of evidence that it cites


class Bug(Struct, frozen=True, kw_only=True):
    """A fault in the team's own code. It is a fact about the product, and no part of any memory."""

    id: str  # also the name of its folder, under bugs/ in the home
    name: str  # as the builder called it
    title: str
    files: tuple[str, ...]
    places: tuple[str, ...]  # the same, with any lines that were given
    opened: tuple[str, ...] | None  # as in Evidence
    inputs: BuildInputs
    tree_sha256: str


class Settings(Struct, frozen=True, kw_only=True):
    cadence_s: int
    run_cap_micros: int
    month_cap_micros: int
    gates: dict[Gate, str]  # a fingerprint of the settings that each gate proves
    announces_memories: bool = False  # there is a hook for them


class Event(Struct, frozen=True, kw_only=True, tag=True):
    pass


class KeyEvent(Event, frozen=True, kw_only=True):
    """A step in the life of a key. The machine must allow it."""

    key: str


class RunEvent(KeyEvent, frozen=True, kw_only=True):
    run: str


class MemoryEvent(Event, frozen=True, kw_only=True):
    run: str  # or a lesson's ID


class RejectionEvent(Event, frozen=True, kw_only=True):
    id: str
    reason: str
    who: str = ""  # the person at the keyboard; empty for a ghost, and in format 1


class BugEvent(Event, frozen=True, kw_only=True):
    id: str


class RulingEvent(Event, frozen=True, kw_only=True):
    pass


class OutboxEvent(Event, frozen=True, kw_only=True):
    pass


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
    who: str = ""


class KeySkipped(KeyEvent, frozen=True, kw_only=True):
    reason: str
    who: str


class KeyUnskipped(KeyEvent, frozen=True, kw_only=True):
    reason: str
    who: str


class KeyReopened(KeyEvent, frozen=True, kw_only=True):
    """Its memory was wrong, and a person has asked for another ghost."""

    reason: str


class KeyBuiltElsewhere(KeyEvent, frozen=True, kw_only=True):
    run: str  # another home's


class WorkLost(KeyEvent, frozen=True, kw_only=True):
    """A file that a run would have gone on from is gone or changed, so the next run makes it again."""

    what: Work
    reason: str


class KeyParked(KeyEvent, frozen=True, kw_only=True):
    run: str | None
    reason: str


class KeyUnparked(KeyEvent, frozen=True, kw_only=True):
    reason: str


# Appraisal. These are no steps in a key's life, so they can be taken in for a key in any state, or for an unknown one.


class IdeaAppraised(Event, frozen=True, kw_only=True):
    key: str
    kind: IdeaKind
    worth: int  # from 0 to 9; 0 unless it is a rejected design
    reason: str
    appraiser: str
    is_from_elsewhere: bool = False


class AppraisalMissed(Event, frozen=True, kw_only=True):
    """The appraiser was asked about this idea, and said nothing that could be used."""

    key: str
    appraiser: str


class AppraisingStopped(Event, frozen=True, kw_only=True):
    left: int  # for later ticks to ask about
    failure: str = ""


class IdeaDismissed(Event, frozen=True, kw_only=True):
    """A person says that it is no rejected design."""

    key: str
    reason: str
    who: str


class IdeaUndismissed(Event, frozen=True, kw_only=True):
    key: str
    reason: str
    who: str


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
    document: File | None = None  # this ghost's own copy
    diff: File | None = None


class BuildStarted(RunEvent, frozen=True, kw_only=True):
    seat: str
    sandbox: str
    inputs: BuildInputs | None = None  # None in format 1


class PackagesAdded(RunEvent, frozen=True, kw_only=True):
    inputs: BuildInputs


class BuildFinished(RunEvent, frozen=True, kw_only=True):
    build: Build
    raw_log: File


class BuildSuspended(RunEvent, frozen=True, kw_only=True):
    """The surroundings failed in mid-build. The next build of this plan starts from what was paid for."""

    path: str
    tree_sha256: str
    steps: File  # the conversation so far, of a seat that can take one up


class BuildReused(RunEvent, frozen=True, kw_only=True):
    pass


class BuildFailed(RunEvent, frozen=True, kw_only=True):
    reason: str
    blames_the_plan: bool = False  # so the retry makes a new one


class BuildDeclined(RunEvent, frozen=True, kw_only=True):
    seat: str
    reason: str
    offer: str = ""  # what it holds for, if that is more than the seat
    by: Decliner = "seat"
    may_have_shipped: bool = False


class EvidenceMeasured(RunEvent, frozen=True, kw_only=True):
    evidence: Evidence


class EvidenceReused(RunEvent, frozen=True, kw_only=True):
    pass


class DraftWritten(RunEvent, frozen=True, kw_only=True):
    file: File
    makers: str  # as in Draft: another distiller starts afresh


class DraftTurnedDown(RunEvent, frozen=True, kw_only=True):
    file: File  # the draft, with each finding beside its sentence
    findings: tuple[str, ...]
    objections: tuple[Objection, ...]  # to this draft and to those before it


class ValidationFailed(RunEvent, frozen=True, kw_only=True):
    findings: tuple[str, ...]


class DraftReviewed(Event, frozen=True, kw_only=True):
    run: str  # or a lesson's ID, or the name of a redistil or an evaluate
    sha256: str  # of the draft
    review: Review | None  # None if the reviewer gave no answer that could be used
    faults: tuple[str, ...]
    quotes: tuple[str, ...] = ()  # the words at fault


class MemoryDistilled(RunEvent, frozen=True, kw_only=True):
    """Logged before the sink is touched, so that a file found there after a crash can be recognised."""

    title: str
    draft: Draft


class MemoryEmitted(RunEvent, frozen=True, kw_only=True):
    memory: File
    verdict: Verdict
    level: EvidenceLevel
    files: tuple[str, ...] = ()  # of the team's, those that it rests on


class RunWaiting(RunEvent, frozen=True, kw_only=True):
    reason: str


class RunResumed(RunEvent, frozen=True, kw_only=True):
    crashed_in: Stage | None


class RunAborted(RunEvent, frozen=True, kw_only=True):
    reason: str
    interrupted: bool = False  # by a signal, so nothing is wrong


# Money


class CostReserved(Event, frozen=True, kw_only=True):
    reservation: str
    run: str
    stage: Stage
    model: str
    micros: int
    notional: bool = False  # what a subscription's use would have cost with an API key


class CostCharged(Event, frozen=True, kw_only=True):
    reservation: str
    run: str
    stage: Stage
    model: str
    micros: int
    notional: bool = False


class ModelCalled(Event, frozen=True, kw_only=True):
    run: str
    stage: Stage
    model: str
    tokens: dict[str, int]  # by the kinds that have a price each; empty if the model did not say
    took_ms: int
    micros: int  # of the charges before this event, the sum that was for this call
    prompt: File | None  # None for a judge, whose text is never kept
    answer: File | None
    failure: str = ""


class CostCorrected(Event, frozen=True, kw_only=True):
    """A person squares the ledger with a bill."""

    month: str  # YYYY-MM
    run: str | None
    micros: int  # may be negative
    reason: str


class CapReached(Event, frozen=True, kw_only=True):
    """A call was refused, or cost more than was reserved. CapPaused follows when the run has ended."""

    run: str
    reason: str


class CapPaused(Event, frozen=True, kw_only=True):
    run: str
    reason: str
    may_be_unseen: bool = False  # in format 1, a run that was just starting could miss a judge's pause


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


class TimerDisabled(Event, frozen=True, kw_only=True):
    pass


# The life of a memory


class MemoryScored(MemoryEvent, frozen=True, kw_only=True):
    scores: tuple[int, ...]
    who: str = ""


class MemoryUsed(MemoryEvent, frozen=True, kw_only=True):
    pass


class FeedbackGiven(MemoryEvent, frozen=True, kw_only=True):
    useful: bool
    reason: str
    by: str
    who: str = ""


class MemoryRedistilled(MemoryEvent, frozen=True, kw_only=True):
    draft: Draft
    memory: File


class LessonConsolidated(MemoryEvent, frozen=True, kw_only=True):
    title: str
    sources: tuple[str, ...]
    source_seqs: tuple[int, ...]
    draft: Draft
    memory: File


class MemoryAdopted(MemoryEvent, frozen=True, kw_only=True):
    """Another home put it in the sink. The draft's file is that very one."""

    key: str
    lineage: str
    title: str
    draft: Draft
    verdict: Verdict | None  # None for a lesson
    level: EvidenceLevel
    origin: str  # where it stands in that home's chain
    sources: tuple[str, ...] = ()  # of a lesson
    commit: str = ""
    files: tuple[str, ...] = ()


class AdoptionEnded(MemoryEvent, frozen=True, kw_only=True):
    """It has left the sink."""


class MemoryRetested(MemoryEvent, frozen=True, kw_only=True):
    commit: str
    result: Retest
    reason: str
    opened: tuple[str, ...] | None = None  # as in Evidence


class MemoryRetired(MemoryEvent, frozen=True, kw_only=True):
    why: Retirement


class MemoryRestored(MemoryEvent, frozen=True, kw_only=True):
    pass


class MemoryShelved(MemoryEvent, frozen=True, kw_only=True):
    """Its file is now where the events before this one say that it belongs."""


# Bugs


class BugFound(BugEvent, frozen=True, kw_only=True):
    """Its script has been seen to tell the team's code from no code."""

    run: str
    bug: Bug
    is_from_elsewhere: bool = False


class BugReviewed(BugEvent, frozen=True, kw_only=True):
    reviewer: str
    is_real: bool | None  # None if there was no answer that could be used
    reason: str


class BugRetested(BugEvent, frozen=True, kw_only=True):
    commit: str
    status: Literal["open", "fixed", "broken"]
    reason: str
    opened: tuple[str, ...] | None = None  # as in Evidence


class BugDismissed(BugEvent, frozen=True, kw_only=True):
    reason: str
    who: str


# Negative memory


class RejectionRecorded(Event, frozen=True, kw_only=True):
    rejection: Rejection
    who: str = ""


class RejectionAppealed(RejectionEvent, frozen=True, kw_only=True):
    by: str
    run: str | None = None  # the ghost that refuted it
    evidence: File | None = None


class AppealWithdrawn(RejectionEvent, frozen=True, kw_only=True):
    """The memory that it rested on was marked wrong, or has lost its review."""


class RejectionUpheld(RejectionEvent, frozen=True, kw_only=True):
    pass


class RejectionLifted(RejectionEvent, frozen=True, kw_only=True):
    pass


class RejectionSuperseded(RejectionEvent, frozen=True, kw_only=True):
    heir: str


class ProposalMatched(Event, frozen=True, kw_only=True):
    ids: tuple[str, ...]
    action: str
    text_sha256: str  # the text itself is never kept


# Rulings: decisions, as the files that a team shares

Decision = (
    KeyPinned
    | KeySkipped
    | KeyUnskipped
    | IdeaDismissed
    | IdeaUndismissed
    | RejectionRecorded
    | RejectionAppealed
    | AppealWithdrawn
    | RejectionUpheld
    | RejectionLifted
    | RejectionSuperseded
    | FeedbackGiven
    | BugReviewed
    | BugRetested
    | BugDismissed
)


class SharedFile(Struct, frozen=True, kw_only=True, omit_defaults=True):
    path: str
    is_executable: bool = False
    lines: tuple[str, ...] = ()
    base64: str = ""  # instead, if it is not text


class SharedBug(Struct, frozen=True, kw_only=True, tag=True):
    run: str
    bug: Bug
    folder: tuple[SharedFile, ...]


class SharedAppraisal(Struct, frozen=True, kw_only=True):
    about: str
    kind: IdeaKind
    worth: Annotated[int, Meta(ge=0, le=9)]
    reason: str
    appraiser: str
    key: str
    lineage: str = ""


class SharedAppraisals(Struct, frozen=True, tag=True):
    ideas: tuple[SharedAppraisal, ...]


Shared = Decision | SharedBug | SharedAppraisals


class Ruling(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: str = ""  # of its file, without the suffix
    about: str  # for the reader
    decision: Shared
    at: str  # as YYYY-MM-DDThh:mm:ssZ
    replaces: tuple[str, ...] = ()  # rulings on the same question that its maker knew of
    lineage: str = ""  # of its idea; or for feedback, a hash of the memory's text
    seq: int  # in its maker's log, which orders pins that were made together


class RulingMade(RulingEvent, frozen=True, kw_only=True):
    """Logged before its file is written."""

    ruling: Ruling
    sha256: str
    seqs: tuple[int, ...]  # the events that it shares


class RulingTakenIn(RulingEvent, frozen=True, kw_only=True):
    """Its file is new, is back, or was edited."""

    ruling: Ruling
    sha256: str


class RulingLeft(RulingEvent, frozen=True, kw_only=True):
    name: str


class RulingsApplied(RulingEvent, frozen=True, kw_only=True):
    """What was decided about one key, rejection, memory or bug is now exactly these rulings, in this order."""

    id: str
    rulings: tuple[Ruling, ...]
    tie: tuple[str, ...]  # two that disagree and did not know of each other, the one that counts first
    fingerprint: str


# The user's store and hooks


class StoreIngested(OutboxEvent, frozen=True, kw_only=True):
    pass


class IngestFailed(OutboxEvent, frozen=True, kw_only=True):
    reason: str


class HookFired(OutboxEvent, frozen=True, kw_only=True):
    cause: str


class HookFailed(OutboxEvent, frozen=True, kw_only=True):
    cause: str
    reason: str


class Record(Struct, frozen=True, gc=False):
    """An event at its place in the log."""

    seq: int
    at: int
    event: Event


DECISIONS: tuple[type[Event], ...] = get_args(Decision)
_FAMILIES = (Event, KeyEvent, RunEvent, MemoryEvent, RejectionEvent, BugEvent, RulingEvent, OutboxEvent)
EVENT_TYPES: tuple[type[Event], ...] = tuple(
    kind for family in _FAMILIES for kind in family.__subclasses__() if kind not in _FAMILIES
)
