"""A key names an idea for good, so nothing but its words may change it."""

import re
import textwrap
from functools import cache
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st
from scanning import scan

from ghost_es.intake.document import read
from ghost_es.intake.source import Source

RECORD = """\
# Café orders

## Decision

Keep orders in one table.

## Alternatives considered

### Option B: A file for each order

Write each order to a file that is named after it. The till’s own tools can then read it. However, lookups are slow.

### A ledger

Append each order to a ledger, and replay the ledger at start. This was rejected because starting takes too long.

## Other approaches considered

- **Paper slips**: they get lost.

## Rejected ideas

We could keep the orders in memory, but a power cut would lose them.
"""


def headings(respell):
    return lambda text: re.sub(r"^(#+) (.+)$", lambda found: respell(found[1], found[2]), text, flags=re.M)


def rewrap(width):
    return lambda text: re.sub(r"^\w.{60,}$", lambda found: textwrap.fill(found[0], width), text, flags=re.M)


REFORMATTINGS = [
    st.sampled_from([str.upper, str.lower]),
    st.integers(25, 100).map(rewrap),
    st.just(lambda text: text.replace("ledger", "*ledger*").replace(" file ", " `file` ")),
    st.just(lambda text: text.replace("- **", "* __").replace("**:", ":__").replace("’", "'")),
    st.just(headings(lambda marks, words: f"{marks} 2.1 {words}")),
    st.just(headings(lambda marks, words: f"{marks} 💡 {words}")),
    st.just(
        headings(lambda marks, words: f"{words}\n{'=-'[len(marks) - 1] * 5}" if len(marks) < 3 else f"{marks} {words}")
    ),
    st.just(lambda text: text.replace("\n\n", "\n\n<!-- ## Options -->\n\n")),
    st.just(lambda text: "---\ntags: [a: b: c\n---\n" + text),
    st.just(lambda text: text.replace("\n", "  \r\n")),
]


def keys(content):
    return [idea.key for idea in read(Source("orders", ".md", content, b"")).ideas]


def test_golden_keys():
    """If this fails, every user's backlog would be built again. Do not just paste in the new keys."""
    examples = scan(["*.*"], base=Path(__file__).parents[2] / "examples").ideas
    assert [idea.key for idea in examples] == [
        "2353f14d5ce495aa",
        "77c17795e10ba569",
        "6ce27acd9998e076",
        "2312d070b99eb7ce",
        "3e7b2115eaf8be83",
    ]
    assert keys(RECORD.encode()) == ["ce50a165502e9d61", "27dd79b6eb69f400", "d1020f96656f8b3c", "3f41bd5656fadecb"]


@cache
def keys_as_written():
    return keys(RECORD.encode())


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(
    st.tuples(*(st.none() | change for change in REFORMATTINGS)),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]),
)
def test_reformatting_never_changes_a_key(changes, encoding):
    text = RECORD
    for change in filter(None, changes):
        text = change(text)
    assert keys(text.encode(encoding, errors="ignore")) == keys_as_written()


def test_moving_a_file_keeps_its_keys(ideas):
    moved = ["orders-cafe.md", "old/orders-cafe.md", "a b/Orders Café.md", "orders_cafe/README.md"]
    assert len({ideas(RECORD, name)[0].key for name in moved}) == 1


def test_generic_names_are_told_apart_by_their_folders(ideas):
    assert ideas(RECORD, "tills/design.md")[0].key != ideas(RECORD, "kiosks/design.md")[0].key


def test_an_edited_sketch_makes_a_new_key_and_an_edited_reason_does_not():
    before = keys(RECORD.encode())
    assert keys(RECORD.replace("are slow", "are too slow").encode()) == before
    assert keys(RECORD.replace("own tools", "own scripts").encode())[0] != before[0]


def test_keys_are_unique_in_a_scan(write, tmp_path):
    twice = "".join(f"## {topic}\n**Alternatives**: Redis (one more server)\n" for topic in ("Cache", "Jobs"))
    write("a/notes.md", twice)
    write("copy/notes.md", twice)
    found = scan(["."], base=tmp_path).ideas
    assert [idea.source for idea in found] == ["a/notes.md", "a/notes.md"]
    assert found[0].key != found[1].key
