"""Each passage against each rejection, from 0 to 1. Rows are passages, and columns are rejections."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ghost_es.memory.rejections.index import Index
from ghost_es.memory.rejections.passages import Passage, proposes
from ghost_es.memory.vectors import Rows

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
    proposed: Rows  # how plainly the passage proposes the idea
    related: Rows  # how well worth a judge's reading the pair is


def of_a_short_text(index: Index, passages: list[Passage], likeness: Likeness | None) -> Scores:
    alike = likeness(passages) if likeness else 0

    def scored(words: list[set[str]]) -> Rows:
        enough_words = min(TELLING_WORDS, len(set().union(*words))) or 1
        named, quoted, _ = _by_words(index, words)
        blend = (1 - NAMING_SHARE) * np.maximum(alike, quoted) + NAMING_SHARE * named
        scores: Rows = np.maximum(blend, QUOTING_WORTH * quoted) * _telling(words, enough_words)
        return scores

    related, proposed = scored([each.words for each in passages]), scored([each.proposed for each in passages])
    return Scores(np.where(index.records["is_to_refrain"], related, proposed), related)


def of_a_long_text(
    index: Index, passages: list[Passage], likeness: Likeness | None, counted: Rows, *, for_a_judge: bool
) -> Scores:
    """`counted` says which rejections may match. Only a judge is worth embedding every sentence for."""
    words = [each.proposed for each in passages]
    named, quoted, shared = _by_words(index, words)
    is_proposed = np.array([[proposes(each.said)] for each in passages])
    is_named = is_proposed & index.records["is_a_name"] & (named >= RARE_NAME_FROM)
    quoted = np.where(is_named, quoted.clip(min=BARE_NAME_QUOTES), quoted)
    doubt, may_match = np.where(is_proposed, 0, DESCRIBING_COSTS), counted & (is_named | (shared >= LEAST_SHARED_WORDS))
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


def _by_words(index: Index, passages: list[set[str]]) -> tuple[Rows, Rows, Rows]:
    """How fully each names a title, how closely it quotes a sketch, and how many words they share."""
    named, quoted, shared = np.zeros((3, len(passages), len(index.records)), dtype=np.float32)
    for row, words in enumerate(passages):
        uses, count = index.uses_of(words), len(index.records)
        named[row] = np.bincount(uses["row"], uses["names"], count)
        quoted[row] = np.bincount(uses["row"], uses["quotes"], count) / (len(words) or 1) ** 0.5
        shared[row] = np.bincount(uses["row"], minlength=count)
    return named, quoted.clip(max=1), shared


def _telling(passages: list[set[str]], enough_words: int) -> Rows:
    return np.array([[min(1, len(words) / enough_words) ** 0.5] for words in passages])
