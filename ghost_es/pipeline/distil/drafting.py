"""Draft, check, and draft again with the findings, until one passes or the tries run out."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ghost_es.core import english
from ghost_es.core import events as e
from ghost_es.core.idea import Idea
from ghost_es.core.text import printable
from ghost_es.pipeline import review, sections, validate
from ghost_es.pipeline.distil import material, piecewise, whole
from ghost_es.pipeline.distil.opening import Opening, opening_of, without_faults
from ghost_es.pipeline.document import holds_quote
from ghost_es.pipeline.validate.grounds import Finding, Grounds, with_citations_inside, without_citations
from ghost_es.ports.models import Model, without_reasoning
from ghost_es.storage.files import is_plain_file, write_atomically

TRIES = 3
MAX_DRAFT_CHARS = 60_000


class Attempt(NamedTuple):
    text: str
    opening: Opening
    findings: list[Finding]
    review: e.Review | None = None

    @property
    def sections(self) -> dict[str, str]:
        return sections.parse(with_citations_inside(self.text))

    @property
    def is_beside_the_point(self) -> bool:
        return self.review is not None and not self.review.tests_the_reason

    def marked_up(self) -> str:
        """With each finding after the sentence at fault, and those about a whole section at the end."""
        left, lines = list(self.findings), []
        for name, text in self.sections.items():
            lines.append(f"## {name}")
            for sentence in english.sentences(text):
                here = [finding for finding in left if _overlap(without_citations(sentence), finding.quote)]
                lines += [sentence, *(f"    ^ FAULT: {finding.why}" for finding in here)]
                left = [finding for finding in left if finding not in here]
        return "\n".join([*(lines or [self.text]), "", *(f"FAULT: {finding}" for finding in left), ""])


class Writers(NamedTuple):
    distiller: Model
    room_chars: int
    reviewer: review.Reviewer | None


def attempts(
    writers: Writers, idea: Idea, plan: e.Plan, grounds: Grounds, turned_down: str = "", waiting: Path | None = None
) -> Iterator[Attempt]:
    """A draft is kept at `waiting` while it is reviewed, so that a reviewer's outage does not buy it again."""
    opening = opening_of(idea, plan.account)
    for _ in range(TRIES):
        if waiting and is_plain_file(waiting):
            text = waiting.read_text(encoding="utf-8", errors="replace")
        elif (model := writers.distiller).steerable:
            text = piecewise.draft(model, idea, grounds, is_a_retry=bool(turned_down))
        else:
            room = writers.room_chars
            text = whole.draft(model, idea, plan, grounds, opening=str(opening), turned_down=turned_down, room=room)
        attempt = Attempt(printable(without_reasoning(text))[:MAX_DRAFT_CHARS], opening, [])
        attempt = attempt._replace(findings=validate.findings(attempt.sections, grounds))
        if writers.reviewer and not attempt.findings:
            if waiting:
                write_atomically(waiting, attempt.text)
            attempt = reviewed(attempt, writers.reviewer, idea, plan, grounds)
        if waiting:
            waiting.unlink(missing_ok=True)
        if not (attempt.review or attempt.findings):
            attempt = attempt._replace(findings=validate.unreviewed_findings(attempt.sections, grounds))
        yield attempt
        if attempt.is_beside_the_point or not attempt.findings:
            return
        opening, turned_down = attempt.opening, attempt.marked_up()


def reviewed(attempt: Attempt, reviewer: review.Reviewer, idea: Idea, plan: e.Plan, grounds: Grounds) -> Attempt:
    """The opening is not the distiller's to mend, so a fault in it is mended here."""
    body = "\n\n".join(f"## {name}\n{text}" for name, text in attempt.sections.items())
    verdict, findings = reviewer.check(
        review.OF_A_GHOST,
        f"{attempt.opening}\n\n{body}",
        lambda room: material.shown(idea, plan, grounds, room, with_talk=False),
    )
    in_the_body = [
        finding
        for finding in findings
        if holds_quote(without_citations(body), finding.quote) or not holds_quote(str(attempt.opening), finding.quote)
    ]
    others = [finding.quote for finding in findings if finding not in in_the_body]
    opening = without_faults(attempt.opening, lambda text: any(_overlap(text, q) for q in others), idea, plan.account)
    return attempt._replace(opening=opening, findings=in_the_body, review=verdict)


def _overlap(sentence: str, quote: str) -> bool:
    """A quote may run over several sentences or lines, or leave a gap."""
    pieces = re.split(r"\.\.\.|…|\n|(?<=[.!?]) ", without_citations(quote))
    return holds_quote(quote, sentence) or any(
        holds_quote(sentence, piece) for piece in pieces if english.content(piece)
    )
