"""report."""

import argparse

from ghost_es.app import App
from ghost_es.cli.output import result
from ghost_es.files import write_atomically
from ghost_es.home import find_home
from ghost_es.report.contents import gather
from ghost_es.report.destination import destination
from ghost_es.report.page import render


def report(args: argparse.Namespace) -> int:
    app = App(find_home(args.home), rehearsal=True)
    path = destination(app, args.output)
    contents = gather(app)
    write_atomically(path, render(contents))
    counts = {"attention": len(contents.tasks), "memories": len(contents.cards), "runs": len(contents.timelines)}
    return result(args, {"report": str(path), **counts}, f"Wrote {path}. Open it in a browser.")
