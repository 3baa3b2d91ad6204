"""try and init."""

import argparse
import os
import re
import shlex
import sys
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from ghost_es.cli.opening import open_app
from ghost_es.cli.output import result, say, warn
from ghost_es.cli.running import report
from ghost_es.config import fingerprint
from ghost_es.errors import UsageError
from ghost_es.home import Home, default_home, named_home
from ghost_es.pipeline import queue
from ghost_es.pipeline.outcome import Outcome
from ghost_es.pipeline.tick import run_now
from ghost_es.starter import Choices, write_config

EXAMPLES = (Path(__file__).parents[1] / "examples").resolve()
TRY_HEADER = "# Written by `ghost-es try`, which writes it afresh each time. To keep your edits, delete this line.\n"
MAX_DECLINED_RUNS = 20
GOING_ON = """
Where to go from here
  Search the memories:    {ghost_es} --home {home} recall 'some problem'
  Your own documents:     {ghost_es} try PATH/TO/DOCS
  Keep going, on a timer: {ghost_es} init PATH/TO/DOCS
  A stronger model:       {ghost_es} try --base-url http://localhost:11434/v1 --model NAME
  A stronger seat:        {ghost_es} init PATH/TO/DOCS --seat command --command ./your-builder
A small model wrote this. The measured lines are real; check its prose against them."""


def try_it(args: argparse.Namespace) -> int:
    """Its config is written here every time, and names nothing that can cost money."""
    corpus = _corpus_entry(args.path) if args.path else str(EXAMPLES)
    for home in _try_homes(args, corpus):
        write_config(home, Choices(corpus=[corpus], model=_model(args), base_url=args.base_url), TRY_HEADER)
        app = open_app(args, home)
        app.reporter.note(f"Home: {home.root}")
        outcome = Outcome("declined")
        for _ in range(MAX_DECLINED_RUNS):
            outcome = run_now(app)
            if outcome.outcome != "declined" or not queue.in_order(app.log.state, app.config):
                break
        if args.path or outcome.outcome not in ("idle", "declined"):
            break
        if not app.log.state.memories.all():
            break  # another home would do no better
    code = report(args, outcome)
    if outcome.outcome not in ("aborted", "waiting", "gated", "busy"):
        text = GOING_ON.format(ghost_es=_invocation(), home=shlex.quote(str(home.root)))
        (warn if args.json else say)(text if outcome.memory else text.rpartition("\n")[0])
    return code


def _try_homes(args: argparse.Namespace, corpus: str) -> Iterator[Home]:
    """One home for each corpus, so that the next try takes the next idea. When the examples run out, a new one."""
    base = named_home(args.home) or default_home()
    if args.home and _is_ours(base):
        yield base
    name = "-".join(re.findall(r"\w+", Path(corpus).name)[:3]) + f"-{fingerprint(corpus)[:6]}"
    homes = (Home(base.root / "try" / (name if number == 1 else f"{name}-{number}")) for number in count(1))
    yield from filter(_is_ours, homes)


def _is_ours(home: Home) -> bool:
    return not home.config.exists() or home.config.read_bytes().startswith(TRY_HEADER.encode())


def init(args: argparse.Namespace) -> int:
    home = named_home(args.home) or default_home()
    if home.config.exists():
        raise UsageError(f"{home.config} exists already.\nEdit it, or start another home: ghost-es --home DIR init ...")
    if (args.seat == "command") != bool(args.command):
        raise UsageError("A command seat needs both options: --seat command --command './your-builder'")
    if args.notes and not Path(args.notes).is_dir():
        raise UsageError(f"The notes folder {args.notes} does not exist.\nCheck the path given to --notes.")
    paths = args.paths or ["docs" if Path("docs").is_dir() else "."]
    choices = Choices(
        corpus=[_corpus_entry(path) for path in paths],
        command=_command(args.command or ""),
        model=_model(args),
        base_url=args.base_url,
        notes=Path(args.notes).resolve() if args.notes else None,
    )
    write_config(home, choices)
    if repository := next((folder for folder in (home.root, *home.root.parents) if (folder / ".git").exists()), None):
        warn(f"This home is inside the repository {repository}. Keep its ghosts and memories out of your commits.")
    ghost_es = _invocation() + (f" --home {shlex.quote(str(home.root))}" if args.home else "")
    text = (
        f"Wrote {home.config}\n\n"
        f"  See what would be built:  {ghost_es} queue\n"
        f"  Build the first ghost:    {ghost_es} run"
    )
    return result(args, {"home": str(home.root), "config": str(home.config)}, text)


def _corpus_entry(path: str) -> str:
    if not re.search(r"[*?\[]", path) and not Path(path).exists():
        raise UsageError(f"{path} does not exist.\nGive a file, a folder or a glob of design documents.")
    return str(Path(path).resolve())


def _model(args: argparse.Namespace) -> str | None:
    if args.base_url and not args.model:
        raise UsageError("--base-url needs --model too: the server's name for the model.")
    return str(Path(args.model).resolve()) if args.model and Path(args.model).is_file() else args.model


def _command(line: str) -> list[str]:
    """Files are named from here, and the config names them from the home."""
    try:
        return [str(Path(word).absolute()) if os.path.isfile(word) else word for word in shlex.split(line)]  # noqa: PTH113
    except ValueError as error:
        raise UsageError(f"--command cannot be read: {error}.\nQuote it as you would for a shell.") from None


def _invocation() -> str:
    """How this program was called, which from a checkout is not `ghost-es`."""
    return os.environ.get("GHOST_LAUNCHER") or (
        "ghost-es" if "ghost-es" in Path(sys.argv[0]).name else "python -m ghost_es"
    )
