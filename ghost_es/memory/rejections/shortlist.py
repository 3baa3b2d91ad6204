"""Which rejections a proposal is about: a few that are worth a warning, and many more that are worth a judge."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ghost_es.memory.rejections import corpus
from ghost_es.memory.rejections.passages import Passage, is_long, passages_of
from ghost_es.ports.models import Embedder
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
            matched = [workspace.log.state.rejections[id.decode()].rejection for id in ids]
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
        standing = workspace.log.state.rejections[index.records["id"][row].decode()]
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
