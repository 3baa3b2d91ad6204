"""report."""

import argparse

from ghost_es.cli.output import result
from ghost_es.report.contents import gather
from ghost_es.report.page import destination, render
from ghost_es.storage.files import write_atomically
from ghost_es.storage.home import find_home
from ghost_es.wiring import open_home


def report(args: argparse.Namespace) -> int:
    workspace = open_home(find_home(args.home), dry_run=True)
    path = destination(workspace, args.output)
    contents = gather(workspace)
    write_atomically(path, render(contents))
    counts = {"attention": len(contents.tasks), "memories": len(contents.cards), "runs": len(contents.timelines)}
    return result(args, {"report": str(path), **counts}, f"Wrote {path}. Open it in a browser.")
