"""try and init."""

import argparse
import re
import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from ghost_es.cli.opening import open_workspace
from ghost_es.cli.output import invocation, result, say, warn
from ghost_es.cli.running import report
from ghost_es.cli.setup.seat import ask, check_login, choose_seat, offer_seats
from ghost_es.cli.setup.template import Choices, write_config
from ghost_es.core.config import DEMONSTRATION, fingerprint
from ghost_es.core.errors import Fault, UsageError
from ghost_es.decisions import queue
from ghost_es.decisions.decide import Outcome
from ghost_es.schedule.gates import CAPABLE_SEATS, what_to_change
from ghost_es.schedule.tick import run_now
from ghost_es.storage import git
from ghost_es.storage.home import Home, default_home, named_home, repository_of
from ghost_es.storage.workspace import Workspace
from ghost_es.wiring import Wiring, best_timer, check_source, find_program, require_known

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
    corpus = _corpus_entry(args.path) if args.path else str(EXAMPLES)
    choices = Choices(corpus=[corpus] if args.path else without_code(), appraises=bool(args.path))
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
            if outcome.outcome != "declined" or not queue.in_order(workspace.state, workspace.config):
                break
        examples_used_up = not args.path and outcome.outcome in ("idle", "declined") and workspace.state.memories.all()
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
        code = with_code(home.root / "limiter")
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


EXAMPLES = (Path(__file__).parents[2] / "examples").resolve()
_AS_NOBODY = ("-c", "user.name=ghost-es", "-c", "user.email=", "-c", "commit.gpgsign=false", "-c", "core.hooksPath=")


def without_code() -> list[str]:
    return sorted(str(path) for path in EXAMPLES.iterdir() if path.is_file())


def with_code(folder: Path) -> Path:
    """As a repository of its own, since ghosts read only what is committed, and so that its bugs can be mended."""
    if not (folder / ".git").exists():
        shutil.copytree(EXAMPLES / "limiter", folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))
        for step in (("init",), ("add", "--force", "."), ("commit", "--message", "Limit each customer's requests")):
            git.ask(folder, *_AS_NOBODY, *step)
    return folder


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
