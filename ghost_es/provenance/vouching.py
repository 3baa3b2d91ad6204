"""How far a memory can be trusted. A review vouches for the words that the reviewer read, and for no others."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ghost_es.core.events import Control, Review
from ghost_es.decisions.strength import wrong_among
from ghost_es.projections import State
from ghost_es.projections.memories import Memory
from ghost_es.provenance import marking
from ghost_es.provenance.marking import body_sha256, front_matter

REVIEWED = "It was reviewed by a second reader"
CONTROLS: dict[Control, str] = {
    "real": "its control ran real code: the team's own, or a product that they chose",
    "partly real": "its control was partly real code and partly a stand-in",
    "stand-in": "its control was a stand-in for what the team chose",
    "none": "it had no control",
}
FOLLOWS = {True: "its verdict follows the plan's rule", False: "its verdict departs from the plan's rule", None: ""}
BY_CONSTRUCTION = {True: "its result was true by construction", False: "it could have come out otherwise", None: ""}


def trust_of(review: Review | None, *, is_a_lesson: bool = False) -> str:
    if review is None:
        return "It is unreviewed: no second reader has checked it" + ("." if is_a_lesson else " or its control.")
    if is_a_lesson:
        return f"{REVIEWED}."
    found = (FOLLOWS[review.follows_the_plan], BY_CONSTRUCTION[review.is_true_by_construction])
    return "; ".join([f"{REVIEWED}, and {CONTROLS[review.control]}", *filter(None, found)]) + "."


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
    words += filter(None, [retest_of(state, memory)])
    return Vouched(review is not None, memory.control if review else None, " ".join(words), wrong, doubt)


def true_at(state: State, memory: Memory) -> str | None:
    """The last commit of the team's code at which it was seen to hold."""
    ghost = state.keys.behind(memory)
    return memory.true_at or (ghost.inputs.commit if ghost and ghost.inputs else None)


def retest_of(state: State, memory: Memory) -> str:
    if not (commit := true_at(state, memory)):
        return ""
    last_true, retest = f"It was last true at commit {commit[:12]}.", memory.retest
    if not retest or retest.result == "holds":
        return last_true
    since = "The code has changed under it" if memory.has_changed else "Its experiment no longer runs"
    return f"{last_true} {since} at {retest.commit[:12]}. {retest.reason}"


def vouch_by_seal(state: State, text: str) -> Vouched:
    """For a file that the log does not know: one that strayed among the notes, say."""
    facts = front_matter(text)
    doubt: Doubt = "" if "seal" in facts else "unproven"
    if marking.is_broken(facts) or facts.get("body_sha256") not in (None, body_sha256(text)):
        doubt = "edited"
    sources = facts.get("sources")
    wrong = wrong_among(map(str, sources), state) if isinstance(sources, list) else []
    review = Review("", True, "none") if not doubt and facts.get("reviewed") is True else None
    words = [DOUBTS.get(doubt) or trust_of(review, is_a_lesson=True), *_about(wrong)]
    return Vouched(review is not None, None, " ".join(words), wrong, doubt)


def _about(wrong_sources: list[str]) -> Iterator[str]:
    return (f"It rests on {run}, which has been marked wrong." for run in wrong_sources)
