"""The rules that find options in a tree, and decide which of them lost.

`contests` finds each set of options, `shapes` and `prose` tell one from the next, and `options` reads each. `matching`
finds the winner among them, and `judge` rules on each. The words that they go by are in `headings` and `cues`.
"""

from ghost_es.intake.rules import digest
from ghost_es.intake.rules.contests import find_contests
from ghost_es.intake.rules.header import Header
from ghost_es.intake.rules.judge import judge, judge_whole
from ghost_es.intake.rules.model import Ruling


def rule_on(header: Header, text: str) -> list[Ruling]:
    """A ruling on every candidate, in the order of the document."""
    if digest.is_declared(header.metadata):
        return digest.rule_on(header, text)
    rulings = [*judge_whole(header), *judge(find_contests(header), header)]
    return sorted(rulings, key=lambda ruling: ruling.option.line)
