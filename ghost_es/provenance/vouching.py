"""A memory as it is now. A review vouches for the words that the reviewer read, and for no others."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ghost_es.core.events import Control, Review
from ghost_es.decisions.strength import wrong_among
from ghost_es.projections import State
from ghost_es.projections.memories import Memory
from ghost_es.provenance import reading
from ghost_es.provenance.marking import body_sha256
from ghost_es.provenance.reading import front_matter
from ghost_es.provenance.trust import REVIEWED, trust_of

DOUBTS = {
    "edited": "It was edited after it was made, and no second reader has checked this text.",
    "unproven": "It counts as unreviewed: nothing here shows that a second reader checked this text.",
}
Doubt = Literal["", "edited", "unproven"]
_CLAIM = re.compile(rf"{REVIEWED}[^.#]*\.?")


class Vouched(NamedTuple):
    reviewed: bool
    control: Control | None
    trust: str  # in words
    wrong_sources: list[str]
    doubt: Doubt  # why the review that its own text claims does not count

    def amend(self, text: str) -> str:
        return _CLAIM.sub(DOUBTS[self.doubt], text) if self.doubt else text


def vouch(state: State, memory: Memory, text: str | None) -> Vouched:
    """With no text, since its file is gone, it is as the log has it."""
    doubt: Doubt = ""
    if text is not None and body_sha256(text) != memory.draft.body_sha256:
        doubt = "edited"
    elif text and not memory.draft.review and _CLAIM.search(text):
        doubt = "unproven"
    review = None if doubt else memory.draft.review
    wrong = wrong_among(memory.sources, state)
    words = [DOUBTS.get(doubt) or trust_of(review, is_a_lesson=bool(memory.sources)), *_about(wrong)]
    return Vouched(review is not None, memory.control if review else None, " ".join(words), wrong, doubt)


def vouch_by_seal(state: State, text: str) -> Vouched:
    """For a file that the log does not know: another home's lesson, or a memory that could not be adopted."""
    facts = front_matter(text)
    doubt: Doubt = "" if "seal" in facts else "unproven"
    if reading.is_broken(facts) or facts.get("body_sha256") not in (None, body_sha256(text)):
        doubt = "edited"
    sources = facts.get("sources")
    wrong = wrong_among(map(str, sources), state) if isinstance(sources, list) else []
    review = Review("", True, "none") if not doubt and facts.get("reviewed") is True else None
    words = [DOUBTS.get(doubt) or trust_of(review, is_a_lesson=True), *_about(wrong)]
    return Vouched(review is not None, None, " ".join(words), wrong, doubt)


def _about(wrong_sources: list[str]) -> Iterator[str]:
    return (f"It rests on {run}, which has been marked wrong." for run in wrong_sources)
