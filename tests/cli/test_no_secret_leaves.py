import asyncio
import io
import json

import pytest
from workshop import EXPERIMENT, digest

from ghost_es.api import Ghost
from ghost_es.intake.document import read
from ghost_es.intake.keys import idea_key
from ghost_es.intake.source import Source
from ghost_es.provenance.marking import file_name, render

TITLE = "Files under password=CANARY01horse"
SKETCH = "Write each event to a file of its own, and index it in postgres://app:CANARY02horse@db/orders for lookups."


def is_clean(text):
    return "[redacted]" in text and "canary" not in text.lower()


def hook(shop, monkeypatch, plan):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(json.dumps({"tool_input": {"plan": plan}}).encode())))
    return shop.cli("hook")


def test_intake_redacts_an_ideas_fields_and_keeps_its_key():
    reading = read(Source("alpha", ".txt", digest(TITLE, sketch=SKETCH).encode(), b""))

    assert is_clean(repr(reading))
    assert [idea.key for idea in reading.ideas] == [idea_key("alpha", "B", SKETCH)]


def test_a_ghost_gets_a_redacted_copy_of_the_document(shop):
    (shop.home / "docs/alpha.txt").write_text(digest(TITLE, sketch=SKETCH), encoding="utf-16")
    shop.seat(f"{EXPERIMENT}\ncp $GHOST_DOCUMENT seen")

    assert is_clean((shop.home / "ghosts" / shop.json("run")["run"] / "build/seen").read_text())


def test_a_rejection_by_hand_is_logged_without_its_secrets(shop):
    recorded = shop.json("reject", TITLE, "--sketch", SKETCH, "--reason", SKETCH)
    Ghost(shop.home).appeal(recorded["id"], reason=SKETCH)

    assert is_clean(json.dumps(shop.events()))


def test_a_memory_is_redacted_before_it_is_wrapped():
    wrapped = f"{'Words go on ' * 8}password: CANARY03horse"

    assert is_clean(render(TITLE, {"models": {"distil": SKETCH}}, wrapped, {"Build shape": SKETCH}))
    assert file_name(TITLE, "run") == "ghost--files-under-password-redacted-run.md"


def test_secrets_in_an_old_log_reach_no_sink_report_hook_or_agent(shop, monkeypatch):
    from ghost_es.cli.mcp_server import make_server  # here, so that only one worker loads mcp

    shop.configure(tables=f'[hooks]\nemitted = ["sh", "-c", "cat > {shop.tools}/news"]')
    (shop.home / "docs/alpha.txt").write_text(digest(TITLE, sketch=SKETCH))
    monkeypatch.setattr("ghost_es.intake.document.redact", str)

    shop.json("run")
    shop.cli("report")

    (memory,) = shop.memories()
    checked = asyncio.run(make_server(Ghost(shop.home)).call_tool("check", {"text": SKETCH}))
    assert "CANARY" in json.dumps(shop.events("IdeaSeen"))
    assert is_clean(memory.name + memory.read_text())
    assert is_clean((shop.home / "report.html").read_text())
    assert is_clean((shop.tools / "news").read_text())
    assert is_clean(repr(checked))
    assert is_clean(hook(shop, monkeypatch, SKETCH).out)


@pytest.mark.parametrize("plan", [["step one"], {"step": 1}, 7, None])
def test_the_hook_is_silent_when_the_plan_is_no_text(shop, monkeypatch, plan):
    ran = hook(shop, monkeypatch, plan)

    assert ran == (0, "", "")
