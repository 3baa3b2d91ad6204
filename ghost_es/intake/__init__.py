"""Intake finds the rejected designs in a team's documents.

    corpus -> source -> parsers -> tree -> rules -> Idea

This is a scan: it reads what is new, and gives each idea its source and date.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ghost_es.core.idea import Idea
from ghost_es.core.progress import Advance
from ghost_es.core.text import one_line
from ghost_es.intake import age
from ghost_es.intake.corpus import File as File
from ghost_es.intake.corpus import list_files as list_files
from ghost_es.intake.digests import Digests as Digests
from ghost_es.intake.keys import with_keys_of_their_own
from ghost_es.intake.readings import Cache, read_all, read_file
from ghost_es.intake.source import Candidate, Reading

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


def scan_files(
    files: list[File],
    *,
    digests: Digests,
    on_progress: Advance,
    cache: Path | None = None,
    known: Mapping[str, Idea] = {},
) -> Scan:
    """`known` holds the ideas that have keys already, which they keep if another document would have the same."""
    kept = Cache(cache)
    readings, changed = read_all(files, kept, digests, on_progress)
    undated = [file for file in files if any(not idea.date for idea in readings[file].ideas)]
    dates = age.dates_of(undated, kept)
    kept.save()

    ideas = [replace(i, source=file.source, date=i.date or dates[file]) for file, i in _still_lost(files, readings)]
    skipped = [Skipped(file.source, readings[file].failure) for file in files if readings[file].failure]
    return Scan(with_keys_of_their_own(ideas, known), skipped, len(files) - len(skipped), changed)


def explain(entry: str, *, base: Path) -> dict[str, list[Candidate]]:
    """For each of the entry's documents, everything that was weighed, and why it was taken or left."""
    explained = {}
    for file in list_files([entry], base=base):
        _, reading = read_file(file)
        failure = [Candidate(1, "The whole file", False, reading.failure)] if reading.failure else []
        explained[file.source] = [*failure, *reading.candidates]
    return explained


def _still_lost(files: Sequence[File], readings: Mapping[File, Reading]) -> Iterator[tuple[File, Idea]]:
    """Without the ideas that a later document in the same folder has chosen after all."""
    choices_with: defaultdict[str, list[tuple[File, frozenset[str]]]] = defaultdict(list)
    for file in files:
        for choice in readings[file].choices:
            for word in choice:
                choices_with[word].append((file, choice))

    def is_later(other: File, file: File) -> bool:
        dates = readings[other].date, readings[file].date
        is_newer = dates[0] > dates[1] if all(dates) and dates[0] != dates[1] else other.path > file.path
        return is_newer and other.path.parent == file.path.parent

    for file in files:
        for idea in readings[file].ideas:
            name = readings[file].title_words[idea.title]
            candidates = min((choices_with.get(word, []) for word in name), key=len, default=[])
            # A long choice mentions much in passing, so the title has to be a third of it.
            choosers = (other for other, choice in candidates if name <= choice and 3 * len(name) >= len(choice))
            if not any(is_later(other, file) for other in choosers):
                yield file, idea
