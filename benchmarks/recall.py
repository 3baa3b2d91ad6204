"""Recall: its accuracy, what forgetting does for it, and its speed beside check's.

recall.py accuracy     200 memories, and queries that were written independently
recall.py forgetting   two simulated years of useful, stale and wrong memories
recall.py speed        10,000 rejections and 1,000 memories
"""

import asyncio
import os
import random
import sys
import tempfile
import time
from datetime import timedelta
from itertools import product
from pathlib import Path

import yaml
from freezegun import freeze_time
from homes import add_memory, empty_home, quietly, sections_from, wall_ms

from ghost_es.adapters.models.embedder import MODEL, cache_folder
from ghost_es.audit.replay import state_at
from ghost_es.decisions.strength import strength_of
from ghost_es.memory import feedback, search
from ghost_es.memory.rejections import records
from ghost_es.storage import clock
from ghost_es.storage.search_index import Index
from ghost_es.wiring import Wiring

DATA = Path(__file__).with_name("data")
WRITTEN, LOCAL, QUERIES = (yaml.safe_load((DATA / f"{n}.yaml").read_text()) for n in ("written", "local", "queries"))
FLOOR = """
import sys, numpy, onnxruntime, tokenizers
session = onnxruntime.InferenceSession(sys.argv[1] + "/model_quantized.onnx")
tokenizer = tokenizers.Tokenizer.from_file(sys.argv[1] + "/tokenizer.json")
tokenizer.padding = None
ids = numpy.array([tokenizer.compile().encode("a test").ids], dtype="int64")
session.run(None, {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0})
"""


def accuracy(folder: Path) -> None:
    workspace = empty_home(folder)
    memories = LOCAL + WRITTEN[: 200 - len(LOCAL)]
    runs = {
        m["id"]: add_memory(workspace, m["title"], sections_from(m), problem=m.get("problem", "")) for m in memories
    }
    for name, group in (("the local model's", LOCAL), ("written", WRITTEN)):
        asked = [(runs[memory["id"]], QUERIES[memory["id"]]) for memory in group if memory["id"] in QUERIES]
        found = sum(
            run in [hit.run for hit in search.recall(workspace, Wiring(workspace), query, limit=3).results]
            for run, query in asked
        )
        with Index(workspace.home.cache / "recall.db") as index:
            paths = [[index.chunk(id).path for id in index.matching(q.replace('"', "").split())] for _, q in asked]
        by_word = sum(run in "".join([*dict.fromkeys(p)][:3]) for (run, _), p in zip(asked, paths, strict=True))
        print(f"{name}: {found} of {len(asked)} in the top 3; by keyword alone, {by_word}")


def forgetting(folder: Path) -> None:
    """Each of 20 topics has two early memories that nobody needs any more, one that is wrong, and three useful ones.

    They share their class of problem, so meaning cannot tell them apart. Each topic is searched monthly. A searcher
    gives feedback on a useful or a wrong result a third of the time, and never on a stale one.
    """
    dice, topics = random.Random(1), WRITTEN[::10]
    births = {0: "stale", 1: "stale", 2: "useful", 4: "wrong", 6: "useful", 9: "useful"}
    hits = {"with forgetting": [], "without": []}
    with freeze_time("2026-01-01") as frozen:
        workspace, kinds, last_used, faded_in_use = empty_home(folder), {}, {}, set()
        for month, topic in product(range(24), topics):
            frozen.tick(timedelta(days=30.4 / len(topics)))
            if kind := births.get(month):
                sections = sections_from(topic) | {"What surprised": dice.choice(WRITTEN)["surprise"]}
                sections["Transfers to"] += f" Seen in build {dice.randrange(1000)}."
                kinds[add_memory(workspace, topic["title"], sections)] = (topic["id"], kind)
            for name, faded_too in (("without", True), ("with forgetting", False)):
                top = [
                    hit.run
                    for hit in search.recall(
                        workspace, Wiring(workspace), topic["transfers"], limit=3, faded_too=faded_too
                    ).results
                ]
                hits[name] += [(month, kinds[run] == (topic["id"], "useful")) for run in top]
            for run in top:
                last_used[run] = month
                if kinds[run][1] != "stale" and kinds[run][0] == topic["id"] and dice.random() < 1 / 3:
                    feedback.give(workspace, run, useful=kinds[run][1] == "useful", reason="", by="benchmark")
            state, now = workspace.log.state, clock.now()
            in_use = (run for run, at in last_used.items() if month - at <= 2 and kinds[run] == (topic["id"], "useful"))
            faded_in_use |= {run for run in in_use if strength_of(state.memories[run], state, now).faded}
        replayed = state_at(workspace.log, now)
        same = all(
            strength_of(state.memories[r], state, now) == strength_of(replayed.memories[r], replayed, now)
            for r in kinds
        )
    for name, found in hits.items():
        year, end = ([hit for month, hit in found if month >= start] for start in (12, 23))
        print(f"{name}: precision {sum(year) / len(year):.2f} in the second year, {sum(end) / len(end):.2f} at its end")
    print(f"useful memories that faded while in use: {len(faded_in_use)}; replay gives the same scores: {same}")


def speed(folder: Path) -> None:
    from mcp import Client, StdioServerParameters

    workspace = empty_home(folder)
    for copy, memory in product(range(50), WRITTEN):
        if copy < 5:
            add_memory(workspace, f"{memory['title']} {copy}", sections_from(memory))
        else:
            title = f"{memory['title']} {copy}"
            records.reject(
                workspace.log, title=title, sketch="", reason=memory["surprise"], chosen="", authority="human", by=""
            )
    ghost_es, query = [sys.executable, "-m", "ghost_es", "--home", str(folder)], "clients all reconnect at once"
    cold = {
        "loading the model and embedding a sentence": [sys.executable, "-c", FLOOR, cache_folder(MODEL)],
        "cold check": [*ghost_es, "check", query, "--no-judge"],
        "cold recall": [*ghost_es, "recall", query],
    }
    for argv in cold.values():
        quietly(*argv)  # the first time embeds everything
    took = {name: wall_ms(lambda argv=argv: quietly(*argv), 9) for name, argv in cold.items()}
    for name, ms in took.items():
        print(f"{name}: {ms:.0f} ms, {ms / next(iter(took.values())):.2f} times")

    async def warm() -> None:
        async with Client(
            StdioServerParameters(command=ghost_es[0], args=[*ghost_es[1:], "mcp"], env={**os.environ})
        ) as client:
            for tool, arguments in (("check", {"text": query, "judge": False}), ("recall", {"query": query})):
                times = []
                for _ in range(21):
                    started = time.perf_counter()
                    assert not (await client.call_tool(tool, arguments)).is_error
                    times.append((time.perf_counter() - started) * 1000)
                print(f"warm {tool} over MCP: {sorted(times)[10]:.0f} ms")

    asyncio.run(warm())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        chosen = {"accuracy": accuracy, "forgetting": forgetting, "speed": speed}.get("".join(sys.argv[1:]))
        chosen(Path(temporary)) if chosen else sys.exit(__doc__)
