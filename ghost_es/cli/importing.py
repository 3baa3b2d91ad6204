"""`ghost-es import github`: write a repository's rejected pull requests as documents. Needs no home."""

import argparse
import os
import re
import shlex
from contextlib import closing
from datetime import UTC, date, datetime, time

from ghost_es import wiring
from ghost_es.backlog.pull_requests import EVER, Importer, Result
from ghost_es.cli.output import invocation, reporter, result
from ghost_es.core.errors import UsageError
from ghost_es.storage.files import user_path

LABELS: dict[Result, str] = {
    "written": "Written",
    "updated": "Updated",
    "withdrawn": "Withdrawn",
    "edited": "Changed there, but left as you edited them",
    "by_bots": "Left out, as a bot's",
    "no_reason": "Left out, with no words from a maintainer",
}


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
    return result(args, {name: results[name] for name in LABELS}, "\n".join(lines))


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
