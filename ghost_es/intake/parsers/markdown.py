"""Markdown, through markdown-it-py. Only blocks are parsed here; the rules parse the few inline runs that they read."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ghost_es.intake.parsers.lead_ins import paragraphs
from ghost_es.intake.tree import MAX_DEPTH, Node, TooDeep, item, section

_BLOCKS = MarkdownIt("commonmark", {"html": False, "maxNesting": MAX_DEPTH + 2}).enable("table").disable("inline")

# Code is matched too, so that a comment mark inside it is passed over.
_CODE_OR_COMMENT = re.compile(
    r"^ *(?P<fence>```|~~~)[^`\n]*\n.*?(?:^ *(?P=fence)|\Z)|`[^`\n]*`|(?P<comment><!--.*?(?:-->|\Z))", re.S | re.M
)


def parse(text: str) -> Node:
    root = Node("section", 1)
    open_sections = [(0, root)]
    for level, node in _blocks(iter(_BLOCKS.parse(_without_comments(text)))):
        while level and open_sections[-1][0] >= level:
            open_sections.pop()
        open_sections[-1][1].children.append(node)
        if level:
            open_sections.append((level, node))
    return root


def _without_comments(text: str) -> str:
    if "<!--" not in text:
        return text
    return _CODE_OR_COMMENT.sub(lambda found: "\n" * found[0].count("\n") if found["comment"] else found[0], text)


def _blocks(tokens: Iterator[Token]) -> Iterator[tuple[int, Node]]:
    """The blocks up to the end of the open container, each with its heading level, or 0."""
    for token in tokens:
        if token.nesting < 0:
            return
        if token.level >= MAX_DEPTH:
            raise TooDeep
        line = token.map[0] + 1 if token.map else 0
        match token.type:
            case "heading_open":
                yield int(token.tag[1]), section(_inline(tokens), line)
            case "paragraph_open":
                yield from ((0, node) for node in paragraphs(_inline(tokens), line))
            case "fence" | "code_block":
                yield 0, Node("code", line, token.content)
            case "bullet_list_open" | "ordered_list_open":
                yield 0, Node("list", line, children=_children(tokens))
            case "list_item_open":
                yield 0, item(_children(tokens), line)
            case "table_open":
                yield 0, Node("table", line, children=_children(tokens))
            case "tr_open":
                yield 0, Node("row", line, children=_children(tokens))
            case "th_open" | "td_open":
                yield 0, Node("cell", line, _inline(tokens))
            case _ if token.nesting > 0:  # a quotation, or a table's head or body
                yield from ((0, node) for node in _children(tokens))


def _children(tokens: Iterator[Token]) -> list[Node]:
    return [node for _, node in _blocks(tokens)]


def _inline(tokens: Iterator[Token]) -> str:
    content, _close = next(tokens).content, next(tokens)
    return content
