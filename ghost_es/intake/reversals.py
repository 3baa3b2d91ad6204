"""A design that lost in one document may win in a later one in the same folder, and is then no idea to build."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ghost_es.core.idea import Idea
from ghost_es.intake.corpus import File
from ghost_es.intake.reading import Reading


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
