"""Which rejections a proposal is about. Similarity finds the topic, never the stance: that is the judge's work."""

from collections.abc import Collection
from typing import NamedTuple

from ghost_es.memory.rejections.passages import Passage
from ghost_es.ports.models import Embedder
from ghost_es.projections.rejections import RejectionState
from ghost_es.storage import clock
from ghost_es.storage.workspace import Workspace

SHORTLIST = 8
STRONG_FROM = 0.48
RELATED_FROM = 0.12  # a disguised idea can score less than ordinary work, and only a judge can tell them apart
NAMING_SHARE = 0.4  # of a score, for naming the option; the rest is for being like it
QUOTING_WORTH = 0.7  # so that most of a sketch's own words are a strong match, whatever its title
TELLING_WORDS = 5  # a fragment with fewer, such as a heading, is like too many things
PARAGRAPHS_TO_JUDGE = 2
MOST_NEW_IN_A_HURRY = 400


class Candidate(NamedTuple):
    standing: RejectionState
    passage: str
    similarity: float
    paragraphs: dict[int, str]  # for a judge, by their place in the text; none if it is too weak to ask about

    @property
    def is_strong(self) -> bool:
        return self.similarity >= STRONG_FROM


def nearest(
    workspace: Workspace,
    passages: list[Passage],
    embedder: Embedder | None,
    *,
    ignoring: Collection[str] = (),
    in_a_hurry: bool = False,
) -> list[Candidate]:
    """Best first, however weak; with no embedder, by keyword. In a hurry, raises Fault if there is much to embed."""
    import numpy as np  # here, since most commands can start without it

    from ghost_es.memory.rejections.index import index_of
    from ghost_es.memory.vectors import digest

    with workspace.log.snapshot():  # the index's tables must all have the same rows, whoever writes meanwhile
        index = index_of(workspace)
        known = index.vectors(workspace, embedder, MOST_NEW_IN_A_HURRY if in_a_hurry else None) if embedder else None
    count = len(index.records)
    if embedder and known is not None:
        scores = embedder.embed([passage.text for passage in passages]) @ known.T
    else:
        scores = np.zeros((len(passages), count), dtype=np.float32)
    enough_words = min(TELLING_WORDS, len(set().union(*(passage.words for passage in passages)))) or 1
    for score, passage in zip(scores, passages, strict=True):
        uses, size = index.uses_of(passage.words), len(passage.words) or 1
        named = np.bincount(uses["row"], uses["names"], count)
        quoted = (np.bincount(uses["row"], uses["quotes"], count) / size**0.5).clip(max=1)
        blend = (1 - NAMING_SHARE) * np.maximum(score, quoted) + NAMING_SHARE * named
        score[:] = np.maximum(blend, QUOTING_WORTH * quoted) * min(1, size / enough_words) ** 0.5

    best = scores.max(axis=0)
    rows = (-best).argsort(kind="stable")
    if ignoring:
        rows = rows[~np.isin(index.records["document"][rows], np.array([*map(digest, ignoring)], np.uint64))]
    found: list[Candidate] = []
    for row in rows:
        if len(found) == SHORTLIST:
            break
        standing = workspace.log.state.rejections[index.records["id"][row].decode()]
        if standing.holds(clock.now()):
            places = (-scores[:, row]).argsort(kind="stable")
            related = _paragraphs(passages, places[scores[places, row] >= RELATED_FROM].tolist())
            found.append(Candidate(standing, passages[places[0]].text, round(float(best[row]), 3), related))
    return found


def _paragraphs(passages: list[Passage], places: list[int]) -> dict[int, str]:
    found: dict[str, int] = {}
    for place in places:
        if len(found) < PARAGRAPHS_TO_JUDGE:
            found.setdefault(passages[place].paragraph, place)
    return {place: paragraph for paragraph, place in found.items()}
