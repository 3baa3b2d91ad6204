"""A ghost's code, as text."""

import re
from itertools import islice
from pathlib import Path

from ghost_es.core.text import printable, redact
from ghost_es.storage.files import plain_files

CODE = re.compile(r"\.(py|sh|bash|[cm]?js|tsx?|go|rs|c|h|cc|cpp|java|kt|rb|pl|lua|php|swift|sql|awk)$")
FOREIGN = {"node_modules", "site-packages", ".venv", ".git", "target"}
MAX_FILES, MAX_FILE_BYTES = 60, 100_000


def sources(build: Path, transcript: str = "") -> dict[str, str]:
    """The design's own files first: those near the top that the builder spoke of, and run.sh after them."""
    found = (path for path in plain_files(build) if CODE.search(path.name))
    paths = list(islice((path for path in found if FOREIGN.isdisjoint(path.relative_to(build).parts)), MAX_FILES))
    paths.sort(key=lambda path: (len(path.parts), path.name == "run.sh", path.name not in transcript))
    return {printable(path.relative_to(build).as_posix()): _start_of(path) for path in paths}


def without_comments(code: str) -> str:
    """A comment can claim what the code does not do. A string that is assigned or printed stays."""
    code = re.sub(r'^[ \t]*r?""".*?"""[ \t]*$', "", code, flags=re.DOTALL | re.MULTILINE)
    return re.sub(r"(?:^[ \t]*|[ \t]{2})(?:#|//)[ \t].*$", "", code, flags=re.MULTILINE)


def _start_of(path: Path) -> str:
    with path.open("rb") as file:
        return redact(printable(file.read(MAX_FILE_BYTES).decode(errors="replace")))
