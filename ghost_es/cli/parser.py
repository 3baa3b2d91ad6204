"""The argument parser, from the table in commands.py, and the shells' completion of it."""

import argparse
from collections.abc import Sequence
from functools import partial
from typing import NoReturn

from ghost_es import __version__
from ghost_es.cli.commands import COMMANDS, GROUPS
from ghost_es.cli.output import inert, result

HELP_WIDTH = 100  # to measure the terminal, argparse would import three compression libraries
DESCRIPTION = "Builds the designs you rejected, and remembers what happened, marked as counterfactual."
EPILOG = """\
exit codes:
  0  emitted, not_due, idle, busy
  1  failed, parked, declined, aborted, waiting
  2  bad usage, config or sink
  3  a person is needed: paused, gated, or check escalates
  4  check blocks"""

# Or each start would search the disk for translations, which Python does not ship.
vars(argparse)["_"] = lambda text: text


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(inert(message))  # it quotes the arguments, which may be other people's file names


class _Grouped(argparse.RawDescriptionHelpFormatter):
    def _format_action(self, action: argparse.Action) -> str:
        if action.nargs != argparse.PARSER:
            return super()._format_action(action)
        summaries = {command.name: command.summary for command in COMMANDS}
        groups = ([f"  {title}", *(f"    {n:<13}{summaries[n]}" for n in names)] for title, names in GROUPS.items())
        return "\n\n".join(map("\n".join, groups)) + "\n"


def make_parser(argv: Sequence[str] = ()) -> argparse.ArgumentParser:
    """Given `argv`, it may leave out the commands that are not called for, since a tick should start quickly."""
    raw, grouped = (partial(kind, width=HELP_WIDTH) for kind in (argparse.RawDescriptionHelpFormatter, _Grouped))
    parser = _Parser(prog="ghost-es", description=DESCRIPTION, epilog=EPILOG, formatter_class=grouped)
    parser.add_argument("--home", metavar="DIR", help="default: GHOST_HOME, the nearest ghost.toml, your data folder")
    parser.add_argument("--verbose", action="store_true", help="log each stage to stderr")
    parser.add_argument("--version", action="version", version=f"ghost-es {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    first = argv[2:3] if argv and argv[0] == "--home" else argv[:1]
    for command in [command for command in COMMANDS if command.name in first] or COMMANDS:
        epilog = "\n  ghost-es ".join(["examples:", *command.examples])
        sub = subparsers.add_parser(
            command.name, help=command.summary, description=command.summary, epilog=epilog, formatter_class=raw
        )
        for option in command.options:
            sub.add_argument(option.name, help=option.help, **option.settings)
        sub.add_argument("--json", action="store_true", help="print the result as JSON")
        sub.set_defaults(handler=command.handler, quiet=command.name in ("tick", "status", "hook", "mcp"))
    return parser


def completion(args: argparse.Namespace) -> int:
    import shtab

    def complete_paths(parser: argparse.ArgumentParser) -> None:
        for action in parser._actions:
            if action.metavar in ("PATH", "FILE", "DIR"):
                vars(action)["complete"] = shtab.DIRECTORY if action.metavar == "DIR" else shtab.FILE
            if isinstance(action.choices, dict):
                for command in action.choices.values():
                    complete_paths(command)

    complete_paths(parser := make_parser())
    script = shtab.complete(parser, args.shell)
    return result(args, {"script": script}, script)
