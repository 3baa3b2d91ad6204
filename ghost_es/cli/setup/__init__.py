"""try and init, which each write a commented ghost.toml."""

import json
import os
import re
import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path

from jinja2 import StrictUndefined, Template
from msgspec.structs import replace

from ghost_es.cli.opening import Arguments, open_workspace
from ghost_es.cli.output import confirm, invocation, result, say, warn
from ghost_es.cli.running import report
from ghost_es.cli.setup.choices import Choices, TomlTable, offer_seats
from ghost_es.core.config import DEMONSTRATION, fingerprint
from ghost_es.core.errors import Fault, UsageError
from ghost_es.decisions import queue
from ghost_es.money.budget import budget_for
from ghost_es.ports.models import Ask
from ghost_es.prompts import render
from ghost_es.provenance.sink import check_sink, covers
from ghost_es.schedule.gates import what_to_change
from ghost_es.schedule.tick import run_now
from ghost_es.storage import git
from ghost_es.storage.files import write_atomically
from ghost_es.storage.home import Home, default_home, named_home, repository_of
from ghost_es.storage.workspace import Workspace, parse_config
from ghost_es.wiring import Wiring, best_timer, find_program, require_known

EXAMPLES = (Path(__file__).parents[2] / "examples").resolve()
TEMPLATE = Path(__file__).with_name("ghost.toml.jinja")
TRY_HEADER = "# Written by `ghost-es try`, which writes it afresh each time. To keep your edits, delete this line.\n"
MAX_DECLINED_RUNS = 20
AS_NOBODY = ("-c", "user.name=ghost-es", "-c", "user.email=", "-c", "commit.gpgsign=false", "-c", "core.hooksPath=")
GOING_ON = """
Where to go from here
  Search the memories:    {ghost_es} --home {home} recall 'some problem'
  Your own documents:     {ghost_es} try PATH/TO/DOCS
  A capable seat:         {ghost_es} try --seat model   (or claude, or codex; it asks before it spends)
  Keep going, on a timer: {ghost_es} init PATH/TO/DOCS"""
GITIGNORE = """
# ghost-es: each clone has its own log and ghosts. ghost.toml, digests/, rulings/ and the sink are for sharing.
/events.db*
/run.lock
/tick.log
/report.html
/cache/
/gates/
/ghosts/
/lessons/
/retired/
"""


def try_it(args: Arguments) -> int:
    """Its config is written here every time, so it can cost money only if this very call says who pays."""
    documents = _corpus_entry(args.path) if args.path else str(EXAMPLES)
    corpus = [documents] if args.path else sorted(str(path) for path in EXAMPLES.iterdir() if path.is_file())
    args.seat = args.seat or DEMONSTRATION
    choices = Choices(args=args, corpus=corpus, is_a_try=True, has_own_documents=bool(args.path))
    choices.choose_seat()
    choices.choose_supplies()
    if args.dry_run:
        with tempfile.TemporaryDirectory(prefix="ghost-es-") as folder:
            workspace = _set_up_to_try(args, Home(Path(folder)), choices)
            return report(args, run_now(workspace, Wiring(workspace)))
    for home in _try_homes(args, documents):
        workspace = _set_up_to_try(args, home, choices)
        workspace.reporter.note(f"Home: {home.root}")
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


def _set_up_to_try(args: Arguments, home: Home, choices: Choices) -> Workspace:
    if not (args.path or args.source or args.seat == DEMONSTRATION):
        # The example's code becomes a repository, since ghosts read only what is committed, and its bugs can be mended.
        code = home.root / "limiter"
        if not (code / ".git").exists():
            shutil.copytree(
                EXAMPLES / "limiter", code, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__")
            )
            for step in (("init",), ("add", "--force", "."), ("commit", "--message", "Limit each customer's requests")):
                git.ask(code, *AS_NOBODY, *step)
        choices.corpus, choices.build["source"] = [str(code / "decision.md")], str(code)
    _write_config(home, choices, TRY_HEADER)
    return open_workspace(args, home)


def _try_homes(args: Arguments, documents: str) -> Iterator[Home]:
    """One home for each corpus, so that the next try takes the next idea. When the examples run out, a new one."""
    base = named_home(args.home) or default_home()
    if args.home and _is_ours(base):
        yield base
    name = "-".join(re.findall(r"\w+", Path(documents).name)[:3]) + f"-{fingerprint(documents)[:6]}"
    homes = (Home(base.root / "try" / (name if number == 1 else f"{name}-{number}")) for number in count(1))
    yield from filter(_is_ours, homes)


def _is_ours(home: Home) -> bool:
    return not home.config.exists() or home.config.read_bytes().startswith(TRY_HEADER.encode())


def init(args: Arguments) -> int:
    home = named_home(args.home) or default_home()
    if home.config.exists():
        raise UsageError(f"{home.config} exists already.\nEdit it, or start another home: ghost-es --home DIR init ...")
    if not home.events.exists() and (taken := [folder for folder in home.own_folders if any(folder.glob("*"))]):
        raise UsageError(f"A home needs {taken[0]} for itself, and it holds other files.\nName another: --home .ghosts")
    paths, repository = args.paths or ["docs" if Path("docs").is_dir() else "."], repository_of(home.root)
    choices = Choices(args=args, corpus=[*map(_corpus_entry, paths)], runner=args.runner or best_timer())
    _choose_store(args, choices, home)
    if not args.seat and sys.stdin.isatty():
        args.seat = offer_seats()
    choices.choose_seat()
    choices.choose_supplies()
    if choices.build["source"] and repository:
        warn(
            "Ghosts may find bugs in your code. Shared, each is a file to commit, for all who can read the repository."
        )
        if sys.stdin.isatty():
            choices.share_bugs = confirm("Share bugs? Say no if the repository is public.")
        else:
            warn("They stay on this machine. To share them, set share_bugs = true in ghost.toml.")
    _write_config(home, choices)
    if repository:
        warn(f"This home is in the repository {repository}. Commit its ghost.toml and its .gitignore.")
    if trouble := home.file_system_warning():
        warn(trouble)
    _check_login(workspace := open_workspace(args, home))
    ghost_es = invocation(home if args.home else None)
    then = f"Build the first ghost:    {ghost_es} run"
    if missing := what_to_change(workspace.config, by_hand=True):
        warn(missing)
        then = f"Check a proposal:         {ghost_es} check 'some plan'"
    lines = [f"Wrote {home.config}", f"Memories will go to {workspace.sink}\n"]
    lines.append(f"  See what would be built:  {ghost_es} queue\n  {then}")
    return result(args, {"home": str(home.root), "config": str(home.config), "sink": str(workspace.sink)}, lines)


def _corpus_entry(path: str) -> str:
    if not re.search(r"[*?\[]", path) and not Path(path).exists():
        raise UsageError(f"{path} does not exist.\nGive a file, a folder or a glob of design documents.")
    return str(Path(path).resolve())


def _choose_store(args: Arguments, choices: Choices, home: Home) -> None:
    # The store's names are shared by every home, and only the default home takes the plain one.
    suffix = "" if home.root == default_home().root else f"-{fingerprint(str(home.root))[:6]}"
    if args.notes:
        if not (notes := Path(args.notes).resolve()).is_dir():
            raise UsageError(f"The notes folder {args.notes} does not exist.\nCheck the path given to --notes.")
        beside = notes.with_name(f"{notes.name}-synthetic")
        choices.notes, choices.sink = str(notes), f"{beside}{suffix if beside.exists() else ''}"
    choices.recall["store"] = store = args.store or ("files" if args.notes else "builtin")
    require_known("store", store, "--store")
    if store == "command":
        warn("Set ingest and recall under [recall] to your store's commands before the first run.")
    elif store in ("qmd", "basic-memory"):
        try:
            choices.recall |= {"command": [str(find_program(store, home))], "name": f"ghosts{suffix}"}
        except Fault:
            raise UsageError(f"{store} was not found.\nInstall it, or choose another --store.") from None


def _check_login(workspace: Workspace) -> None:
    """With one tiny call. A bad token is worth knowing of now, but it is no reason to lose the config."""
    build = workspace.config.build
    if (build.seat, build.payer) != ("claude", "subscription") or not build.names_a_key:
        return
    workspace.record_settings()
    try:
        with workspace.reporter.step("Checking the token"):
            model = Wiring(workspace).models.get(build.as_a_model(), budget_for(workspace, "login", "gate"))
            model.answer(Ask(stage="expand", prompt=render("ready")))
    except Fault as fault:
        raise Fault(f"{workspace.home.config} was written, but its token did not work.\n{fault}") from None


def _write_config(home: Home, choices: Choices, header: str = "") -> None:
    """Checks it first, so that a config that could never run is not left behind."""
    if repository := repository_of(home.root):
        choices = _portable(choices, home, repository)
    elif around := [entry for entry in choices.corpus if covers(Path(entry), home.ghosts / "run" / "spec.md")]:
        raise UsageError(
            f"The home {home.root} is inside the corpus {around[0]}.\n"
            "Name a narrower corpus, or a home elsewhere with --home DIR."
        )
    template = Template(TEMPLATE.read_text(), undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    as_toml = partial(json.dumps, ensure_ascii=False)  # JSON's strings, numbers and lists are also TOML's
    text = header + template.render(choices=choices, toml=as_toml)
    check_sink(parse_config(text, "The options given"), home)
    write_atomically(home.config, text)
    if repository:
        with (home.root / ".gitignore").open("a+", encoding="utf-8", errors="replace") as ignored:
            ignored.seek(0)
            ignored.write("" if GITIGNORE in ignored.read() else GITIGNORE)


def _portable(choices: Choices, home: Home, repository: Path) -> Choices:
    """What lies in the repository is named from the home, so that the config works in every clone."""

    def relative(path: str) -> str:
        return os.path.relpath(path, home.root) if Path(path).is_relative_to(repository) else path

    def table(given: TomlTable) -> TomlTable:
        source, command = given.get("source"), given.get("command")
        changed: TomlTable = {"source": relative(source)} if isinstance(source, str) else {}
        if isinstance(command, list):
            changed["command"] = [word if relative(word) == word else f"./{relative(word)}" for word in command]
        if isinstance(key := given.get("api_key_file"), str) and Path(key).is_relative_to(Path.home()):
            changed["api_key_file"] = f"~/{Path(key).relative_to(Path.home())}"
        return given | changed

    portable = replace(choices, sink=relative(choices.sink), build=table(choices.build), models=table(choices.models))
    portable.corpus = [*map(relative, choices.corpus)]
    portable.notes = choices.notes and relative(choices.notes)
    # Intake never reads a home's own folders, but a sink inside the corpus must also be excluded by name.
    if any(covers(Path(entry), home.path(portable.sink)) for entry in choices.corpus):
        portable.exclude = [f"{os.path.normpath(portable.sink)}/"]
    return portable
