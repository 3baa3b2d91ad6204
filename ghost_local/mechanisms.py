"""The mechanisms that a design can name and the standard library has, and how each shows in code."""

import re
import sys

# What the design's text says, and what its code must then hold.
_MECHANISMS = {
    "sqlite": (r"sqlite3?", r"sqlite3\."),
    "json": (r"(nd)?jsonl?", r"json\.|\.json"),
    "xml": (r"xml", r"\bxml\b"),
    "csv": (r"csv module", r"csv\."),
    "pickle": (r"pickled?", r"pickle\."),
    "gzip": (r"gzip(ped)?|zlib|deflate", r"(gzip|zlib)\."),
    "lzma": (r"lzma2?|xz", r"lzma\."),
    "bz2": (r"bz(ip)?2", r"bz2\."),
    "base64": (r"base64", r"base64\."),
    "heapq": (r"heap(q)?", r"heap"),
    "bisect": (r"bisect", r"bisect|insort"),
    "a regular expression": (r"regexp?|regular expressions?", r"\bre\."),
    "deepcopy": (r"deep[ -]?(copy|copies|clone|cloning)", r"deepcopy"),
    "float": (r"floats?|floating[ -]point|doubles", r"\bfloat\b"),
    "Decimal": (r"bigdecimal|decimal (type|module|class)", r"\bDecimal\b"),
    "a lock": (r"locks?|locking|mutex(es)?", r"Lock\b|\.lock\b|flock|lockf|Semaphore|write_if"),
    "a dict": (r"dict|dictionary", r"\{\}|[dD]ict\b|Counter|json\.load|\{[^}]*:"),
    "a set": (r"(a|hash) set(?! of)", r"\bset\("),
    "a rename": (r"renam(e|es|ing) (it|the \w+( file)?) (over|onto|into)", r"rename|replace\("),
    "the file's mtime": (r"mtimes?|modifi(cation|ed) (time\w*|second|date)", r"mtime"),
    "fsync": (r"fsync(s|ed|ing)?", r"fsync"),
    "randomness": (r"jitter(ed)?|random(ly)?", r"random|uuid4|secrets"),
    "a growing delay": (r"back.?off|exponential(ly)?|doubl(es?|ing)", r"(?s)delay\(attempt\).*attempt"),
    "threads": (r"thread(s|ed|ing)?", r"[Tt]hread"),
    "OFFSET": (r"offset", r"(?i)offset"),
    "a streaming parser": (r"pull parser|stax|sax|streaming (xml )?pars\w+", r"iterparse|sax|PullParser|pulldom"),
    "html.parser": (r"html\.?parser|html parser", r"HTMLParser"),
    "urllib.parse": (r"urllib|url parser", r"urllib"),
    "an idempotency key": (r"idempoten\w+", r"(?i)key"),
    "bytes carried between reads": (r"incremental decod\w+|carr(y|ies) (over|incomplete)", r"b''|bytearray|ncremental"),
    "chunk.decode() for each chunk": (r"decod\w+ (\w+ ){0,3}(each|every)", r"(?s)for .*decode|decode.* for "),
    "shlex": (r"shlex", r"shlex"),
}
# A sketch that names one of these means it. It may mention the others in passing, as with "a JSON API".
_NEVER_IN_PASSING = {
    "a dict",
    "a rename",
    "fsync",
    "the file's mtime",
    "a regular expression",
    "deepcopy",
    "heapq",
    "bisect",
    "lzma",
    "bz2",
}
# A process's settings, and the words of which a design that has that setting uses one.
_TERMS = {
    "only once a day": r"da(y|ily)|night|morning",
    "only once a week": r"week|(mon|tues|wednes|thurs|fri)day",
    "only once a month": r"month",
    "two approvals": r"two|\b2\b|both|second",
    "three approvals": r"three|\b3\b",
}
_DENIAL = re.compile(
    r"\b(?:no|nothing|without|not|never|instead of|rather than|skip|drop)\b[^.,;:]{0,30}|\w+-free", re.IGNORECASE
)
_FORMATS = (
    r"python|sql|md5|sha\d*|crc\d*|hmac|lru|lfu|fifo|lifo|wal|fts5?|utf\d*|ieee|bloom|unix|linux|posix|unicode|markdown"
)
_PLAIN_WORDS = r"lists?|dicts?|dictionary|sets?|maps?|hash\w*|arrays?|files?|memory|trees?|tries?|logs?|caches?|modulo"


def without_denials(text: str) -> str:
    return _DENIAL.sub("", text)


def named_in(text: str) -> set[str]:
    return _mentioned_in(without_denials(text))


def called_for_by(title: str, sketch: str) -> set[str]:
    return named_in(title) | named_in(sketch) & _NEVER_IN_PASSING


def ruled_out_in(text: str) -> set[str]:
    return _mentioned_in(" ".join(_DENIAL.findall(text)))


def _mentioned_in(text: str) -> set[str]:
    return {name for name, (said, _) in _MECHANISMS.items() if re.search(rf"\b({said})\b", text, re.IGNORECASE)}


def used_in(code: str) -> set[str]:
    return {name for name, (_, shown) in _MECHANISMS.items() if re.search(shown, code)}


def made_up_terms(description: str, code: str) -> str:
    """What a rule or a process demands that its design does not."""
    for term, said in _TERMS.items():
        if term in code and not re.search(said, description, re.IGNORECASE):
            return f'the design does not say "{term}"'
    literals = " ".join(re.findall(r"'(.*?)'", code.partition("def accepts")[2].partition("\ndef ")[0]))
    sought = re.findall(r"[a-z]{3,}", literals.lower())
    if sought and not any(word in description.lower() for word in sought):
        return "accepts() looks for words that the design does not name"
    return ""


def is_built_in(name: str) -> bool:
    plain = re.fullmatch(f"{_FORMATS}|{_PLAIN_WORDS}", name, re.IGNORECASE)
    return bool(plain or named_in(name) or name.lower() in sys.stdlib_module_names)
