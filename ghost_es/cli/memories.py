"""recall and show. Whatever leaves here carries the banner, and a mark on every line."""

import argparse
import re
import sys

from ghost_es import lookup
from ghost_es.app import App
from ghost_es.cli.opening import open_app
from ghost_es.cli.output import print_json, result, say, table
from ghost_es.errors import UsageError
from ghost_es.memory import Chunk
from ghost_es.projections.memories import Memory
from ghost_es.provenance.marking import BANNER, MARK, body_of, with_marks
from ghost_es.text import printable

CHUNKS_A_MEMORY = 7


def recall(args: argparse.Namespace) -> int:
    query = " ".join(args.query)
    if not query.strip() or not 1 <= args.limit <= 1000:
        raise UsageError("Give some words to search for, and a limit from 1 to 1000: ghost-es recall 'slow lookups'")
    app = open_app(args)
    runs = {app.home.path(memory.file.path): memory.run for memory in app.log.state.memories.all() if memory.file}
    best: dict[object, Chunk] = {}
    for chunk in app.store.recall(query, args.limit * CHUNKS_A_MEMORY):
        best.setdefault(chunk.path, chunk)
    results = [
        {
            "run": runs.get(chunk.path),
            "title": f"{MARK} {chunk.title}",
            "memory": str(chunk.path),
            "text": _titled(chunk),
        }
        for chunk in list(best.values())[: args.limit]
    ]
    if args.json or not results:
        return result(args, {"results": results}, "No memory matches. To list them all: ghost-es show")
    for found in results:
        print_memory(str(found["text"]))
        say(f"\nAll of it: ghost-es show {found['run']}\n" if found["run"] else f"\nAll of it: {found['memory']}\n")
    return 0


def _titled(chunk: Chunk) -> str:
    return with_marks(chunk.text if chunk.text.startswith("# ") else f"# {MARK} {chunk.title}\n\n{chunk.text}")


def show(args: argparse.Namespace) -> int:
    app = open_app(args)
    if not args.run:
        return _list(args, app)
    memory = lookup.memory(app.log.state, args.run)
    text = read_memory(app, memory)
    if args.json:
        print_json(_describe(app, memory) | {"text": text})
    else:
        print_memory(text)
    return 0


def _list(args: argparse.Namespace, app: App) -> int:
    rows = [_describe(app, memory) for memory in app.log.state.memories.emitted()]
    if args.json or not rows:
        return result(args, {"banner": BANNER, "memories": rows}, "No memories yet. To make one: ghost-es run")
    say(f"{BANNER}\n")
    table(("Run", "Verdict", "Memory"), [(row["run"], row["verdict"], row["title"]) for row in rows])
    return 0


def _describe(app: App, memory: Memory) -> dict[str, object]:
    return {
        "run": memory.run,
        "key": memory.key,
        "title": f"{MARK} {app.log.state.rejections[memory.key].title}",
        "verdict": memory.verdict,
        "memory": memory.file and str(app.home.path(memory.file.path)),
    }


def read_memory(app: App, memory: Memory) -> str:
    """From the sink, or if it has left the sink, from its ghost."""
    file = memory.file if memory.file and app.home.path(memory.file.path).is_file() else memory.draft
    return f"{with_marks(body_of(app.home.read(file)))}\n\n{BANNER}"


def print_memory(memory: str) -> None:
    body = printable(body_of(memory))
    if not sys.stdout.isatty():
        say(body)
        return

    from rich.console import Console
    from rich.text import Text

    console = Console()
    for line in body.splitlines():
        if line == BANNER or not line:
            console.print(Text(line, style="bold yellow"))
            continue
        words = Text(re.sub(r"^#* ?\(synthetic\) ?|`", "", line), style="bold cyan" if line.startswith("#") else "")
        for part in words.wrap(console, max(console.width - len(MARK) - 1, 20)):  # so that a wrapped line is marked too
            console.print(Text.assemble((f"{MARK} ", "dim"), part))
