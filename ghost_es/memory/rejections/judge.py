"""A model reads the matched passages beside the shortlist, and says whether they propose any of those very ideas."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ghost_es import prompts
from ghost_es.core.errors import Fault
from ghost_es.memory.rejections.shortlist import SHORTLIST, Candidate
from ghost_es.ports.models import Ask, Model, without_reasoning

Judgement = Literal["same", "different", "declines"]
_IDEA = r"(\d{1,3})\b(?:[ (]{1,2}(?:in )?P(\d{1,4})\b\)?)?"
_ANSWER = re.compile(
    r"\W*(?:(?:answer|verdict|judgement)\W+)?(same|different|another|declines?)\b"
    rf"(?:((?:(?:[ ,;:#*(&]|and|as|same|ideas?){{1,8}}{_IDEA})+)|(?![ -]\w))",
    re.I,
)


class Said(NamedTuple):
    judgement: Judgement
    passage: str


def judge(model: Model, candidates: Sequence[Candidate]) -> Iterator[dict[str, Said]]:
    """Judgements by ID, as they come, in one call on as many as fit. Raises Fault if it talks nonsense."""
    ask = _question(candidates)
    while len(candidates) > SHORTLIST and len(ask.prompt) > model.prompt_chars:
        ask = _question(candidates := candidates[: max(SHORTLIST, len(candidates) * 9 // 10)])
    if len(ask.prompt) <= model.prompt_chars or len(candidates) == 1:
        word, named = _ask(model, ask)
        numbered = dict(enumerate(candidates, start=1))
        meant = {number: paragraph for number, paragraph in named.items() if number in numbered}
        if meant or word != "same" or len(candidates) == 1:
            yield {
                each.standing.rejection.id: Said(
                    word if number in (meant or {1}) else "different", _passage(each, meant.get(number, ""))
                )
                for number, each in numbered.items()
            }
            return
    for each in candidates[:SHORTLIST]:  # too many to read at once, or a bare "same" that does not say which
        yield from judge(model, [each])


def _question(candidates: Sequence[Candidate]) -> Ask:
    paragraphs = dict.fromkeys(text for _, text in sorted(pair for c in candidates for pair in c.paragraphs.items()))
    return prompts.ask("judge", "judge", candidates=candidates, paragraphs=list(paragraphs), in_full=SHORTLIST)


def _ask(model: Model, ask: Ask) -> tuple[Judgement, dict[int, str]]:
    """Its word, and the numbers of the ideas that it named, each with the paragraph that it named, if any."""
    said = _ANSWER.match(without_reasoning(model.answer(ask)))
    if not said:
        raise Fault("The judge gave none of the answers that it was offered.")
    word, paragraphs = said[1].lower(), {str(at): text for at, text in enumerate(ask.facts["paragraphs"], start=1)}
    named = {int(idea): paragraphs.get(at, "") for idea, at in re.findall(_IDEA, said[2] or "", re.I)}
    return "same" if word == "same" else "declines" if word.startswith("decline") else "different", named


def _passage(candidate: Candidate, paragraph: str) -> str:
    return paragraph if paragraph and candidate.passage not in paragraph else candidate.passage
