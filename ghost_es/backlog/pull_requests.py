"""Keeps a folder of documents in step with a repository's rejected pull requests."""

import hashlib
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import msgspec
import yaml

from ghost_es.core.progress import Reporter
from ghost_es.core.text import count, keep_ends, one_line, printable, quoted, redact, size
from ghost_es.intake.keys import DIFF, MAX_DIFF_BYTES, NAME_FIELD, TRUST_FIELD, WITHDRAWN
from ghost_es.intake.rules.digest import SCHEMA
from ghost_es.ports.forge import Forge, PullRequest, Remark
from ghost_es.storage.files import write_atomically

EVER = datetime.min.replace(tzinfo=UTC)
Result = Literal["written", "updated", "withdrawn", "edited", "unchanged", "by_bots", "no_reason"]


class Fetched(msgspec.Struct):
    """What earlier imports fetched. Losing it costs only requests."""

    fetched: dict[int, datetime] = {}  # each pull request's last change, as of then
    documents: set[int] = set()
    closed_since: datetime = EVER  # the last import that reached the end took those closed since this time,
    changed_until: datetime = EVER  # and saw every change up to this one


class Importer:
    def __init__(self, forge: Forge, repository: str, folder: Path, reporter: Reporter) -> None:
        self._forge, self._repository, self._folder, self._reporter = forge, repository, folder, reporter
        self._stem = repository.lower().replace("/", ".")  # no owner's name has a dot
        self._progress_file = folder / f".{self._stem}.json"
        try:
            self._progress = msgspec.json.decode(self._progress_file.read_bytes(), type=Fetched)
        except (FileNotFoundError, msgspec.DecodeError):
            self._progress = Fetched()

    def run(self, since: datetime, limit: int | None) -> Counter[Result]:
        progress, results, newest = self._progress, Counter[Result](), self._progress.changed_until
        self._forget_deleted_documents()
        oldest = self._oldest_change_to_see(since)
        for pull in self._forge.pull_requests():
            if pull.updated_at < oldest:
                break
            newest = max(newest, pull.updated_at)
            if result := self._bring_in_step(pull, since):
                results[result] += 1
            if result in ("written", "updated", "withdrawn", "edited"):
                self._reporter.note(f"#{pull.number} {result}: {one_line(redact(pull.title), 100)}")
            if results["written"] == limit:
                return results
        progress.closed_since, progress.changed_until = since, newest
        self._save_progress()
        return results

    def _forget_deleted_documents(self) -> None:
        progress = self._progress
        for number in [number for number in progress.documents if not self._path(number).exists()]:
            progress.documents.remove(number)
            progress.fetched.pop(number, None)
            progress.changed_until = EVER

    def _oldest_change_to_see(self, since: datetime) -> datetime:
        progress = self._progress
        if progress.changed_until == EVER:  # no import has reached the end, and any document may need withdrawing
            return min([since, *progress.fetched.values()])
        return progress.changed_until if since >= progress.closed_since else min(since, progress.changed_until)

    def _bring_in_step(self, pull: PullRequest, since: datetime) -> Result | None:
        progress, path = self._progress, self._path(pull.number)
        if not pull.rejected_at:
            return self._withdraw(pull.number)
        if pull.rejected_at < since and not path.exists():
            return None
        if pull.is_a_bots:
            return "by_bots"
        if progress.fetched.get(pull.number) == pull.updated_at:
            return None
        result = self._fetch(pull, pull.rejected_at)
        progress.fetched[pull.number] = pull.updated_at
        if path.exists():
            progress.documents.add(pull.number)
        self._save_progress()
        return result

    def _fetch(self, pull: PullRequest, rejected_at: datetime) -> Result:
        remarks = self._forge.maintainers_remarks(pull.number)
        if not (reasons := reasons_in(remarks, rejected_at)):
            return self._withdraw(pull.number) or "no_reason"
        path = self._path(pull.number)
        is_new, diff_path = not path.exists(), path.with_suffix(DIFF)
        if is_new and _set_aside(path).exists():
            _set_aside(path).rename(path)
        before = _text_of(path)
        if before and not is_as_imported(before, _text_of(diff_path)):
            return "edited"
        diff = redact(self._forge.diff(pull.number, MAX_DIFF_BYTES))
        text = compose(self._repository, pull, remarks, reasons, diff)
        if diff:
            write_atomically(diff_path, diff)
        elif before:
            diff_path.unlink(missing_ok=True)
        write_atomically(path, text)
        if is_new:
            return "written"
        return "unchanged" if text == before else "updated"

    def _withdraw(self, number: int) -> Result | None:
        """Under a name that is no document's, since the user may have written in it."""
        self._progress.documents.discard(number)
        self._progress.fetched.pop(number, None)
        if not (path := self._path(number)).exists():
            return None
        aside = _set_aside(path)
        while aside.exists():
            aside = _set_aside(aside)
        path.rename(aside)
        self._save_progress()
        return "withdrawn"

    def _path(self, number: int) -> Path:
        return self._folder / f"{self._stem}-{number}.md"

    def _save_progress(self) -> None:
        write_atomically(self._progress_file, msgspec.json.format(msgspec.json.encode(self._progress)))


def _set_aside(path: Path) -> Path:
    return path.with_name(path.name + WITHDRAWN)


def _text_of(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""


MAX_REMARKS, MAX_REMARK_CHARS, MAX_DESCRIPTION_CHARS = 100, 8000, 30_000  # so it is never too large to be read
MAX_REASONS, MAX_REASON_CHARS, MAX_SKETCH_CHARS = 5, 1200, 2500

_CHECKSUM = re.compile(r"^checksum: (\w+)\n", re.MULTILINE)
# A template's hidden advice, headings and tick boxes, quotes of what somebody else said, and pictures.
_NOT_PROSE = re.compile(
    r"<!--(?s:.*?)(?:-->|\Z)|^[ \t]*(?:#{1,6} |[-*] \[[ xX]\]|>).*|!\[[^\[\]]*\]\([^()]*\)", re.MULTILINE
)


def reasons_in(remarks: Sequence[Remark], rejected_at: datetime) -> list[str]:
    """What was said nearest to the closing comes first, and remarks on single lines last."""
    likeliest = sorted(remarks, key=lambda remark: (bool(remark.path), abs(remark.at - rejected_at)))
    said = (_prose(remark.text, MAX_REASON_CHARS) for remark in likeliest)
    return [words for words in said if re.search(r"\w", words)][:MAX_REASONS]


def compose(repository: str, pull: PullRequest, remarks: Sequence[Remark], reasons: list[str], diff: str) -> str:
    assert pull.rejected_at
    title = one_line(_safe(pull.title))
    idea = {
        "id": f"#{pull.number}",
        "title": title,
        "verdict": "kill",
        "sketch": _prose(pull.description, MAX_SKETCH_CHARS) or title,
        "refutations": reasons,
    }
    fields = {
        "schema": SCHEMA,
        NAME_FIELD: f"{repository}#{pull.number}",
        TRUST_FIELD: "stranger" if pull.is_a_strangers else "maintainer",
        "link": one_line(_safe(pull.link)),
        "date": pull.rejected_at.date(),
        "approaches": [idea],
    }
    front_matter = yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=sys.maxsize)
    body = "\n\n".join(_body(pull, remarks, has_diff=bool(diff)))
    checksum = _checksum(f"---\n{front_matter}---\n\n{body}\n", diff)
    return f"---\n{front_matter}checksum: {checksum}\n---\n\n{body}\n"


def is_as_imported(text: str, diff: str) -> bool:
    stated = _CHECKSUM.search(text)
    return stated is not None and stated[1] == _checksum(_CHECKSUM.sub("", text, count=1), diff)


def _checksum(text: str, diff: str) -> str:
    """Whatever git has made of the line ends."""
    return hashlib.sha256("\n".join(f"{text}\0{diff}".splitlines()).encode()).hexdigest()[:16]


def _body(pull: PullRequest, remarks: Sequence[Remark], *, has_diff: bool) -> Iterator[str]:
    yield f"# Pull request {pull.number}: {_inline(pull.title)}"
    yield f"## What {_inline(pull.author)} proposed"
    yield quoted(keep_ends(_safe(pull.description), MAX_DESCRIPTION_CHARS).strip() or "(no description)")
    yield "## What the maintainers said"
    if earlier := remarks[:-MAX_REMARKS]:
        yield f"Left out: {count(len(earlier), 'earlier remark')}."
    for remark in remarks[-MAX_REMARKS:]:
        about = f", about {_inline(remark.path)}" if remark.path else ""
        yield f"{_inline(remark.author)}, on {remark.at.date()}{about}:"
        yield quoted(keep_ends(_safe(remark.text), MAX_REMARK_CHARS))
    yield "## What came of it"
    no_diff = f"Its diff is not kept: it is empty, over {size(MAX_DIFF_BYTES)}, or could not be had."
    yield f"It was closed without being merged. {'Its diff is beside this file.' if has_diff else no_diff}"


def _safe(text: str) -> str:
    """Intake drops byte order marks, so one could hide a secret or a fence until then."""
    return redact(printable(text.replace("\ufeff", "")))


def _prose(text: str, limit: int) -> str:
    return one_line(_NOT_PROSE.sub("", _safe(text)), limit)


def _inline(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&~#]", r"\\\g<0>", one_line(_safe(text)))
