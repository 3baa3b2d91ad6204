"""Whether the files, functions and mechanisms that a draft names are really in the build."""

import re
from collections.abc import Iterator

from ghost_es.pipeline.sources import without_comments
from ghost_es.pipeline.validate.clauses import asserted, is_denied
from ghost_es.pipeline.validate.grounds import Grounds

_NAME = re.compile(
    r"\b[A-Za-z_][\w-]+(?:\.[A-Za-z_]\w+)+"  # store.py, os.stat
    r"|\b[A-Za-z_]\w+(?=\([^s])|\b[a-z][a-z\d]*(?:_[a-z\d]+)+\b|\b[A-Z][a-z]+(?:[A-Z][a-z]{2,})+\b|(?<=`)\w{3,}(?=`)"
    r"|(?<=[a-z] )[A-Z]\w+"  # a Z3 solver
    r"(?=[ -](?:solver|library|server|database|framework|cluster|queue|filter|tree|index|sketch|pool|crate"
    r"|algorithm|summation|method|hash\w*|encoding|coding|sort)\b)"
)
_COMMON_NAME = re.compile(r"(?:java|type)script|node\.js|c?python|github|powershell")
_EXPLAINS = re.compile(
    r"\b(?:so|because|since|like|what|than|equivalent|as in|such as|similar to|stands? in for|mimic\w*|simulating)\b.*"
    r"|^.*\bdo(?:es)? the same\b.*"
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
    r"compare.and.swap|cas loop|lock.free": r"atomic|compare|cas\b|version",
    r"shard(s|ed|ing)": r"shard|partition|stripe|bucket|%",
    r"rolling hash": r"roll|rabin|window",
    r"memoi[sz]\w+": r"memo|cache|seen",
    r"(process pool|worker processes|subprocess\w*)": r"process|fork|spawn|exec",
    r"linked list": r"next|link|deque|ordereddict",
    r"b.?tree": r"tree|sql|index|db",
    r"state machine": r"state|mode|switch|case|in_",
    r"postgres\w*": r"postgres|psycopg|psql|pg",
}
# These go by one name, so code that has one says so, or else its rejection does.
_BY_NAME = re.compile(
    r"\b(?:redis|kafka|docker|numpy|pandas|memcached|rocksdb|lmdb|grpc|protobuf|avx\d*|gpu|cuda|io_uring|epoll"
    r"|merkle|hyperloglog|count.min|cuckoo|skip.?list|lsm|piece table|union.find|fenwick|aho.corasick|raft|paxos"
    r"|gossip|vector clock|crdt|circuit breaker|consistent hash|two.phase commit|cgroup|seccomp|work.stealing|tombstone"
    r"|heartbeat|watchdog|reaper|run.length|neural|classifier|embedding|minhash|simhash|levenshtein|huffman|varint"
    r"|rcu\b|trigram|bm25|tf.idf|tim\w+ wheel|semaphore|websocket|webhook|dashboard|quorum|fencing)",
    re.IGNORECASE,
)
# Any one of these may be a figure of speech. Two that the build knows nothing of describe some other build.
_MACHINERY = re.compile(
    r"\b(?:adaptive|asynchron|atomic|background|backoff|batch|bitmap|cach|checkpoint|chunk|coalesc|compress|daemon"
    r"|debounc|encrypt|evict|expir|fall(?:s )?back|flush|journal|learn|lock|lookahead|parallel|partition"
    r"|persist|pipelin|pool|predict|queue|rebalanc|replica|retr(?:y|ie[sd])|roll(?:s )?back|schedul|segment|snapshot"
    r"|spill|sweeper|thread|throttl|tier|tokeni[sz]|transaction|weight)",
    re.IGNORECASE,
)


class Names:
    def __init__(self, grounds: Grounds) -> None:
        code = "\n".join(map(without_comments, grounds.code.values()))
        self._built = f"{code}\n{' '.join(grounds.code)} {grounds.file_names}\n{grounds.evidence}".lower()
        self._commented = "\n".join(grounds.code.values()).lower()
        self._asked_for = f"{grounds.rejection} {grounds.spec}".lower()
        self._told = f"{grounds.transcript} {grounds.computed} evidence.txt".lower()
        self._known = f"{self._built} {self._asked_for}".replace("_", "")

    def missing_from(self, sentence: str, *, about_the_code: bool) -> Iterator[str]:
        for clause in _affirmed(sentence):
            yield from (name for name in _NAME.findall(clause) if not self._exists(name.lower(), about_the_code))
        if about_the_code:  # why a trick works, and what it is like, need not be in the code
            yield from self._mechanisms(" , ".join(_affirmed(_EXPLAINS.sub("", sentence))))

    def _mechanisms(self, text: str) -> Iterator[str]:
        for said, traces in _MECHANISMS.items():
            if (mechanism := re.search(rf"\b({said})\b", text, re.IGNORECASE)) and not re.search(traces, self._built):
                yield mechanism[0]
        yield from self._unknown(_BY_NAME, text)
        machinery = self._unknown(_MACHINERY, text)
        if len(machinery) > 1 and self._commented:  # a lesson has no code, and is meant to range wider
            yield " and ".join(re.findall(rf"\b(?:{'|'.join(machinery)})\w*", text, re.IGNORECASE))

    def _unknown(self, terms: re.Pattern[str], text: str) -> list[str]:
        said = dict.fromkeys(terms.findall(text.lower()))
        return [term for term in said if not all(word in self._known for word in re.split(r"[\W_]", term))]

    def _exists(self, name: str, about_the_code: bool) -> bool:
        if _COMMON_NAME.fullmatch(name):
            return True
        if name in self._built or all(re.search(rf"\b{re.escape(part)}\b", self._built) for part in name.split(".")):
            return True
        # A builder's talk and comments repeat what it was asked for, whether or not it built that.
        if name in self._asked_for:
            return not about_the_code
        return name in self._told or name in self._commented


def _affirmed(sentence: str) -> list[str]:
    return [clause for clause in asserted(sentence) if not is_denied(clause)]
