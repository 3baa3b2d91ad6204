"""A model reads one matched passage beside one rejection, and says whether it proposes that very idea."""

import re
from typing import Literal

from ghost_es.errors import Fault
from ghost_es.models import Ask, Model
from ghost_es.rejection import Rejection
from ghost_es.text import one_line

Judgement = Literal["same", "different", "declines"]
PROMPT = """\
Compare a proposal with an idea that was rejected earlier. Answer with one word:
same: the proposal would do what the rejected idea does, in whatever words
different: it is on the same topic, but would work another way
declines: it mentions the rejected idea only to turn it down

Proposal: {passage}
Rejected idea: {idea}
{chosen}"""
_ANSWER = re.compile(r"\W*(?:(?:answer|verdict|judgement)\W+)?(same|different|another|declines?)\b(?![ -]\w)", re.I)


def judge(model: Model, passage: str, rejection: Rejection) -> Judgement:
    """Raises Fault if it is down, or talks nonsense."""
    room = 260 if model.steerable else 1500
    chosen = f"Chosen instead: {one_line(rejection.chosen, room // 2)}" if rejection.chosen else ""
    idea = one_line(f"{rejection.title}. {rejection.sketch}", room)
    prompt = PROMPT.format(passage=one_line(passage, 600), idea=idea, chosen=chosen)
    ask = Ask(stage="judge", prompt=prompt, max_tokens=4, grammar='root ::= "same" | "different" | "declines"')
    said = _ANSWER.match(model.answer(ask).rpartition("</think>")[2])
    if not said:
        raise Fault("The judge gave none of the answers that it was offered.")
    word = said[1].lower()
    return "same" if word == "same" else "declines" if word.startswith("decline") else "different"
