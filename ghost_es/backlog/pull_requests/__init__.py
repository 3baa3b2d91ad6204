"""Keeps a folder of documents in step with a repository's rejected pull requests."""

from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import msgspec

from ghost_es.backlog.pull_requests import document
from ghost_es.core.progress import Reporter
from ghost_es.core.text import one_line, redact
from ghost_es.intake.imported import DIFF, MAX_DIFF_BYTES, WITHDRAWN
from ghost_es.ports.forge import Forge, PullRequest
from ghost_es.storage.files import write_atomically

EVER = datetime.min.replace(tzinfo=UTC)
Result = Literal["written", "updated", "withdrawn", "edited", "unchanged", "by_bots", "no_reason"]


class Progress(msgspec.Struct):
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
            self._progress = msgspec.json.decode(self._progress_file.read_bytes(), type=Progress)
        except (FileNotFoundError, msgspec.DecodeError):
            self._progress = Progress()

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
        if not (reasons := document.reasons_in(remarks, rejected_at)):
            return self._withdraw(pull.number) or "no_reason"
        path = self._path(pull.number)
        is_new, diff_path = not path.exists(), path.with_suffix(DIFF)
        if is_new and _set_aside(path).exists():
            _set_aside(path).rename(path)
        before = _text_of(path)
        if before and not document.is_as_imported(before, _text_of(diff_path)):
            return "edited"
        diff = redact(self._forge.diff(pull.number, MAX_DIFF_BYTES))
        text = document.compose(self._repository, pull, remarks, reasons, diff)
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
