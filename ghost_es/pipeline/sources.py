"""A ghost's own code, as text. An agent may leave thousands of files, so these are chosen among them."""

import re
from collections import defaultdict
from itertools import chain, islice, zip_longest
from pathlib import Path, PurePath

from ghost_es.core.text import printable, redact
from ghost_es.storage.files import plain_files

CODE = re.compile(r"\.(py|sh|bash|[cm]?js|tsx?|go|rs|c|h|cc|cpp|java|kt|rb|pl|lua|php|swift|sql|awk)$")
FOREIGN = {"node_modules", "site-packages", ".venv", ".git", "target", "vendor", "vendored", "_vendor", "third_party"}
MAX_LISTED, MAX_FILES, MAX_FILE_BYTES, MAX_CHARS = 20_000, 60, 100_000, 150_000


def sources(build: Path, transcript: str = "") -> dict[str, str]:
    """run.sh, what it leads to, and then a turn for each folder. Those near the top that the builder spoke of lead."""
    found = (path.relative_to(build) for path in plain_files(build) if CODE.search(path.name))
    paths = list(islice((path for path in found if FOREIGN.isdisjoint(path.parts)), MAX_LISTED))
    by_stem, by_folder = defaultdict[str, list[PurePath]](list), defaultdict[PurePath, list[PurePath]](list)
    for path in paths:
        by_stem[path.stem].append(path)
        by_folder[path.parent].append(path)
    in_turns = filter(None, chain.from_iterable(zip_longest(*by_folder.values())))
    named = [path for path in by_stem["run"] if path == PurePath("run.sh")]
    read: dict[PurePath, str] = {}
    while len(read) < MAX_FILES and sum(map(len, read.values())) < MAX_CHARS:
        if not (chosen := named.pop(0) if named else next(in_turns, None)):
            break
        if chosen not in read:
            read[chosen] = _start_of(build / chosen)
            words = dict.fromkeys(re.findall(r"[\w-]+", read[chosen]))
            named += [path for word in words for path in by_stem.pop(word, [])[:3]]
    ordered = sorted(read, key=lambda path: (len(path.parts), path.name == "run.sh", path.name not in transcript, path))
    return {printable(path.as_posix()): read[path] for path in ordered}


def without_comments(code: str) -> str:
    """A comment can claim what the code does not do. A string that is assigned or printed stays."""
    code = re.sub(r'^[ \t]*r?""".*?"""[ \t]*$', "", code, flags=re.DOTALL | re.MULTILINE)
    return re.sub(r"(?:^[ \t]*|[ \t]{2})(?:#|//)[ \t].*$", "", code, flags=re.MULTILINE)


def _start_of(path: Path) -> str:
    with path.open("rb") as file:
        return redact(printable(file.read(MAX_FILE_BYTES).decode(errors="replace")))
