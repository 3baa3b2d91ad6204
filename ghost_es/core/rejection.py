"""Something that was turned down, whether intake found it or somebody recorded it."""

from typing import Literal

from msgspec import Struct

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
