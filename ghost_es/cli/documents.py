"""scan and import: the commands about documents, which need no home."""

import argparse
import os
import re
import shlex
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, date, datetime, time
from pathlib import Path

from ghost_es import intake, wiring
from ghost_es.backlog.pull_requests import EVER, Importer, Result
from ghost_es.cli.output import Table, invocation, reporter, result
from ghost_es.core.errors import UsageError
from ghost_es.core.text import count
from ghost_es.storage.files import user_path
from ghost_es.storage.home import find_home

LITTLE = 1 / 3  # of the documents have any
LABELS: dict[Result, str] = {
    "written": "Written",
    "updated": "Updated",
    "withdrawn": "Withdrawn",
    "edited": "Changed there, but left as you edited them",
    "by_bots": "Left out, as a bot's",
    "no_reason": "Left out, with no words from a maintainer",
}


def scan(args: argparse.Namespace) -> int:
    if args.explain:
        return _explain(args)
    with reporter(args).bar("Reading documents") as advance:
        home = find_home(args.home)  # which need not exist
        files = intake.list_files(args.paths or ["."], base=Path.cwd(), exclude=args.exclude, never=[home.digests])
        found = intake.scan_files(files, digests=intake.Digests(home.digests), on_progress=advance)
    return result(args, found, _listing(found))


def _listing(found: intake.Scan) -> Iterator[str | Table]:
    rows = [[i.key[:8], i.date, i.verdict, i.title, f"{i.source}:{i.line}"] for i in found.ideas]
    headers = ["Key", "Date", "Verdict", "Rejected design", "Where"]
    if len({idea.verdict for idea in found.ideas}) == 1:
        for row in (headers, *rows):
            del row[2]
    yield Table(headers, rows) if rows else intake.NOTHING_FOUND
    yield ""
    yield from found.remarks()
    yield f"{count(len(found.ideas), 'rejected design')} in {count(found.documents, 'document')}."
    if 0 < len({idea.source for idea in found.ideas}) <= found.documents * LITTLE:
        yield intake.ONLY_ENGLISH


def _explain(args: argparse.Namespace) -> int:
    explained = intake.explain(args.explain, base=Path.cwd())
    text: list[str | Table] = []
    for source, candidates in explained.items():
        if rows := [(c.line, c.title, "taken" if c.taken else "left", c.why) for c in candidates]:
            text += [source, Table(["Line", "Candidate", "Outcome", "Because"], rows)]
        else:
            text.append(f"{source} has no heading, label, table or status that speaks of options or a rejection.")
    documents = [{"source": source, "candidates": candidates} for source, candidates in explained.items()]
    nothing = f"{args.explain} holds no document that may be read. Ghosts and synthetic memories never are."
    return result(args, {"documents": documents}, text or nothing)


def import_github(args: argparse.Namespace) -> int:
    if not re.fullmatch(r"\w[\w-]{0,99}/(?!\.\.?$)[\w.-]{1,100}", args.repository, re.ASCII):
        raise UsageError("That is not a repository's name.\nWrite it as OWNER/REPO, such as acme/shop.")
    if args.limit is not None and args.limit < 1:
        raise UsageError("--limit takes a number from 1 up.\nLeave it out to import them all.")
    since, token, folder, progress = _since(args.since), _token(args), user_path(args.into), reporter(args)
    with closing(wiring.github(args.api_url, args.repository, token, progress)) as forge:
        importer = Importer(forge, args.repository, folder, progress)
        with progress.step(f"Reading the pull requests of {args.repository}"):
            results = importer.run(since, args.limit)
    lines = [f"{label}: {results[name]}" for name, label in LABELS.items() if results[name]] or ["Nothing is new."]
    if results["written"] == args.limit:
        lines.append("Stopped at --limit. The same command takes the next ones.")
    if results["written"]:
        lines.append(f"To list them: {invocation()} scan {shlex.quote(args.into)}")
    return result(args, {name: results[name] for name in LABELS}, lines)


def _since(written: str | None) -> datetime:
    try:
        return datetime.combine(date.fromisoformat(written), time.min, UTC) if written else EVER
    except ValueError:
        raise UsageError(f'--since takes a date, and "{written}" is none.\nWrite it as 2026-03-01.') from None


def _token(args: argparse.Namespace) -> str:
    """No error repeats the option's value, which may be the token itself."""
    if args.token_file is not None and args.token_env is not None:
        raise UsageError("--token-file and --token-env are both given.\nKeep one.")
    if args.token_file is not None:
        source, path = "file that --token-file", user_path(args.token_file)
        token = path.read_text(encoding="utf-8-sig", errors="replace") if os.access(path, os.R_OK) else ""
    elif args.token_env is not None:
        source, token = "variable that --token-env", os.environ.get(args.token_env, "")
    else:
        return ""
    if not re.fullmatch(r"[!-~]+", token := token.strip()):
        raise UsageError(f"There is no usable token in the {source} names.\nPut it there, with nothing else.")
    return token
