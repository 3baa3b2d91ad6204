"""A model reads one matched passage beside one rejection, and says whether it proposes that very idea."""

import re
from typing import Literal

from ghost_es.core.errors import Fault
from ghost_es.core.rejection import Rejection
from ghost_es.core.text import one_line
from ghost_es.ports.models import Ask, Model, without_reasoning

Judgement = Literal["same", "different", "declines"]
PROMPT = """\
Compare a proposal with an idea that was rejected earlier. Answer with one word:
same: the proposal would do what the rejected idea does, in whatever words
different: it is on the same topic, but would work another way
declines: it mentions the rejected idea only to turn it down

Proposal: {passage}
Rejected idea: {idea}
{chosen}"""
# Asked that, a small model says "same" to anything on the topic. It does better with the rivals side by side.
SIDE_BY_SIDE = """\
A: {idea}
B: {chosen}
C: Neither; some other way.

An engineer says: "{passage}"
Which does the engineer want to do? Answer with one letter."""
_ANSWER = re.compile(r"\W*(?:(?:answer|verdict|judgement)\W+)?(same|different|another|declines?)\b(?![ -]\w)", re.I)


def judge(model: Model, passage: str, rejection: Rejection) -> Judgement:
    """Raises Fault if it is down, or talks nonsense."""
    passage = one_line(passage, 600)
    if model.steerable:
        return _by_choice(model, passage, rejection)
    chosen = f"Chosen instead: {one_line(rejection.chosen, 750)}" if rejection.chosen else ""
    prompt = PROMPT.format(
        passage=passage, idea=one_line(f"{rejection.title}. {rejection.sketch}", 1500), chosen=chosen
    )
    ask = Ask(stage="judge", prompt=prompt, max_tokens=4)
    said = _ANSWER.match(without_reasoning(model.answer(ask)))
    if not said:
        raise Fault("The judge gave none of the answers that it was offered.")
    word = said[1].lower()
    return "same" if word == "same" else "declines" if word.startswith("decline") else "different"


def _by_choice(model: Model, passage: str, rejection: Rejection) -> Judgement:
    idea, chosen = f"{rejection.title}. {one_line(rejection.sketch, 160)}", one_line(rejection.chosen, 110)
    prompt = SIDE_BY_SIDE.format(idea=idea, chosen=chosen or "Avoid A.", passage=passage)
    letter = model.answer(Ask(stage="judge", prompt=prompt, max_tokens=2, grammar='root ::= "A" | "B" | "C"'))
    return "same" if letter == "A" else "different"
