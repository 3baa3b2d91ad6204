"""Tables of options: one a row, or, in a comparison, one a column."""

import re

from ghost_es.intake.rules import headings, options, titles, verdicts
from ghost_es.intake.rules.headings import means, name_of
from ghost_es.intake.rules.model import Option
from ghost_es.intake.text import plain
from ghost_es.intake.tree import Node

_OPTION_COLUMN = re.compile(rf"(?:\w+ )?(?:{titles.KIND}e?s?|strategy|pattern)(?: considered| rejected)?")
_NAME_COLUMN = re.compile(r"name|title|library|tool|technology|framework|package|method|format|mechanism")
_ID_COLUMN = re.compile(r"|id|no|nr")
_CRITERIA = re.compile(r"criteri(?:a|on)|aspect|dimension|factor|feature|metric|requirement|property|concern|attribute")
_REJECTED_COLUMN = re.compile(r"(?:\w+ )?alternatives?(?: \w+){0,2}")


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
    if means(_CRITERIA, header[0]) or any(titles.numbered_kind(name) for name in header[1:]):
        return True
    return not header[0] and any(headings.is_field(row.children[0].text) for row in table.children[1:])


def rows(table: Node) -> list[Option]:
    table = _upright(table)
    header = _header(table)
    return [_option(header, row) for row in table.children[1:] if len(row.children) == len(header)]


def decisions(table: Node) -> list[tuple[Node, Node]]:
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


def _option(header: list[str], row: Node) -> Option:
    cells = [cell.text for cell in row.children]
    is_numbered = titles.is_only_a_number(verdicts.marked(cells[0])[1])
    has_id = len(cells) > 1 and is_numbered and not means(headings.IN_FAVOUR, header[1])
    if has_id and (_ID_COLUMN.fullmatch(name_of(header[0])) or means(_OPTION_COLUMN, header[0])):
        option, read = options.titled(cells[0], row.line, cells[1]), 2
    else:
        option, read = titles.named(cells[0], row.line), 1
    for label, text in zip(header[read:], map(plain, cells[read:]), strict=True):
        if means(headings.WHY_IT_LOST, label) and re.fullmatch(r"\W*(n/a)?\W*", text, re.I):
            option.verdict = verdicts.marked(text)[0] or option.verdict or "open"
        elif options.part_named(label):
            options.add_field(option, label, text)
        if name_of(label) in ("notes", "note", "comment", "comments") or means(headings.REASON, label):
            verdict, _ = verdicts.stated(text) if text[:1].isalpha() else (None, "")
            option.verdict = option.verdict or verdict
            options.add(option, "ignored" if means(headings.REASON, label) else "prose", text)
    return option
