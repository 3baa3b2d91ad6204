"""connect: puts the MCP server and the hook in a project's own settings for Claude Code or Codex, or takes them out."""

import copy
import json
import os
import re
import shlex
import shutil
import tomllib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from ghost_es.cli.opening import Arguments
from ghost_es.cli.output import result
from ghost_es.core.errors import UsageError
from ghost_es.storage import git
from ghost_es.storage.credentials import CERTIFICATES, PROXIES
from ghost_es.storage.files import write_atomically
from ghost_es.storage.home import Home, default_home, repository_of
from ghost_es.storage.workspace import Workspace

NAME = "ghost-es"
HOOK_TIMEOUT_S = 15
MATCHERS = {"claude": "Read|Edit|MultiEdit|Write|NotebookEdit|Bash|ExitPlanMode", "codex": "Edit|Write|Bash"}
SHARED = {"claude": (".mcp.json", ".claude/settings.json"), "codex": (".codex/config.toml", ".codex/hooks.json")}
LEFT_TO_DO = {
    "claude": [f'Start Claude Code, and approve the project\'s MCP server "{NAME}" when it asks.'],
    "codex": [
        "Start Codex here and trust the project, or it does not read .codex/.",
        "In Codex, run /hooks and trust this hook. Until then it is skipped in silence.",
    ],
}
PUT_ON_THE_PATH = f"Put {NAME} on your PATH, since the settings name it so: `pipx install .` in its checkout will do."
FOLDERS = ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "HF_ENDPOINT")
_OUR_HOOK = re.compile(r"""(?:^|/)ghost-es['"]? (?:--home .+ )?hook$""")
_OUR_TABLE = re.compile(rf"\n?# Written by `{NAME} connect`.*?\n# End of what `{NAME} connect` wrote\.\n?", re.DOTALL)

Json = dict[str, Any]


def connect(args: Arguments) -> int:
    workspace, project = args.workspace, repository_of(Path.cwd()) or Path.cwd()
    home = _how_to_name(workspace.home, project)
    hook = None if args.remove else shlex.join([NAME, *home, "hook"])
    server = None if args.remove else [*home, "mcp"]
    with_server = partial(_edited_json, edit=partial(_set_server, arguments=server))
    with_hook = partial(_edited_json, edit=partial(_set_hook, command=hook, matcher=MATCHERS[args.agent]))
    edits: dict[str, Callable[[str], str]]
    if args.agent == "claude":
        # Started in a subfolder, Claude Code reads only the last. It runs a hook that is in both once.
        edits = {".mcp.json": with_server, ".claude/settings.json": with_hook, ".claude/settings.local.json": with_hook}
    else:
        edits = {".codex/config.toml": partial(_with_codex_server, server, workspace), ".codex/hooks.json": with_hook}
    changes = {name: text for name, edit in edits.items() if (text := _change(project / name, edit)) is not None}
    for name, text in () if args.dry_run else changes.items():
        _write(project / name, text)
    to_do = [] if args.remove else _left_to_do(args.agent, workspace, project)
    lines = [f"{'Would change' if args.dry_run else 'Changed'} {project / name}" for name in changes]
    lines += [f"\n{name}:\n{text.rstrip()}" for name, text in changes.items() if args.dry_run]
    lines = lines or [f"Nothing to change: {args.agent} is {'not' if args.remove else 'already'} connected."]
    lines += ["\nLeft for you:", *(f"  {step}" for step in to_do)] if to_do else []
    return result(args, {"changed": [*changes], "dry_run": args.dry_run, "to_do": to_do}, lines)


def _how_to_name(home: Home, project: Path) -> list[str]:
    """So that it is found from any folder of any clone, if it is in the project."""
    if home.root in (project, project / ".ghosts", default_home().root):
        return []
    if home.root.is_relative_to(project):
        return ["--home", str(home.root.relative_to(project))]
    if home.root.is_relative_to(Path.home()):
        return ["--home", f"~/{home.root.relative_to(Path.home())}"]
    return ["--home", str(home.root)]


def _change(path: Path, edit: Callable[[str], str]) -> str | None:
    """The file's new text; None if it stays as it is."""
    try:
        before = path.read_text(encoding="utf-8-sig") if path.exists() else ""
        after = edit(before)
    except (ValueError, TypeError, AttributeError) as error:
        raise UsageError(f"{path} cannot be read as settings ({error}).\nMend it first. Nothing was changed.") from None
    return None if after == before else after


def _write(path: Path, text: str) -> None:
    real = Path(os.path.realpath(path))
    mode = real.stat().st_mode if real.exists() else None
    write_atomically(real, text, is_private=mode is not None)
    if mode is not None:
        real.chmod(mode)


def _edited_json(text: str, edit: Callable[[Json], None]) -> str:
    before: Json = json.loads(text) if text.strip() else {}
    edit(after := copy.deepcopy(before))
    indent = found[1] if (found := re.search(r"\n([ \t]+)", text)) else "  "
    return text if after == before else json.dumps(after, indent=indent, ensure_ascii=False) + "\n"


def _set_server(settings: Json, arguments: list[str] | None) -> None:
    servers = settings.get("mcpServers", {})
    if arguments:
        settings["mcpServers"] = servers | {NAME: servers.get(NAME, {}) | {"command": NAME, "args": arguments}}
    else:
        servers.pop(NAME, None)


def _set_hook(settings: Json, command: str | None, matcher: str) -> None:
    events = settings.get("hooks", {})
    groups = events.get("PreToolUse", [])
    ours = {"matcher": matcher, "hooks": [{"type": "command", "command": command, "timeout": HOOK_TIMEOUT_S}]}
    if command and ours in groups:
        return
    kept = []
    for group in groups:
        others = [each for each in group.get("hooks", []) if not _OUR_HOOK.search(each.get("command", ""))]
        if others == group.get("hooks", []) or others:
            kept.append(group | {"hooks": others} if others else group)
    if command:
        settings["hooks"] = events | {"PreToolUse": [*kept, ours]}
    elif kept != groups:
        settings["hooks"] = {name: each for name, each in (events | {"PreToolUse": kept}).items() if each}
        if not settings["hooks"]:
            del settings["hooks"]


def _with_codex_server(arguments: list[str] | None, workspace: Workspace, text: str) -> str:
    """As text, so that the user's comments stay. Codex gives a server no variable that is not named for it."""
    tomllib.loads(text)
    others = _OUR_TABLE.sub("", text)
    if not arguments or tomllib.loads(others).get("mcp_servers", {}).get(NAME, {}).keys() & {"command", "url"}:
        return others
    keys = [workspace.config.judge.api_key_env] if workspace.config.judge and workspace.config.judge.api_key_env else []
    table = (
        f"\n# Written by `{NAME} connect`, which can also take it out.\n[mcp_servers.{NAME}]\n"
        f'command = "{NAME}"\nargs = {json.dumps(arguments, ensure_ascii=False)}\n'
        f"env_vars = {json.dumps([*keys, *FOLDERS, *PROXIES, *CERTIFICATES])}\n# End of what `{NAME} connect` wrote.\n"
    )
    if table in text:
        return text
    tomllib.loads(others + table)
    return others + table


def _left_to_do(agent: str, workspace: Workspace, project: Path) -> list[str]:
    steps = [] if shutil.which(NAME) else [PUT_ON_THE_PATH]
    steps += LEFT_TO_DO[agent]
    if not workspace.config.build.source:
        steps.append("Set source under [build] in ghost.toml, or the hook has nothing to say about your files.")
    with suppress(git.GitFailed):  # which is also how it says that none is ignored
        ignored = git.ask(project, "check-ignore", *SHARED[agent]).decode().split()
        steps.append(f"git ignores {' and '.join(ignored)} here, so colleagues get that only with `git add --force`.")
    if workspace.home.root.is_relative_to(project):
        steps.append(f"Commit {' and '.join(SHARED[agent])}, and each colleague's agent is connected too.")
    else:
        steps.append("This home is outside the project, so colleagues need their own. For a shared one: docs/team.md")
    return steps
