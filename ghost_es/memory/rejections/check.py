"""Does a proposal bring back a rejected idea? Only a confirmed match can do more than warn."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from msgspec import Struct

from ghost_es import money
from ghost_es.core.config import Config
from ghost_es.core.errors import Fault, GhostError, UsageError
from ghost_es.core.events import ProposalMatched
from ghost_es.core.marks import with_marks
from ghost_es.core.text import one_line
from ghost_es.memory.rejections import shortlist
from ghost_es.memory.rejections.judge import Judgement, judge
from ghost_es.memory.rejections.records import age_of
from ghost_es.memory.rejections.shortlist import Candidate
from ghost_es.money.budget import budget_for
from ghost_es.money.prices import costs_money
from ghost_es.pipeline.sections import SURPRISE
from ghost_es.ports.models import Model, Models
from ghost_es.provenance.marking import sections_of
from ghost_es.provenance.placement import read_memory
from ghost_es.provenance.trust import trust_of
from ghost_es.storage import clock
from ghost_es.storage.log import CANNOT_WRITE, Log
from ghost_es.storage.workspace import Workspace

Action = Literal["allow", "warn", "escalate", "block"]
SEVERITY: tuple[Action, ...] = ("allow", "warn", "escalate", "block")
MAX_CHARS = 200_000
JUDGED_LOCALLY = 3  # at several seconds each


class Match(Struct, kw_only=True):
    id: str
    title: str
    reason: str
    confirmed: bool = False
    judgement: Judgement | None = None
    similarity: float
    authority: str
    status: str
    source: str
    age: str
    chosen: str
    ghost: str | None  # what happened when it was built, marked
    run: str | None

    @property
    def stands(self) -> bool:
        return self.confirmed or (self.judgement is None and self.similarity >= shortlist.WARN_FROM)


class Checked(Struct):
    action: Action
    matches: list[Match]
    notes: list[str]  # whatever made this answer weaker than it could be


def check(workspace: Workspace, models: Models, proposal: str, *, with_judge: bool = True) -> Checked:
    *_, last = checking(workspace, models, proposal, with_judge=with_judge, in_a_hurry=False)
    record(workspace.log, proposal, last)
    return last


def checking(
    workspace: Workspace, models: Models, proposal: str, *, with_judge: bool, in_a_hurry: bool
) -> Iterator[Checked]:
    """Ever better answers, so that a caller with a deadline can take the latest. In a hurry, nothing is downloaded."""
    if not proposal.strip() or len(proposal) > MAX_CHARS:
        problem = f"has {len(proposal):,} characters" if proposal.strip() else "is empty"
        raise UsageError(f"The proposal {problem}.\nGive a sentence or a plan of up to {MAX_CHARS:,} characters.")
    if not workspace.log.state.rejections.last_change():
        yield Checked("allow", [], ["No rejection is on record."])
        return
    passages, notes = shortlist.passages_of(proposal), []
    if in_a_hurry:
        yield _unjudged(workspace, passages)
    try:
        candidates = shortlist.by_meaning(workspace, models, passages, in_a_hurry=in_a_hurry)
    except Fault as fault:
        candidates = shortlist.by_keyword(workspace.log, passages)
        notes.append(f"This check was by keyword only, which misses most rewordings. {one_line(str(fault))}")
    matches = [_describe(workspace, candidate) for candidate in candidates]
    yield _answer(workspace.config, matches, notes)
    if with_judge and matches:
        try:
            model = _judge_model(workspace, models, in_a_hurry)
            for candidate, match in list(zip(candidates, matches, strict=True))[
                : JUDGED_LOCALLY if model.steerable else None
            ]:
                match.judgement = judge(model, candidate.passage, candidate.standing.rejection)
                match.confirmed = match.judgement == "same"
                yield _answer(workspace.config, matches, notes)
            if not any(match.confirmed for match in matches):
                matches = [match for match in matches if match.judgement]
        except GhostError as fault:
            if not workspace.log.state.schedule.get().open_run:
                money.pause_if_due(workspace.log)
            notes.append(f"Unconfirmed, for want of a judge. {one_line(str(fault))}")
        yield _answer(workspace.config, matches, notes)


def record(log: Log, proposal: str, checked: Checked) -> None:
    if checked.action != "allow":
        ids = tuple(match.id for match in checked.matches if match.stands)
        digest = hashlib.sha256(proposal.encode(errors="replace")).hexdigest()
        with suppress(*CANNOT_WRITE), log.impatiently():
            log.append(ProposalMatched(ids=ids, action=checked.action, text_sha256=digest))


def _unjudged(workspace: Workspace, passages: list[str]) -> Checked:
    matches = [_describe(workspace, candidate) for candidate in shortlist.by_keyword(workspace.log, passages)]
    return _answer(workspace.config, matches, ["There was time only for a check by keyword."])


def _judge_model(workspace: Workspace, models: Models, in_a_hurry: bool) -> Model:
    wanted = workspace.config.judge
    if in_a_hurry and not models.is_downloaded(wanted):
        raise Fault("The local model has not been downloaded.")
    if wanted.provider == "claude" and in_a_hurry:
        raise Fault("Claude Code starts too slowly to judge in a hook.")
    if costs_money(wanted, workspace.config) and not _can_record_a_charge(workspace):
        raise Fault("It costs money, and the log cannot be written just now.")
    if costs_money(wanted, workspace.config) and (
        workspace.log.state.spend.pause() or workspace.log.state.spend.cap_reached()
    ):
        raise Fault("It costs money, and spending is paused.")
    model = models.get(wanted, budget_for(workspace, f"check-{workspace.log.head()[0]}", "judge"))
    model.prepare()
    return model


def _can_record_a_charge(workspace: Workspace) -> bool:
    with suppress(*CANNOT_WRITE), workspace.log.impatiently(), workspace.log.transaction():
        return not (workspace.dry_run or workspace.log.db.readonly("main"))
    return False


def _answer(config: Config, matches: list[Match], notes: list[str]) -> Checked:
    def action(match: Match) -> Action:
        if match.confirmed and config.judge.provider != "local":  # which is too often wrong to do more than warn
            chosen: Action = getattr(config.policy, match.authority)
            return chosen
        return "warn" if match.stands else "allow"

    ranked = sorted(matches, key=lambda match: not match.confirmed)
    return Checked(max(map(action, matches), key=SEVERITY.index, default="allow"), ranked, list(notes))


def _describe(workspace: Workspace, candidate: Candidate) -> Match:
    rejection, now = candidate.standing.rejection, clock.now()
    key, ghost = workspace.log.state.keys.get(rejection.id), None
    memory = workspace.log.state.memories.get(key.memory) if key and key.memory else None
    if memory and memory.retired != "wrong":
        said = f"Built as a ghost, the rejection was {memory.verdict}, on {memory.level} evidence."
        said += f"\n{trust_of(memory.draft.review)}"
        with suppress(Fault):
            said += f"\n{sections_of(read_memory(workspace, memory)).get(SURPRISE, '')}"
        ghost = with_marks(said)
    return Match(
        id=rejection.id,
        title=rejection.title,
        reason=rejection.reason,
        similarity=candidate.similarity,
        authority=rejection.authority,
        status=candidate.standing.status(now),
        source=rejection.source,
        age=age_of(rejection, now),
        chosen=rejection.chosen,
        ghost=ghost,
        run=memory.run if memory and ghost else None,
    )
