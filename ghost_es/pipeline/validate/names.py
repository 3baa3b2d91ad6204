"""Whether the files, functions and mechanisms that a draft names are really in the build."""

import re
from collections.abc import Iterator

from ghost_es.pipeline.sources import without_comments
from ghost_es.pipeline.validate.clauses import asserted, is_denied
from ghost_es.pipeline.validate.grounds import Grounds

_NAME = re.compile(
    r"\b[A-Za-z_][\w-]+(?:\.[A-Za-z_]\w+)+"  # store.py, os.stat
    r"|\b[A-Za-z_]\w+(?=\([^s])|\b[a-z][a-z\d]*(?:_[a-z\d]+)+\b|\b[A-Z][a-z]+(?:[A-Z][a-z]{2,})+\b|(?<=`)\w{3,}(?=`)"
    r"|(?<=[a-z] )[A-Z]\w+(?= (?:solver|library|server|database|framework|cluster|queue|filter|tree|index|sketch)\b)"
)
# What prose calls a mechanism, and the traces of which its code would leave at least one.
_MECHANISMS = {
    r"bloom filter": r"bloom|bits?\b",
    r"mmap|memory.mapp?(ed|ing)?": r"mmap",
    r"sqlite": r"sqlite",
    r"(binary|min|max).heap|priority queue": r"heap|priority",
    r"trie": r"trie|children|node",
    r"binary search": r"bisect|binary|insort|\bmid",
    r"(thread|worker) pool|(background|worker) (\w+ )?threads?|multi.?threaded": r"thread|pool|worker|\bgo ",
    r"mutex|(file|read.write|global|advisory|striped) locks?|lock striping": r"lock|mutex",
    r"fsync\w*": r"sync",
    r"regexe?s?|regular expressions?": r"\bre\b|regex|grep|sed|match|test\(",
    r"gzip\w*|zlib|zstd|lz4": r"zip|zlib|zst|lz4|compress",
    r"lru": r"lru|ordereddict|recent",
    r"leases?": r"(?<!re)lease|expir|deadline",
    r"inotify": r"inotify",
    r"checksums?|crc\d*": r"crc|sum|hash|sha|md5|digest",
    r"asyncio|coroutines?": r"async",
    r"write.ahead log": r"wal|journal|log",
    r"ring buffer": r"ring|deque|%",
    r"exponential backoff": r"backoff|\*\*|pow|<<|\*= ?2|\* ?2",
    r"redis|postgres\w*|kafka|docker|numpy|pandas": r"redis|postgres|psycopg|kafka|docker|numpy|pandas",
}


class Names:
    def __init__(self, grounds: Grounds) -> None:
        code = "\n".join(map(without_comments, grounds.code.values()))
        self._built = f"{code}\n{' '.join(grounds.code)} {grounds.file_names}\n{grounds.evidence}".lower()
        self._commented = "\n".join(grounds.code.values()).lower()
        self._asked_for = f"{grounds.rejection} {grounds.spec}".lower()
        self._told = f"{grounds.transcript} {grounds.computed} evidence.txt".lower()

    def missing_from(self, sentence: str, *, about_the_code: bool) -> Iterator[str]:
        for clause in (clause for clause in asserted(sentence) if not is_denied(clause)):
            yield from (name for name in _NAME.findall(clause) if not self._exists(name.lower(), about_the_code))
            if about_the_code:
                for said, traces in _MECHANISMS.items():
                    mechanism = re.search(rf"\b({said})\b", clause, re.IGNORECASE)
                    if mechanism and not re.search(traces, self._built):
                        yield mechanism[0]

    def _exists(self, name: str, about_the_code: bool) -> bool:
        if name in self._built or all(re.search(rf"\b{re.escape(part)}\b", self._built) for part in name.split(".")):
            return True
        # A builder's talk and comments repeat what it was asked for, whether or not it built that.
        if name in self._asked_for:
            return not about_the_code
        return name in self._told or name in self._commented
