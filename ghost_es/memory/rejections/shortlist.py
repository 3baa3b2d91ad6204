"""Which rejections a proposal is about: each of its passages is scored against each of them, from 0 to 1."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ghost_es.memory.rejections import corpus
from ghost_es.memory.rejections.index import RejectionIndex, index_of
from ghost_es.memory.rejections.judge import SHORTLIST, Shortlisted
from ghost_es.memory.rejections.passages import Passage, is_long, passages_of, proposes
from ghost_es.memory.vectors import Rows
from ghost_es.ports.models import Embedder
from ghost_es.storage import clock
from ghost_es.storage.workspace import Workspace

LONG_SHORTLIST = 300  # for a judge: a reworded idea ranks low among all that a long plan's sentences are like
STRONG_FROM, LONG_STRONG_FROM = 0.48, 0.5
RELATED_FROM = 0.12  # a disguised idea can score less than ordinary work, and only a judge can tell them apart
PARAGRAPHS_TO_JUDGE = 2
MOST_NEW_IN_A_HURRY = 400
TELLING_WORDS = 5  # a fragment with fewer, such as a heading, is like too many things

# A short text is one chance of a false alarm, so naming the option is enough.
NAMING_SHARE = 0.4  # of a score; the rest is for being like the option
QUOTING_WORTH = 0.7  # so that most of a sketch's own words are a strong match, whatever its title

# A long one is hundreds of chances, so a sentence must be like the option, name it, and say little else.
LIKENESS_SHARE, WORDS_SHARE = 0.4, 0.3
LEAST_SHARED_WORDS = 2
RARE_NAME_FROM, BARE_NAME_QUOTES = 0.5, 0.5  # an option that is only a name, such as a library's, has no more to quote
DESCRIBING_COSTS = 0.12  # for a sentence that is neither an order nor an intention
WORTH_EMBEDDING_FROM, MOST_EMBEDDED = 0.17, 10  # by its words alone: embedding is most of a check's time
NEIGHBOURS = 5

Likeness = Callable[[Sequence[Passage]], Rows]


class Scores(NamedTuple):
    """Rows are passages, and columns are rejections."""

    proposed: Rows  # how plainly the passage proposes the idea
    related: Rows  # how well worth a judge's reading the pair is


def nearest(
    workspace: Workspace,
    proposal: str,
    embedder: Embedder | None,
    *,
    ignoring: Collection[str] = (),
    document: Path | None = None,
    for_a_judge: bool = False,
    in_a_hurry: bool = False,
) -> list[Shortlisted]:
    """Best first, however weak; with no embedder, by keyword. In a hurry, raises Fault if there is much to embed."""
    with workspace.log.snapshot():  # the index's tables must all have the same rows, whoever writes meanwhile
        index = index_of(workspace)
        known = index.vectors(workspace, embedder, MOST_NEW_IN_A_HURRY if in_a_hurry else None) if embedder else None
    long = is_long(proposal, document)
    passages = passages_of(proposal, long=long)
    counted = index.outside({*ignoring, *corpus.written_with(workspace, [document] if document else [])})
    if not (passages and counted.any()):
        return []

    def by_meaning(some: Sequence[Passage]) -> Rows:
        assert embedder and known is not None
        return embedder.embed([passage.said for passage in some]) @ known.T

    likeness = by_meaning if embedder else None
    strong_from = LONG_STRONG_FROM if long else STRONG_FROM
    if long:
        proposed, related = _score_a_long_text(index, passages, likeness, counted, for_a_judge=for_a_judge)
        for place in np.flatnonzero(proposed.max(axis=1) >= strong_from):
            ids = index.records["id"][proposed[place] >= strong_from]
            matched = [workspace.state.rejections[id.decode()].rejection for id in ids]
            if corpus.is_from_a_template(workspace, passages[place].text, document, matched):
                proposed[place] = related[place] = 0
    else:
        proposed, related = _score_a_short_text(index, passages, likeness)

    is_strong = proposed.max(axis=0) >= strong_from
    ranked = np.where(is_strong, proposed, related)
    rows = np.lexsort((-ranked.max(axis=0), ~is_strong))
    found: list[Shortlisted] = []
    for row in rows[counted[rows]]:
        if len(found) == (LONG_SHORTLIST if long and for_a_judge else SHORTLIST):
            break
        standing = workspace.state.rejections[index.records["id"][row].decode()]
        if standing.holds(clock.now()):
            places = (-ranked[:, row]).argsort(kind="stable")
            paragraphs = _paragraphs(passages, places[ranked[places, row] >= RELATED_FROM].tolist())
            similarity = round(float(proposed[places[0], row]), 3)
            found.append(Shortlisted(standing, passages[places[0]].text, similarity, bool(is_strong[row]), paragraphs))
    return found


def _paragraphs(passages: list[Passage], places: list[int]) -> dict[int, str]:
    found: dict[str, int] = {}
    for place in places:
        if len(found) < PARAGRAPHS_TO_JUDGE:
            found.setdefault(passages[place].paragraph, place)
    return {place: paragraph for paragraph, place in found.items()}


def _score_a_short_text(index: RejectionIndex, passages: list[Passage], likeness: Likeness | None) -> Scores:
    alike = likeness(passages) if likeness else 0

    def scored(words: list[set[str]]) -> Rows:
        enough_words = min(TELLING_WORDS, len(set().union(*words))) or 1
        named, quoted, _ = index.by_words(words)
        blend = (1 - NAMING_SHARE) * np.maximum(alike, quoted) + NAMING_SHARE * named
        scores: Rows = np.maximum(blend, QUOTING_WORTH * quoted) * _telling(words, enough_words)
        return scores

    related, proposed = scored([each.words for each in passages]), scored([each.proposed for each in passages])
    return Scores(np.where(index.records["is_to_refrain"], related, proposed), related)


def _score_a_long_text(
    index: RejectionIndex, passages: list[Passage], likeness: Likeness | None, counted: Rows, *, for_a_judge: bool
) -> Scores:
    """`counted` says which rejections may match. Only a judge is worth embedding every sentence for."""
    words = [each.proposed for each in passages]
    named, quoted, shared = index.by_words(words)
    is_proposed = np.array([[proposes(each.said)] for each in passages])
    is_named = is_proposed & index.records["is_a_name"] & (named >= RARE_NAME_FROM)
    quoted = np.where(is_named, quoted.clip(min=BARE_NAME_QUOTES), quoted)
    doubt = np.where(is_proposed, 0, DESCRIBING_COSTS)
    may_match = counted & (is_named | (shared >= LEAST_SHARED_WORDS))
    by_words = np.where(may_match, WORDS_SHARE * (named + quoted) - doubt, 0)
    best = by_words.max(axis=1)
    likely = [row for row in (-best).argsort(kind="stable")[:MOST_EMBEDDED] if best[row] >= WORTH_EMBEDDING_FROM]
    alike = quoted.copy()
    if likeness and (embedded := list(range(len(passages))) if for_a_judge else likely):
        alike[embedded] = likeness([passages[row] for row in embedded])
    proposed = by_words.clip(min=0)
    proposed[likely] += np.where(by_words[likely] > 0, LIKENESS_SHARE * alike[likely], 0)
    proposed *= _telling(words, TELLING_WORDS - 1)
    if not for_a_judge:
        return Scores(proposed, proposed)
    # A sentence on the team's usual topics is like many ideas. One that rewords an idea is most like that one.
    runners_up = np.sort(alike, axis=1)[:, -NEIGHBOURS - 1 : -1].sum(axis=1, keepdims=True) / NEIGHBOURS
    telling = _telling([each.words for each in passages], TELLING_WORDS)
    return Scores(proposed, np.maximum(proposed, (alike + (1 - runners_up - doubt) / 2) * telling / 2))


def _telling(passages: list[set[str]], enough_words: int) -> Rows:
    return np.array([[min(1, len(words) / enough_words) ** 0.5] for words in passages])
