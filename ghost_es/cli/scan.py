"""`ghost-es scan`: list the rejected designs in some documents. Needs no home, and writes nothing."""

import argparse
from pathlib import Path

from ghost_es import intake
from ghost_es.cli.output import print_json, reporter, say, table
from ghost_es.core.text import count
from ghost_es.storage.home import find_home

LITTLE = 1 / 3  # of the documents have any


def scan(args: argparse.Namespace) -> int:
    if args.explain:
        _explain(args.explain, as_json=args.json)
        return 0
    with reporter(args).bar("Reading documents") as advance:
        home = find_home(args.home)  # which need not exist
        files = intake.list_files(args.paths or ["."], base=Path.cwd(), exclude=args.exclude, never=[home.digests])
        found = intake.scan_files(files, digests=intake.Digests(home.digests), on_progress=advance)
    if args.json:
        print_json(found)
    else:
        _show(found)
    return 0


def _show(found: intake.Scan) -> None:
    if found.ideas:
        rows = [[i.key[:8], i.date, i.verdict, i.title, f"{i.source}:{i.line}"] for i in found.ideas]
        headers = ["Key", "Date", "Verdict", "Rejected design", "Where"]
        if len({idea.verdict for idea in found.ideas}) == 1:
            for row in (headers, *rows):
                del row[2]
        table(headers, rows)
    else:
        say(intake.NOTHING_FOUND)
    say()
    for remark in found.remarks():
        say(remark)
    say(f"{count(len(found.ideas), 'rejected design')} in {count(found.documents, 'document')}.")
    if 0 < len({idea.source for idea in found.ideas}) <= found.documents * LITTLE:
        say(intake.ONLY_ENGLISH)


def _explain(entry: str, *, as_json: bool) -> None:
    explained = intake.explain(entry, base=Path.cwd())
    if as_json:
        print_json({"documents": [{"source": source, "candidates": found} for source, found in explained.items()]})
        return
    for source, candidates in explained.items():
        if candidates:
            say(source)
            rows = [(c.line, c.title, "taken" if c.taken else "left", c.why) for c in candidates]
            table(["Line", "Candidate", "Outcome", "Because"], rows)
        else:
            say(f"{source} has no heading, label, table or status that speaks of options or a rejection.")
    if not explained:
        say(f"{entry} holds no document that may be read. Ghosts and synthetic memories never are.")
