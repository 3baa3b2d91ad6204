"""Checks a plan for the hook, which has ten seconds.

The work is done by a process of its own, which is left to finish if time runs out. So a slow judge is still charged
only what it cost, and a first scan of a large corpus is there for the next plan.
"""

import fcntl
import os
import select
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import apsw
import msgspec

from ghost_es.core.errors import GhostError
from ghost_es.core.text import one_line
from ghost_es.provenance.sink import covers
from ghost_es.storage.home import Home
from ghost_es.storage.workspace import Workspace
from ghost_es.wiring import Wiring, open_home

DEADLINE_S, GIVE_UP_S = 8, 900
MAX_PLAN_CHARS = 200_000


class Request(msgspec.Struct):
    plan: str
    file: str = ""


class Answer(msgspec.Struct):
    """Each is better than the one before."""

    action: str = "allow"
    for_the_agent: str = ""
    for_the_person: str = ""  # only what a judge confirmed
    trouble: str = ""  # why even this is not the whole answer


def about_a_plan(home: Home, tool_input: dict[str, Any], plan: str) -> dict[str, Any]:
    """Claude Code shows a reason in its approval dialog only with "ask", and only if the input is echoed."""
    answer = _ask(home, Request(plan))
    if answer.action == "allow":
        return {"systemMessage": f"ghost-es could not check this plan. {answer.trouble}"} if answer.trouble else {}
    output: dict[str, Any] = {"additionalContext": answer.for_the_agent}
    if answer.for_the_person:
        output |= _decision(answer, "deny" if answer.action == "block" else "ask")
        output |= {} if answer.action == "block" else {"updatedInput": tool_input}
    return {"hookSpecificOutput": output}


def about_a_written_plan(
    workspace: Workspace, path: Path, text: str, *, may_decide: bool, can_ask: bool
) -> dict[str, Any]:
    home, path = workspace.home, path.absolute()
    is_in_the_corpus = any(covers(home.path(entry), path) for entry in workspace.config.corpus)
    if not is_in_the_corpus or any(path.resolve().is_relative_to(ours) for ours in (workspace.sink, *home.own_folders)):
        return {}
    answer = _ask(home, Request(text, str(path)))
    if answer.action == "allow":
        if answer.trouble:
            raise GhostError(f"{path.name} was not checked. {answer.trouble}")
        return {}
    output: dict[str, Any] = {"additionalContext": answer.for_the_agent}
    if may_decide and (answer.action == "block" or (answer.action == "escalate" and can_ask)):
        output |= _decision(answer, "deny" if answer.action == "block" else "ask")
    return {"hookSpecificOutput": output} | ({"systemMessage": answer.for_the_person} if answer.for_the_person else {})


def _decision(answer: Answer, decision: str) -> dict[str, str]:
    """Never "allow", which would approve the plan in the user's place."""
    return {"permissionDecision": decision, "permissionDecisionReason": answer.for_the_person}


def _ask(home: Home, request: Request) -> Answer:
    deadline, argv = time.monotonic() + DEADLINE_S, [sys.executable, "-P", "-m", __name__, str(home.root)]
    pipe = subprocess.PIPE
    checker = subprocess.Popen(argv, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, start_new_session=True)
    assert checker.stdin and checker.stdout
    with checker.stdin:
        checker.stdin.write(msgspec.json.encode(Request(request.plan[:MAX_PLAN_CHARS], request.file)))
    said = b""
    with checker.stdout:
        while select.select([checker.stdout], [], [], max(deadline - time.monotonic(), 0))[0]:
            if not (piece := os.read(checker.stdout.fileno(), 1 << 16)):
                checker.wait()
                break
            said += piece
    lines = said.split(b"\n")[:-1]
    return msgspec.json.decode(lines[-1], type=Answer) if lines else Answer(trouble="It ran out of time.")


def _check(home: Home, request: Request) -> None:
    from ghost_es.memory.rejections import check, corpus
    from ghost_es.memory.rejections.check import in_words

    def tell(checked: check.Checked, trouble: str = "") -> None:
        confirmed = msgspec.structs.replace(checked, matches=[m for m in checked.matches if m.confirmed], notes=[])
        for_the_agent, for_the_person = (
            f"ghost-es checked this plan.\n{in_words(each)}" if each.matches else "" for each in (checked, confirmed)
        )
        _say(Answer(checked.action, for_the_agent, for_the_person, trouble))

    workspace = open_home(home)
    models, checked = Wiring(workspace).models, None
    plan, document = request.plan, Path(request.file) if request.file else None
    for is_fresh in (False, True):  # what is on record first, in case reading the documents is slow
        if is_fresh:
            with home.lock_if_possible("scan.lock", fcntl.LOCK_EX):
                corpus.refresh_or_pretend(workspace)
        for checked in check.checking(workspace, models, plan, document=document, with_judge=is_fresh, in_a_hurry=True):
            tell(checked, "" if is_fresh else "It ran out of time while it read your documents, and goes on with that.")
    if checked:
        check.record(workspace.log, plan, checked)


def _say(answer: Answer) -> None:
    with suppress(BrokenPipeError):  # the hook has answered without us
        os.write(1, msgspec.json.encode(answer) + b"\n")


if __name__ == "__main__":
    signal.alarm(GIVE_UP_S)
    try:
        _check(Home(Path(sys.argv[1])), msgspec.json.decode(sys.stdin.buffer.read(), type=Request))
    except (GhostError, OSError, apsw.Error) as error:
        _say(Answer(trouble=one_line(str(error))))
