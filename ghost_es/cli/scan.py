"""`ghost-es scan`: list the rejected designs in some documents. Needs no home, and writes nothing."""

import argparse
from pathlib import Path

from ghost_es import intake
from ghost_es.cli.output import print_json, reporter, say, table
from ghost_es.core.text import count


def scan(args: argparse.Namespace) -> int:
    if args.explain:
        _explain(args.explain, as_json=args.json)
        return 0
    with reporter(args).bar("Reading documents") as advance:
        found = intake.scan(args.paths or ["."], base=Path.cwd(), exclude=args.exclude, on_progress=advance)
    if args.json:
        print_json(found)
    else:
        _show(found)
    return 0


def _show(found: intake.Scan) -> None:
    if found.ideas:
        rows = [(i.key[:8], i.date, i.verdict, i.title, f"{i.source}:{i.line}") for i in found.ideas]
        table(["Key", "Date", "Verdict", "Rejected design", "Where"], rows)
    else:
        say(intake.NOTHING_FOUND)
    say()
    for skipped in found.skipped:
        say(f"Skipped {skipped.source}: {skipped.reason}")
    say(f"{count(len(found.ideas), 'rejected design')} in {count(found.documents, 'document')}.")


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
