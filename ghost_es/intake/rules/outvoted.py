"""Options that are named only by the sentence that turns them down: "We chose a stream over polling or webhooks"."""

import re
from collections.abc import Iterator

from ghost_es.intake.rules import headings, titles
from ghost_es.intake.rules.header import Header, passages
from ghost_es.intake.rules.model import Contest, Option
from ghost_es.intake.text import joined, masked, plain, sentences
from ghost_es.intake.tree import Node

_CHOSEN = r"(?:chosen|selected|preferred)"
_OVER = re.compile(
    rf"(?:(?:we|i) (?:chose|picked|selected|went with) |(?=.+ (?:was|is) {_CHOSEN} over ))"
    rf"(?P<winner>.+?)(?: (?:was|is) {_CHOSEN})? over (?P<losers>.+?)"
    r"(?:,? (?:because|since|as|due to|for)\b|[:;—]|\.?$)",
    re.I,
)


def contests(header: Header) -> Iterator[Contest]:
    for section in (*header.sections(headings.DECISION), *header.sections(headings.RATIONALE)):
        blocks = section.skim(lambda text: "over" in text.lower())
        for at, node in enumerate(blocks[:3]):
            said = sentences(plain(node.text)) if node.kind == "paragraph" else []
            if said and (found := _OVER.match(masked(said[0]))):
                reasons = [*said, *passages(blocks[at + 1 : at + 2] if node.text.endswith(":") else [])]
                yield _contest(found, said[0], joined(reasons), (header.root, section, node))


def _contest(found: re.Match[str], sentence: str, reason: str, path: tuple[Node, ...]) -> Contest:
    winner, losers = (sentence[slice(*found.span(part))] for part in ("winner", "losers"))
    names = re.split(r",? (?:or|and) |, ", losers) if "(" not in losers else [losers]
    line = path[-1].line
    lost = [Option(titles.from_sentence(name), line, verdict="lost", objections=[reason]) for name in names]
    named = [option for option in lost if not headings.stance_of(option.title)]  # not "over the alternatives"
    return Contest("options", "", [Option(winner, line, verdict="won"), *named], path)
