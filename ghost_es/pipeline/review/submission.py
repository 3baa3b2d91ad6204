"""Whether a draft passes: the rules first, then the reviewer, whose objections hold for every later draft."""

import re
from functools import partial

from ghost_es.core import english
from ghost_es.core import events as e
from ghost_es.core.english import holds_quote
from ghost_es.pipeline.distil import sections
from ghost_es.pipeline.distil.material import Material, Opening, opening_of, shown
from ghost_es.pipeline.distil.sections import as_markdown, with_citations_inside, without_citations
from ghost_es.pipeline.review import rules
from ghost_es.pipeline.review.claims import Finding
from ghost_es.pipeline.review.reviewer import Reviewer


class Submission:
    """A draft that may become the memory, and what has been found wrong with it."""

    def __init__(self, text: str, material: Material, objections: tuple[e.Objection, ...]) -> None:
        self.text, self.material = text, material
        self.objections = objections  # to this draft and to those before it
        self.findings: list[Finding] = []
        self.review: e.Review | None = None

    @property
    def opening(self) -> Opening:
        return opening_of(self.material, self.objections)

    @property
    def sections(self) -> dict[str, str]:
        return sections.parse(with_citations_inside(self.text))

    @property
    def is_beside_the_point(self) -> bool:
        return self.review is not None and not self.review.tests_the_reason

    @property
    def passed(self) -> bool:
        return not (self.findings or self.is_beside_the_point)

    def validate(self, reviewer: Reviewer | None, *, may_go_back: bool = False) -> None:
        """One that is too long goes back if it may. Otherwise it is shortened here, before the reviewer reads it."""
        grounds = self.material.grounds
        self.findings = rules.findings(self.sections, grounds) or self._unmended()
        if self.findings:
            return
        if too_long := sections.too_long(self.sections):
            if may_go_back:
                self.findings = [Finding(too_long)]
                return
            self.text = as_markdown(sections.shortened(self.sections))
        hints = rules.hints(self.sections, grounds)
        if reviewer:
            draft = f"{self.opening}\n\n{as_markdown(self.sections)}"
            self.review, faults = reviewer.check("review", draft, partial(shown, self.material, with_talk=False), hints)
            # The opening is not the distiller's to mend, so a fault in it gives way to the document's own words.
            self.objections += tuple(map(self._objection, faults))
            self.findings = self._unmended()
        if not (self.review or self.findings):
            self.findings = hints or rules.unreviewed_findings(self.sections, grounds)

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

    def _unmended(self) -> list[Finding]:
        """A second reading might miss what the first one found, so it is not asked for."""
        tags = {*map(english.tag_of, [self.opening.title, *self._sentences()])}
        return [Finding(each.why, each.quote) for each in self.objections if tags.issuperset(each.sentences)]

    def _objection(self, finding: Finding) -> e.Objection:
        """One whose quote is nowhere to be found is an objection to the whole draft."""
        body, opening = self._sentences(), [self.opening.title, *self.opening.paragraphs.values()]
        places = next((each for each in (body, opening) if holds_quote(" ".join(each), finding.quote)), [])
        at_fault = [sentence for sentence in places if _overlap(sentence, finding.quote)]
        return e.Objection(finding.why, finding.quote, tuple(map(english.tag_of, at_fault or body)))

    def _sentences(self) -> list[str]:
        return english.sentences(without_citations("\n\n".join(self.sections.values())))


def _overlap(sentence: str, quote: str) -> bool:
    """A quote may run over several sentences or lines, or leave a gap."""
    pieces = filter(english.content, re.split(r"\.\.\.|…|\n|(?<=[.!?]) ", without_citations(quote)))
    return holds_quote(quote, sentence) or any(holds_quote(sentence, piece) for piece in pieces)
