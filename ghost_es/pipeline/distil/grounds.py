"""What a draft may draw on, and the same as numbered facts for it to cite."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct, field

from ghost_es.core.events import Verdict
from ghost_es.core.text import one_line

_CITATION = re.compile(r" ?[\[(]([ECT]\d+(?:(?:[,;]|,? and| ?[-–]) ?[ECT]?\d+)*)[\])]")
MAX_RANGE = 30


class Finding(NamedTuple):
    why: str
    quote: str = ""  # the words at fault, unless it is a whole section

    def __str__(self) -> str:
        return f'"{one_line(self.quote, 200)}": {self.why}' if self.quote else self.why


class Grounds(Struct, frozen=True, kw_only=True):
    rejection: str
    spec: str
    transcript: str
    evidence: str
    verdict: Verdict
    second_run: str = ""
    document: str = ""
    code: Mapping[str, str] = field(default_factory=dict)  # by file name, the design's own first
    left_out: tuple[str, ...] = ()  # the build's files that `code` lacks, or has only the start of
    team_code: str = ""
    file_names: str = ""
    computed: str = ""  # what the pipeline itself counted, or gave to the build


def numbered(evidence: str) -> dict[int, str]:
    """The lines that [E1], [E2] and so on stand for."""
    return dict(enumerate((line.strip() for line in evidence.splitlines() if line.strip()), start=1))


def cited_in(text: str, kind: str = "E") -> list[int]:
    groups = " ".join(_CITATION.findall(text))
    spans = re.findall(rf"{kind}(\d{{1,9}})(?: ?[-–] ?{kind}?(\d{{1,9}}))?", groups)
    return [n for first, last in spans for n in range(int(first), int(last or first) + 1)[:MAX_RANGE]]


def without_citations(text: str) -> str:
    return _CITATION.sub("", text)


def with_citations_inside(text: str) -> str:
    """One that follows a full stop belongs to the sentence before it."""
    return re.sub(rf"([.!?])((?:{_CITATION.pattern})+)", r"\2\1", text)
