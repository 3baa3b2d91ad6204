"""With the real embedding model: recall, check, lessons and a real MCP client."""

import asyncio
import os
import sys

import pytest
from mcp import Client, StdioServerParameters
from workshop import EXPERIMENT, draft

from ghost_es.core.marks import BANNER, is_marked

pytestmark = [pytest.mark.real, pytest.mark.usefixtures("embeddings")]
POLLING = {"title": "Poll the orders table", "sketch": "Query it every second for new rows."}
REASON = "It added a third to the database's load."
REWORDED = "A worker could keep asking the database whether fresh purchases have arrived."
ELSEWHERE = {
    "technique_emerged": "Add a random pause before each retry, so that clients do not all come back at the same time.",
    "transfers_to": "Thundering herds of clients that reconnect to a recovering server.",
}
LESSON = "## Summary\nKeeping many small files in a folder.\n## Generalisation\nDerive each path from an event ID."


def is_all_marked(text):
    return text.startswith(BANNER) and all(line == BANNER or is_marked(line) for line in text.splitlines() if line)


def build(shop, title, verdict="refuted", **sections):
    shop.idea(title)
    shop.seat(f"{EXPERIMENT}\necho 'echo verdict={verdict}' >> run.sh")
    shop.distiller(draft(**sections))
    return shop.json("run", shop.key(title))["run"]


def test_recall_finds_a_problem_in_other_words_and_nothing_for_nonsense(shop):
    files, herds = build(shop, "alpha"), build(shop, "beta", **ELSEWHERE)

    def first(query):
        return [found["run"] for found in shop.json("recall", query)["results"]][:1]

    assert first("everybody hammers the backend right after an outage") == [herds]
    assert first("artifact storage keyed by hash") == [files]
    assert first("lemon meringue pie") == []


def test_memories_of_one_class_become_a_marked_lesson_that_states_their_disagreement(shop):
    runs = [build(shop, "alpha"), build(shop, "beta", "confirmed")]
    build(shop, "gamma", **ELSEWHERE)
    shop.distiller(LESSON.replace("many", "870 MB of"), LESSON)

    (first,) = shop.json("consolidate")["lessons"]

    assert first["sources"] == runs
    assert is_all_marked(first["text"])
    assert "The sources disagree" in first["text"]
    assert "870 MB" not in first["text"]
    assert shop.json("show", first["run"])["scores"]["contradiction"] == 0.5
    assert shop.json("consolidate")["lessons"] == []

    shop.configure("consolidate = true")
    runs.append(build(shop, "delta"))

    (lesson,) = [memory for memory in shop.json("show")["memories"] if memory["sources"]]
    assert lesson["sources"] == runs
    assert len(shop.memories()) == 5
    assert shop.json("verify")["ok"] and shop.json("replay", "--verify")["ok"]


def test_with_no_judge_check_is_silent_unless_a_passage_is_a_strong_match(shop):
    id = shop.json("reject", POLLING["title"], "--sketch", POLLING["sketch"], "--reason", REASON)["id"]
    ordinary = ["fix: round the total of an order", "Upgrade the database driver", "docs: add a table of settings"]
    named = "The worker will poll for orders."

    for text in (*ordinary, REWORDED):
        assert shop.json("check", "--no-judge", text)["matches"] == []
    assert shop.json("check", "--no-judge", REWORDED)["nearest"][0]["id"] == id
    (match,) = shop.json("check", "--no-judge", "\n\n".join([*ordinary, f"Webhooks get lost. {named}"]))["matches"]
    assert match["id"] == id and named in match["passage"]


def test_a_real_mcp_client_drives_every_tool(shop):
    run = build(shop, "alpha")
    argv = ["-m", "ghost_es", "--home", str(shop.home), "mcp"]

    async def session():
        async with Client(StdioServerParameters(command=sys.executable, args=argv, env=dict(os.environ))) as client:

            async def call(tool, **arguments):
                return (await client.call_tool(tool, arguments)).structured_content

            names = {tool.name for tool in (await client.list_tools()).tools}
            assert names == {"recall", "check", "reject", "appeal", "feedback", "status", "bugs"}
            id = (await call("reject", **POLLING, reason=REASON))["id"]
            match = (await call("check", text=REWORDED))["matches"][0]
            assert (match["id"], match["confirmed"], match["authority"]) == (id, True, "council")
            assert is_all_marked((await call("check", text="Write each event to its own file"))["matches"][0]["ghost"])
            assert (await call("appeal", id=id, reason="The database is new."))["status"] == "appealed"
            assert is_all_marked((await call("recall", query="blob stores"))["results"][0]["text"])
            assert (await call("recall", query="blob stores", limit=None, faded_too=None))["results"]
            assert (await call("feedback", run=run, opinion="useful"))["reward"] == 1
            assert len((await call("status"))["appeals"]) == 1
            refused = await client.call_tool("appeal", {"id": "zz", "reason": "x"})
            assert refused.is_error and "No rejection starts with" in refused.content[0].text

    asyncio.run(session())
