"""A model says which of the shortlisted rejections a proposal brings back."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from ghost_es import prompts
from ghost_es.core.config import ModelConfig
from ghost_es.core.errors import Fault
from ghost_es.money.budget import budget_for
from ghost_es.money.prices import costs_money
from ghost_es.ports.models import Ask, Model, Models, without_reasoning
from ghost_es.projections.rejections import RejectionState
from ghost_es.storage.log import CANNOT_WRITE
from ghost_es.storage.workspace import Workspace

SHORTLIST = 8  # so many are read in full
Judgement = Literal["same", "different", "declines"]
_MEANT: dict[str, Judgement] = {"same": "same", "decline": "declines", "declines": "declines"}
_IDEA = r"(\d{1,3})\b(?:[ (]{1,2}(?:in )?P(\d{1,4})\b\)?)?"
_ANSWER = re.compile(
    r"\W*(?:(?:answer|verdict|judgement)\W+)?(same|different|another|declines?)\b"
    rf"(?:((?:(?:[ ,;:#*(&]|and|as|same|ideas?){{1,8}}{_IDEA})+)|(?![ -]\w))",
    re.I,
)


class Shortlisted(NamedTuple):
    standing: RejectionState
    passage: str
    similarity: float
    is_strong: bool  # worth a warning, unless a judge dismisses it
    paragraphs: dict[int, str]  # for a judge, by their place in the text; none if it is too weak to ask about


class Said(NamedTuple):
    judgement: Judgement
    passage: str


def judge_model(workspace: Workspace, models: Models, wanted: ModelConfig, *, in_a_hurry: bool) -> Model:
    if costs_money(wanted, workspace.config):
        if not _can_record_a_charge(workspace):
            raise Fault("It costs money, and the log cannot be written just now.")
        if workspace.state.spend.pause() or workspace.state.spend.cap_reached():
            raise Fault("It costs money, and spending is paused.")
    run = f"check-{workspace.log.head()[0]}" if workspace.has_a_home else "check"  # one cap for all of its texts
    model = models.get(wanted, budget_for(workspace, run, "judge"))
    if in_a_hurry and not model.starts_at_once():
        raise Fault("It starts too slowly to judge in a hook.")
    model.prepare()
    return model


def _can_record_a_charge(workspace: Workspace) -> bool:
    with suppress(*CANNOT_WRITE), workspace.log.impatiently(), workspace.log.transaction():
        return not (workspace.dry_run or workspace.log.db.readonly("main"))
    return False


def judge(model: Model, candidates: Sequence[Shortlisted]) -> Iterator[dict[str, Said]]:
    """Judgements by ID, as they come, in one call on as many as fit. Raises Fault if it talks nonsense."""
    ask = _question(candidates)
    while len(candidates) > SHORTLIST and len(ask.prompt) > model.prompt_chars:
        ask = _question(candidates := candidates[: max(SHORTLIST, len(candidates) * 9 // 10)])
    if len(ask.prompt) <= model.prompt_chars or len(candidates) == 1:
        word, named = _ask(model, ask)
        numbered = dict(enumerate(candidates, start=1))
        meant = {number: paragraph for number, paragraph in named.items() if number in numbered}
        if meant or word != "same" or len(candidates) == 1:
            said = {}
            for number, each in numbered.items():
                judgement = word if number in (meant or {1}) else "different"
                said[each.standing.rejection.id] = Said(judgement, _passage(each, meant.get(number, "")))
            yield said
            return
    for each in candidates[:SHORTLIST]:  # too many to read at once, or a bare "same" that does not say which
        yield from judge(model, [each])


def _question(candidates: Sequence[Shortlisted]) -> Ask:
    paragraphs = dict.fromkeys(text for _, text in sorted(pair for c in candidates for pair in c.paragraphs.items()))
    return prompts.ask("judge", "judge", candidates=candidates, paragraphs=list(paragraphs), in_full=SHORTLIST)


def _ask(model: Model, ask: Ask) -> tuple[Judgement, dict[int, str]]:
    """Its word, and the numbers of the ideas that it named, each with the paragraph that it named, if any."""
    said = _ANSWER.match(without_reasoning(model.answer(ask)))
    if not said:
        raise Fault("The judge gave none of the answers that it was offered.")
    word, paragraphs = said[1].lower(), {str(at): text for at, text in enumerate(ask.facts["paragraphs"], start=1)}
    named = {int(idea): paragraphs.get(at, "") for idea, at in re.findall(_IDEA, said[2] or "", re.I)}
    return _MEANT.get(word, "different"), named


def _passage(candidate: Shortlisted, paragraph: str) -> str:
    return paragraph if paragraph and candidate.passage not in paragraph else candidate.passage
