"""The small tree that every format is parsed into, and that the rules are written against."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal, NamedTuple

from ghost_es.intake.source import Unreadable
from ghost_es.intake.text import standing

MAX_DEPTH = 40

Kind = Literal["section", "paragraph", "list", "item", "table", "row", "cell", "code"]


class TooDeep(Unreadable):
    def __init__(self) -> None:
        super().__init__(f"nested more than {MAX_DEPTH} levels deep")


class Unparsed(NamedTuple):
    text: str
    parse: Callable[[], list["Node"]]


@dataclass(slots=True, eq=False)
class Node:
    """All text but code is inline Markdown, whatever the format of the file.

    A heading and a lead-in such as `**Decision:**` do the same job, so both are a `label`. Then `rest` is what
    follows the lead-in, and `text` is the two together, as written.

    Most of a design document is about the winner, so a section's own text may wait `unparsed` until a rule asks.
    """

    kind: Kind
    line: int
    text: str = ""
    label: str = ""
    rest: str = ""
    parsed: list["Node"] = field(default_factory=list)
    unparsed: Unparsed | None = None
    is_ordered: bool = False  # of a list, whose items can then be named by number

    @property
    def children(self) -> list["Node"]:
        if self.unparsed:
            self.parsed, self.unparsed = self.unparsed.parse() + self.parsed, None
        return self.parsed

    @property
    def subsections(self) -> list["Node"]:
        return [node for node in self.parsed if node.kind == "section"]

    def skim(self, is_promising: Callable[[str], bool]) -> list["Node"]:
        """The children, or only the subsections if the text above them is not worth parsing."""
        return self.parsed if self.unparsed and not is_promising(self.unparsed.text) else self.children


def section(heading: str, line: int) -> Node:
    return Node("section", line, text=heading, label=heading)


def item(blocks: list[Node], line: int) -> Node:
    """A list item's first paragraph is its own text."""
    if blocks and (first := blocks[0]).kind == "paragraph":
        return Node("item", line, first.text, first.label, first.rest, blocks[1:])
    return Node("item", line, parsed=blocks)


def walk(nodes: Iterable[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        if node.children:
            yield from walk(node.children)


def outline(node: Node) -> Iterator[Node]:
    for subsection in node.subsections:
        yield subsection
        yield from outline(subsection)


def unlisted(nodes: Iterable[Node]) -> Iterator[Node]:
    """The nodes, with each list's items in its place: a field is a field, with or without a bullet."""
    for node in nodes:
        yield from node.children if node.kind == "list" else [node]


def passages(nodes: Iterable[Node], most: int | None = None) -> Iterator[str]:
    """The prose in the nodes, a paragraph or an item at a time."""
    texts = (standing(node.text) for node in walk(nodes) if node.kind in ("paragraph", "item"))
    return islice(filter(None, texts), most)
