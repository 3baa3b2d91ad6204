"""Whether a draft passes: the rules first, then the reviewer, whose objections hold for every later draft."""

import re
from typing import NamedTuple

from ghost_es.core import english
from ghost_es.core import events as e
from ghost_es.core.english import holds_quote
from ghost_es.pipeline.distil import material, sections
from ghost_es.pipeline.distil.material import Finding, Subject, with_citations_inside, without_citations
from ghost_es.pipeline.distil.opening import Opening
from ghost_es.pipeline.review import rules
from ghost_es.pipeline.review.reviewer import Reviewer


class Attempt(NamedTuple):
    text: str
    opening: Opening
    findings: list[Finding]
    review: e.Review | None = None
    objections: tuple[e.Objection, ...] = ()  # to this draft and to those before it

    @property
    def sections(self) -> dict[str, str]:
        return sections.parse(with_citations_inside(self.text))

    @property
    def is_beside_the_point(self) -> bool:
        return self.review is not None and not self.review.tests_the_reason

    @property
    def passed(self) -> bool:
        return not (self.findings or self.is_beside_the_point)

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


def judged(
    text: str,
    reviewer: Reviewer | None,
    subject: Subject,
    objections: tuple[e.Objection, ...],
    *,
    may_go_back: bool = False,
) -> Attempt:
    """A draft that is too long goes back if it may. Otherwise it is shortened here, before the reviewer reads it."""
    attempt, grounds = Attempt(text, subject.opening(objections), [], None, objections), subject.grounds
    if findings := rules.findings(attempt.sections, grounds) or _unmended(attempt):
        return attempt._replace(findings=findings)
    if too_long := rules.too_long(attempt.sections):
        if may_go_back:
            return attempt._replace(findings=too_long)
        shorter = sections.shortened(attempt.sections)
        attempt = attempt._replace(text="\n\n".join(f"## {name}\n{text}" for name, text in shorter.items()))
    hints = rules.hints(attempt.sections, grounds)
    if reviewer:
        attempt = _reviewed(attempt, reviewer, subject, hints)
    if attempt.review or attempt.findings:
        return attempt
    return attempt._replace(findings=hints or rules.unreviewed_findings(attempt.sections, grounds))


def _unmended(attempt: Attempt) -> list[Finding]:
    """A second reading might miss what the first one found, so it is not asked for."""
    tags = {*map(english.tag_of, [attempt.opening.title, *_sentences(attempt)])}
    return [Finding(each.why, each.quote) for each in attempt.objections if tags.issuperset(each.sentences)]


def _reviewed(attempt: Attempt, reviewer: Reviewer, subject: Subject, hints: list[Finding]) -> Attempt:
    """The opening is not the distiller's to mend, so a fault in it gives way to the document's own words."""
    body = "\n\n".join(f"## {name}\n{text}" for name, text in attempt.sections.items())
    verdict, findings = reviewer.check(
        "review",
        f"{attempt.opening}\n\n{body}",
        lambda room: material.shown(*subject, room, with_talk=False),
        hints,
    )
    objections = attempt.objections + tuple(_objection(finding, attempt) for finding in findings)
    attempt = attempt._replace(opening=subject.opening(objections), review=verdict, objections=objections)
    return attempt._replace(findings=_unmended(attempt))


def _objection(finding: Finding, attempt: Attempt) -> e.Objection:
    """One whose quote is nowhere to be found is an objection to the whole draft."""
    body, opening = _sentences(attempt), [attempt.opening.title, *attempt.opening.paragraphs]
    places = next((each for each in (body, opening) if holds_quote(" ".join(each), finding.quote)), [])
    at_fault = [sentence for sentence in places if _overlap(sentence, finding.quote)]
    return e.Objection(finding.why, finding.quote, tuple(map(english.tag_of, at_fault or body)))


def _sentences(attempt: Attempt) -> list[str]:
    return english.sentences(without_citations("\n\n".join(attempt.sections.values())))


def _overlap(sentence: str, quote: str) -> bool:
    """A quote may run over several sentences or lines, or leave a gap."""
    pieces = re.split(r"\.\.\.|…|\n|(?<=[.!?]) ", without_citations(quote))
    return holds_quote(quote, sentence) or any(
        holds_quote(sentence, piece) for piece in pieces if english.content(piece)
    )
