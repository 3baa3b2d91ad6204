"""How the options under one heading are told apart: the first shape that fits is the one that the author used."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile

from ghost_es.intake.rules import cues, headings, options, prose
from ghost_es.intake.rules.headings import means, name_of
from ghost_es.intake.rules.model import Option, Stance
from ghost_es.intake.text import plain
from ghost_es.intake.tree import Node

_OPTION_COLUMN = re.compile(rf"(?:\w+ )?(?:{options.KIND}e?s?|strategy|pattern)(?: considered| rejected)?")
_NAME_COLUMN = re.compile(r"name|title|library|tool|technology|framework|package|method|format|mechanism")
_ID_COLUMN = re.compile(r"|id|no|nr")
_CRITERIA = re.compile(r"criteri(?:a|on)|aspect|dimension|factor|feature|metric|requirement|property|concern|attribute")
_REJECTED_COLUMN = re.compile(r"(?:\w+ )?alternatives?(?: \w+){0,2}")


def options_in(blocks: Sequence[Node], stance: Stance) -> list[Option]:
    own = [node for node in blocks if node.kind != "section"]
    sections = [node for node in blocks if node.kind == "section"]
    subheadings = [node for node in sections if not is_aside(node.label)]
    designs = [node for node in subheadings if not appraises(node)]
    found = [] if designs else _unheaded(own, stance)
    if subheadings and all(option.doubt for option in found):  # "Problems with polling" may be all that names it
        found = _headed(subheadings if appraises(subheadings[0]) else designs, stance)
        add_cons(found, sections)
        return _unheaded(own, stance) + found if all(option.doubt for option in found) else found
    fields = [node for node in sections if len(found) == 1 and headings.is_field(node.label)]
    for option in found[:1]:
        options.read_body(option, fields)
    add_cons(found, [node for node in sections if node not in fields])
    return found + [Option(plain(node.label), node.line, doubt="this heading names no design") for node in sections]


def add_cons(found: Sequence[Option], siblings: Sequence[Node]) -> None:
    """Cons under a heading of their own belong to the option before them."""
    for node in (node for node in siblings if node.kind == "section" and means(headings.ITS_CONS, node.label)):
        before = [option for option in found if option.line <= node.line and not option.doubt]
        if before and before[-1].line < node.line:
            options.read_body(before[-1], node.children, "objections")


def appraises(node: Node) -> bool:
    return means(headings.ITS_CONS, node.label) or means(headings.ITS_PROS, node.label)


def is_aside(label: str) -> bool:
    """A heading among options that is not one of them. "Rejected: Redis" is one, and "Decision: Redis" is not."""
    asides = (headings.AFTERWORD, headings.RATIONALE, headings.PROBLEM, headings.DECISION)
    announces = headings.name_of(label.partition(":")[0]) in ("decision", "recommendation", "conclusion")
    return announces or headings.is_field(label) or any(means(pattern, label) for pattern in asides)


def runs(blocks: Sequence[Node], opens: Callable[[Node], bool]) -> list[list[Node]]:
    """Each block that opens an option, with the blocks after it that belong to it."""
    found: list[list[Node]] = []
    is_open = False
    for node in blocks:
        if opens(node):
            found.append([node])
            is_open = node.kind == "paragraph"
        elif is_open := is_open and node.kind != "section" and not options.chooses(node):
            found[-1].append(node)
    return found


def _headed(subheadings: Sequence[Node], stance: Stance) -> list[Option]:
    found, unlike_alternatives = [], []
    for node in subheadings:
        if members := _category(node, stance):
            found += members
            continue
        found.append(option := options.from_block(node))
        if stance == "mixed" and not option.doubt and not _reads_as_alternative(node, option):
            unlike_alternatives.append(option)
    if 2 * len(unlike_alternatives) >= len(found):  # one such among alternatives is likely to be another
        for option in unlike_alternatives:
            option.doubt = "it argues for the chosen design"
    return found


def _category(node: Node, stance: Stance) -> list[Option]:
    """The options under a subheading that only groups them."""
    own_stance = headings.stance_of(node.label)
    inner = [child for child in node.subsections if not is_aside(child.label)]
    is_a_group = len(inner) > 1 or (inner == node.children and any(options.numbered_kind(n.label) for n in inner))
    is_bare = is_a_group and len(node.children) - len(inner) <= 1 and not options.numbered_kind(node.label)
    members = options_in(node.children, own_stance or stance) if own_stance or is_bare else []
    for option in members if own_stance == "rejected" else ():
        option.verdict = option.verdict or "lost"
    return members if any(not option.doubt for option in members) else []


def _reads_as_alternative(node: Node, option: Option) -> bool:
    texts = (plain(node.label), " ".join(option.description[:2] + option.objections[:1]))
    proposes = any(cue.search(text) for cue in (cues.PROPOSES, cues.SUPPOSES) for text in texts)
    return bool(option.id or option.verdict or cues.COMMANDS.match(option.title) or proposes)


def _unheaded(blocks: Sequence[Node], stance: Stance) -> list[Option]:
    if stance == "mixed" and (at := next((n for n, node in enumerate(blocks) if _ends_the_argument(node)), -1)) >= 0:
        return _unheaded(blocks[at + 1 :], "alternatives")
    lead_ins = runs(blocks, _leads_an_option)
    before = blocks[: blocks.index(lead_ins[0][0])] if lead_ins else blocks
    if lead_ins and not any(node.kind in ("list", "table") for node in before):
        return [option for first, *following in lead_ins for option in _led_in(first, following, stance)]
    for node in before:
        if node.kind == "list":
            break
        if node.kind == "table" and (node is blocks[0] or names_options(node) or compares(node)):
            return options_in_table(node)
    return prose.paragraphs(list(takewhile(lambda node: not options.chooses(node), blocks)), stance)


def _ends_the_argument(node: Node) -> bool:
    return not node.rest and not headings.is_field(node.label) and headings.stance_of(node.label) is not None


def _led_in(first: Node, following: Sequence[Node], stance: Stance) -> list[Option]:
    """One option, or several if the lead-in only puts a question to a list of them."""
    option = options.from_block(first, following)
    name = options.named(first.label, first.line)
    items = following[0].children if following and not (first.rest or name.id or name.verdict) else []
    if stance != "options" or len(items) < 2 or not all(item.label and not is_aside(item.label) for item in items):
        return [option]
    return [replace(options.from_block(item), position=n) for n, item in enumerate(items, start=1)]


def _leads_an_option(node: Node) -> bool:
    if node.kind != "paragraph" or not node.label:
        return False
    if options.numbered_kind(node.label) or headings.name_of(node.label) == "alternative":
        return True
    is_emphasised = node.label[-1] in "*_~)"
    is_heading = is_aside(node.label) or headings.stance_of(node.label) or cues.HAS_CHOSEN.search(node.label)
    return is_emphasised and not is_heading and not cues.EXPLAINS.match(plain(node.label))


def has_verdicts(table: Node) -> bool:
    """Whether the table rules on options by itself, whatever heading it is under."""
    header = _header(_upright(table))
    if any(means(headings.WHY_IT_LOST, name) for name in header[1:]):
        return names_options(_upright(table))
    if not any(means(headings.VERDICT, name) for name in header[1:]):
        return False
    return any(means(_OPTION_COLUMN, name) for name in header[:2]) or "verdict" in map(name_of, header)


def names_options(table: Node) -> bool:
    return any(means(_OPTION_COLUMN, name) or means(_NAME_COLUMN, name) for name in _header(table)[:2])


def compares(table: Node) -> bool:
    """Whether the options are its columns. Such a table is there to show the winner among them."""
    header = _header(table)
    if table.kind != "table" or len(header) < 3 or any(map(options.part_named, header[1:])):
        return False
    if means(_CRITERIA, header[0]) or any(options.numbered_kind(name) for name in header[1:]):
        return True
    return not header[0] and any(headings.is_field(row.children[0].text) for row in table.children[1:])


def options_in_table(table: Node) -> list[Option]:
    table = _upright(table)
    header = _header(table)
    return [_row_option(header, row) for row in table.children[1:] if len(row.children) == len(header)]


def decision_log(table: Node) -> list[tuple[Node, Node]]:
    """In a log with a decision to a row: each row's cell of what was chosen, and its cell of what was not."""
    header = _header(table)
    chosen = [n for n, name in enumerate(header) if means(headings.DECISION, name)]
    others = [n for n, name in enumerate(header) if n and means(_REJECTED_COLUMN, name)]
    if not chosen or not others or others[0] < chosen[-1]:
        return []
    whole = (row.children for row in table.children[1:] if len(row.children) == len(header))
    return [(cells[chosen[-1]], cells[others[0]]) for cells in whole]


def _upright(table: Node) -> Node:
    """The table with an option to a row."""
    if not compares(table):
        return table
    corner, *names = table.children[0].children
    grid = [[Node("cell", corner.line, "Option"), *names], *(row.children for row in table.children[1:])]
    columns = zip(*grid, strict=False)
    return Node("table", table.line, parsed=[Node("row", table.line, parsed=list(cells)) for cells in columns])


def _header(table: Node) -> list[str]:
    return [cell.text for cell in table.children[0].children] if table.children else []


def _row_option(header: list[str], row: Node) -> Option:
    cells = [cell.text for cell in row.children]
    is_numbered = options.is_only_a_number(cues.marked_verdict(cells[0])[1])
    has_id = len(cells) > 1 and is_numbered and not means(headings.IN_FAVOUR, header[1])
    if has_id and (_ID_COLUMN.fullmatch(name_of(header[0])) or means(_OPTION_COLUMN, header[0])):
        option, read = options.titled(cells[0], row.line, cells[1]), 2
    else:
        option, read = options.named(cells[0], row.line), 1
    for label, text in zip(header[read:], map(plain, cells[read:]), strict=True):
        if means(headings.WHY_IT_LOST, label) and re.fullmatch(r"\W*(n/a)?\W*", text, re.I):
            option.verdict = cues.marked_verdict(text)[0] or option.verdict or "open"
        elif options.part_named(label):
            options.add_field(option, label, text)
        if name_of(label) in ("notes", "note", "comment", "comments") or means(headings.REASON, label):
            verdict, _ = cues.opening_verdict(text) if text[:1].isalpha() else (None, "")
            option.verdict = option.verdict or verdict
            options.add(option, "ignored" if means(headings.REASON, label) else "prose", text)
    return option
