"""hook: checks a plan for Claude Code."""

import argparse
import json
import os
import sys
import threading
from contextlib import suppress

import apsw

from ghost_es.cli.opening import open_workspace
from ghost_es.core.errors import GhostError
from ghost_es.core.secrets import redact_json
from ghost_es.core.text import one_line
from ghost_es.memory.rejections import check, corpus
from ghost_es.memory.rejections.wording import in_words
from ghost_es.wiring import Wiring

DEADLINE_S = 8  # of the ten that it promises, leaving time to start and to answer
DECISIONS = {"escalate": "ask", "block": "deny"}


def hook(args: argparse.Namespace) -> int:
    """Always exits with 0: to Claude Code, 2 would mean that the plan is refused."""
    try:
        plan = json.loads(sys.stdin.buffer.read())["tool_input"]["plan"]
    except (ValueError, LookupError, TypeError, RecursionError):
        plan = None
    if not isinstance(plan, str):
        return _reply({"systemMessage": "ghost-es was given no plan. Its hook is for PreToolUse on ExitPlanMode."})
    plan = plan[: check.MAX_CHARS]
    answers: list[check.Checked] = []
    trouble = ["It ran out of time."]

    def work() -> None:
        try:
            workspace = open_workspace(args)
            for fresh in (False, True):  # what is on record first, in case reading the documents is slow
                if fresh:
                    corpus.refresh_or_pretend(workspace)
                answers.extend(
                    check.checking(workspace, Wiring(workspace).models, plan, with_judge=fresh, in_a_hurry=True)
                )
        except (GhostError, OSError, apsw.Error) as error:
            trouble[0] = one_line(str(error))

    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    worker.join(DEADLINE_S)
    if not answers:
        _reply({"systemMessage": f"ghost-es could not check this plan. {trouble[0]}"})
    elif (checked := answers[-1]).action != "allow":
        _reply(_for_claude(checked))
        with suppress(GhostError, OSError, apsw.Error):
            check.record(open_workspace(args).log, plan, checked)
    if worker.is_alive():
        os._exit(0)  # a model in mid-answer cannot be stopped, and would hold up an ordinary exit
    return 0


def _for_claude(checked: check.Checked) -> dict[str, object]:
    """Never "allow", which would approve the plan in the user's place."""
    reason = f"ghost-es checked this plan.\n{in_words(checked)}"
    output = {"hookEventName": "PreToolUse", "additionalContext": reason}
    if decision := DECISIONS.get(checked.action):
        output |= {"permissionDecision": decision, "permissionDecisionReason": reason}
    return {"systemMessage": reason, "hookSpecificOutput": output}


def _reply(message: dict[str, object]) -> int:
    print(json.dumps(redact_json(message)), flush=True)
    return 0
