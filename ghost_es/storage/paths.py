"""A path as a person wrote it."""

import os
from pathlib import Path


def user_path(written: str | Path) -> Path:
    """A `~name` that is no user's is an ordinary name, as it is to a shell. Path.expanduser would raise."""
    return Path(os.path.expanduser(written))  # noqa: PTH111
