"""Finds each place where a document weighs options."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from ghost_es.intake.rules import cues, headings, inline, loose, options, shapes, tables, titles, verdicts
from ghost_es.intake.rules.headings import means
from ghost_es.intake.rules.merging import merged
from ghost_es.intake.rules.model import Contest, Stance
from ghost_es.intake.text import plain
from ghost_es.intake.tree import Node, unlisted


def find_contests(root: Node) -> list[Contest]:
    return merged(list(_search((root,))), root)


def _search(path: tuple[Node, ...]) -> Iterator[Contest]:
    siblings = path[-1].skim(headings.has_promising_label)
    taken: set[Node] = set()
    for at, node in enumerate(siblings):
        if node in taken:
            continue
        if node.kind == "table":
            yield from _table(node, path)
        elif stance := _stance(node, path) or _announced(node, siblings[at + 1 : at + 2]):
            owned = _owned(node, siblings, at)
            taken.update(owned)
            after = siblings[at + len(owned) + 1 : at + len(owned) + 3] if node.kind == "paragraph" else []
            yield from _headed(node, owned, after, stance, path)
        elif loose.is_option(node, path):
            contest = loose.contest(siblings, at, path)
            taken.update(contest.blocks)
            yield contest
        else:
            yield from _search((*path, node))


def _stance(node: Node, path: tuple[Node, ...]) -> Stance | None:
    if not headings.is_promising(node.label) or titles.numbered_kind(node.label):
        return None
    stance = headings.stance_of(node.label)
    if stance != "rejected" or " " in headings.name_of(node.label):
        return stance
    # Alone, the word is also a status, an entry in a glossary, or the state of a request.
    if node.kind == "section":
        return None if headings.name_of(path[-1].label).endswith(("status", "states", "statuses")) else stance
    neighbours = (path[-1], *unlisted(path[-1].children[:50]))
    return stance if any(re.search("decision|chosen|selected", other.label, re.I) for other in neighbours) else None


def _announced(node: Node, following: Sequence[Node]) -> Stance | None:
    """A sentence such as "We compared three designs:" heads a list as well as any label."""
    if node.kind == "paragraph" and following and following[0].kind == "list" and headings.is_promising(node.text):
        text = plain(node.text)
        if cues.WEIGHS_A_LIST.match(text):
            return "alternatives" if cues.NAMES_ALTERNATIVES.search(text) else "options"
    return None


def _owned(label: Node, siblings: Sequence[Node], at: int) -> list[Node]:
    """A heading or an item has its children. A lead-in has to be given the paragraphs after it."""
    if label.kind != "paragraph":
        return label.children
    following = (siblings[n] for n in range(at + 1, len(siblings)))
    if label.label and label.rest and not label.rest.endswith(":"):
        return list(takewhile(lambda node: node.kind in ("list", "code") or _objects(node), following))
    owned = list(takewhile(lambda node: not _ends_a_lead_in(node), following))
    return list(takewhile(lambda n: n.kind != "paragraph", owned)) if owned and owned[0].kind != "paragraph" else owned


def _objects(node: Node) -> bool:
    fields = (headings.WHY_IT_LOST, headings.AGAINST, headings.IN_FAVOUR)
    return node.kind == "paragraph" and any(means(field, node.label) for field in fields)


def _ends_a_lead_in(node: Node) -> bool:
    if node.kind == "section" or not node.label:
        return node.kind == "section"
    if headings.is_field(node.label):
        return means(headings.DECISION, node.label) and not verdicts.is_bare(node.rest)
    return shapes.is_aside(node.label) or bool(headings.stance_of(node.label))


def _headed(
    node: Node, owned: list[Node], after: list[Node], stance: Stance, path: tuple[Node, ...]
) -> Iterator[Contest]:
    if stance == "options" and (inner := list(_search((*path, node)))) and _are_separate(inner, node):
        yield from inner
        return
    if node.label and node.rest and not (owned and node.rest.endswith(":")):
        found = inline.options_in(node.rest, node.line, is_single=headings.means(headings.ONE_ALTERNATIVE, node.label))
        for option in found[-1:]:
            options.read_body(option, owned)
    else:
        found = shapes.options_in(owned, stance)
    if any(tables.compares(block) and option.line == block.line for block in owned for option in found[:1]):
        stance = "options"
    restarts = [n for n, option in enumerate(found) if n == 0 or (option.position == 1 and stance == "options")]
    heading = plain(node.label or node.text).rstrip(":.")
    for start, end in pairwise([*restarts, len(found)]):  # each question numbers its options from 1
        yield Contest(stance, heading, found[start:end], (*path, node), [*owned, *after])


def _are_separate(inner: list[Contest], node: Node) -> bool:
    """Under "Options" there may be several questions, each with options of its own."""
    return all(contest.path[-2] is not node and contest.path[-2].kind == "section" for contest in inner)


def _table(table: Node, path: tuple[Node, ...]) -> Iterator[Contest]:
    if log := tables.decisions(table):
        for chosen, others in log:
            decision = Node("paragraph", chosen.line, chosen.text, label="Decision", rest=chosen.text)
            row = Node("row", chosen.line, parsed=[decision])
            found = inline.options_in(others.text, others.line)
            yield Contest("alternatives", "Alternatives", found, (*path, row, others))
    elif tables.has_verdicts(table):
        yield Contest("options", "", tables.rows(table), (*path, table))
