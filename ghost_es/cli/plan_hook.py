"""Checks a plan for the hook, which has ten seconds.

The work is done by a process of its own, which is left to finish if time runs out. So a slow judge is still charged
only what it cost, and a first scan of a large corpus is there for the next plan.
"""

import fcntl
import os
import signal
import subprocess
import sys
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
Json = dict[str, Any]


class Answer(msgspec.Struct):
    """Each is better than the one before."""

    action: str = "allow"
    for_the_agent: str = ""
    for_the_person: str = ""  # only what a judge confirmed
    trouble: str = ""  # why even this is not the whole answer

    def as_output(self, *, may_decide: bool) -> Json:
        """The decision is never "allow", which would approve the plan in the user's place."""
        output = {"additionalContext": self.for_the_agent}
        if may_decide:
            output["permissionDecision"] = "deny" if self.action == "block" else "ask"
            output["permissionDecisionReason"] = self.for_the_person
        return output


def about_a_plan(home: Home, tool_input: Json, plan: str) -> Json:
    """Claude Code shows a reason in its approval dialog only with "ask", and only if the input is echoed."""
    answer = _ask(home, plan)
    if answer.action == "allow":
        return {"systemMessage": f"ghost-es could not check this plan. {answer.trouble}"} if answer.trouble else {}
    output = answer.as_output(may_decide=bool(answer.for_the_person))
    if output.get("permissionDecision") == "ask":
        output["updatedInput"] = tool_input
    return {"hookSpecificOutput": output}


def about_a_written_plan(workspace: Workspace, path: Path, text: str, *, may_decide: bool, can_ask: bool) -> Json:
    home, path = workspace.home, path.absolute()
    is_in_the_corpus = any(covers(home.path(entry), path) for entry in workspace.config.corpus)
    if not is_in_the_corpus or any(path.resolve().is_relative_to(ours) for ours in (workspace.sink, *home.own_folders)):
        return {}
    answer = _ask(home, text, str(path))
    if answer.action == "allow":
        if answer.trouble:
            raise GhostError(f"{path.name} was not checked. {answer.trouble}")
        return {}
    is_grave = answer.action == "block" or (answer.action == "escalate" and can_ask)
    output = answer.as_output(may_decide=may_decide and is_grave)
    return {"hookSpecificOutput": output} | ({"systemMessage": answer.for_the_person} if answer.for_the_person else {})


def _ask(home: Home, plan: str, file: str = "") -> Answer:
    argv, pipe = [sys.executable, "-P", "-m", __name__, str(home.root), file], subprocess.PIPE
    checker = subprocess.Popen(argv, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, start_new_session=True)
    try:
        said, _ = checker.communicate(plan[:MAX_PLAN_CHARS].encode(), DEADLINE_S)
    except subprocess.TimeoutExpired as late:
        said = late.stdout or b""
    lines = said.split(b"\n")[:-1]
    return msgspec.json.decode(lines[-1], type=Answer) if lines else Answer(trouble="It ran out of time.")


def _check(home: Home, plan: str, document: Path | None) -> None:
    from ghost_es.memory.rejections import check, corpus

    def in_words(checked: check.Checked) -> str:
        return f"ghost-es checked this plan.\n{check.in_words(checked)}" if checked.matches else ""

    def tell(checked: check.Checked, trouble: str) -> None:
        confirmed = msgspec.structs.replace(checked, matches=[m for m in checked.matches if m.confirmed], notes=[])
        _say(Answer(checked.action, in_words(checked), in_words(confirmed), trouble))

    workspace = open_home(home)
    models, checked = Wiring(workspace).models, None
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
        _check(Home(Path(sys.argv[1])), sys.stdin.buffer.read().decode(), Path(sys.argv[2]) if sys.argv[2] else None)
    except (GhostError, OSError, apsw.Error) as error:
        _say(Answer(trouble=one_line(str(error))))
