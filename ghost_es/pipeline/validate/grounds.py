"""What a draft may draw on, and the same as numbered facts for it to cite."""

import re
from collections.abc import Mapping

from msgspec import Struct, field

from ghost_es.events import Verdict
from ghost_es.text import one_line

CITATION = re.compile(r" ?[\[(]([EC]\d+(?:[,;] ?[EC]\d+)*)[\])]")
MAX_EVIDENCE_FACTS = 120


class Grounds(Struct, frozen=True, kw_only=True):
    rejection: str
    spec: str
    transcript: str
    evidence: str
    verdict: Verdict
    code: Mapping[str, str] = field(default_factory=dict)  # by file name, the design's own first
    file_names: str = ""
    computed: str = ""  # what the pipeline itself counted

    def evidence_facts(self) -> dict[str, str]:
        lines = [line for line in self.evidence.splitlines() if line.strip()][-MAX_EVIDENCE_FACTS:]
        return {f"E{number}": one_line(line, 500) for number, line in enumerate(lines, start=1)}

    def code_facts(self) -> dict[str, str]:
        return {f"C{number}": f"{name}\n{text}" for number, (name, text) in enumerate(self.code.items(), start=1)}


def cited_in(sentence: str) -> list[str]:
    return [label for group in CITATION.findall(sentence) for label in re.findall(r"[EC]\d+", group)]


def without_citations(text: str) -> str:
    return CITATION.sub("", text)
