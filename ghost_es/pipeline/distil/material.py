"""A ghost as the distiller and the reviewer read it: cut to fit, and with nothing in it twice."""

import re
from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple

from msgspec import Struct, field

from ghost_es.core import english
from ghost_es.core import events as e
from ghost_es.core.events import Plan, Verdict
from ghost_es.core.idea import Idea
from ghost_es.core.text import keep_ends, one_line, quoted
from ghost_es.pipeline import document
from ghost_es.pipeline.build import build_is_as_logged
from ghost_es.pipeline.distil.opening import Opening, opening_of
from ghost_es.pipeline.rerun.sources import sources
from ghost_es.pipeline.run import Run
from ghost_es.ports.seats import LAST_WORDS
from ghost_es.projections.keys import Key
from ghost_es.storage.files import plain_files
from ghost_es.storage.home import Home, NotAsLogged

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


MAX_FILE_NAMES, MAX_NAMED, MAX_TALK_CHARS = 2000, 30, 3000


def grounds_of(home: Home, idea: Idea, history: Key) -> Grounds:
    assert history.plan and history.build and history.evidence
    if not build_is_as_logged(home, history):
        raise NotAsLogged(history.build.path)
    build, said = home.path(history.build.path), history.build.transcript
    transcript = home.read(said) if home.is_as_logged(said) else ""  # which is not worth another build
    code, again, given = sources(build, transcript), history.evidence.second_run, history.inputs
    computed = [f"The ghost has {history.build.files} files and {history.build.lines} lines."]
    computed += history.evidence.doubts
    computed += [f"$GHOST_SOURCE is the team's own code, at {given.commit[:12]}."] if given and given.commit else []
    computed += [f"Installed: {one_line(' '.join(given.packages), 800)}"] if given and given.packages else []
    return Grounds(
        rejection=" ".join((idea.title, idea.sketch, *idea.reasons)),
        spec=history.plan.text,
        transcript=transcript,
        evidence=home.read(history.evidence.file),
        verdict=history.evidence.verdict,
        second_run=home.read(again) if again and home.is_as_logged(again) else "",
        document=document.kept_text(home, idea, history.plan.document) or f"{idea.problem}\n{idea.chosen}",
        team_code=home.read(theirs) if (theirs := history.evidence.team_code) and home.is_as_logged(theirs) else "",
        code=code.texts,
        left_out=tuple(code.left_out),
        file_names=" ".join(str(path.relative_to(build)) for path in islice(plain_files(build), MAX_FILE_NAMES)),
        computed="\n".join(filter(None, computed)),
    )


def shown(idea: Idea, plan: Plan, grounds: Grounds, room: int, *, with_talk: bool) -> str:
    """The experiment takes what it needs, up to a share of the room for each part. The document gets the rest."""
    first, second = numbered(grounds.evidence), numbered(grounds.second_run)
    changed = {number: line for number, line in second.items() if line != first.get(number)}
    last_words = _last_words(grounds, min(room // 10, MAX_TALK_CHARS))
    code, cut = _code(grounds, max(room * 3 // 10, room * 6 // 10 - len(grounds.document)))
    parts = {
        "The plan": keep_ends(f"{grounds.spec}\n\n{grounds.computed}", room // 10),
        "The builder's last words, which are unchecked": last_words if with_talk else "",
        "The code": code,
        "Files of the build that are not shown, or only in part": _named([*dict.fromkeys([*cut, *grounds.left_out])]),
        "The team's files that it used, or parts of them": keep_ends(grounds.team_code, room // 8),
        "The evidence, from running that code again": _facts(first, room // 6),
        "The lines that differed in a second run": _facts(changed, room // 12) or ("None." if second else ""),
    }
    left = room - sum(map(len, parts.values())) - 400
    parts = {"The team's document": document.excerpt(grounds.document, idea, max(left, 500), plan), **parts}
    return "\n\n".join(f"### {heading}\n{quoted(text)}" for heading, text in parts.items() if text.strip())


def _facts(lines: dict[int, str], limit: int) -> str:
    return keep_ends("\n".join(f"[E{number}] {line[:700]}" for number, line in lines.items()), limit)


def _code(grounds: Grounds, limit: int) -> tuple[str, list[str]]:
    """Short files are whole, and the long ones share what is left. Also returns the names of those that were cut."""
    firsts = {text: name for name, text in reversed([*grounds.code.items()])}
    files = {
        name: text if firsts[text] == name else f"The same as {firsts[text]}." for name, text in grounds.code.items()
    }
    each = limit
    while sum(min(len(text), each) for text in files.values()) > limit and each > 10:
        each = each * 9 // 10
    listed = (f"[C{n}] {name}\n{keep_ends(text, each)}" for n, (name, text) in enumerate(files.items(), start=1))
    return "\n".join(listed), [name for name, text in files.items() if len(text) > each]


def _named(files: list[str]) -> str:
    more = f" and {len(files) - MAX_NAMED:,} more" if len(files) > MAX_NAMED else ""
    return one_line(", ".join(files[:MAX_NAMED]), 1500) + more


def _last_words(grounds: Grounds, limit: int) -> str:
    """Earlier talk is about versions that are gone. A line that the code or the evidence shows already is left out."""
    known = {line.strip() for text in (*grounds.code.values(), grounds.evidence) for line in text.splitlines()}
    said = re.sub(
        r"^(`{3,})sh\n.*?^\1$", "", grounds.transcript.rpartition(LAST_WORDS.strip())[2], flags=re.DOTALL | re.MULTILINE
    )
    return "\n".join(line for line in said.splitlines() if line.strip() not in known)[-limit:]


class Subject(NamedTuple):
    """The ghost that a draft is about."""

    idea: Idea
    plan: e.Plan
    grounds: Grounds

    def opening(self, objections: tuple[e.Objection, ...]) -> Opening:
        faulted = {tag for objection in objections for tag in objection.sentences}
        return opening_of(self.idea, self.plan.account, lambda text: english.tag_of(text) in faulted)


def subject_of(run: Run) -> Subject:
    assert run.history.plan
    return Subject(run.idea, run.history.plan, grounds_of(run.home, run.idea, run.history))
