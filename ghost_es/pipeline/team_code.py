"""The team's code as a model is shown it: a search, some lines, or the parts of some files that matter."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path, PurePosixPath

from ghost_es.core.text import printable, redact
from ghost_es.storage.files import is_plain_file, plain_files

MAX_FILE_BYTES, MAX_SEARCHED_BYTES, MAX_LINE_CHARS = 1_000_000, 200_000_000, 200
MAX_HITS, MAX_HITS_A_FILE, MAX_FILES = 24, 4, 8
PROSE = (".md", ".mdx", ".rst", ".txt", ".json", ".jsonl", ".lock", ".yaml", ".yml", ".html", ".svg", ".snap")
_PLACE = re.compile(r"(?:\$\{?GHOST_SOURCE\}?/|\./)?([^:#]+?)(?:(?::|#L)(\d{1,7})(?:[-–]L?(\d{1,7}))?[\d,:L -]*)?")
_DEFINITION = re.compile(r"\b(?:def|class|function|func|fn|const|struct|impl|type|interface)\s+(?:\([^)]*\) )?(\w{4,})")


def place_in(tree: Path, written: str) -> tuple[str, int, int] | None:
    """From `src/a.py:10-20` to that file and its first and last line, which are 0 if none is given."""
    found = _PLACE.fullmatch(written.strip())
    if not found or len(written) > 500 or not written.isprintable():
        return None
    path = tree / found[1]
    if not (is_plain_file(path) and path.resolve().is_relative_to(tree.resolve())):
        return None
    return path.resolve().relative_to(tree.resolve()).as_posix(), int(found[2] or 0), int(found[3] or found[2] or 0)


def search(tree: Path, words: str) -> str:
    """For the words as they are, in any case, among names and lines. Code comes before tests, and both before prose."""
    hits = islice(_hits(tree, words.casefold()), MAX_HITS + 1)
    return _safe("\n".join(hit if number < MAX_HITS else "(and more)" for number, hit in enumerate(hits)) or "Nothing.")


def _hits(tree: Path, wanted: str) -> Iterator[str]:
    paths = sorted(plain_files(tree), key=lambda path: (path.suffix in PROSE, "test" in str(path.relative_to(tree))))
    names = [path.relative_to(tree).as_posix() for path in paths]
    yield from islice((name for name in names if wanted in name.casefold()), MAX_HITS // 3)
    searched_bytes = 0
    for name in names:
        text = _text_of(tree / name)
        searched_bytes += len(text)
        if searched_bytes > MAX_SEARCHED_BYTES:
            return
        if wanted in text.casefold():
            found = ((n, line) for n, line in enumerate(text.split("\n"), start=1) if wanted in line.casefold())
            yield from (f"{name}:{n}: {line.strip()[:MAX_LINE_CHARS]}" for n, line in islice(found, MAX_HITS_A_FILE))


def read(tree: Path, written: str, limit: int) -> str:
    if not (place := place_in(tree, written)):
        folder = (tree / written.strip()[:500].replace("\0", "")).resolve()
        if not (folder.is_relative_to(tree.resolve()) and folder.is_dir()):
            return "No such file."
        return _safe(" ".join(sorted(path.name for path in folder.iterdir()))[:limit])
    name, first, last = place
    lines = _text_of(tree / name).split("\n")
    wanted = range(max(first, 1), min(last if last > first else len(lines), len(lines)) + 1)
    shown = _numbered(lines, wanted, limit)
    is_cut = sum(len(lines[number - 1][:MAX_LINE_CHARS]) + 6 for number in wanted) > limit
    return f"{name} has {len(lines)} lines.\n{shown}" + ("\n(There was no room for the rest.)" if is_cut else "")


def excerpts(tree: Path, places: Sequence[str], cues: str, limit: int) -> str:
    """Short files whole. Of a long one, the lines that are named, and then the definitions that `cues` uses."""
    spans: dict[str, list[range]] = {}
    for name, first, last in filter(None, (place_in(tree, place) for place in places)):
        spans.setdefault(name, []).extend([range(first, last + 1)] if first else [])
    words, shown = set(re.findall(r"\w+", cues)), []
    for number, (name, named) in enumerate(islice(spans.items(), MAX_FILES), start=1):
        lines, room = _text_of(tree / name).split("\n"), limit // min(len(spans), MAX_FILES)
        defined = [
            n for n, line in enumerate(lines, start=1) if (found := _DEFINITION.search(line)) and found[1] in words
        ]
        starts = [n for span in named for n in span[:300]] or defined or [1]
        nearest = sorted(range(1, len(lines) + 1), key=lambda n: min(_distance(n, starts), 15 + _distance(n, defined)))
        shown.append(f"[T{number}] {name}, of {len(lines)} lines\n{_numbered(lines, nearest, room)}")
    return "\n".join(shown)


def _distance(line: int, starts: Sequence[int]) -> int:
    """What follows a start matters more than what comes before it."""
    return min((line - start if line >= start else (start - line) * 3 for start in starts), default=1 << 30)


def used_by(code: str, opened: Sequence[str] | None, tree: Path) -> tuple[str, ...]:
    """The files that some code is about. It reads many more, since they import each other."""
    if opened is not None and len(opened) <= MAX_FILES // 2:
        return tuple(opened)
    names = opened if opened is not None else [path.relative_to(tree).as_posix() for path in plain_files(tree)]
    words = set(re.findall(r"[\w-]+", code))

    def is_named(path: PurePosixPath) -> bool:
        stem, parent = re.escape(path.stem), re.escape(path.parent.name)
        spelled = rf"\b{parent}(?:[./]| import \(?[\w, ]*\b){stem}\b" if parent else rf"(?:/|import |from ){stem}\b"
        return path.stem in words and re.search(spelled, code) is not None

    return tuple(islice((name for name in names if is_named(PurePosixPath(name))), 3 * MAX_FILES))


def _numbered(lines: list[str], wanted: Iterable[int], limit: int) -> str:
    """As many as fit, of the lines in the order that they are wanted."""
    kept = {}
    for number in wanted:
        if (limit := limit - len(lines[number - 1][:MAX_LINE_CHARS]) - 6) < 0:
            break
        kept[number] = lines[number - 1][:MAX_LINE_CHARS]
    return _safe("\n".join(f"{n} {kept[n]}" for n in sorted(kept) if kept[n].strip()))


def _text_of(path: Path) -> str:
    content = path.read_bytes() if path.stat().st_size <= MAX_FILE_BYTES else b""
    return "" if b"\0" in content else content.decode(errors="replace")


def _safe(text: str) -> str:
    return redact(printable(text))
