"""How the options under one heading are told apart: the first shape that fits is the one that the author used."""

import re
from collections.abc import Callable, Sequence
from itertools import takewhile

from ghost_es.intake.rules import Option, Stance, cues, headings, options, prose
from ghost_es.intake.rules.headings import means, name_of
from ghost_es.intake.rules.likeness import MAX_OPTIONS, mentions, overlap, words
from ghost_es.intake.text import joined, plain
from ghost_es.intake.tree import Node

_OF_ALL = re.compile(r"^(?:[^.]*\. )?(?:both|either|neither|all \w+|which)\b|^[^.]*\b(?:compar|vs\b|versus)", re.I)
_OPTION_COLUMN = re.compile(rf"(?:\w+ )?(?:{options.KIND}e?s?|strategy)(?: considered| rejected)?")
_PRODUCT_COLUMN = re.compile("pattern|library|tool|technology|framework|package|method|format|mechanism")
_MARKS_THE_WINNER = re.compile(r"(?:^\W*|\()(?:chosen|selected|recommended)(?:\)|\W*$)", re.I)
_ID_COLUMN = re.compile(r"|id|no|nr")


def options_in(blocks: Sequence[Node], stance: Stance) -> list[Option]:
    own = [node for node in blocks if node.kind != "section"]
    sections = [node for node in blocks if node.kind == "section"]
    subheadings = [node for node in sections if not is_aside(node.label)]
    designs = [node for node in subheadings if not appraises(node)]
    found = [] if designs else _unheaded(own, stance)
    if subheadings and all(option.doubt for option in found):  # "Problems with polling" may be all that names it
        found = _headed(subheadings if appraises(subheadings[0]) else designs, stance)
        add_cons(found, sections)
        if all(option.doubt for option in found):
            return _unheaded(own, stance) + found
        _doubt_outsiders(found, _unheaded(own, stance) if stance == "options" else [])
        return found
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
    return [option for node in subheadings for option in _category(node, stance) or [options.from_block(node)]]


def _doubt_outsiders(found: Sequence[Option], listed: Sequence[Option]) -> None:
    """Beside the options' headings stand others, which compare them or describe parts of the winner."""
    names = [words(option.title) for option in listed[:MAX_OPTIONS] if option.position]
    are_numbered = sum(1 for option in found if option.id) > 1
    for at, option in enumerate(found[:MAX_OPTIONS]):
        said = joined([option.title, *option.description, *option.objections])
        if option.id or option.verdict or option.doubt or option.is_called_alternative:
            continue
        if are_numbered or (names and not any(overlap(words(option.title), name) >= 0.5 for name in names)):
            option.doubt = "it is not one of the options that are numbered or listed"
        elif at > 1 and (_OF_ALL.search(said) or sum(1 for o in found[:at] if mentions(said, o.title)) > 1):
            option.doubt = "it compares the options before it"


def _category(node: Node, stance: Stance) -> list[Option]:
    """The options under a subheading that only groups them."""
    own_stance = headings.stance_of(node.label)
    inner = [child for child in node.subsections if not is_aside(child.label)]
    is_a_group = len(inner) > 1 or (inner == node.children and any(options.numbered_kind(n.label) for n in inner))
    is_bare = is_a_group and len(node.children) - len(inner) <= 1 and not options.numbered_kind(node.label)
    members = options_in(node.children, own_stance or stance) if own_stance or is_bare else []
    for place, option in enumerate(members, start=1):
        option.is_called_alternative |= own_stance in ("alternatives", "rejected")
        option.verdict = option.verdict or ("lost" if own_stance == "rejected" else None)
        option.position = place if stance == "options" else option.position  # each group is a question of its own
    return members if any(not option.doubt for option in members) else []


def _unheaded(blocks: Sequence[Node], stance: Stance) -> list[Option]:
    lead_ins = runs(blocks, _leads_an_option)
    before = blocks[: blocks.index(lead_ins[0][0])] if lead_ins else blocks
    if lead_ins and not any(node.kind in ("list", "table") for node in before):
        return [options.from_block(first, following) for first, *following in lead_ins]
    for node in before:
        if node.kind == "list":
            break
        if node.kind == "table" and (_names_options(node) or (node is blocks[0] and _appraises_rows(node))):
            return options_in_table(node)
    return prose.paragraphs(list(takewhile(lambda node: not options.chooses(node), blocks)), stance)


def _leads_an_option(node: Node) -> bool:
    if node.kind != "paragraph" or not node.label:
        return False
    if options.numbered_kind(node.label) or headings.name_of(node.label) == "alternative":
        return True
    is_emphasised = node.label[-1] in "*_~)"
    is_heading = is_aside(node.label) or headings.stance_of(node.label) or cues.HAS_CHOSEN.search(node.label)
    return is_emphasised and not is_heading and not cues.EXPLAINS.match(plain(node.label))


def has_verdicts(table: Node) -> bool:
    """Whether the table gives verdicts on designs, whatever heading it is under. A tool's "Status" is none."""
    columns = _header(table)[1:]
    if any(means(headings.WHY_IT_LOST, name) or name_of(name) == "verdict" for name in columns):
        return _names_options(table)
    return any(means(headings.VERDICT, name) for name in columns) and means(_OPTION_COLUMN, _subject(table))


def _appraises_rows(table: Node) -> bool:
    """With no column such as Cons or Notes, its rows may be reviewers, or the criteria of a comparison."""
    return any(options.part_named(name) not in (None, "verdict") for name in _header(table)[1:])


def _names_options(table: Node) -> bool:
    return means(_OPTION_COLUMN, _subject(table)) or means(_PRODUCT_COLUMN, _subject(table))


def _subject(table: Node) -> str:
    return next((name for name in _header(table) if not _ID_COLUMN.fullmatch(name_of(name))), "")


def options_in_table(table: Node) -> list[Option]:
    header = _header(table)
    return [_row_option(header, row) for row in table.children[1:] if len(row.children) == len(header)]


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
        if _MARKS_THE_WINNER.search(text):
            option.verdict = "won"
    return option
