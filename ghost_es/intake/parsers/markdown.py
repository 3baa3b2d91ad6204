"""Markdown, through markdown-it-py. Only blocks are parsed here: the rules parse what inline text they read."""

import re
from collections.abc import Iterator
from functools import partial

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ghost_es.intake.parsers.lead_ins import paragraphs
from ghost_es.intake.tree import MAX_DEPTH, Node, TooDeep, Unparsed, item, section

_BLOCKS = MarkdownIt("commonmark", {"html": False, "maxNesting": MAX_DEPTH + 2}).enable("table").disable("inline")

# Code is matched along with comments and headings, so that one inside it is passed over.
_FENCED = r"^[ \t>]*(?:[-*+] +|\d+\. +)?(?P<fence>`{3,}+|~{3,}+)[^`\n]*\n(?s:.*?)(?:^[ \t>]*(?P=fence)[`~]* *$|\Z)"
_CODE_OR_COMMENT = re.compile(rf"{_FENCED}|`[^`\n]*`|(?P<comment><!--(?s:.*?)(?:-->|\Z))", re.M)
_CODE_OR_HEADING = re.compile(rf"{_FENCED}|^(?P<level>#{{1,6}})[ \t](?P<heading>.*)", re.M)

# An underlined or indented heading would change the outline, and absurd nesting has to be reported.
_CANNOT_WAIT = re.compile(rf"(?<=.)\n {{0,3}}(?:=+|-+) *(?:\n|\Z)|\n {{0,3}}#|\n[-+*>.\d \t]{{{MAX_DEPTH}}}")


def parse(text: str) -> Node:
    root = Node("section", 1)
    open_sections = [(0, root)]
    for level, node in _outline(_without_comments(text)):
        while level and open_sections[-1][0] >= level:
            open_sections.pop()
        open_sections[-1][1].parsed.append(node)
        if level:
            open_sections.append((level, node))
    return root


def _without_comments(text: str) -> str:
    if "<!--" not in text:
        return text
    return _CODE_OR_COMMENT.sub(lambda found: "\n" * found[0].count("\n") if found["comment"] else found[0], text)


def _outline(text: str) -> Iterator[tuple[int, Node]]:
    """Cuts the text at its `#` headings, and leaves what is between them for later where that changes nothing."""
    headings = [found for found in _CODE_OR_HEADING.finditer(text) if found["level"]]
    starts = [*(found.start() for found in headings), len(text)]
    yield from _blocks(_tokens(text[: starts[0]], 1))
    line = 1 + text.count("\n", 0, starts[0])
    for found, end in zip(headings, starts[1:], strict=True):
        node, body = section(re.sub(r" #+$", "", found["heading"].strip()), line), text[found.end() : end]
        yield len(found["level"]), node
        if _CANNOT_WAIT.search(body):
            yield from _blocks(_tokens(body, line))
        elif body.strip():
            node.unparsed = Unparsed(body, partial(_parse_later, body, line))
        line += body.count("\n")


def _parse_later(body: str, line: int) -> list[Node]:
    return _children(_tokens(body, line))


def _tokens(text: str, first_line: int) -> Iterator[Token]:
    for token in _BLOCKS.parse(text):
        token.map = token.map and [line + first_line for line in token.map]
        yield token


def _blocks(tokens: Iterator[Token]) -> Iterator[tuple[int, Node]]:
    """The blocks up to the end of the open container, each with its heading level, or 0."""
    for token in tokens:
        if token.nesting < 0:
            return
        if token.level >= MAX_DEPTH:
            raise TooDeep
        line = token.map[0] if token.map else 0
        match token.type:
            case "heading_open":
                yield int(token.tag[1]), section(_inline(tokens), line)
            case "paragraph_open":
                yield from ((0, node) for node in paragraphs(_inline(tokens), line))
            case "fence" | "code_block":
                yield 0, Node("code", line, token.content)
            case "bullet_list_open" | "ordered_list_open":
                yield 0, Node("list", line, is_ordered=token.tag == "ol", parsed=_children(tokens))
            case "list_item_open":
                yield 0, item(_children(tokens), line)
            case "table_open":
                yield 0, Node("table", line, parsed=_children(tokens))
            case "tr_open":
                yield 0, Node("row", line, parsed=_children(tokens))
            case "th_open" | "td_open":
                yield 0, Node("cell", line, _inline(tokens))
            case _ if token.nesting > 0:  # a quotation, or a table's head or body
                yield from ((0, node) for node in _children(tokens))


def _children(tokens: Iterator[Token]) -> list[Node]:
    return [node for _, node in _blocks(tokens)]


def _inline(tokens: Iterator[Token]) -> str:
    content, _close = next(tokens).content, next(tokens)
    return content
