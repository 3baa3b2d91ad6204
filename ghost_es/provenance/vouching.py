"""A memory as it is shown, and how far it can be trusted. A review vouches only for the words that were read."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from ghost_es.core.errors import Fault
from ghost_es.core.events import Control, Review
from ghost_es.core.marks import BANNER, MARK, body_of, with_marks
from ghost_es.decisions.strength import strength_of, wrong_among
from ghost_es.projections import State
from ghost_es.projections.memories import Memory
from ghost_es.provenance import marking
from ghost_es.provenance.placement import copies_of, whereabouts
from ghost_es.storage import clock
from ghost_es.storage.files import is_plain_file
from ghost_es.storage.workspace import Workspace

REVIEWED = "It was reviewed by a second reader"
CONTROLS: dict[Control, str] = {
    "real": "its control ran real code: the team's own, or a product that they chose",
    "partly real": "its control was partly real code and partly a stand-in",
    "stand-in": "its control was a stand-in for what the team chose",
    "none": "it had no control",
}
FOLLOWS = {True: "its verdict follows the plan's rule", False: "its verdict departs from the plan's rule", None: ""}
BY_CONSTRUCTION = {True: "its result was true by construction", False: "it could have come out otherwise", None: ""}
DOUBTS = {
    "edited": "It was edited after it was made, and no second reader has checked this text.",
    "unproven": "It counts as unreviewed: nothing here shows that a second reader checked this text.",
}
Doubt = Literal["", "edited", "unproven"]  # why the review that a text claims does not count
_CLAIM = re.compile(rf"{REVIEWED}[^.#]*\.?")


def trust_of(review: Review | None, *, is_a_lesson: bool = False) -> str:
    if review is None:
        return "It is unreviewed: no second reader has checked it" + ("." if is_a_lesson else " or its control.")
    if is_a_lesson:
        return f"{REVIEWED}."
    found = (FOLLOWS[review.follows_the_plan], BY_CONSTRUCTION[review.is_true_by_construction])
    return "; ".join([f"{REVIEWED}, and {CONTROLS[review.control]}", *filter(None, found)]) + "."


class Vouched:
    """What is left of a review."""

    def __init__(self, review: Review | None, doubt: Doubt, wrong_sources: list[str], *, is_a_lesson: bool) -> None:
        self.doubt, self.wrong_sources = doubt, wrong_sources
        self.reviewed = review is not None and not doubt
        self.review_in_words = DOUBTS[doubt] if doubt else trust_of(review, is_a_lesson=is_a_lesson)
        self.review_in_words += "".join(f" It rests on {run}, which has been marked wrong." for run in wrong_sources)

    def amend(self, text: str) -> str:
        return _CLAIM.sub(DOUBTS[self.doubt], text) if self.doubt else text


def vouch_by_seal(state: State, text: str) -> Vouched:
    """For a file that the log does not know: one that strayed among the notes, say."""
    facts = marking.front_matter(text)
    doubt: Doubt = "" if "seal" in facts else "unproven"
    if marking.is_broken(facts) or facts.get("body_sha256") not in (None, marking.body_sha256(text)):
        doubt = "edited"
    sources = facts.get("sources")
    wrong = wrong_among(map(str, sources), state) if isinstance(sources, list) else []
    return Vouched(Review("", True, "none") if facts.get("reviewed") is True else None, doubt, wrong, is_a_lesson=True)


class MemoryView(Vouched):
    """A memory of the log, as it stands now. With its files gone it has no text, and is as the log has it."""

    def __init__(self, workspace: Workspace, memory: Memory, text: str | None = None) -> None:
        """`text` is for a caller that has read a file of it already."""
        self._workspace, state = workspace, workspace.state
        self.memory = memory
        self.text = _text_of(workspace, memory) if text is None else text
        doubt, wrong = _doubt_about(memory, self.text), wrong_among(memory.sources, state)
        super().__init__(memory.draft.review, doubt, wrong, is_a_lesson=bool(memory.sources))
        self.title = f"{MARK} {memory.title}"
        self.control = memory.control if self.reviewed else None
        self.strength = strength_of(memory, state, clock.now())
        self.commit = _true_at(state, memory)
        self.retest = memory.retest.result if memory.retest else None
        self.retest_in_words = retest_of(state, memory)
        self.trust = " ".join(filter(None, [self.review_in_words, self.retest_in_words]))
        self.trust_and_origin = f"{self.trust} It was made elsewhere." if memory.origin else self.trust

    @property
    def path(self) -> Path:
        return whereabouts(self._workspace, self.memory)

    def body(self) -> str:
        """Marked even if somebody has edited the marks out, and claiming no review that it has lost."""
        if self.text is None:
            raise Fault(f"{self.path} has been deleted, and so has its ghost.\nRestore one from a backup.")
        return f"{with_marks(self.amend(body_of(self.text)))}\n\n{BANNER}"

    def takeaway(self) -> str:
        """Plain, so whoever shows it must mark it."""
        return "" if self.text is None else marking.takeaway_of(self.body())


def read_memory(workspace: Workspace, memory: Memory) -> str:
    return MemoryView(workspace, memory).body()


def edited_among(workspace: Workspace, runs: Iterable[str]) -> set[str]:
    memories = filter(None, map(workspace.state.memories.get, runs))
    return {memory.run for memory in memories if memory.file and MemoryView(workspace, memory).doubt}


def retest_of(state: State, memory: Memory) -> str:
    if not (commit := _true_at(state, memory)):
        return ""
    last_true, retest = f"It was last true at commit {commit[:12]}.", memory.retest
    if not retest or retest.result == "holds":
        return last_true
    since = "The code has changed under it" if memory.has_changed else "Its experiment no longer runs"
    return f"{last_true} {since} at {retest.commit[:12]}. {retest.reason}"


def _true_at(state: State, memory: Memory) -> str | None:
    """The last commit of the team's code at which it was seen to hold."""
    ghost = state.keys.behind(memory)
    return memory.true_at or (ghost.inputs.commit if ghost and ghost.inputs else None)


def _text_of(workspace: Workspace, memory: Memory) -> str | None:
    path = next(filter(is_plain_file, copies_of(workspace, memory)), None)
    return path.read_text(encoding="utf-8", errors="replace") if path else None


def _doubt_about(memory: Memory, text: str | None) -> Doubt:
    if text is not None and marking.body_sha256(text) != memory.draft.body_sha256:
        return "edited"
    return "unproven" if text and not memory.draft.review and _CLAIM.search(text) else ""
