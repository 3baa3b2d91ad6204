"""Does a proposal bring back a rejected idea? Only a confirmed match can do more than warn."""

import hashlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ghost_es import money
from ghost_es.core.config import Config
from ghost_es.core.errors import Fault, GhostError, UsageError
from ghost_es.core.events import ProposalMatched
from ghost_es.core.marks import with_marks
from ghost_es.core.text import dollars, one_line
from ghost_es.decisions.strength import is_marked_wrong
from ghost_es.memory.rejections.judge import Judgement, Said, Shortlisted, judge, judge_model
from ghost_es.memory.rejections.records import age_of
from ghost_es.ports.models import Models
from ghost_es.provenance.vouching import MemoryView
from ghost_es.storage import clock
from ghost_es.storage.log import CANNOT_WRITE, Log
from ghost_es.storage.workspace import Workspace

Action = Literal["allow", "warn", "escalate", "block"]
SEVERITY: tuple[Action, ...] = ("allow", "warn", "escalate", "block")
MAX_CHARS = 200_000
MAX_MATCHES, NEAREST = 3, 5
UNCONFIRMED = "Unconfirmed: a decision is related. This may be what was rejected, or only share its topic"
ADVICE: dict[Action, str] = {
    "allow": "No rejected idea was found in it.",
    "warn": "warn: if it is the same idea, see whether the reason still holds.",
    "escalate": "escalate: ask a person before going ahead.",
    "block": "block: do not go ahead. A rejection can be appealed.",
}


class Match(Struct, kw_only=True):
    id: str
    title: str
    reason: str
    confirmed: bool = False
    judgement: Judgement | None = None
    similarity: float
    strong: bool  # enough for a warning with no judge
    passage: str  # of the proposal, that is most like it
    authority: str
    status: str
    source: str
    age: str
    chosen: str
    ghost: str | None  # what happened when it was built, marked
    run: str | None

    @property
    def stands(self) -> bool:
        """Whether it is worth a warning."""
        return self.confirmed or (self.judgement in (None, "same") and self.strong)


class Checked(Struct):
    action: Action
    matches: list[Match]  # what is warned about, best first
    notes: list[str]  # whatever made this answer weaker than it could be
    nearest: list[Match] = []  # however weak


def check(
    workspace: Workspace,
    models: Models,
    proposal: str,
    *,
    with_judge: bool = True,
    ignoring: Collection[str] = (),
    document: Path | None = None,
) -> Checked:
    """`document` is the file that the proposal is from. Its own rejections never match, nor its siblings'.

    `ignoring` names the sources of more documents whose rejections must not match.
    """
    *_, last = checking(workspace, models, proposal, with_judge=with_judge, ignoring=ignoring, document=document)
    record(workspace.log, proposal, last)
    return last


def checking(
    workspace: Workspace,
    models: Models,
    proposal: str,
    *,
    with_judge: bool,
    in_a_hurry: bool = False,
    ignoring: Collection[str] = (),
    document: Path | None = None,
) -> Iterator[Checked]:
    """Ever better answers, so that a caller with a deadline can take the latest. In a hurry, nothing is downloaded."""
    if not proposal.strip() or len(proposal) > MAX_CHARS:
        problem = f"has {len(proposal):,} characters" if proposal.strip() else "is empty"
        raise UsageError(f"The proposal {problem}.\nGive a sentence or a plan of up to {MAX_CHARS:,} characters.")
    if not workspace.state.rejections.last_change():
        yield Checked("allow", [], ["No rejection is on record."])
        return
    from ghost_es.memory.rejections.shortlist import nearest  # most commands can start without numpy

    config, notes = workspace.config, []
    search = partial(nearest, workspace, proposal, ignoring=ignoring, document=document, in_a_hurry=in_a_hurry)
    if in_a_hurry:
        matches = [_describe(workspace, candidate) for candidate in search(None)]
        yield _answer(config, matches, ["There was time only for a check by keyword."])
    try:
        embedder = models.embedder(may_download=not in_a_hurry)
        candidates = search(embedder)
    except Fault as fault:
        embedder, candidates = None, search(None)
        notes.append(f"This check was by keyword only, which misses most rewordings. {one_line(str(fault))}")
    matches = [_describe(workspace, candidate) for candidate in candidates]
    yield _answer(config, matches, notes)

    if not with_judge:
        return
    if not (config.judge and config.judge.is_set):
        if any(match.stands for match in matches):
            where = "under [judge] in ghost.toml" if workspace.has_a_home else "with --judge"
            yield _answer(config, matches, [*notes, f"Unconfirmed, since no judge is named {where}."])
        return
    candidates = search(embedder, for_a_judge=True)
    matches = [_describe(workspace, candidate) for candidate in candidates]
    if asked := [candidate for candidate in candidates if candidate.paragraphs]:
        try:
            for said in judge(judge_model(workspace, models, config.judge, in_a_hurry=in_a_hurry), asked):
                matches = [_judged(match, said[match.id]) if match.id in said else match for match in matches]
                yield _answer(config, matches, notes)
        except GhostError as fault:
            if not workspace.state.schedule.get().open_run:
                money.pause_if_due(workspace.log)
            why = one_line(str(fault))
            if workspace.state.spend.pause() and not workspace.has_a_home:
                cap = dollars(workspace.settings.run_cap_micros)
                why = f"Its next call could pass the cap of {cap}. Raise --judge-usd."
            yield _answer(config, matches, [*notes, f"Unconfirmed, for want of a judge. {why}"])


def _judged(match: Match, said: Said) -> Match:
    return replace(match, judgement=said.judgement, confirmed=said.judgement == "same", passage=said.passage)


def record(log: Log, proposal: str, checked: Checked) -> None:
    if checked.action != "allow":
        ids = tuple(match.id for match in checked.matches)
        digest = hashlib.sha256(proposal.encode(errors="replace")).hexdigest()
        with suppress(*CANNOT_WRITE), log.impatiently():
            log.append(ProposalMatched(ids=ids, action=checked.action, text_sha256=digest))


def _answer(config: Config, shortlisted: list[Match], notes: list[str]) -> Checked:
    def action(match: Match) -> Action:
        if match.confirmed:
            chosen: Action = getattr(config.policy, match.authority)
            return chosen
        return "warn" if match.stands else "allow"

    warned = [match for match in shortlisted if action(match) != "allow"]
    # The gravest first, so that the record that decides the action is never the one left out.
    warned.sort(key=lambda match: (-SEVERITY.index(action(match)), not match.confirmed))
    return Checked(action(warned[0]) if warned else "allow", warned[:MAX_MATCHES], list(notes), shortlisted[:NEAREST])


def _describe(workspace: Workspace, candidate: Shortlisted) -> Match:
    rejection, now = candidate.standing.rejection, clock.now()
    key, ghost = workspace.state.keys.get(rejection.id), None
    memory = workspace.state.memories.get(key.memory) if key and key.memory else None
    if memory and memory.file and not (is_marked_wrong(memory) or memory.has_changed):
        where = " elsewhere" if memory.origin else ""
        said = f"Built as a ghost{where}, the rejection was {memory.verdict}, on {memory.level} evidence."
        view = MemoryView(workspace, memory)
        ghost = with_marks(f"{said}\n{view.trust}\n{view.takeaway()}")
    return Match(
        id=rejection.id,
        title=rejection.title,
        reason=rejection.reason,
        similarity=candidate.similarity,
        strong=candidate.is_strong,
        passage=candidate.passage,
        authority=rejection.authority,
        status=candidate.standing.status(now),
        source=rejection.source,
        age=age_of(rejection, now),
        chosen=rejection.chosen,
        ghost=ghost,
        run=memory.run if memory and ghost else None,
    )


def in_a_line(match: Match) -> str:
    said = f'{"brings" if match.confirmed else "may bring"} back "{one_line(match.title, 80)}"'
    why = f": {one_line(match.reason, 100)}" if match.reason else ""
    return f"{said} ({match.id[:8]}, {one_line(match.source)}){why}"


def in_detail(match: Match) -> list[str]:
    lines = [f"  Passage: {one_line(match.passage, 200)}"]
    lines += [f"  Why:     {one_line(match.reason, 400)}"] if match.reason else []
    lines += [f"  Instead: {one_line(match.chosen, 200)}"] if match.chosen else []
    appeal = ", and under appeal" if match.status == "appealed" else ""
    lines += [f"  By:      {match.authority}, in {match.source}; {match.age}{appeal}"]
    return lines + [f"  {line}" for line in (match.ghost or "").splitlines() if line]


def in_words(checked: Checked) -> str:
    lines = []
    for match in checked.matches:
        opening = "This was rejected" if match.confirmed else UNCONFIRMED
        lines += [f'{opening}: "{match.title}" ({match.id[:8]})', *in_detail(match), ""]
    ending = ADVICE[checked.action]
    if checked.action == "warn" and any(match.confirmed for match in checked.matches):
        ending = "warn: go ahead only if the reason no longer holds."
    return "\n".join([*lines, *checked.notes, ending])
