"""Markdown's blocks, through markdown-it-py, with each paragraph's lead-in found: `**Decision:** ...`."""

import re
from collections.abc import Iterator
from functools import partial

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ghost_es.intake.text import joined
from ghost_es.intake.tree import MAX_DEPTH, Node, TooDeep, Unparsed, item, section

_BLOCKS = MarkdownIt("commonmark", {"html": False, "maxNesting": MAX_DEPTH + 2}).enable("table").disable("inline")

# Code is matched along with comments and headings, so that one inside it is passed over.
_FENCED = r"^[ \t>]*(?:[-*+] +|\d+\. +)?(?P<fence>`{3,}+|~{3,}+)[^`\n]*\n(?s:.*?)(?:^[ \t>]*(?P=fence)[`~]* *$|\Z)"
_CODE_OR_COMMENT = re.compile(rf"{_FENCED}|`[^`\n]*`|(?P<comment><!--(?s:.*?)(?:-->|\Z))", re.M)
_CODE_OR_HEADING = re.compile(rf"{_FENCED}|^(?P<level>#{{1,6}})[ \t](?P<heading>.*)", re.M)

# An underlined or indented heading would change the outline, and absurd nesting has to be reported.
_CANNOT_WAIT = re.compile(rf"(?<=.)\n {{0,3}}(?:=+|-+) *(?:\n|\Z)|\n {{0,3}}#|\n[-+*>.\d \t]{{{MAX_DEPTH}}}")

_EMPHASISED = re.compile(
    r"""(?P<label> (?:[^\w\s*~`"'(\[]{1,3}\ ?|\d{1,2}[.)]\ |\(?[a-z]\)\ )?  # an emoji or a number may come first
            (?P<mark>\*\*\*|\*\*|__|~~|\*|_) (?=\S) .{1,240}? (?<=\S) (?P=mark) (?![\w*])
            (?:\ ?\([^()]{1,40}\)(?=\ ?(?:[:—–]|-\ |$)))? )             # and a note may follow: (chosen)
        \ ?(?:[:.](?=\ |$)|[—–]|-{1,2}(?=\ ))?""",
    re.X | re.I,
)
_PLAIN = re.compile(r"(?P<label>[^\W\d][\w'’-]*(?: [\w'’#/-]+| ?\([^():]*\)){0,4}) ?:(?= |$)")
# Obsidian's and GitHub's `[!warning] Title`, MkDocs's `!!! warning "Title"` and Docusaurus's `:::warning[Title]`.
_CALLOUT = re.compile(r"""(?:\[!\w+\][+-]?|(?:!!!|\?\?\?\+?|:::+) ?\w+) ?["\[]?(?P<title>.*?)["\]]?""")
_BOLD_FIELD = re.compile(r"\W{0,3}(\*\*|__)[^*]{1,80}?(:\1|\1 ?:)")
_BOLD_LINE = re.compile(r"\W{0,3}(\*\*|__)[^*]+\1:?")
_PLAIN_FIELD = re.compile(
    r"((approach|option|alternative) \w{1,2}|verdict|status|date|decision|rationale|reasons?|refutations?|salvage"
    r"|created|(last[ -])?(updated|modified)|resolution|superseded[ -]by"
    r"|sketch|pros?|cons?|chosen( \w+)?|rejected( \w+)?|why( not| rejected)?|alternatives?( \w+)?) ?:( |$)",
    re.I,
)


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


def paragraphs(text: str, line: int) -> list[Node]:
    """People stack fields on consecutive lines, which makes them one paragraph to a parser. Part them again."""
    lines = [part.strip() for part in text.removesuffix(":::").strip().split("\n")]
    if callout := _CALLOUT.fullmatch(lines[0]):
        return titled(callout["title"], paragraphs("\n".join(lines[1:]), line + 1) if lines[1:] else [], line)
    starts = [0, *(n for n in range(1, len(lines)) if _starts_anew(lines[n], lines[n - 1]))]
    nodes = []
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        if end - start > 1 and _is_flat_heading(lines[start], lines[start + 1]):
            nodes.append(paragraph(lines[start], line + start))
            start += 1
        nodes.append(paragraph(" ".join(lines[start:end]), line + start))
    return nodes


def titled(title: str, body: list[Node], line: int) -> list[Node]:
    """A callout's title is a lead-in to its first paragraph."""
    if not title:
        return body
    opening = [node for node in body[:1] if node.kind == "paragraph" and not node.label]
    rest = "".join(node.text for node in opening)
    return [Node("paragraph", line, joined([title, rest]), title.strip("*"), rest), *body[len(opening) :]]


def paragraph(text: str, line: int) -> Node:
    if lead_in := _EMPHASISED.match(text) or _PLAIN.match(text):
        return Node("paragraph", line, text, lead_in["label"], text[lead_in.end() :].strip())
    return Node("paragraph", line, text, rest=text)


def _starts_anew(line: str, previous: str) -> bool:
    if ":" not in line:
        return False
    if _BOLD_FIELD.match(line):
        return True
    # A sentence can wrap just before "reason:", so a field in lower case has to follow the end of something.
    follows_an_end = not previous[-1:].isalpha() or ":" in previous or line.lower().startswith("verdict")
    return bool(_PLAIN_FIELD.match(line)) and (line[0].isupper() or follows_an_end)


def _is_flat_heading(line: str, following: str) -> bool:
    """`Approach B: Sorted list`, with its description on the very next line."""
    if _BOLD_LINE.fullmatch(line):
        return not following[:1].islower() and bool(re.match(r"\W*(approach|option|alternative) ", line, re.I))
    return len(line) < 70 and bool(re.match(r"(approach|option|alternative) \w{1,2} ?[:.)—–-] *\S", line, re.I))
