"""What the three automatic gates have in common."""

from typing import Literal

# In passing, a gate does the least that proves its point. Asked for, it may take longer and say more.
Occasion = Literal["in passing", "asked for", "for the timer"]


class NotProved(Exception):
    """A gate's own check failed."""
