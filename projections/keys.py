"""Where each key stands: its state, its attempts, and the work that a later run can start from."""

from msgspec import Struct
from msgspec.structs import asdict, replace

from ghost_es.core import events as e
from ghost_es.core import machine
from ghost_es.core.text import iso
from ghost_es.projections.memories import Memory
from ghost_es.projections.table import Storage, Table


class Earlier(Struct, frozen=True):
    plan: e.Plan | None
    inputs: e.BuildInputs | None
    build: e.Build | None
    evidence: e.Evidence | None


class Key(Struct, kw_only=True, omit_defaults=True):
    key: str
    state: machine.KeyState
    listed: bool = True  # still in the corpus
    heir: str | None = None
    run: str = ""  # its latest
    pinned_seq: int = 0  # in the log of whoever pinned it
    pinned_at: str = ""
    pin_used_at: str = ""  # when a run last ended its pin
    skipped: e.KeySkipped | None = None
    attempts_left: int = machine.ATTEMPTS
    failed_seq: int = 0
    failure: str = ""
    parked_for: str = ""
    parked_seq: int = 0
    declines: dict[str, e.BuildDeclined] = {}  # by the offer that each holds for
    shipped_seq: int = 0  # when it was declined as perhaps shipped, if that was its last run
    plan: e.Plan | None = None
    spec: e.File | None = None
    inputs: e.BuildInputs | None = None
    suspended: e.BuildSuspended | None = None
    build: e.Build | None = None
    evidence: e.Evidence | None = None
    draft: e.DraftWritten | None = None  # which waits for its review
    turned_down: e.DraftTurnedDown | None = None  # the last draft of this evidence that was
    drafts_turned_down: int = 0  # in this attempt
    unattended_runs: tuple[str, ...] = ()  # since a person last acted on it
    memory: str | None = None  # the run that emitted it
    earlier: dict[str, Earlier] = {}  # behind each memory that it had before it was reopened

    def as_of(self, run: str) -> "Key":
        return replace(self, **asdict(self.earlier[run])) if run in self.earlier else self


class Keys(Table[Key]):
    concerns = (e.KeyEvent, e.RulingsApplied)

    def __init__(self, storage: Storage) -> None:
        super().__init__(storage, "keys", Key)

    def in_state(self, *states: machine.KeyState) -> list[Key]:
        return self.where(f"state IN ({', '.join('?' * len(states))})", *states)

    def behind(self, memory: Memory) -> Key | None:
        """As it was when this home built that memory's ghost."""
        key = None if memory.origin else self.get(memory.key)
        return key.as_of(memory.run) if key else None

    def last_heir(self, key: Key) -> Key:
        """Where its edits have left its history: the key itself, if it has had none."""
        passed = set()
        while key.heir and key.key not in passed:
            passed.add(key.key)
            key = self[key.heir]
        return key

    def perhaps_shipped(self) -> list[Key]:
        return self.where("state = 'declined' AND value ->> 'shipped_seq'")

    def counts(self) -> dict[str, int]:
        return dict(self.db.execute("SELECT state, count(*) FROM keys GROUP BY state"))

    def before(self, event: e.KeyEvent) -> Key:
        """The history that an event continues."""
        if isinstance(event, e.IdeaSeen) and event.inherits:
            return replace(self[event.inherits], key=event.key, heir=None)
        return self.get(event.key) or Key(key=event.key, state=machine.NEW)

    def apply(self, record: e.Record) -> None:
        event = record.event
        if isinstance(event, e.KeyEvent):
            key = self.before(event)
            key.state = machine.next_state(key.state, type(event).__name__, key.attempts_left)
            if isinstance(event, e.RunEvent):
                was_pinned = key.pinned_seq
                _note_work(key, event, record.seq)
                if was_pinned and not key.pinned_seq:
                    key.pin_used_at = iso(record.at)
            else:
                _note_change(key, event, record)
            self.put(key.key, key)
        elif isinstance(event, e.RulingsApplied) and (ruled_on := self.get(event.id)):
            _obey(ruled_on, event.rulings)
            self.put(ruled_on.key, ruled_on)


def _obey(key: Key, rulings: tuple[e.Ruling, ...]) -> None:
    """A ruling orders the queue. It grants no attempt, and a pin that a run has used stays used."""
    may_be_pinned, was_pinned = key.state != "emitted", bool(key.pinned_seq)
    key.skipped, key.pinned_seq = None, 0
    for ruling in rulings:
        if isinstance(decision := ruling.decision, e.KeySkipped | e.KeyUnskipped | e.KeyPinned):
            key.skipped, key.pinned_seq = decision if isinstance(decision, e.KeySkipped) else None, 0
            if isinstance(decision, e.KeyPinned) and may_be_pinned and (was_pinned or ruling.at > key.pin_used_at):
                key.pinned_seq, key.pinned_at = ruling.seq, ruling.at


def _note_change(key: Key, event: e.KeyEvent, record: e.Record) -> None:
    if isinstance(event, e.KeyPinned | e.KeyUnskipped | e.KeyUnparked | e.KeyReopened):
        key.unattended_runs = ()
    match event:
        case e.IdeaSeen():
            key.listed = True
            if event.inherits and not key.build:
                key.plan = None  # it was expanded from the old sketch
        case e.IdeaWithdrawn() | e.IdeaUnlisted():
            key.listed = False
        case e.IdeaSuperseded():
            key.listed, key.heir = False, event.heir
        case e.KeyPinned():
            key.pinned_seq, key.pinned_at = record.seq, iso(record.at)
        case e.KeySkipped():
            key.skipped, key.pinned_seq = event, 0
        case e.KeyUnskipped():
            key.skipped = None
        case e.KeyReopened():
            key.earlier = {**key.earlier, key.memory or "": Earlier(key.plan, key.inputs, key.build, key.evidence)}
            key.plan = key.build = key.evidence = None
            key.attempts_left, key.failure, key.failed_seq = machine.ATTEMPTS, event.reason, 0
        case e.KeyBuiltElsewhere():
            key.memory, key.pinned_seq = event.run, 0
            key.plan = key.build = key.evidence = None
        case e.KeyParked():
            key.attempts_left, key.parked_for, key.parked_seq = 0, event.reason, record.seq
        case e.KeyUnparked():
            key.attempts_left, key.parked_for = 1, ""
        case e.WorkLost():
            key.build = None if event.what == "build" else key.build
            key.evidence = None if event.what in ("build", "evidence") else key.evidence
            key.draft = None


def _note_work(key: Key, event: e.RunEvent, seq: int) -> None:
    match event:
        case e.RunStarted():
            key.run, key.shipped_seq = event.run, 0
            key.unattended_runs += (event.run,)
        case _ if event.run != key.run:
            raise machine.Refused(type(event).__name__, f"in run {event.run}, which is not its key's open one")
        case e.SpecExpanded():
            key.plan, key.spec, key.suspended = event.plan, event.spec, None
        case e.SpecReused():
            key.spec = event.spec
            key.plan = replace(key.plan, document=event.document, diff=event.diff) if key.plan else None
        case e.BuildStarted() | e.PackagesAdded():
            key.inputs = event.inputs
        case e.BuildSuspended():
            key.suspended = event
        case e.BuildFinished():
            key.build, key.suspended = event.build, None
        case e.EvidenceMeasured():
            key.evidence, key.draft, key.turned_down, key.drafts_turned_down = event.evidence, None, None, 0
        case e.DraftWritten():
            key.draft = event
        case e.DraftTurnedDown():
            key.draft, key.turned_down = None, event
            key.drafts_turned_down += 1
        case e.MemoryEmitted():
            key.pinned_seq, key.memory = 0, event.run
        case e.BuildDeclined():
            key.declines = {**key.declines, event.offer or event.seat: event}
            key.pinned_seq, key.shipped_seq = 0, seq if event.may_have_shipped else 0
        case e.BuildFailed():
            key.build = key.evidence = None
            key.plan = None if event.blames_the_plan else key.plan
            _fail(key, event.reason, seq)
        case e.ValidationFailed():
            _fail(key, " ".join(event.findings), seq)


def _fail(key: Key, reason: str, seq: int) -> None:
    key.attempts_left -= 1
    key.suspended, key.draft, key.drafts_turned_down = None, None, 0
    key.failure, key.failed_seq, key.pinned_seq = reason, seq, 0
