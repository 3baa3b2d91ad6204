"""What a ghost may be given: the team's code, and packages."""

import argparse
import sys
from pathlib import Path

from ghost_es.cli.output import warn
from ghost_es.cli.setup.seat import DEMONSTRATION, ask
from ghost_es.cli.setup.template import Choices, repository_around
from ghost_es.wiring import make

WHAT_IT_MEANS = (
    "Its committed files will be readable by each ghost, so that code will reach the seat's and providers' models."
)


def choose_supplies(args: argparse.Namespace, choices: Choices, *, may_offer: bool) -> None:
    source = Path(args.source).resolve() if args.source else None
    if source:
        make("fixed", "check source", source)  # so that a bad one is refused now
        warn(f"The source is {source}. {WHAT_IT_MEANS}")
    elif may_offer and (found := repository_around(Path(choices.corpus[0]))):
        warn(f"Your documents are in the repository {found}, and a ghost can test a design against that code.")
        warn(WHAT_IT_MEANS)
        if args.seat != DEMONSTRATION and sys.stdin.isatty():
            source = found if ask("Let ghosts read it?", "yn") == "y" else None
        else:
            warn("It is off. To allow it, set source under [build] in ghost.toml; init does that with --source DIR.")
    if args.seat == DEMONSTRATION and (source or args.packages):
        warn("The local seat uses neither source nor packages. They will count once you choose another seat.")
    choices.build |= {"source": str(source) if source else None, "packages": args.packages or None}
