"""try and init."""

import argparse
import re
import shlex
import sys
import tempfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from ghost_es.cli.opening import open_workspace
from ghost_es.cli.output import invocation, result, say, warn
from ghost_es.cli.running import report
from ghost_es.cli.setup import examples
from ghost_es.cli.setup.choices import choose_store, choose_supplies, choose_whether_to_share_bugs
from ghost_es.cli.setup.seat import check_login, choose_seat, offer_seats
from ghost_es.cli.setup.template import Choices, write_config
from ghost_es.core.config import DEMONSTRATION, fingerprint
from ghost_es.core.errors import UsageError
from ghost_es.core.outcome import Outcome
from ghost_es.decisions import queue
from ghost_es.schedule.gates.makers import CAPABLE_SEATS, what_to_change
from ghost_es.schedule.tick import run_now
from ghost_es.storage.home import Home, default_home, named_home, repository_of
from ghost_es.storage.workspace import Workspace
from ghost_es.wiring import Wiring, best_timer

TRY_HEADER = "# Written by `ghost-es try`, which writes it afresh each time. To keep your edits, delete this line.\n"
MAX_DECLINED_RUNS = 20
ONLY_A_DEMONSTRATION = f"""\
The local seat is a demonstration: it runs a fixed set of experiments, and declines most real ideas.
For your own documents, choose a capable seat:
{CAPABLE_SEATS}"""
GOING_ON = """
Where to go from here
  Search the memories:    {ghost_es} --home {home} recall 'some problem'
  Your own documents:     {ghost_es} try PATH/TO/DOCS
  A capable seat:         {ghost_es} try --seat model   (or claude, or codex; it asks before it spends)
  Keep going, on a timer: {ghost_es} init PATH/TO/DOCS"""


def try_it(args: argparse.Namespace) -> int:
    """Its config is written here every time, so it can cost money only if this very call says who pays."""
    corpus = _corpus_entry(args.path) if args.path else str(examples.EXAMPLES)
    choices = Choices(corpus=[corpus] if args.path else examples.without_code(), appraises=bool(args.path))
    args.seat = args.seat or DEMONSTRATION
    choose_seat(args, choices, is_a_try=True)
    choices.models = choices.models or {"provider": DEMONSTRATION}
    choose_supplies(args, choices, may_offer=False)
    if args.path and args.seat == DEMONSTRATION:
        warn(ONLY_A_DEMONSTRATION)
    if args.dry_run:
        with tempfile.TemporaryDirectory(prefix="ghost-es-") as folder:
            workspace = _set_up(args, Home(Path(folder)), choices)
            return report(args, run_now(workspace, Wiring(workspace)))
    for home in _try_homes(args, corpus):
        workspace = _set_up(args, home, choices)
        workspace.reporter.note(f"Home: {home.root}")
        outcome = Outcome("declined")
        for _ in range(1 if workspace.config.paid else MAX_DECLINED_RUNS):
            outcome = run_now(workspace, Wiring(workspace))
            if outcome.outcome != "declined" or not queue.in_order(workspace.log.state, workspace.config):
                break
        examples_used_up = (
            not args.path and outcome.outcome in ("idle", "declined") and workspace.log.state.memories.all()
        )
        if not examples_used_up:
            break
    code = report(args, outcome)
    if outcome.outcome == "paused":
        warn(f"For this home, that is: {invocation(home)} resume")
    elif outcome.outcome not in ("aborted", "waiting", "gated", "busy"):
        (warn if args.json else say)(GOING_ON.format(ghost_es=invocation(), home=shlex.quote(str(home.root))))
    return code


def _set_up(args: argparse.Namespace, home: Home, choices: Choices) -> Workspace:
    if not (args.path or args.source or args.seat == DEMONSTRATION):
        code = examples.with_code(home.root / "limiter")
        choices.corpus, choices.build["source"] = [str(code / "decision.md")], str(code)
    write_config(home, choices, TRY_HEADER)
    return open_workspace(args, home)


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
    taken = [folder for folder in home.own_folders if any(folder.glob("*"))] if not home.events.exists() else []
    if taken:
        raise UsageError(f"A home needs {taken[0]} for itself, and it holds other files.\nName another: --home .ghosts")
    paths = args.paths or ["docs" if Path("docs").is_dir() else "."]
    choices = Choices(corpus=[_corpus_entry(path) for path in paths], runner=args.runner or best_timer())
    choose_store(args, choices, home)
    if not args.seat and sys.stdin.isatty():
        args.seat = offer_seats()
    choose_seat(args, choices, is_a_try=False)
    if args.seat == DEMONSTRATION:
        warn(ONLY_A_DEMONSTRATION)
    choose_supplies(args, choices, may_offer=True)
    choose_whether_to_share_bugs(choices, home)
    write_config(home, choices)
    if repository := repository_of(home.root):
        warn(f"This home is in the repository {repository}. Commit its ghost.toml and its .gitignore.")
    if trouble := home.file_system_warning():
        warn(trouble)
    workspace = open_workspace(args, home)
    check_login(workspace, Wiring(workspace).models)
    ghost_es = invocation(home if args.home else None)
    if missing := what_to_change(workspace.config, by_hand=True):
        warn(missing)
        then = f"Check a proposal:         {ghost_es} check 'some plan'"
    else:
        then = f"Build the first ghost:    {ghost_es} run"
    text = (
        f"Wrote {home.config}\nMemories will go to {workspace.sink}\n\n"
        f"  See what would be built:  {ghost_es} queue\n  {then}"
    )
    return result(args, {"home": str(home.root), "config": str(home.config), "sink": str(workspace.sink)}, text)


def _corpus_entry(path: str) -> str:
    if not re.search(r"[*?\[]", path) and not Path(path).exists():
        raise UsageError(f"{path} does not exist.\nGive a file, a folder or a glob of design documents.")
    return str(Path(path).resolve())
