"""Where a team's pull requests are kept. All text from there is other people's."""

from collections.abc import Iterator
from datetime import datetime
from typing import Protocol

from msgspec import Struct


class PullRequest(Struct, frozen=True, kw_only=True):
    number: int
    title: str
    description: str
    link: str
    author: str
    is_a_bots: bool
    is_a_strangers: bool
    updated_at: datetime
    rejected_at: datetime | None  # None if it is open, or was merged


class Remark(Struct, frozen=True, kw_only=True):
    author: str
    text: str
    at: datetime
    path: str = ""  # of the file, if it is about a line of the diff


class Forge(Protocol):
    """One repository. Each call may wait for a rate limit, and raises GhostError."""

    def pull_requests(self) -> Iterator[PullRequest]:
        """In any state, the last changed first. Each page is fetched when it is reached."""

    def maintainers_remarks(self, number: int) -> list[Remark]:
        """The oldest first."""

    def diff(self, number: int, max_bytes: int) -> str:
        """Empty if it is larger than that, or is not to be had."""
