"""hook: answers Claude Code and Codex. It tells of what is known about a file, and has a plan checked."""

import argparse
import json
import os
import re
import shlex
import sys
from collections.abc import Iterator
from contextlib import chdir, suppress
from pathlib import Path
from typing import Any

import msgspec

from ghost_es.backlog import team
from ghost_es.core.config import fingerprint
from ghost_es.core.idea import DOCUMENT_SUFFIXES
from ghost_es.core.marks import BANNER, MARK
from ghost_es.core.secrets import redact_json
from ghost_es.core.text import one_line
from ghost_es.decisions.strength import DAY_S
from ghost_es.memory import by_file
from ghost_es.storage import clock
from ghost_es.storage.home import Home, find_home
from ghost_es.storage.log import CANNOT_WRITE
from ghost_es.storage.workspace import Workspace
from ghost_es.wiring import open_home

MAX_THINGS, MAX_CHARS, MAX_PATHS = 3, 1200, 200
FORGET_AFTER_S = 30 * DAY_S
_PATCHED = r"(?ms)^\*\*\* (?:Add|Update|Delete) File: ([^\n]+)\n(.*?)(?=^\*\*\* (?:\w+ File|End Patch)|\Z)"

Reply = dict[str, Any]


class Call(msgspec.Struct):
    tool_input: dict[str, Any]
    tool_name: str = ""
    hook_event_name: str = "PreToolUse"
    session_id: str | None = None
    cwd: str | None = None
    turn_id: str | None = None  # which only Codex sends

    def text(self, *names: str) -> str:
        for value in map(self.tool_input.get, names):
            if isinstance(value, str | list):
                return value if isinstance(value, str) else " ".join(map(str, value))
        return ""


def hook(args: argparse.Namespace) -> int:
    """Always exits with 0, since 2 would block the agent's call."""
    try:
        call = msgspec.json.decode(sys.stdin.buffer.read(), type=Call)
    except (msgspec.DecodeError, RecursionError):
        return 0
    home: Home | None = None
    plan = call.tool_input.get("plan")
    task = "a plan" if plan or any(_is_a_document(*each) for each in _written(call)) else "a file"
    try:
        # The agent may have gone into somebody else's checkout, whose config could name any command.
        with chdir(os.environ.get("CLAUDE_PROJECT_DIR") or _existing(call.cwd)):
            home = find_home(args.home)
        os.chdir(_existing(call.cwd))
        if isinstance(plan, str):
            from ghost_es.cli.plan_hook import about_a_plan

            reply = about_a_plan(home, call.tool_input, plan)
        else:
            reply = _about_files(open_home(home), call) if home.config.is_file() else {}
        if home.noted("hook-trouble").startswith(task):
            home.note("hook-trouble", "")
    except Exception as error:  # whatever goes wrong here must not be the agent's problem
        with suppress(OSError):
            if home and home.config.is_file():
                home.note("hook-trouble", f"{task}. {one_line(str(error) or repr(error), 500)}")
        return 0
    if reply:
        if output := reply.get("hookSpecificOutput"):
            output["hookEventName"] = call.hook_event_name
        print(json.dumps(redact_json(reply)), flush=True)
    return 0


def _existing(folder: str | None) -> str:
    return folder if folder and os.path.isdir(folder) else "."  # noqa: PTH112  (which raises on nothing)


def _is_a_document(path: Path, text: str) -> bool:
    return bool(text.strip()) and path.suffix.lower() in DOCUMENT_SUFFIXES


def _about_files(workspace: Workspace, call: Call) -> Reply:
    written, reply = dict(_written(call)), Reply()
    for path, text in written.items():
        if not reply and _is_a_document(path, text):
            from ghost_es.cli.plan_hook import about_a_written_plan

            may_decide = call.hook_event_name == "PreToolUse"
            reply = about_a_written_plan(workspace, path, text, may_decide=may_decide, can_ask=not call.turn_id)
    names = (by_file.name_in_the_source(workspace, path) for path in written or _read(call))
    if (files := [*dict.fromkeys(filter(None, names))]) and (known := _known(workspace, files, call.session_id)):
        output = reply.setdefault("hookSpecificOutput", {})
        output["additionalContext"] = "\n\n".join(filter(None, [known, output.get("additionalContext")]))
    return reply


def _written(call: Call) -> Iterator[tuple[Path, str]]:
    """Each file that the call changes, with the text that it adds."""
    if name := call.text("file_path", "notebook_path"):
        yield Path(name), call.text("content", "new_string")
    elif call.tool_name == "apply_patch":
        for name, patch in re.findall(_PATCHED, call.text("command", "input")):
            yield Path(name.strip()), "\n".join(line[1:] for line in patch.splitlines() if line.startswith("+"))


def _read(call: Call) -> list[Path]:
    """The files that a shell command names, from here or from any folder that it changes to."""
    command = call.text("command", "cmd", "path")[:20_000].replace("\0", "")
    words = re.findall(r"""[^\s"'`;|&<>()=:,]+""", command)
    with suppress(ValueError):
        words += shlex.split(command)  # for a name with a space in it
    folders = [".", call.text("workdir") or ".", *re.findall(r"""\bcd ["']?([^\s"';&|]+)""", command)[:5]]
    paths = (Path(folder, word) for word in [*dict.fromkeys(words)][:MAX_PATHS] for folder in dict.fromkeys(folders))
    return [*filter(os.path.isfile, paths)]


def _known(workspace: Workspace, files: list[str], conversation: str | None) -> str:
    _take_in_what_was_pulled(workspace)
    told = workspace.home.cache / "told" / fingerprint(conversation)
    already = set(told.read_text().split()) if conversation and told.exists() else set()
    said: dict[str, str] = {}
    for id, text in _things(workspace, files, already):
        if len(_as_context(said | {id: text})) <= MAX_CHARS:
            said[id] = text
        if len(said) == MAX_THINGS or id not in said:
            break
    if said and conversation:
        _remember(told, [*said])
    return _as_context(said)


def _things(workspace: Workspace, files: list[str], already: set[str]) -> Iterator[tuple[str, str]]:
    for file in files:
        for each in by_file.bugs_in(workspace, file):
            place = next((place for place in each.bug.places if place.startswith(file)), file)
            lead = f"Open bug {each.bug.id} in {one_line(place, 150)}, reproduced at commit {each.present_at[:10]}"
            if each.bug.id not in already:
                yield each.bug.id, f"{lead}: {each.bug.title}"
    for file in files:
        for view in by_file.memories_on(workspace, file, but=already):
            facts = [f"Memory {view.memory.run}", *([] if view.reviewed else ["unreviewed"])]
            facts += [f"last true at commit {view.commit[:10]}"] if view.commit else []
            yield view.memory.run, f"{MARK} {', '.join(facts)}: {one_line(view.takeaway(), 400)}"


def _as_context(things: dict[str, str]) -> str:
    bugs = [text for text in things.values() if not text.startswith(MARK)]
    memories = [text for text in things.values() if text.startswith(MARK)]
    lines = [*bugs, *([BANNER, *memories] if memories else [])]
    return "\n".join(["Known to ghost-es about this code:", *lines]) if lines else ""


def _remember(told: Path, ids: list[str]) -> None:
    told.parent.mkdir(parents=True, exist_ok=True)
    for other in () if told.exists() else told.parent.iterdir():
        if clock.now() - other.stat().st_mtime > FORGET_AFTER_S:
            other.unlink(missing_ok=True)
    with told.open("a") as file:
        file.write("".join(f"{id}\n" for id in ids))


def _take_in_what_was_pulled(workspace: Workspace) -> None:
    """A colleague's clone has no timer to do it."""
    home, folders = workspace.home, [workspace.sink, workspace.home.rulings]
    stamp = " ".join(str(folder.stat().st_mtime_ns) for folder in folders if folder.exists())
    stamp += " and bugs" if stamp and workspace.config.share_bugs else ""
    if stamp != home.noted("hook-stamp") or (stamp and not home.events.exists()):
        from ghost_es.provenance.adoption import adopt_from_the_sink

        with suppress(OSError, *CANNOT_WRITE), workspace.log.impatiently():
            adopt_from_the_sink(workspace)
            team.share(workspace)
            home.note("hook-stamp", stamp)
