"""How the options under one heading are told apart: the first shape that fits is the one that the author used."""

from collections.abc import Callable, Sequence

from ghost_es.intake.rules import cues, headings, options, prose, tables, titles
from ghost_es.intake.rules.headings import means
from ghost_es.intake.rules.model import Option, Stance
from ghost_es.intake.text import plain
from ghost_es.intake.tree import Node


def options_in(blocks: Sequence[Node], stance: Stance) -> list[Option]:
    own = [node for node in blocks if node.kind != "section"]
    if subheadings := [node for node in blocks if node.kind == "section" and not is_aside(node.label)]:
        listed = _unheaded(own, stance) if stance == "options" or any(n.kind != "paragraph" for n in own) else []
        headed = [option for node in subheadings for option in _subheading(node, stance)]
        is_outline = len(listed) == len(headed) or stance == "options"
        return headed + ([] if is_outline else [o for o in listed if o.verdict == "lost"])
    asides = [node for node in blocks if node.kind == "section"]
    found = _unheaded(own, stance)
    if len(found) == 1:
        options.read_body(found[0], [node for node in asides if headings.is_field(node.label)])
    return found + [Option(plain(n.label), n.line, doubt="this heading names no design") for n in asides]


def is_aside(label: str) -> bool:
    """A heading among options that is not one of them."""
    opening = label.partition(":")[0]
    return (
        headings.is_field(label)
        or any(means(pattern, label) for pattern in (headings.AFTERWORD, headings.RATIONALE, headings.PROBLEM))
        or means(headings.DECISION, opening)
    ) and not means(headings.WHY_IT_LOST, opening if opening != label else "")


def runs(blocks: Sequence[Node], opens: Callable[[Node], bool]) -> list[list[Node]]:
    """Each block that opens an option, with the blocks after it that belong to it."""
    found: list[list[Node]] = []
    is_open = False
    for node in blocks:
        if opens(node):
            found.append([node])
            is_open = node.kind == "paragraph"
        elif is_open := is_open and node.kind != "section" and not _chooses(node):
            found[-1].append(node)
    return found


def _chooses(node: Node) -> bool:
    """ "Decision: Option A" after the last option is about all of them, unlike "Decision: rejected"."""
    return means(headings.DECISION, node.label) and not options.is_bare_verdict(node.rest)


def _subheading(node: Node, stance: Stance) -> list[Option]:
    inner_stance = headings.stance_of(node.label)
    inner = [child for child in node.children if child.kind == "section" and not is_aside(child.label)]
    is_category = len(inner) > 1 and len(node.children) - len(inner) <= 1 and not titles.numbered_kind(node.label)
    if (is_category or inner_stance) and (found := options_in(node.children, inner_stance or stance)):
        if any(not option.doubt for option in found):
            for option in found:
                option.verdict = option.verdict or ("lost" if inner_stance == "rejected" else None)
            return found
    option = options.from_block(node)
    if stance == "mixed" and not _reads_as_alternative(node, option):
        option.doubt = "it argues for the chosen design"
    elif cues.EXPLAINS.match(plain(node.label)):
        option.doubt = "it explains the chosen design"
    return [option]


def _reads_as_alternative(node: Node, option: Option) -> bool:
    text = " ".join(option.description[:2] + option.objections[:1])
    return bool(
        option.id
        or option.verdict
        or cues.COMMANDS.match(option.title)
        or cues.PROPOSES.search(plain(node.label))
        or cues.PROPOSES.search(text)
        or cues.SUPPOSES.search(f"{plain(node.label)} {text}")
    )


def _unheaded(blocks: Sequence[Node], stance: Stance) -> list[Option]:
    lead_ins = runs(blocks, _leads_an_option)
    before = blocks[: blocks.index(lead_ins[0][0])] if lead_ins else blocks
    if lead_ins and not any(node.kind in ("list", "table") for node in before):
        return [options.from_block(first, following) for first, *following in lead_ins]
    for node in before:
        if node.kind == "list":
            break
        if node.kind == "table" and (node is blocks[0] or tables.names_options(node)) and (rows := tables.rows(node)):
            return rows
    return prose.paragraphs(runs([Node("paragraph", 0), *blocks], lambda node: not node.line)[0][1:], stance)


def _leads_an_option(node: Node) -> bool:
    if node.kind != "paragraph" or not node.label:
        return False
    if titles.numbered_kind(node.label) or headings.name_of(node.label) == "alternative":
        return True
    is_emphasised = node.label[-1] in "*_~)"
    return is_emphasised and not is_aside(node.label) and not headings.stance_of(node.label)
