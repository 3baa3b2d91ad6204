"""A second reader, in a fresh context, checks a draft. It judges the meaning, and code checks its quotes."""

import hashlib
import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress

import msgspec

from ghost_es import prompts
from ghost_es.core import events as e
from ghost_es.core.english import holds_quote
from ghost_es.core.errors import ModelRefused
from ghost_es.core.text import one_line
from ghost_es.money.budget import Budget
from ghost_es.pipeline import StageModel
from ghost_es.pipeline.distil import sections
from ghost_es.pipeline.review.claims import Finding
from ghost_es.ports.models import Ask, Models, Turn, without_reasoning
from ghost_es.storage.workspace import Workspace

MAX_FAULTS, MAX_ANSWER_CHARS = 12, 20_000
_CONTROLS: dict[e.Control, str] = {
    "real": r"real\W*$",
    "partly real": r"part",
    "stand-in": r"stand.?in\b",
    "none": r"(?:none|absent)\b",
}
_LISTS_A_FAULT = re.compile(r"""faults\W?:\s*\[\s*[{"']""")  # in JSON that is broken or cut off
Reading = tuple[e.Review | None, list[Finding]]  # with no review if there was no answer that could be trusted


class _Answer(msgspec.Struct):
    faults: object
    tests_the_reason: object = None
    control: object = None
    simulated: object = None
    follows_the_plan: object = None
    true_by_construction: object = None
    why: object = None

    def findings(self) -> list[Finding]:
        """Whatever stands under "faults" is a complaint, in whatever form."""
        listed = self.faults if isinstance(self.faults, list) else [self.faults]
        return [_as_a_finding(fault) for fault in listed if fault and str(fault).lower() != "none"]

    def as_a_review(self, reviewer: str) -> e.Review | None:
        control = next((name for name, said in _CONTROLS.items() if re.match(said, str(self.control), re.I)), None)
        if not (isinstance(self.tests_the_reason, bool) and control and isinstance(self.control, str)):
            return None
        why = "" if self.tests_the_reason else one_line(str(self.why or ""), 600)
        answers = (self.follows_the_plan, self.true_by_construction)
        follows, is_built_in = (answer if isinstance(answer, bool) else None for answer in answers)
        return e.Review(reviewer, self.tests_the_reason, control, why, self.simulated is True, follows, is_built_in)


def _as_a_finding(fault: object) -> Finding:
    if not isinstance(fault, dict):
        return Finding(one_line(str(fault), 600))
    why = " ".join(str(value) for name, value in fault.items() if name != "quote")
    quote = sections.without_citations(str(fault.get("quote") or ""))
    return Finding(one_line(why, 600) or "The reviewer faulted this.", quote)


class Reviewer(StageModel):
    def __init__(self, workspace: Workspace, models: Models, budget: Budget, spender: str) -> None:
        assert workspace.config.reviewer
        super().__init__(workspace, models, workspace.config.reviewer, budget)
        self._spender = spender

    def check(self, template: str, draft: str, material: Callable[[int], str], hints: Sequence[Finding]) -> Reading:
        """`material` is given the room that it has. An outage is a Fault."""
        room = self.room_chars()
        facts = {"draft": draft, "hints": hints[:MAX_FAULTS]}
        shown = material(max(room - len(prompts.render(template, material="", **facts)), room // 3))
        review, faults = self._ask(prompts.render(template, material=shown, **facts))
        findings = [*dict.fromkeys(faults)][:MAX_FAULTS]
        if review and review.tests_the_reason and "tests_the_reason" in draft + shown:
            review = None  # material that spells out a passing answer may be where this one came from
        sha256 = hashlib.sha256(draft.encode(errors="replace")).hexdigest()
        said, quotes = tuple(map(str, findings)), tuple(finding.quote for finding in findings if finding.quote)
        reviewed = e.DraftReviewed(run=self._spender, sha256=sha256, review=review, faults=said, quotes=quotes)
        self.workspace.log.append(reviewed)
        if not (review or findings):
            self.workspace.reporter.warn("The reviewer gave no answer that can be used, so this draft is unreviewed.")
        return review, findings

    def _ask(self, prompt: str) -> Reading:
        """A fault counts whatever is wrong with the rest of the answer. Words that code cannot read may be one too."""
        turns: tuple[Turn, ...] = ()
        faults: list[Finding] = []
        unread: list[Finding] = []
        for _ in range(2):
            try:
                said = without_reasoning(self.model.answer(Ask(stage="review", prompt=prompt, turns=turns)))
            except ModelRefused:
                break
            answers = _answers_in(said[:MAX_ANSWER_CHARS])
            faults += [fault for answer in answers for fault in answer.findings()]
            if len(answers) == 1 and (review := answers[0].as_a_review(self.config.identity)):
                return review, faults
            if said.strip() and not (answers or _is_an_echo(said, prompt)):
                complaint = Finding(f"The reviewer did not pass it, and said: {one_line(said, 600)}")
                (faults if _LISTS_A_FAULT.search(said) else unread).append(complaint)
            turns = (Turn(one_line(said, 2000) or "(no answer)", prompts.render("review-again")),)
        return None, faults or unread


def reviewer_for(workspace: Workspace, models: Models, budget: Budget, spender: str) -> Reviewer | None:
    return Reviewer(workspace, models, budget, spender) if workspace.config.reviewer else None


def _is_an_echo(said: str, prompt: str) -> bool:
    """The whole draft again, word for word, is no complaint about it."""
    repeated = sections.parse(said).values()
    return len(repeated) >= len(sections.SECTIONS) and all(holds_quote(prompt, text) for text in repeated)


def _answers_in(said: str) -> list[_Answer]:
    """One may be in a fence, among words or inside another object."""
    found: list[_Answer] = []
    for opening in re.finditer(r'\{\s*"', said):
        with suppress(ValueError, RecursionError, msgspec.ValidationError):
            answer = msgspec.convert(json.JSONDecoder(strict=False).raw_decode(said, opening.start())[0], _Answer)
            if answer not in found:
                found.append(answer)
    return found
