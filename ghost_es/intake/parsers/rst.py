"""reStructuredText, through docutils. Inline markup is respelled as Markdown, which it nearly is already."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, cast

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser

from ghost_es.intake.parsers.markdown import paragraph, paragraphs, titled
from ghost_es.intake.source import MAX_BYTES, Unreadable
from ghost_es.intake.tree import MAX_DEPTH, Node, TooDeep, item, section

_INTERPRETED = re.compile(r"``.+?``|(?::(?P<role>[\w:+-]{1,30}):)?`[!~]?(?P<words>[^`]+)`_{0,2}| \[[\w#*-]+\]_", re.S)


class _Verbatim:
    """An Inliner that leaves markup as it is. Parsing that is much of docutils' time, and few paragraphs are read."""

    def init_customizations(self, settings: Any) -> None:
        pass

    def adjust_uri(self, uri: str) -> str:
        return uri

    def parse(self, text: str, lineno: int, memo: Any, parent: Any) -> tuple[list[Any], list[Any]]:
        return [nodes.Text(text)], []


def parse(text: str) -> Node:
    document = utils.new_document("", _settings())
    try:
        Parser(inliner=cast(Any, _Verbatim())).parse(text, document)
    except RecursionError as error:
        raise TooDeep from error
    except Exception as error:  # docutils reports most bad markup, but trips over some
        raise Unreadable(f"docutils cannot parse it ({type(error).__name__})") from error
    return Node("section", 1, parsed=list(_blocks(document.children, 0)))


@cache
def _settings() -> Any:
    settings = frontend.get_default_settings(Parser)
    settings.report_level = settings.halt_level = 5  # Sphinx's directives are errors to docutils, and not our concern
    settings.file_insertion_enabled = settings.raw_enabled = False  # a document must not make us open a file or URL
    settings.syntax_highlight = "none"
    settings.line_length_limit = MAX_BYTES
    return settings


def _blocks(elements: Iterable[nodes.Node], depth: int) -> Iterator[Node]:
    if depth >= MAX_DEPTH:
        raise TooDeep
    for element in elements:
        inner, line = _blocks(element.children, depth + 1), _line(element)
        match element:
            case nodes.section():
                node = section(_markdown(element[0]), max(1, (element[0].line or 0) - 1))  # that was the underline's
                node.parsed = list(inner)
                yield node
            case nodes.paragraph() | nodes.line():
                yield from paragraphs(_markdown(element), line)
            case nodes.literal_block() | nodes.doctest_block():
                yield Node("code", line, element.astext())
            case nodes.bullet_list() | nodes.enumerated_list() | nodes.definition_list() | nodes.field_list():
                yield Node("list", line, is_ordered=isinstance(element, nodes.enumerated_list), parsed=list(inner))
            case nodes.list_item():
                yield item(list(inner), line)
            case nodes.definition_list_item():
                yield item([paragraph(f"**{_markdown(element[0]).strip('*')}**", line), *inner], line)
            case nodes.field():
                yield paragraph(f"**{_markdown(element[0])}:** {_markdown(element[1])}", line)
            case nodes.admonition() | nodes.topic() | nodes.sidebar() if isinstance(element[0], nodes.title):
                yield from titled(_markdown(element[0]), list(inner), line)
            case nodes.table():
                yield Node("table", line, parsed=list(inner))
            case nodes.row():
                yield Node("row", line, parsed=[Node("cell", line, _markdown(cell)) for cell in element.children])
            case nodes.system_message() | nodes.footnote() | nodes.citation() | nodes.Invisible() | nodes.TextElement():
                pass
            case _:
                yield from inner


def _line(element: nodes.Node) -> int:
    while not element.line and element.children:
        element = element.children[0]
    return element.line or 1


def _markdown(element: nodes.Node) -> str:
    text = re.sub(r"^#[.)] ", "", element.astext())  # docutils leaves the mark on a list item that is badly indented
    return _INTERPRETED.sub(_respell, text)


def _respell(found: re.Match[str]) -> str:
    if found["words"] is None:
        return found[0] if found[0].startswith("``") else ""
    words, has_target, _ = found["words"].partition("<")
    if found["role"] in ("pep", "rfc") and not has_target:
        return f"{found['role'].upper()} {words}"
    return words.strip() if found[0].endswith("_") else f"`{words.strip()}`"
