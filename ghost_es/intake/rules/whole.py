"""A document that was rejected whole. What it calls its decision is then the dead design."""

import re
from itertools import islice

from ghost_es.intake.rules import blanks, headings
from ghost_es.intake.rules.header import Header, passages
from ghost_es.intake.rules.model import Option, Ruling

APPROACH = "document"  # its ID, so that a new title makes no new key

_KEEPS = re.compile(r"\b(?:continue (?:using|with)|(?:keep|stay with) the (?:existing|current)|status quo)\b", re.I)
_TELLS_OF_REJECTION = re.compile(
    r"\b(?:this|the) (?:proposal|pep|rfc|adr|kep)\b[^.]{0,60}\b(?:rejected|withdrawn|declined)\b"
    r"|\b(?:reject|withdraw|declin)\w* (?:this|the) (?:proposal|pep|rfc|adr|kep)\b",
    re.I,
)


def rule_on(header: Header) -> list[Ruling]:
    if not header.is_rejected:
        return []
    decision = header.first(headings.DECISION)
    upheld = decision if _KEEPS.search(decision[:80]) else ""  # what was kept is not the dead design
    sketch = [header.first(headings.SUMMARY), ("" if upheld else decision) or header.first(headings.PROPOSAL)]
    option = Option(header.title, header.title_line, id=APPROACH, verdict="lost", objections=_reasons(header))
    option.description = list(dict.fromkeys(filter(None, sketch)))
    if blanks.PLACEHOLDER.search(option.title):
        return [Ruling(option, False, "it is a placeholder")]
    return [Ruling(option, True, "the document itself was rejected or withdrawn", upheld, header.problem_at(()))]


def _reasons(header: Header) -> list[str]:
    """A notice of rejection; else a passage that tells of it; else whatever the header offers, if only an address."""
    notices = (text for node in header.sections(headings.NOTICE) for text in islice(passages(node.children), 6))
    told = (text for text in passages([header.root]) if _TELLS_OF_REJECTION.search(text))
    fields = (value for name, value in header.fields.items() if headings.NOTICE.fullmatch(name))
    for found in (notices, islice(told, 2), fields):
        if reasons := [text for text in found if len(text.split()) > 3 or "://" in text]:
            return reasons
    return []
