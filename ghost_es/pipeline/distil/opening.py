"""A memory's title, and what it says of the team: whole sentences, from the expander's account or else from intake."""

from collections.abc import Callable
from typing import NamedTuple

from ghost_es.core import english
from ghost_es.core.events import Account, Part
from ghost_es.core.idea import Idea
from ghost_es.core.text import as_sentences, one_line
from ghost_es.pipeline.expand.spec import gives_no_reason
from ghost_es.provenance.marking import PROBLEM

LABELS: dict[Part, str] = {
    "problem": PROBLEM,
    "design": "The design:",
    "reason": "The reason given:",
    "chosen": "Chosen instead:",
}
ENOUGH_CHARS, MAX_SENTENCE_CHARS = 300, 1000


class Opening(NamedTuple):
    title: str
    lines: dict[Part, str]

    @property
    def paragraphs(self) -> list[str]:
        return [f"{LABELS[part]} {text}" for part, text in self.lines.items() if text]

    def __str__(self) -> str:
        return "\n".join([f"# {self.title}", *self.paragraphs])


def opening_of(idea: Idea, account: Account, is_faulted: Callable[[str], bool]) -> Opening:
    """A restatement that a reviewer has faulted gives way to the document's own words, or to nothing."""
    by_intake: dict[Part, str] = {
        "problem": idea.problem,
        "design": idea.sketch,
        "reason": as_sentences(idea.reasons),
        "chosen": idea.chosen,
    }

    def wordings(part: Part) -> list[str]:
        if part == "reason" and gives_no_reason(idea, account):
            return ["The document records none."]
        if restated := account.parts.get(part):
            return [restated.sentence, f'The document says, "{restated.quote}"']
        return [] if part in account.unstated else [_first_sentences(by_intake[part])]

    lines = {
        part: next((text for text in wordings(part) if not is_faulted(f"{label} {text}")), "")
        for part, label in LABELS.items()
    }
    return Opening(
        account.title if account.title and not is_faulted(account.title) else one_line(idea.title, 100), lines
    )


def _first_sentences(text: str) -> str:
    kept = ""
    for sentence in english.sentences(text):
        if len(kept) >= ENOUGH_CHARS or len(sentence) > MAX_SENTENCE_CHARS or sentence.endswith("…"):
            break
        kept += f" {as_sentences([sentence.lstrip('-*+#> ')])}"
    return kept.strip()
