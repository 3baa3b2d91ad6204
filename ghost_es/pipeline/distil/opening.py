"""A memory's title, and what it says of the team: whole sentences, from the expander's account or else from intake."""

from collections.abc import Callable
from typing import NamedTuple

from ghost_es.core import english
from ghost_es.core.events import Account, Part
from ghost_es.core.idea import Idea
from ghost_es.core.text import as_sentences, one_line
from ghost_es.pipeline.spec import gives_no_reason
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


def opening_of(idea: Idea, account: Account) -> Opening:
    by_intake: dict[Part, str] = {
        "problem": idea.problem,
        "design": idea.sketch,
        "reason": as_sentences(idea.reasons),
        "chosen": idea.chosen,
    }
    lines = {
        part: account.parts[part].sentence if part in account.parts else _first_sentences(text)
        for part, text in by_intake.items()
    }
    lines |= dict.fromkeys(account.unstated, "")
    if gives_no_reason(idea, account):
        lines["reason"] = "The document records none."
    return Opening(account.title or one_line(idea.title, 100), lines)


def without_faults(opening: Opening, is_at_fault: Callable[[str], bool], idea: Idea, account: Account) -> Opening:
    """A restatement that the reviewer faults gives way to the document's own words, or to nothing."""

    def mended(part: Part, text: str) -> str:
        if not is_at_fault(f"{LABELS[part]} {text}"):
            return text
        restated = account.parts.get(part)
        return f'The document says, "{restated.quote}"' if restated and restated.sentence == text else ""

    title = one_line(idea.title, 100) if is_at_fault(opening.title) else opening.title
    return Opening(title, {part: mended(part, text) for part, text in opening.lines.items()})


def _first_sentences(text: str) -> str:
    kept = ""
    for sentence in english.sentences(text):
        if len(kept) >= ENOUGH_CHARS or len(sentence) > MAX_SENTENCE_CHARS or sentence.endswith("…"):
            break
        kept += f" {as_sentences([sentence.lstrip('-*+#> ')])}"
    return kept.strip()
