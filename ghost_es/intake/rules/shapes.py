"""How the options under one heading are told apart: the first shape that fits is the one that the author used."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile

from ghost_es.intake.rules import blanks, cues, headings, options, prose, tables, titles
from ghost_es.intake.rules.headings import means
from ghost_es.intake.rules.model import Option, Stance
from ghost_es.intake.text import plain
from ghost_es.intake.tree import Node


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
    is_a_group = len(inner) > 1 or (inner == node.children and any(titles.numbered_kind(n.label) for n in inner))
    is_bare = is_a_group and len(node.children) - len(inner) <= 1 and not titles.numbered_kind(node.label)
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
        if node.kind == "table" and (node is blocks[0] or tables.names_options(node) or tables.compares(node)):
            return tables.rows(node)
    return prose.paragraphs(list(takewhile(lambda node: not options.chooses(node), blocks)), stance)


def _ends_the_argument(node: Node) -> bool:
    return not node.rest and not headings.is_field(node.label) and headings.stance_of(node.label) is not None


def _led_in(first: Node, following: Sequence[Node], stance: Stance) -> list[Option]:
    """One option, or several if the lead-in only puts a question to a list of them."""
    option = options.from_block(first, following)
    name = titles.named(first.label, first.line)
    items = following[0].children if following and not (first.rest or name.id or name.verdict) else []
    if stance != "options" or len(items) < 2 or not all(item.label and not is_aside(item.label) for item in items):
        return [option]
    return [replace(options.from_block(item), position=n) for n, item in enumerate(items, start=1)]


def _leads_an_option(node: Node) -> bool:
    if node.kind != "paragraph" or not node.label:
        return False
    if titles.numbered_kind(node.label) or headings.name_of(node.label) == "alternative":
        return True
    is_emphasised = node.label[-1] in "*_~)"
    is_heading = is_aside(node.label) or headings.stance_of(node.label) or cues.HAS_CHOSEN.search(node.label)
    return is_emphasised and not is_heading and not blanks.EXPLAINS.match(plain(node.label))
