"""Finds each place where a document weighs options."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from ghost_es.intake.rules import headings, options, prose, shapes, tables, titles, verdicts
from ghost_es.intake.rules.headings import means
from ghost_es.intake.rules.merging import merged
from ghost_es.intake.rules.model import Contest, Stance
from ghost_es.intake.text import plain
from ghost_es.intake.tree import Node, unlisted

# Most labels are about something else, and this spares parsing them.
_PROMISING = re.compile(
    r"alternat|option|approach|reject|discard|dismiss|abandon|declin|kill|ruled|not |consider|explor|evaluat|solution"
    r"|candidate|propos|idea|design|variant|plan |alt |chosen|selected|recommend|pros|[❌✗✘]",
    re.I,
)
_STANDS_ALONE = re.compile(r"\W*(?:[\d.]+ )?(?:why not\b.|alternative(?: considered| approach)?(?::| [—–-]) .)", re.I)


def find_contests(root: Node) -> list[Contest]:
    return merged(list(_search((root,))), root)


def _search(path: tuple[Node, ...]) -> Iterator[Contest]:
    siblings = path[-1].children
    taken: set[Node] = set()
    for at, node in enumerate(siblings):
        if node in taken:
            continue
        if node.kind == "table":
            yield from _table(node, path)
        elif stance := _stance(node, path):
            owned = _owned(node, siblings, at)
            taken.update(owned)
            yield from _headed(node, owned, stance, path)
        elif _is_option(node, path):
            group = _series(siblings, at, path)
            taken.update(member for run in group for member in run)
            yield _loose(group, path)
        elif node.children:
            yield from _search((*path, node))


def _stance(node: Node, path: tuple[Node, ...]) -> Stance | None:
    if not node.label or not _PROMISING.search(node.label) or titles.numbered_kind(node.label):
        return None
    stance = headings.stance_of(node.label)
    if stance == "rejected" and headings.name_of(node.label).count(" ") == 0:
        # Alone, the word is also a status, a glossary's entry or a state of a request.
        about_decisions = any(
            means(headings.DECISION, n.label.partition(":")[0]) for n in unlisted(path[-1].children[:50])
        )
        return stance if about_decisions or (node.kind == "section" and path[-1].label.lower() != "status") else None
    return stance


def _owned(label: Node, siblings: Sequence[Node], at: int) -> list[Node]:
    """A heading or an item has its children. A lead-in has to be given the paragraphs after it."""
    if label.kind != "paragraph":
        return label.children
    following = (siblings[n] for n in range(at + 1, len(siblings)))
    if label.rest and not label.rest.endswith(":"):
        return list(takewhile(lambda node: node.kind in ("list", "code") or _objects(node), following))
    owned = list(takewhile(lambda node: not _ends_a_lead_in(node), following))
    return list(takewhile(lambda n: n.kind != "paragraph", owned)) if owned and owned[0].kind != "paragraph" else owned


def _objects(node: Node) -> bool:
    return node.kind == "paragraph" and any(
        means(field, node.label) for field in (headings.WHY_IT_LOST, headings.AGAINST, headings.IN_FAVOUR)
    )


def _ends_a_lead_in(node: Node) -> bool:
    if node.kind == "section" or not node.label:
        return node.kind == "section"
    if headings.is_field(node.label):
        return means(headings.DECISION, node.label) and not options.is_bare_verdict(node.rest)
    return shapes.is_aside(node.label) or bool(headings.stance_of(node.label))


def _headed(node: Node, owned: list[Node], stance: Stance, path: tuple[Node, ...]) -> Iterator[Contest]:
    if node.rest and not (owned and node.rest.endswith(":")):
        found = prose.inline(node.rest, node.line)
        if found and (len(found) == 1 or not owned or owned[0].kind != "list"):
            options.read_body(found[-1], owned)
    else:
        found = shapes.options_in(owned, stance)
    if stance == "options" and (inner := list(_search((*path, node)))) and _are_separate(inner, node):
        yield from inner
    elif found:
        yield Contest(stance, plain(node.label).rstrip(":"), found, (*path, node))


def _are_separate(inner: list[Contest], node: Node) -> bool:
    """Under "Options" there may be several questions, each with options of its own."""
    return all(contest.path[-2] is not node and contest.path[-2].kind == "section" for contest in inner)


def _is_option(node: Node, path: tuple[Node, ...]) -> bool:
    """Whether the node shows by itself that it is an option, with no heading over it to say so."""
    if not node.label or _is_title(node, path):
        return False
    if _PROMISING.search(node.label):
        if titles.numbered_kind(node.label) or (node.kind == "section" and _STANDS_ALONE.match(plain(node.label))):
            return True
        is_worded = re.search(r"reject|kill|discard|not chosen", node.label, re.I)
        if is_worded and node.kind == "section" and verdicts.marked(node.label)[0] in ("lost", "salvage"):
            return True
    return any(
        child.label
        and headings.name_of(child.label) == "verdict"
        and options.is_bare_verdict(child.rest)
        and not titles.numbered_kind(first.label)
        for first in node.children[:1]
        for child in unlisted(node.children)
    ) and not any(titles.numbered_kind(child.label) for child in node.children if child.label)


def _is_title(node: Node, path: tuple[Node, ...]) -> bool:
    return node.kind == "section" and len(path) == 1 and sum(n.kind == "section" for n in path[0].children) == 1


def _series(siblings: Sequence[Node], at: int, path: tuple[Node, ...]) -> list[list[Node]]:
    """The options from here on, until the numbering starts again for another question."""
    series, ids = [], set[str]()
    for run in shapes.runs(siblings[at:], lambda node: _is_option(node, path)):
        own_id = titles.named(run[0].label, 0).id
        if own_id and own_id in ids:
            break
        ids.add(own_id)
        series.append(run)
    return series


def _loose(series: list[list[Node]], path: tuple[Node, ...]) -> Contest:
    found = [options.from_block(first, following) for first, *following in series]
    labels = [first.label for first, *_ in series]
    are_alternatives = all(
        titles.numbered_kind(x) in ("alternative", "alt") or _STANDS_ALONE.match(plain(x)) for x in labels
    )
    return Contest("alternatives" if are_alternatives else "options", "", found, (*path, series[0][0]))


def _table(table: Node, path: tuple[Node, ...]) -> Iterator[Contest]:
    if log := tables.decisions(table):
        for chosen, others in log:
            row = Node(
                "row", chosen.line, children=[Node("paragraph", chosen.line, chosen.text, "Decision", chosen.text)]
            )
            yield Contest("alternatives", "Alternatives", prose.inline(others.text, others.line), (*path, row, others))
    elif tables.has_verdicts(table):
        yield Contest("options", "", tables.rows(table), (*path, table))
