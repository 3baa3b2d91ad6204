"""Which rejections a proposal is about: a few that are worth a warning, and what a judge makes of many more."""

import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from ghost_es import prompts
from ghost_es.core.errors import Fault
from ghost_es.memory.rejections import corpus
from ghost_es.memory.rejections.passages import Passage, is_long, passages_of
from ghost_es.ports.models import Ask, Embedder, Model, without_reasoning
from ghost_es.projections.rejections import RejectionState
from ghost_es.storage import clock
from ghost_es.storage.workspace import Workspace

if TYPE_CHECKING:
    from ghost_es.memory.vectors import Rows

SHORTLIST, LONG_SHORTLIST = 8, 300  # a reworded idea ranks low among all that a long plan's sentences are like
STRONG_FROM, LONG_STRONG_FROM = 0.48, 0.5
RELATED_FROM = 0.12  # a disguised idea can score less than ordinary work, and only a judge can tell them apart
PARAGRAPHS_TO_JUDGE = 2
MOST_NEW_IN_A_HURRY = 400


class Candidate(NamedTuple):
    standing: RejectionState
    passage: str
    similarity: float
    is_strong: bool  # worth a warning, unless a judge dismisses it
    paragraphs: dict[int, str]  # for a judge, by their place in the text; none if it is too weak to ask about


def nearest(
    workspace: Workspace,
    proposal: str,
    embedder: Embedder | None,
    *,
    ignoring: Collection[str] = (),
    document: Path | None = None,
    for_a_judge: bool = False,
    in_a_hurry: bool = False,
) -> list[Candidate]:
    """Best first, however weak; with no embedder, by keyword. In a hurry, raises Fault if there is much to embed."""
    import numpy as np  # here, since most commands can start without it

    from ghost_es.memory.rejections import scores
    from ghost_es.memory.rejections.index import index_of

    with workspace.log.snapshot():  # the index's tables must all have the same rows, whoever writes meanwhile
        index = index_of(workspace)
        known = index.vectors(workspace, embedder, MOST_NEW_IN_A_HURRY if in_a_hurry else None) if embedder else None
    long = is_long(proposal, document)
    passages = passages_of(proposal, long=long)
    counted = index.outside({*ignoring, *corpus.written_with(workspace, [document] if document else [])})
    if not (passages and counted.any()):
        return []

    def by_meaning(some: Sequence[Passage]) -> "Rows":
        assert embedder and known is not None
        return embedder.embed([passage.said for passage in some]) @ known.T

    likeness, strong_from = by_meaning if embedder else None, LONG_STRONG_FROM if long else STRONG_FROM
    if long:
        proposed, related = scores.of_a_long_text(index, passages, likeness, counted, for_a_judge=for_a_judge)
        for place in np.flatnonzero(proposed.max(axis=1) >= strong_from):
            ids = index.records["id"][proposed[place] >= strong_from]
            matched = [workspace.state.rejections[id.decode()].rejection for id in ids]
            if corpus.is_from_a_template(workspace, passages[place].text, document, matched):
                proposed[place] = related[place] = 0
    else:
        proposed, related = scores.of_a_short_text(index, passages, likeness)

    is_strong = proposed.max(axis=0) >= strong_from
    ranked = np.where(is_strong, proposed, related)
    rows = np.lexsort((-ranked.max(axis=0), ~is_strong))
    found: list[Candidate] = []
    for row in rows[counted[rows]]:
        if len(found) == (LONG_SHORTLIST if long and for_a_judge else SHORTLIST):
            break
        standing = workspace.state.rejections[index.records["id"][row].decode()]
        if standing.holds(clock.now()):
            places = (-ranked[:, row]).argsort(kind="stable")
            paragraphs = _paragraphs(passages, places[ranked[places, row] >= RELATED_FROM].tolist())
            similarity = round(float(proposed[places[0], row]), 3)
            found.append(Candidate(standing, passages[places[0]].text, similarity, bool(is_strong[row]), paragraphs))
    return found


def _paragraphs(passages: list[Passage], places: list[int]) -> dict[int, str]:
    found: dict[str, int] = {}
    for place in places:
        if len(found) < PARAGRAPHS_TO_JUDGE:
            found.setdefault(passages[place].paragraph, place)
    return {place: paragraph for paragraph, place in found.items()}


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
