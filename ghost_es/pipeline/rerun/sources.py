"""A ghost's own files, as text. An agent may leave thousands, so these are chosen among them."""

import re
from collections import defaultdict
from itertools import chain, islice, zip_longest
from pathlib import Path, PurePath
from typing import NamedTuple

from ghost_es.core.text import printable, redact
from ghost_es.storage.files import is_plain_file, plain_files

CODE = re.compile(r"\.(py|sh|bash|[cm]?[jt]sx?|go|rs|c|h|cc|cpp|java|kt|rb|pl|lua|php|swift|sql|awk)$")
FOREIGN = {"node_modules", "site-packages", ".venv", ".git", "target", "vendor", "vendored", "_vendor", "third_party"}
BUGS = "bugs"  # which are no part of the experiment, or of its memory
MAX_LISTED, MAX_FILES, MAX_FILE_BYTES, MAX_CHARS = 20_000, 60, 100_000, 150_000


class Sources(NamedTuple):
    texts: dict[str, str]  # by name, whatever the suffix; the design's own first
    left_out: list[str]  # unread, or read only in part

    @property
    def scripts(self) -> dict[str, str]:
        """Those that are surely code, and not data or saved output."""
        return {name: text for name, text in self.texts.items() if CODE.search(name) or text.startswith("#!")}


def sources(build: Path, transcript: str = "") -> Sources:
    """run.sh, what it leads to, and then a turn for each folder. Those near the top that the builder spoke of lead."""
    found = (path.relative_to(build) for path in plain_files(build))
    paths: list[PurePath] = list(
        islice((path for path in found if FOREIGN.isdisjoint(path.parts) and path.parts[0] != BUGS), MAX_LISTED)
    )
    by_stem, by_folder = defaultdict[str, list[PurePath]](list), defaultdict[PurePath, list[PurePath]](list)
    for path in sorted(paths, key=lambda path: not CODE.search(path.name)):
        by_stem[path.stem].append(path)
        by_folder[path.parent].append(path)
    in_turns = filter(None, chain.from_iterable(zip_longest(*by_folder.values())))
    others = iter(sorted(in_turns, key=lambda path: not CODE.search(path.name)))
    named = [path for path in by_stem["run"] if path == PurePath("run.sh")]
    read: dict[PurePath, str] = {}
    while len(read) < MAX_FILES and sum(map(len, read.values())) < MAX_CHARS:
        if not (chosen := named.pop(0) if named else next(others, None)):
            break
        if chosen not in read:
            read[chosen] = text = _start_of(build / chosen)
            led_to = [path for word in dict.fromkeys(re.findall(r"[\w-]+", text)) for path in by_stem.pop(word, [])[:3]]
            named += _spelled_out(text, build) + led_to
            named.sort(key=lambda path: not CODE.search(path.name))

    def rank(path: PurePath) -> tuple[object, ...]:
        return not CODE.search(path.name), len(path.parts), path.name == "run.sh", path.name not in transcript, path

    whole = {path for path in read if (build / path).stat().st_size <= MAX_FILE_BYTES}
    left_out = [printable(path.as_posix()) for path in dict.fromkeys([*read, *named, *paths]) if path not in whole]
    return Sources({printable(path.as_posix()): read[path] for path in sorted(read, key=rank)}, left_out)


def _spelled_out(text: str, build: Path) -> list[PurePath]:
    """A path that a file gives in full counts even in a folder that usually holds other people's code."""
    paths = map(PurePath, dict.fromkeys(re.findall(r"(?<![\w./-])(?:\./)?(\w[\w.-]*(?:/\w[\w.-]*)+)", text)[:200]))
    return [p for p in paths if is_plain_file(build / p) and (build / p).resolve() == build.resolve() / p]


def without_comments(code: str) -> str:
    """A comment can claim what the code does not do. A string that is assigned or printed stays."""
    code = re.sub(r'^[ \t]*r?""".*?"""[ \t]*$', "", code, flags=re.DOTALL | re.MULTILINE)
    return re.sub(r"(?:^[ \t]*|[ \t]{2})(?:#|//)[ \t].*$", "", code, flags=re.MULTILINE)


def _start_of(path: Path) -> str:
    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES)
    return "(not text)" if b"\0" in content else redact(printable(content.decode(errors="replace")))
