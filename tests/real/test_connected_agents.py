"""The real Claude Code and Codex, set up by `connect` alone and started in a subfolder, against the scripted API."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from scripted_api import scripted_api
from teams import TITLE, reviews

pytestmark = [pytest.mark.real, pytest.mark.usefixtures("embeddings")]
REASON = "It added a third to the load at night."
PROPOSAL = "We will poll the orders table every second for new rows."


@pytest.fixture
def start(shop, team, tools, monkeypatch):
    reviews(shop)
    shop.json("run")
    shop.json("reject", "Poll the orders table", "--sketch", "Query it every second for new rows.", "--reason", REASON)
    (team / "src").mkdir()
    monkeypatch.chdir(team / "src")
    env = {name: os.environ[name] for name in ("HOME", "XDG_CACHE_HOME", "HF_ENDPOINT")}
    env["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"

    def start(agent, *arguments, said="Go on.", **more):
        shop.json("connect", agent)
        argv = [tools / "clis/node_modules/.bin" / agent, *arguments]
        subprocess.run(argv, input=said, text=True, env=env | more, timeout=180, check=True)

    return start


def claude(start, api, *arguments, **more):
    quiet = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
    arguments = ("-p", "--model", "claude-sonnet-4-6", "--permission-mode", "plan", *arguments)
    start("claude", *arguments, ANTHROPIC_BASE_URL=api.url, ANTHROPIC_API_KEY="fake", **quiet, **more)


def heard(api, number=-1):
    return json.dumps(api.requests[number]["body"])


def test_claude_code_hears_of_the_bug_after_a_read_and_can_check_in_plan_mode(start, team):
    steps = [("Read", {"file_path": str(team / "shop.py")}), ("mcp__ghost-es__check", {"text": PROPOSAL})]

    with scripted_api(*({"tool": step} for step in steps), {"text": "Noted."}) as api:
        claude(start, api, "--add-dir", str(team), "--allowedTools", "mcp__ghost-es__check")

    assert (heard(api, 0).count(TITLE), heard(api, 1).count(TITLE)) == (0, 1)
    assert REASON in heard(api)


def test_claude_code_is_refused_a_plan_that_policy_blocks(shop, start, team):
    shop.configure(tables='[policy]\nhuman = "block"')
    asked = ("--input-format", "stream-json", "--output-format", "stream-json", "--verbose")
    asked += ("--permission-prompt-tool", "stdio")  # with nobody to ask, it would not offer ExitPlanMode
    said = json.dumps({"type": "user", "message": {"role": "user", "content": "Plan it."}})

    def plan(body, raw):
        file = re.search(rb"/[^ \"]*/plans/[\w-]+\.md", raw)[0].decode()
        steps = [("Write", {"file_path": file, "content": f"# Plan\n\n{PROPOSAL}"}), ("ExitPlanMode", {})]
        return {"tool": steps[turn]} if (turn := len(api.requests) - 1) < 2 else {"text": "Noted."}

    with scripted_api(plan) as api:
        claude(start, api, *asked, said=f"{said}\n")

    assert REASON in heard(api)


def test_codex_hears_of_the_bug_after_a_read_and_can_check_with_no_approval(start, team):
    steps = [{"sh": "cat ../shop.py"}, {"finds": "check rejected"}]
    steps += [{"tool": ("mcp__ghost_es", "check", {"text": PROPOSAL})}, {"text": "Noted."}]

    with scripted_api(*steps) as api:
        (settings := Path.home() / ".codex").mkdir()
        (settings / "config.toml").write_text(
            f'model = "gpt-5.5"\nmodel_provider = "scripted"\nanalytics.enabled = false\n'
            f'[projects."{team}"]\ntrust_level = "trusted"\n'
            f'[model_providers.scripted]\nname = "scripted"\nbase_url = "{api.url}/v1"\nenv_key = "FAKE_KEY"\n'
        )
        offline = ("--disable", "plugins", "--disable", "apps")
        offline += ("-c", "mcp_servers.ghost-es.required=true")  # or the first turn may come before its tools
        start(
            "codex", "exec", "--dangerously-bypass-hook-trust", "--sandbox", "read-only", *offline, "-", FAKE_KEY="fake"
        )

    assert (heard(api, 0).count(TITLE), heard(api, 1).count(TITLE)) == (0, 1)
    assert REASON in heard(api)
