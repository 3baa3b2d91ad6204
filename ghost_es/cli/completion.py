"""completion."""

import argparse

import shtab

from ghost_es.cli.output import result
from ghost_es.cli.parser import make_parser

KINDS = {"PATH": shtab.FILE, "FILE": shtab.FILE, "DIR": shtab.DIRECTORY}  # by metavar


def completion(args: argparse.Namespace) -> int:
    parser = make_parser()
    _complete_paths(parser)
    script = shtab.complete(parser, args.shell)
    return result(args, {"script": script}, script)


def _complete_paths(parser: argparse.ArgumentParser) -> None:
    for action in parser._actions:
        if kind := KINDS.get(str(action.metavar)):
            vars(action)["complete"] = kind
        if isinstance(action.choices, dict):
            for command in action.choices.values():
                _complete_paths(command)
