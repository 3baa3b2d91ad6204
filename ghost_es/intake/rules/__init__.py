"""The rules that find options in a tree, and decide which of them lost.

`contests`, `loose`, `outvoted` and `asides` find each set of options; `shapes`, `prose`, `inline` and `tables` tell one
from the next, and `options` reads each. `decisions` finds what the document says it chose, `winners` finds that among
the options, and `judge` rules on each. The words that they go by are in `headings`, `cues`, `blanks` and `verdicts`.
"""

from ghost_es.intake.rules import asides, digest, outvoted, whole
from ghost_es.intake.rules.contests import find_contests
from ghost_es.intake.rules.header import Header
from ghost_es.intake.rules.judge import judge
from ghost_es.intake.rules.model import Ruling


def rule_on(header: Header, text: str) -> list[Ruling]:
    """A ruling on every candidate, in the order of the document."""
    if digest.is_declared(header.metadata):
        return digest.rule_on(header, text)
    contests = find_contests(header.root) or list(outvoted.contests(header))
    # In a rejected document no option wins, so nothing shows that a list of choices was a contest.
    contests += [c for c in asides.contests(header.root, contests) if c.stance != "options" or not header.is_rejected]
    rulings = [*whole.rule_on(header), *judge(contests, header)]
    return sorted(rulings, key=lambda ruling: ruling.option.line)
