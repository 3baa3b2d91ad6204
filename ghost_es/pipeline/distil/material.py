"""A ghost as the distiller and the reviewer read it: cut to fit, and with nothing in it twice."""

import re
from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple

from msgspec import Struct, field

from ghost_es.core import english
from ghost_es.core import events as e
from ghost_es.core.idea import Idea
from ghost_es.core.text import as_sentences, keep_ends, one_line, quoted
from ghost_es.pipeline import Run, document
from ghost_es.pipeline.build import build_is_as_logged
from ghost_es.pipeline.expand import gives_no_reason
from ghost_es.pipeline.rerun.sources import sources
from ghost_es.ports.seats import LAST_WORDS
from ghost_es.provenance.marking import PROBLEM
from ghost_es.storage.files import plain_files
from ghost_es.storage.home import NotAsLogged

MAX_FILE_NAMES, MAX_NAMED, MAX_TALK_CHARS = 2000, 30, 3000
LABELS: dict[e.Part, str] = {
    "problem": PROBLEM,
    "design": "The design:",
    "reason": "The reason given:",
    "chosen": "Chosen instead:",
}
ENOUGH_CHARS, MAX_SENTENCE_CHARS = 300, 1000


class Grounds(Struct, frozen=True, kw_only=True):
    rejection: str
    spec: str
    transcript: str
    evidence: str
    verdict: e.Verdict
    second_run: str = ""
    document: str = ""
    code: Mapping[str, str] = field(default_factory=dict)  # by file name, the design's own first
    left_out: tuple[str, ...] = ()  # the build's files that `code` lacks, or has only the start of
    team_code: str = ""
    file_names: str = ""
    computed: str = ""  # what the pipeline itself counted, or gave to the build


class Material(NamedTuple):
    """The ghost that a draft is about."""

    idea: Idea
    plan: e.Plan
    grounds: Grounds


def material_of(run: Run) -> Material:
    history, evidence, given = run.history, run.evidence, run.history.inputs or e.BuildInputs()
    if not build_is_as_logged(run.home, history):
        raise NotAsLogged(run.build.path)
    idea, build = run.idea, run.home.path(run.build.path)
    transcript = run.text_if_kept(run.build.transcript)  # which is not worth another build
    code = sources(build, transcript)
    computed = [f"The ghost has {run.build.files} files and {run.build.lines} lines.", *evidence.doubts]
    if given.commit:
        computed.append(f"$GHOST_SOURCE is the team's own code, at {given.commit[:12]}.")
    if given.packages:
        computed.append(f"Installed: {one_line(' '.join(given.packages), 800)}")
    grounds = Grounds(
        rejection=" ".join((idea.title, idea.sketch, *idea.reasons)),
        spec=run.plan.text,
        transcript=transcript,
        evidence=run.home.read(evidence.file),
        verdict=evidence.verdict,
        second_run=run.text_if_kept(evidence.second_run),
        document=document.kept_text(run.home, idea, run.plan.document) or f"{idea.problem}\n{idea.chosen}",
        team_code=run.text_if_kept(evidence.team_code),
        code=code.texts,
        left_out=tuple(code.left_out),
        file_names=" ".join(str(path.relative_to(build)) for path in islice(plain_files(build), MAX_FILE_NAMES)),
        computed="\n".join(filter(None, computed)),
    )
    return Material(idea, run.plan, grounds)


def shown(material: Material, room: int, *, with_talk: bool) -> str:
    """The experiment takes what it needs, up to a share of the room for each part. The document gets the rest."""
    idea, plan, grounds = material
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


def numbered(evidence: str) -> dict[int, str]:
    """The lines that [E1], [E2] and so on stand for."""
    return dict(enumerate((line.strip() for line in evidence.splitlines() if line.strip()), start=1))


def _facts(lines: dict[int, str], limit: int) -> str:
    return keep_ends("\n".join(f"[E{number}] {line[:700]}" for number, line in lines.items()), limit)


def _code(grounds: Grounds, limit: int) -> tuple[str, list[str]]:
    """Short files are whole, and the long ones share what is left. Also returns the names of those that were cut."""
    firsts: dict[str, str] = {}
    files = {}
    for name, text in grounds.code.items():
        files[name] = text if firsts.setdefault(text, name) == name else f"The same as {firsts[text]}."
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
    last_words = grounds.transcript.rpartition(LAST_WORDS.strip())[2]
    said = re.sub(r"^(`{3,})sh\n.*?^\1$", "", last_words, flags=re.DOTALL | re.MULTILINE)
    return "\n".join(line for line in said.splitlines() if line.strip() not in known)[-limit:]


class Opening(NamedTuple):
    """A memory's title, and what it says of the team: whole sentences, from the expander's account or from intake."""

    title: str
    paragraphs: dict[e.Part, str]

    def __str__(self) -> str:
        return "\n".join([f"# {self.title}", *self.paragraphs.values()])


def opening_of(material: Material, objections: tuple[e.Objection, ...]) -> Opening:
    """A restatement that a reviewer has faulted gives way to the document's own words, or to nothing."""
    idea, account = material.idea, material.plan.account
    faulted = {tag for objection in objections for tag in objection.sentences}
    paragraphs = {}
    for part, label in LABELS.items():
        sound = (text for text in _wordings(part, idea, account) if english.tag_of(f"{label} {text}") not in faulted)
        if text := next(sound, ""):
            paragraphs[part] = f"{label} {text}"
    is_titled = account.title and english.tag_of(account.title) not in faulted
    return Opening(account.title if is_titled else one_line(idea.title, 100), paragraphs)


def _wordings(part: e.Part, idea: Idea, account: e.Account) -> list[str]:
    if part == "reason" and gives_no_reason(idea, account):
        return ["The document records none."]
    if restated := account.parts.get(part):
        return [restated.sentence, f'The document says, "{restated.quote}"']
    found = {
        "problem": idea.problem,
        "design": idea.sketch,
        "reason": as_sentences(idea.reasons),
        "chosen": idea.chosen,
    }
    return [] if part in account.unstated else [_first_sentences(found[part])]


def _first_sentences(text: str) -> str:
    kept = ""
    for sentence in english.sentences(text):
        if len(kept) >= ENOUGH_CHARS or len(sentence) > MAX_SENTENCE_CHARS or sentence.endswith("…"):
            break
        kept += f" {as_sentences([sentence.lstrip('-*+#> ')])}"
    return kept.strip()
