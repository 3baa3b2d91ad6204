"""Where the memories go: beside the user's notes, never among them."""

import argparse
from pathlib import Path

from ghost_es.cli.output import warn
from ghost_es.cli.setup.template import Choices
from ghost_es.core.config import fingerprint
from ghost_es.core.errors import Fault, UsageError
from ghost_es.storage.home import Home, default_home
from ghost_es.wiring import make


def choose_store(args: argparse.Namespace, choices: Choices, home: Home) -> None:
    # The store's names are shared by every home, and only the default home takes the plain one.
    suffix = "" if home.root == default_home().root else f"-{fingerprint(str(home.root))[:6]}"
    if args.notes:
        if not (notes := Path(args.notes).resolve()).is_dir():
            raise UsageError(f"The notes folder {args.notes} does not exist.\nCheck the path given to --notes.")
        beside = notes.with_name(f"{notes.name}-synthetic")
        choices.notes, choices.sink = str(notes), f"{beside}{suffix if beside.exists() else ''}"
    store = args.store or ("files" if args.notes else "builtin")
    choices.recall = {"store": store}
    if store == "command":
        warn("Set ingest and recall under [recall] to your store's commands before the first run.")
    elif store in ("qmd", "basic-memory"):
        try:
            command = str(make("fixed", "find program", store, home))
        except Fault:
            raise UsageError(f"{store} was not found.\nInstall it, or choose another --store.") from None
        choices.recall |= {"command": [command], "name": f"ghosts{suffix}"}
