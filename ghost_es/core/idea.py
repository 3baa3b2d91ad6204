"""A rejected design as intake found it, and the record of any rejection."""

from typing import Literal

from msgspec import Struct

BY_HAND = "ghost-es reject"  # shown as the source of one that has none
DOCUMENT_SUFFIXES = {".md", ".markdown", ".mdx", ".rst", ".txt", ".adoc", ".asciidoc"}


class Idea(Struct, frozen=True, kw_only=True):
    key: str
    source: str  # empty if it was recorded by hand, and is in no document
    line: int
    approach: str  # its own ID in the document, else its title
    title: str
    sketch: str
    reasons: tuple[str, ...]  # word for word
    chosen: str  # what won instead: its title and a few sentences; empty if the document does not say
    problem: str  # what the document was solving
    verdict: Literal["kill", "kill-with-salvage"]
    date: str  # YYYY-MM-DD
    proposed_by: Literal["", "maintainer", "stranger"] = ""  # empty unless it is a pull request


Authority = Literal["human", "invariant", "council"]
Kind = Literal["idea", "assumption", "approach", "path"]


class Rejection(Struct, frozen=True, kw_only=True):
    id: str  # an idea's is its key
    kind: Kind = "idea"
    title: str
    sketch: str
    reason: str
    chosen: str = ""
    authority: Authority
    source: str  # its document, or who recorded it
    date: str  # YYYY-MM-DD
    context: str = ""
    related: tuple[str, ...] = ()
    expires_at: int | None = None
