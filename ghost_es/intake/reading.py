"""What comes of reading one document."""

from msgspec import Struct

from ghost_es.core.idea import Idea


class Unreadable(Exception):
    """This file is skipped. The message says why."""


class Candidate(Struct, frozen=True):
    """Something that looked like a design, and why it was taken as an idea or left."""

    line: int
    title: str
    taken: bool
    why: str
    won: bool = False


class Reading(Struct, frozen=True):
    """Depends on the file's slug and content only. Where the file lies, and so `Idea.source`, is left to the scan."""

    ideas: tuple[Idea, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    failure: str = ""
    date: str = ""
    adopts: tuple[frozenset[str], ...] = ()  # the words of each thing that an accepted document chooses
    names: tuple[frozenset[str], ...] = ()  # the words of each idea's title
