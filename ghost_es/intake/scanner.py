"""A scan: list the corpus, read what is new, and give each idea its source and date."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ghost_es.core.idea import Idea
from ghost_es.core.progress import Advance
from ghost_es.core.text import one_line
from ghost_es.intake import age
from ghost_es.intake.cache import Cache
from ghost_es.intake.corpus import Corpus, File
from ghost_es.intake.digests import Digests, after_an_edit
from ghost_es.intake.keys import with_keys_of_their_own
from ghost_es.intake.source import Candidate, Reading, Source, Unreadable, as_text
from ghost_es.intake.workers import read_file, read_files

NOTHING_FOUND = """\
No rejected designs were found. ghost-es looks in Markdown, reStructuredText, AsciiDoc and text files for
sections such as "Alternatives considered" or "Rejected ideas", options that lost to a stated choice, tables with
a verdict column, and documents whose status is Rejected, Withdrawn or Declined. This is enough:

    # Where to keep sessions
    ## Decision
    Keep each session in a row of one SQLite table.
    ## Alternatives considered
    - **One file per session**: name each file after its ID. Rejected because lookups would be slow.

To see why something in a file was left out, run: ghost-es scan --explain FILE
The rules read only English. For other languages and loose prose, a model can read them: ghost-es read PATH"""
ONLY_ENGLISH = NOTHING_FOUND.rpartition("\n")[2]


class Skipped(Struct, frozen=True):
    source: str
    reason: str


class Scan(Struct, frozen=True):
    ideas: list[Idea]
    skipped: list[Skipped]
    documents: int  # how many were read
    changed_since_read: dict[str, list[str]] = {}  # each with the titles that its digest can no longer vouch for

    def remarks(self) -> list[str]:
        remarks = [f"Skipped {each.source}: {each.reason}" for each in self.skipped]
        for source, lost in self.changed_since_read.items():
            remarks.append(f"{source} has changed since it was read. Read it again: ghost-es read PATH")
            remarks += (f'{source} no longer seems to reject "{title}", so that has left check.' for title in lost)
        return [one_line(remark, 1000) for remark in remarks]


def scan(
    entries: Sequence[str],
    *,
    base: Path,
    exclude: Sequence[str] = (),
    never: Sequence[Path] = (),
    cache: Path | None = None,
    on_progress: Advance | None = None,
) -> Scan:
    files = list_files(entries, base=base, exclude=exclude, never=never)
    return scan_files(files, cache=cache, on_progress=on_progress)


def list_files(entries: Sequence[str], *, base: Path, exclude: Sequence[str], never: Sequence[Path]) -> list[File]:
    """The documents in files, folders and globs. `exclude` holds gitignore patterns, and `never` folders."""
    corpus = Corpus(base, exclude, never)
    return [file for entry in entries for file in corpus.files(entry)]


def scan_files(
    files: list[File],
    *,
    cache: Path | None = None,
    digests: Digests | None = None,
    known: Mapping[str, Idea] = {},
    on_progress: Advance | None = None,
) -> Scan:
    """`known` holds the ideas that have keys already, which they keep if another document would have the same."""
    before, after = Cache.load(cache), Cache()
    readings, digested = _read(files, before, after, digests, on_progress)
    changed, once_read = {}, digests.by_document() if digests else {}
    for file in files:
        if file.path in once_read and file not in digested and not readings[file].failure:
            readings[file], changed[file.source] = _read_edited(file, once_read[file.path], before, after)
    undated = [file for file in files if any(not idea.date for idea in readings[file].ideas)]
    dates = _date(undated, before, after)
    if cache is not None and after != before:
        after.save(cache)

    ideas = [replace(i, source=file.source, date=i.date or dates[file]) for file, i in still_lost(files, readings)]
    skipped = [Skipped(file.source, readings[file].failure) for file in files if readings[file].failure]
    return Scan(with_keys_of_their_own(ideas, known), skipped, len(files) - len(skipped), changed)


def explain(entry: str, *, base: Path) -> dict[str, list[Candidate]]:
    """For each of the entry's documents, everything that was weighed, and why it was taken or left."""
    explained = {}
    for file in Corpus(base, exclude=(), never=()).files(entry):
        reading = Reading(failure=file.failure) if file.failure else read_file(file.path)[1]
        failure = [Candidate(1, "The whole file", False, reading.failure)] if reading.failure else []
        explained[file.source] = [*failure, *reading.candidates]
    return explained


def _read(
    files: Sequence[File], before: Cache, after: Cache, digests: Digests | None, on_progress: Advance | None
) -> tuple[dict[File, Reading], set[File]]:
    readings = {file: Reading(failure=file.failure) for file in files if file.failure}
    new, new_bytes, digested = [], 0, set()
    for file in (file for file in files if not file.failure):
        try:
            source = Source.load(file.path)
        except Unreadable as error:
            readings[file] = Reading(failure=str(error))
            continue
        if digests and (digest := digests.of(source)):
            readings[file] = _read_digest(digest, source.name, before, after)
            digested.add(file)
        elif (known := source.fingerprint()) in before.readings:
            readings[file] = after.readings[known] = before.readings[known]
        else:
            new.append(file)
            new_bytes += len(source.content)

    for file, (fingerprint, reading) in zip(new, read_files([file.path for file in new], new_bytes), strict=True):
        readings[file] = replace(reading, candidates=())
        if fingerprint:
            after.readings[fingerprint] = readings[file]
        if on_progress:
            on_progress(len(readings), len(files))
    if on_progress and not new:
        on_progress(len(files), len(files))
    return readings, digested


def _read_edited(file: File, digest: Path, before: Cache, after: Cache) -> tuple[Reading, list[str]]:
    try:
        source = Source.load(file.path)
        text = as_text(source.content)
    except Unreadable as error:
        return Reading(failure=str(error)), []
    if (earlier := _read_digest(digest, source.name, before, after)).failure:
        return earlier, []
    return after_an_edit(earlier, read_file(file.path)[1], text)  # afresh, since the cache keeps no winners


def _read_digest(path: Path, document_name: str, before: Cache, after: Cache) -> Reading:
    try:
        digest = replace(Source.load(path), name=document_name)
    except Unreadable as error:
        return Reading(failure=f"its digest, {path}: {error}")
    if (reading := before.readings.get(known := digest.fingerprint())) is None:
        from ghost_es.intake.document import read_digest

        reading = replace(read_digest(digest), candidates=())
    after.readings[known] = reading
    return Reading(failure=f"its digest, {path}: {reading.failure}") if reading.failure else reading


def _date(files: Sequence[File], before: Cache, after: Cache) -> dict[File, str]:
    named = {file: day for file in files if (day := age.date_in_name(file.path))}
    unnamed = [file for file in files if file not in named]
    committed = before.first_commits | age.first_commits(f for f in unnamed if f.source not in before.first_commits)
    dated = {file: committed[file.source] for file in unnamed if file.source in committed}
    after.first_commits = {file.source: day for file, day in dated.items() if day}  # a clone can be deepened
    return named | dated | {file: age.date_modified(file.path) for file in unnamed if file not in dated}


def still_lost(files: Sequence[File], readings: Mapping[File, Reading]) -> Iterator[tuple[File, Idea]]:
    choices_with: defaultdict[str, list[tuple[File, frozenset[str]]]] = defaultdict(list)
    for file in files:
        for choice in readings[file].adopts:
            for word in choice:
                choices_with[word].append((file, choice))

    def is_later(other: File, file: File) -> bool:
        dates = readings[other].date, readings[file].date
        is_newer = dates[0] > dates[1] if all(dates) and dates[0] != dates[1] else other.path > file.path
        return is_newer and other.path.parent == file.path.parent

    for file in files:
        for idea, name in zip(readings[file].ideas, readings[file].names, strict=True):
            candidates = min((choices_with.get(word, []) for word in name), key=len, default=[])
            # A long choice mentions much in passing, so the title has to be a third of it.
            adopters = (other for other, choice in candidates if name <= choice and 3 * len(name) >= len(choice))
            if not any(is_later(other, file) for other in adopters):
                yield file, idea
