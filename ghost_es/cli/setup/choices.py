"""What ghosts may be given, and where the memories go."""

import argparse
import sys
from pathlib import Path

from ghost_es.cli.output import warn
from ghost_es.cli.setup.seat import ask
from ghost_es.cli.setup.template import Choices
from ghost_es.core.config import DEMONSTRATION, fingerprint
from ghost_es.core.errors import Fault, UsageError
from ghost_es.storage.home import Home, default_home, repository_of
from ghost_es.wiring import check_source, find_program, require_known

WHAT_IT_MEANS = (
    "Its committed files will be readable by each ghost, so that code will reach the seat's and providers' models."
)


def choose_supplies(args: argparse.Namespace, choices: Choices, *, may_offer: bool) -> None:
    source = Path(args.source).resolve() if args.source else None
    if source:
        check_source(source)  # so that a bad one is refused now
        warn(f"The source is {source}. {WHAT_IT_MEANS}")
    elif may_offer and (found := repository_of(Path(choices.corpus[0]))):
        warn(f"Your documents are in the repository {found}, and a ghost can test a design against that code.")
        warn(WHAT_IT_MEANS)
        if args.seat != DEMONSTRATION and sys.stdin.isatty():
            source = found if ask("Let ghosts read it?", "yn") == "y" else None
        else:
            warn("It is off. To allow it, set source under [build] in ghost.toml; init does that with --source DIR.")
    if args.seat == DEMONSTRATION and (source or args.packages):
        warn("The local seat uses neither source nor packages. They will count once you choose another seat.")
    choices.build |= {"source": str(source) if source else None, "packages": args.packages or None}


def choose_whether_to_share_bugs(choices: Choices, home: Home) -> None:
    if choices.build["source"] and repository_of(home.root):
        warn(
            "Ghosts may find bugs in your code. Shared, each is a file to commit, for all who can read the repository."
        )
        if sys.stdin.isatty():
            choices.share_bugs = ask("Share bugs? Say no if the repository is public.", "yn") == "y"
        else:
            warn("They stay on this machine. To share them, set share_bugs = true in ghost.toml.")


def choose_store(args: argparse.Namespace, choices: Choices, home: Home) -> None:
    # The store's names are shared by every home, and only the default home takes the plain one.
    suffix = "" if home.root == default_home().root else f"-{fingerprint(str(home.root))[:6]}"
    if args.notes:
        if not (notes := Path(args.notes).resolve()).is_dir():
            raise UsageError(f"The notes folder {args.notes} does not exist.\nCheck the path given to --notes.")
        beside = notes.with_name(f"{notes.name}-synthetic")
        choices.notes, choices.sink = str(notes), f"{beside}{suffix if beside.exists() else ''}"
    store = args.store or ("files" if args.notes else "builtin")
    require_known("store", store, "--store")
    choices.recall = {"store": store}
    if store == "command":
        warn("Set ingest and recall under [recall] to your store's commands before the first run.")
    elif store in ("qmd", "basic-memory"):
        try:
            command = str(find_program(store, home))
        except Fault:
            raise UsageError(f"{store} was not found.\nInstall it, or choose another --store.") from None
        choices.recall |= {"command": [command], "name": f"ghosts{suffix}"}
