"""The rules that find options in a tree, and decide which of them lost.

`contests` finds each set of options, `shapes` and `prose` tell one from the next, and `options` reads each. `matching`
finds the winner among them, and `fates` says what became of each. The words that they go by are in `headings` and
`cues`. This file has what they pass to each other.
"""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ghost_es.intake.tree import Node

Verdict = Literal["won", "lost", "salvage", "open"]

# What a heading says of the options under it.
Stance = Literal[
    "rejected",  # "Rejected ideas": they lost
    "alternatives",  # "Alternatives considered": they lost, though the winner is sometimes listed too
    "mixed",  # "Rationale and alternatives": one that proposes a design lost, and the rest argue for the winner
    "shared",  # "Risks and alternatives", or a table of verdicts: only one that says so lost
    "options",  # "Considered options": one of them won, or none has yet
]


@dataclass(eq=False)
class Option:
    title: str
    line: int
    aliases: list[str] = field(default_factory=list)  # its titles elsewhere in the document
    id: str = ""  # the B of "Option B"
    is_called_alternative: bool = False  # by its own title, or by the subheading or sentence over it
    position: int = 0  # in its list, which is how "the second option" names it
    verdict: Verdict | None = None  # its own, from a mark, a field, a cell or its text
    description: list[str] = field(default_factory=list)
    objections: list[str] = field(default_factory=list)
    salvage: list[str] = field(default_factory=list)
    doubt: str = ""  # why it may be no option at all


@dataclass(eq=False)
class Contest:
    """Options that were weighed against each other."""

    stance: Stance
    heading: str
    options: list[Option]
    path: tuple[Node, ...]  # from the root down to the node that opens the contest
    blocks: list[Node] = field(default_factory=list)  # its text, in which a choice may be made in passing


class Fate(NamedTuple):
    """What became of an option. Only one that `lost` is an idea; `why` is what `scan --explain` shows."""

    option: Option
    lost: bool
    why: str
    chosen: str = ""
    problem: str = ""
    won: bool = False
