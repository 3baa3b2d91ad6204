"""Every command, its options and its examples."""

import argparse
from collections.abc import Callable

DESCRIPTION = "Builds the designs you rejected, and remembers what happened, marked as counterfactual."
EPILOG = """\
start here:
  ghost-es try

exit codes:
  0  emitted, not_due, idle, busy
  1  failed, parked, declined, aborted, waiting
  2  bad usage, config or sink
  3  a person is needed: paused, gated"""
KEY_HELP = "a key, or a unique prefix of one"
RUN_HELP = "a run, or a unique prefix of one"


def make_parser() -> argparse.ArgumentParser:
    raw = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(prog="ghost-es", description=DESCRIPTION, epilog=EPILOG, formatter_class=raw)
    parser.add_argument("--home", metavar="DIR", help="default: GHOST_HOME, the nearest ghost.toml, your data folder")
    parser.add_argument("--verbose", action="store_true", help="log each stage to stderr")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(name: str, handler: str, summary: str, *examples: str) -> Callable[..., object]:
        epilog = "\n  ghost-es ".join(["examples:", *examples])
        sub = commands.add_parser(name, help=summary, description=summary, epilog=epilog, formatter_class=raw)
        sub.add_argument("--json", action="store_true", help="print the result as JSON")
        sub.set_defaults(handler=handler, quiet=name == "tick")
        return sub.add_argument

    def seat_options(add: Callable[..., object]) -> None:
        add("--model", help="a GGUF file, a Hugging Face repository, or with --base-url the server's name for a model")
        add("--base-url", metavar="URL", help="an OpenAI-compatible server to use instead of the built-in model")

    add = command(
        "try", "setup:try_it", "build one ghost and show its memory, with no account and no key",
        "try", "try ~/work/shop/docs", "try --base-url http://localhost:11434/v1 --model qwen2.5-coder:14b",
    )  # fmt: skip
    add("path", nargs="?", metavar="PATH", help="your documents (default: the packaged examples)")
    seat_options(add)

    add = command(
        "init", "setup:init", "write a commented config for your documents",
        "init docs/adr", "--home ~/ghosts init docs --notes ~/notes", "init docs --seat command --command ./build.sh",
    )  # fmt: skip
    add("paths", nargs="*", metavar="PATH", help="files, folders or globs (default: docs, else this folder)")
    add("--seat", choices=("local", "command"), default="local", help="who builds the ghosts")
    add("--command", metavar="CMD", help="the command line of a command seat")
    add("--store", choices=("builtin",), default="builtin", help="what recalls the memories")
    add("--notes", metavar="DIR", help="your real notes; the sink is put beside them, in a layer of its own")
    seat_options(add)

    add = command(
        "scan", "scan:scan", "list the rejected designs in some documents; needs no home and writes nothing",
        "scan docs", "scan 'docs/**/*.md' --exclude drafts", "scan --explain docs/adr/0007.md",
    )  # fmt: skip
    add("paths", nargs="*", metavar="PATH", help="files, folders or globs")
    add("--exclude", action="append", default=[], metavar="PATTERN", help="as in .gitignore; may be repeated")
    add("--explain", metavar="FILE", help="say why each candidate in one file was taken or left")

    command("queue", "ideas:queue", "show what will be built, in order", "queue")
    command("pin", "ideas:pin", "move an idea to the front of the queue", "pin 3fa9")(
        "key", metavar="KEY", help=KEY_HELP
    )

    add = command("tick", "running:tick", "run if one is due; for the timer, and silent when all is well", "tick")
    add("--dry-run", action="store_true", help="say what would happen, and record nothing")
    add = command("run", "running:run", "build one ghost now, whatever the cadence", "run", "run 3fa9 --dry-run")
    add("key", nargs="?", metavar="KEY", help=f"{KEY_HELP} (default: the first in the queue)")
    add("--dry-run", action="store_true", help="say what would happen, and record nothing")

    add = command("status", "status:status", "show what needs you, then the rest", "status", "status --at 2026-03-01")
    add("--line", action="store_true", help="one line, for a prompt")
    add("--at", metavar="WHEN", help="as of the end of a date, or of a time such as 2026-03-01T09:00 (UTC)")
    add = command("replay", "replay:replay", "list the logged events; calls no model", "replay 3fa9", "replay --verify")
    add("which", nargs="?", metavar="RUN_OR_KEY", help="only its events")
    add("--verify", action="store_true", help="check the chain, the transitions, the projections and the files")

    add = command("gate", "gates:gate", "show the five gates, or run one of the first three", "gate", "gate executor")
    add("name", nargs="?", choices=("inspect", "provenance", "executor"))
    add = command(
        "score", "gates:score", "score a memory; 3 or more in each section passes the fourth gate",
        "score 20260301 4", "score 20260301 4 3 3 5 4 3",
    )  # fmt: skip
    add("run", metavar="RUN", help=RUN_HELP)
    add("scores", nargs="*", type=int, metavar="1-5", help="one for all sections, or six; with none, you are asked")
    add = command("timer", "gates:timer", "let ticks build, or stop them", "timer enable", "timer show")
    add("action", choices=("enable", "disable", "show"))

    add = command("resume", "ideas:resume", "lift the pause that a cap caused", "resume --reason 'raised run_usd'")
    add("--reason", default="", help="kept in the log")
    add = command("unpark", "ideas:unpark", "grant a parked idea one more attempt", "unpark 3fa9 --reason 'new seat'")
    add("key", metavar="KEY", help=KEY_HELP)
    add("--reason", default="", help="kept in the log")

    add = command("recall", "memories:recall", "search the memories", "recall 'slow lookups in a large directory'")
    add("query", nargs="+", metavar="QUERY")
    add("--limit", type=int, default=5, metavar="N", help="how many memories at most (default: 5)")
    add = command("show", "memories:show", "read a memory, or list them all", "show", "show 20260301")
    add("run", nargs="?", metavar="RUN", help=RUN_HELP)
    return parser
