"""A model reads the matched passages beside the shortlist, and says whether they propose any of those very ideas."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from ghost_es import prompts
from ghost_es.core.errors import Fault
from ghost_es.memory.rejections.shortlist import Candidate
from ghost_es.ports.models import Ask, Model, without_reasoning

Judgement = Literal["same", "different", "declines"]
_ANSWER = re.compile(
    r"\W*(?:(?:answer|verdict|judgement)\W+)?(same|different|another|declines?)\b"
    r"(?:((?:(?:[ ,:#*(&]|and|as|ideas?){1,8}\d{1,3}\b)+)|(?![ -]\w))",
    re.I,
)


def judge(model: Model, candidates: Sequence[Candidate]) -> Iterator[dict[str, Judgement]]:
    """Judgements by ID, as they come, all in one call if they fit. Raises Fault if it talks nonsense."""
    paragraphs = dict.fromkeys(text for _, text in sorted(pair for c in candidates for pair in c.paragraphs.items()))
    ask = prompts.ask("judge", "judge", candidates=candidates, paragraphs=paragraphs)
    if len(ask.prompt) <= model.prompt_chars or len(candidates) == 1:
        word, numbers = _ask(model, ask)
        ids = {number: each.standing.rejection.id for number, each in enumerate(candidates, start=1)}
        meant = numbers & ids.keys()
        if meant or word != "same" or len(candidates) == 1:
            yield {id: word if number in (meant or {1}) else "different" for number, id in ids.items()}
            return
    for each in candidates:  # too many to read at once, or a bare "same" that does not say which
        yield from judge(model, [each])


def _ask(model: Model, ask: Ask) -> tuple[Judgement, set[int]]:
    said = _ANSWER.match(without_reasoning(model.answer(ask)))
    if not said:
        raise Fault("The judge gave none of the answers that it was offered.")
    word, numbers = said[1].lower(), set(map(int, re.findall(r"\d+", said[2] or "")))
    return "same" if word == "same" else "declines" if word.startswith("decline") else "different", numbers
