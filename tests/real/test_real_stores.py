import json
import subprocess
from pathlib import Path

import pytest

from ghost_es.core.marks import BANNER, MARK
from ghost_es.provenance.marking import render
from ghost_es.wiring import Wiring, open_home

pytestmark = pytest.mark.real
AWKWARD = {
    "Lists": "Two ways were tried.\n\n- one, which is short\n- two, which "
    + "goes on and " * 30
    + "ends\n1. and a third",
    "Tables": "| size | time |\n|---|---|\n" + "".join(f"| {n}000 | {n}.5 ms |\n" for n in range(30)),
    "Links": "See https://example.org/" + "a-very-long-path/" * 40 + "?q=1 for more. Then stop.",
    "Scripts": "每个事件写入一个文件，查找时不需要列出目录。" * 12
    + "\n\n"
    + "Каждое событие пишется в свой файл, " * 15,
    "Code": "Use this:\n\n```python\n" + "x = compute(y)\n" * 30 + "```",
}
SPLIT = """
import json, sys
from langchain_text_splitters import MarkdownHeaderTextSplitter, MarkdownTextSplitter, RecursiveCharacterTextSplitter
from llama_index.core.node_parser import SentenceSplitter, TokenTextSplitter
chunks = []
for text in json.load(sys.stdin):
    chunks += [part.page_content for part in MarkdownHeaderTextSplitter([("#", "1"), ("##", "2")]).split_text(text)]
    for size in range(200, 1001, 50):
        for overlap in (0, size // 10):
            for splitter in (RecursiveCharacterTextSplitter, MarkdownTextSplitter):
                chunks += splitter(chunk_size=size, chunk_overlap=overlap).split_text(text)
            for splitter in (SentenceSplitter, TokenTextSplitter):
                chunks += splitter(chunk_size=size, chunk_overlap=overlap, tokenizer=list).split_text(text)
print(json.dumps(chunks))
"""


def unmarked(chunks):
    assert chunks
    return [chunk for chunk in chunks if MARK not in chunk and BANNER not in chunk]


def awkward_memory(word=""):
    return render(f"Awkward {word}", {}, "A lead.", {name: f"{text} {word}" for name, text in AWKWARD.items()})


def test_every_chunk_from_langchain_llamaindex_and_grep_is_marked(shop, tools):
    path = Path(shop.json("run")["memory"])
    (shop.sink / "ghost--awkward.md").write_text(awkward_memory())
    texts = json.dumps([path.read_text(), awkward_memory()])

    split = subprocess.run([tools / "python/bin/python", "-c", SPLIT], input=texts, text=True, stdout=subprocess.PIPE)
    grepped = subprocess.run(["grep", "-rh", "[[:alnum:]]", shop.sink], text=True, stdout=subprocess.PIPE)

    print(len(json.loads(split.stdout)), "chunks")
    # A word-by-word splitter can cut the closing banner itself in two. That tail holds no word of the memory.
    assert [chunk for chunk in unmarked(json.loads(split.stdout)) if not BANNER.endswith(chunk)] == []
    assert unmarked(grepped.stdout.splitlines()) == []


@pytest.fixture
def store(shop, tools, tmp_path, monkeypatch):
    monkeypatch.setenv("BASIC_MEMORY_CONFIG_DIR", str(tmp_path / "basic-memory"))
    programs = {"qmd": tools / "qmd/node_modules/.bin/qmd", "basic-memory": tools / "python/bin/basic-memory"}

    def use(name):
        from ghost_es.storage.home import Home

        shop.configure(tables=f'[recall]\nstore = "{name}"\ncommand = ["{programs[name]}"]\ntimeout = "5m"')
        return Wiring(open_home(Home(shop.home))).store

    use.programs = programs
    return use


@pytest.mark.parametrize("name", ["qmd", "basic-memory"])
def test_a_real_store_passes_the_gates_takes_the_memory_in_and_keeps_its_marks(shop, store, name):
    real = store(name)
    shop.sink.mkdir(parents=True)
    (shop.sink / "ghost--awkward.md").write_text(awkward_memory("zebrafish"))

    memory = shop.json("run")["memory"]

    assert len(shop.events("StoreIngested")) == 1
    for word in ("blob", "zebrafish", *(("событие", "compute", "example", "5 ms") if name == "qmd" else ())):
        assert unmarked(real.recall(word)) == []
    assert shop.json("verify", memory)["ok"]


def test_the_stores_own_rules_count_for_more_than_the_config(shop, store):
    store("qmd")
    shop.sink.mkdir(parents=True)
    subprocess.run([store.programs["qmd"], "collection", "add", shop.sink.parent, "--name", "notes"], check=True)

    assert f'claimed by "notes" in qmd (rule "{shop.sink.parent}")' in shop.json("run", code=2)["error"]
    assert shop.memories() == []
