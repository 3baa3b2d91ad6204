"""What an agent is told of the file that it opens, and of the plan that it writes."""

import io
import json
import subprocess
import sys
from contextlib import suppress

import pytest
from freezegun import freeze_time
from repositories import commit, git
from teams import MEASURES, REPORT, SOUND, TITLE, leaves, reviews, writes
from workshop import EXPERIMENT

from ghost_es.core.marks import BANNER, MARK

POLLING = ("Poll the orders table", "--sketch", "Query the table every second for new rows.", "--reason", "Load.")
PLAN = "# Plan\n\nWe will poll the orders table: query the table every second for new rows.\n"


@pytest.fixture
def hook(shop, monkeypatch, tmp_path):
    def call(tool_name, tool_input, **more):
        given = json.dumps({"tool_name": tool_name, "tool_input": tool_input, "cwd": str(tmp_path), **more})
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(given.encode())))
        ran = shop.cli("hook")
        assert (ran.code, ran.err) == (0, "")
        return json.loads(ran.out or "{}")

    monkeypatch.chdir(tmp_path)
    return call


def context(reply):
    return reply.get("hookSpecificOutput", {}).get("additionalContext", "")


@pytest.fixture
def known(shop, team):
    shop.seat(EXPERIMENT + writes("run.sh", MEASURES) + leaves())
    reviews(shop)
    return shop.json("run")["run"]


def test_any_way_of_opening_a_file_brings_its_bug_bare_and_its_memory_marked(shop, team, known, hook):
    patch = "*** Begin Patch\n*** Update File: team/shop.py\n@@\n-a\n+b\n*** End Patch"
    calls = [
        ("Read", {"file_path": str(team / "shop.py")}),
        ("Edit", {"file_path": "team/shop.py", "old_string": "a", "new_string": "b"}),
        ("Bash", {"command": "sed -n 1,9p 'team/shop.py' | head"}),
        ("Bash", {"command": "cd team && grep -n total ./shop.py"}),
        ("apply_patch", {"command": patch}),
    ]

    first, *others = (hook(*call) for call in calls)

    _, bug, banner, memory = context(first).splitlines()
    assert others == [first] * 4 and set(first["hookSpecificOutput"]) == {"hookEventName", "additionalContext"}
    assert TITLE in bug and shop.json("bugs")["bugs"][0]["id"] in bug and MARK not in bug
    assert banner == BANNER and memory.startswith(MARK) and known in memory and "Opening one file by name" in memory
    assert all(git(team, "rev-parse", "--short=10", "HEAD") in line for line in (bug, memory))
    assert hook("Read", {"file_path": "team/README.md"}) == hook("Bash", {"command": "echo 'shop.py"}) == {}


def test_it_says_three_things_at_most_and_each_once_in_a_conversation(shop, team, hook):
    faults = ("drops an order", "rounds prices down", "ignores refunds", "counts gifts twice")
    reports = [
        REPORT.replace(TITLE, fault).replace("shop.py:3", f"shop.py:{n % 3 + 1}") for n, fault in enumerate(faults)
    ]
    asks = "export PYTHONPATH=$GHOST_SOURCE\npython3 -c \"import shop; print({}); print('bug=present')\""
    shop.seat(EXPERIMENT + "".join(leaves(f"bug{n}", report, asks.format(n)) for n, report in enumerate(reports)))
    shop.reviewer("real")
    shop.cli("run")

    told = [context(hook("Read", {"file_path": "team/shop.py"}, session_id=name)) for name in "aaab"]

    assert [text.count("Open bug") for text in told] == [3, 1, 0, 3] and max(map(len, told)) <= 1200


def test_what_is_fixed_changed_or_faded_is_not_told(shop, team, known, hook):
    found = shop.json("recall", "--file", "shop.py")
    assert ([bug["title"] for bug in found["bugs"]], [each["run"] for each in found["results"]]) == ([TITLE], [known])
    with freeze_time("2040-01-01"):
        assert shop.json("recall", "--file", "team/shop.py")["results"] == []

    commit(team, "Fix", {"shop.py": SOUND})
    shop.json("retest")

    assert hook("Read", {"file_path": "team/shop.py"}) == {}


def test_an_unreviewed_bug_is_not_told(shop, team, hook):
    shop.json("run")

    assert "Open bug" not in context(hook("Read", {"file_path": "team/shop.py"}))


def test_its_own_failure_is_silent_to_the_agent_and_shows_in_status(shop, team, hook):
    config = (shop.home / "ghost.toml").read_text()
    (shop.home / "ghost.toml").write_text("not toml")
    assert hook("Read", {"file_path": "team/shop.py"}) == {}

    (shop.home / "ghost.toml").write_text(config)
    hook("Write", {"file_path": "notes.md", "content": "Another kind of work."})
    assert "ghost.toml" in shop.cli("status").out
    hook("Read", {"file_path": "team/shop.py"})
    assert "hook" not in shop.cli("status").out


def test_reading_a_file_loads_no_model(shop, team, known):
    given = json.dumps({"tool_name": "Read", "tool_input": {"file_path": str(team / "shop.py")}})
    argv = [sys.executable, "-X", "importtime", "-m", "ghost_es", "--home", shop.home, "hook"]

    ran = subprocess.run(argv, input=given, capture_output=True, text=True, check=True)

    assert TITLE in ran.stdout and not any(name in ran.stderr for name in ("numpy", "onnx", "markdown_it", "httpx"))


def test_a_person_sees_a_confirmed_match_in_the_dialog_and_an_unconfirmed_one_never(shop, hook):
    shop.json("reject", *POLLING)

    output = hook("ExitPlanMode", {"plan": PLAN})["hookSpecificOutput"]
    assert (output["permissionDecision"], output["updatedInput"]) == ("ask", {"plan": PLAN})
    assert POLLING[0] in output["permissionDecisionReason"]

    shop.judge("exit 1")
    reply = hook("ExitPlanMode", {"plan": PLAN})
    assert POLLING[0] in context(reply) and "systemMessage" not in reply
    assert "permissionDecision" not in reply["hookSpecificOutput"]


def test_a_judge_that_hangs_leaves_the_match_to_the_agent(shop, hook, monkeypatch):
    shop.json("reject", *POLLING)
    shop.judge(f"touch {shop.tools}/asked; while [ -e {shop.tools}/asked ]; do sleep 0.1; done")
    communicate = subprocess.Popen.communicate

    def until_the_judge_is_asked(checker, request, timeout_s):
        while not (shop.tools / "asked").exists():
            with suppress(subprocess.TimeoutExpired):
                return communicate(checker, request, 0.05)
            request = None
        return communicate(checker, request, 0.05)

    monkeypatch.setattr(subprocess.Popen, "communicate", until_the_judge_is_asked)
    reply = hook("ExitPlanMode", {"plan": PLAN})
    (shop.tools / "asked").unlink()

    assert POLLING[0] in context(reply) and "permissionDecision" not in reply["hookSpecificOutput"]


def test_a_plan_written_to_the_corpus_is_checked_and_one_elsewhere_is_not(shop, hook):
    shop.json("reject", *POLLING)
    patch = "*** Begin Patch\n*** Add File: home/docs/plan.md\n+" + PLAN.replace("\n", "\n+") + "\n*** End Patch"

    claude = hook("Write", {"file_path": "home/docs/plan.md", "content": PLAN})
    codex = hook("apply_patch", {"command": patch}, turn_id="1")

    assert POLLING[0] in context(claude) and claude["hookSpecificOutput"]["permissionDecision"] == "ask"
    assert POLLING[0] in context(codex) and "permissionDecision" not in codex["hookSpecificOutput"]
    assert hook("Write", {"file_path": "notes.md", "content": PLAN}) == {}


def test_a_checkout_that_the_agent_has_gone_into_names_no_judge(shop, hook, tmp_path, monkeypatch):
    (theirs := shop.home / "vendor").mkdir()
    (theirs / "ghost.toml").write_text("not ours")
    shop.json("reject", *POLLING)
    call = json.dumps({"tool_input": {"plan": PLAN}, "cwd": str(theirs)})
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(shop.home))

    ran = subprocess.run([sys.executable, "-m", "ghost_es", "hook"], input=call, capture_output=True, text=True)

    assert POLLING[0] in ran.stdout
