"""Options with no heading over them, that show what they are by themselves: "Option B", "Redis (rejected)"."""

import re
from collections.abc import Sequence
from itertools import takewhile

from ghost_es.intake.rules import headings, options, shapes, titles, verdicts
from ghost_es.intake.rules.model import Contest, Stance
from ghost_es.intake.text import plain
from ghost_es.intake.tree import Node, unlisted

_ALTERNATIVE = re.compile(r"\W*(?:[\d.]+ )?(?:why not\b.|alternative(?: considered| approach)?(?::| [—–-]) .)", re.I)
_REJECTED = re.compile(r"reject|kill|discard|not chosen", re.I)


def is_option(node: Node, path: tuple[Node, ...]) -> bool:
    is_heading = node.kind == "section"
    if not node.label or (is_heading and len(path) == 1 and path[0].subsections == [node]):  # the document's title
        return False
    if headings.is_promising(node.label):
        if titles.numbered_kind(node.label) or (is_heading and _ALTERNATIVE.match(plain(node.label))):
            return True
        if is_heading and _REJECTED.search(node.label) and verdicts.marked(node.label)[0] in ("lost", "salvage"):
            return not plain(node.label).lower().startswith("status")
    return _has_one_verdict(node)


def contest(siblings: Sequence[Node], at: int, path: tuple[Node, ...]) -> Contest:
    """The options from here on, until the numbering starts again for another question."""
    starts: dict[str | Node, int] = {}  # by ID
    end = len(siblings)
    for n in (n for n in range(at, end) if is_option(siblings[n], path)):
        if starts.setdefault(titles.named(siblings[n].label, 0).id or siblings[n], n) != n:
            end = n
            break
    openers = {siblings[n] for n in starts.values()}
    series = shapes.runs(siblings[at:end], openers.__contains__)
    found = [options.from_block(first, following) for first, *following in series]
    last = max(starts.values()) + 1
    shapes.add_cons(found, [*siblings[at:last], *takewhile(shapes.appraises, siblings[last:end])])
    stance: Stance = "alternatives" if all(map(_is_called_an_alternative, openers)) else "options"
    blocks = [block for run in series for block in run]
    return Contest(stance, "", found, (*path, siblings[at]), blocks)


def _is_called_an_alternative(node: Node) -> bool:
    return titles.numbered_kind(node.label) in ("alternative", "alt") or bool(_ALTERNATIVE.match(plain(node.label)))


def _has_one_verdict(node: Node) -> bool:
    fields = [child for child in unlisted(node.skim(lambda text: "verdict" in text.lower())) if child.label]
    rulings = [field for field in fields if "verdict" in field.label.lower() and verdicts.is_bare(field.rest)]
    return len(rulings) == 1 and not any(titles.numbered_kind(field.label) for field in fields)
