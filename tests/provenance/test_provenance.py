import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from workshop import SECTIONS, draft

from ghost_es.core.marks import BANNER, MARK, is_marked
from ghost_es.provenance.marking import render

awkward = st.lists(
    st.text(max_size=30) | st.sampled_from(["\n---\n", "\n# ", "\n\n", "```", "<!--", BANNER, MARK, "x" * 300, "\r"])
).map("".join)


@settings(derandomize=True, deadline=None, database=None)
@given(title=awkward, text=awkward, source=awkward)
def test_whatever_the_text_every_line_is_marked_and_short(title, text, source):
    front, body = render(title, {"source": source}, text, {"What surprised": text})[4:].split("\n---\n")

    first, *lines, last = body.splitlines()
    assert first == last == BANNER
    assert all(is_marked(line) and len(line) <= 120 for line in lines if line)
    assert list(yaml.safe_load(front)) == ["title", "layer", "counterfactual", "shipped", "source"]


def test_each_sentence_has_its_own_line_and_markup_cannot_hide_a_mark():
    memory = render("T", {}, "It took 1.5 ms. Then <!-- it ![x](http://a.example) ended, e.g. at `<b>`.", {})

    assert f"{MARK} It took 1.5 ms.\n{MARK} Then \\<!-- it !\\[x](http://a.example) ended, e.g. at `<b>`.\n" in memory


@pytest.mark.parametrize(
    "rule", ["memory", "memory/synthetic/sub", "memory/*", "**/*.md", "Memory/SYNTHETIC", "link", "holder", "."]
)
def test_a_sink_that_a_real_layer_also_claims_is_refused_before_anything_is_written(shop, rule):
    shop.sink.mkdir(parents=True)
    (shop.home / "link").symlink_to("memory")
    (shop.home / "holder").mkdir()
    (shop.home / "holder/inner").symlink_to(shop.sink)
    shop.configure(f'layers = {{ "memory/synthetic" = "synthetic", "{rule}" = "human" }}')

    ran = shop.cli("run")

    assert ran.code == 2
    assert f'layer "human" (rule "{rule}")' in ran.err
    assert not (shop.home / "events.db").exists()


@pytest.mark.parametrize(
    ("config", "complaint"),
    [
        ('sink = "docs/ghosts"\nlayers = { "docs/ghosts" = "synthetic" }', "inside the corpus"),
        ('sink = "unlisted"', 'Add "unlisted" = "synthetic"'),
    ],
)
def test_the_sink_must_be_synthetic_and_outside_the_corpus(shop, config, complaint):
    shop.configure(config)

    assert complaint in shop.json("run", code=2)["error"]


def test_a_sink_swapped_for_a_link_during_a_run_receives_nothing(shop):
    notes = shop.home / "memory/synthetic-notes"
    notes.mkdir(parents=True)
    shop.configure('layers = { "memory/synthetic" = "synthetic", "memory/synthetic-notes" = "human" }')
    shop.distiller(draft(), before=f"rmdir {shop.sink}; ln -s {notes} {shop.sink}")

    assert shop.outcome("run") == "waiting"
    assert list(notes.iterdir()) == []

    shop.sink.unlink()
    assert shop.outcome("run") == "emitted"


def test_recall_and_show_carry_the_marks_even_if_the_file_lost_them(shop):
    run = shop.json("run")["run"]
    (memory,) = shop.memories()
    memory.write_text(memory.read_text().replace(BANNER, "").replace(MARK, ""))

    for text in (shop.json("recall", "cache of blobs")["results"][0]["text"], shop.json("show", run)["text"]):
        assert text.startswith(BANNER)
        assert SECTIONS["Transfers to"] in text
        assert all(line == BANNER or is_marked(line) for line in text.splitlines() if line)


def test_recall_takes_any_query_as_words_and_survives_a_corrupt_index(shop):
    shop.json("run")
    (shop.home / "cache/recall.db").write_bytes(b"not a database" * 99)

    assert len(shop.json("recall", 'content-addressed "NEAR( * OR')["results"]) == 1
    assert shop.json("recall", "zebra")["results"] == []
    assert shop.json("recall", "*")["results"] == []
