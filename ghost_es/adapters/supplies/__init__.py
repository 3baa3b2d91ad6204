"""What a ghost is given beyond the system: the team's code and the plan's packages.

Both are kept in cache/, named by what the log says of them, and are fetched again when they are not there.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def staging_in(cache: Path) -> Iterator[Path]:
    """A folder to fill and then rename. What the cache held before goes, so that it never keeps more than one."""
    shutil.rmtree(cache, ignore_errors=True)
    (staging := cache / "partial").mkdir(parents=True)
    try:
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def keep_as(staging: Path, place: Path) -> None:
    os.sync()  # or a power cut could leave a folder of empty files
    staging.rename(place)
