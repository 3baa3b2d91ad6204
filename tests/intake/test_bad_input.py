import os
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scanning import scan

from ghost_es.intake import Skipped
from ghost_es.intake.document import read
from ghost_es.intake.source import MAX_BYTES, Source, decode

FRAGMENTS = [
    *("# ", "## ", "### ", "- ", "1. ", "> ", "  ", "**", "~~", "`", "```", "(", ")", ":", "; ", " — ", ". ", "::"),
    *(
        "\n",
        "\n",
        "\n\n",
        "\n\n",
        "\n---\n",
        "\n=====\n",
        "|",
        "\n|-|-|\n",
        "<!--",
        "-->",
        "✅",
        "\\",
        "&#xD800;",
        ".. ",
    ),
    *("Alternatives", "Rejected", "Considered Options", "Pros and Cons of the Options", "Option A", "Option B"),
    *(
        "Decision",
        "Chosen option",
        "Verdict",
        "kill",
        "Status",
        "Date",
        "2024-13-45",
        "We could ",
        "but",
        "x",
        "PEP: 1",
    ),
    *("\n## Alternatives\n", "\n## Options\n- ", "\n**Alternatives**: ", "\n| Option | Verdict |\n|-|-|\n|"),
    "---\nschema: brainstorm-digest/1\napproaches:\n- ",
]
documents = st.lists(st.sampled_from(FRAGMENTS), min_size=8, max_size=60).map("".join).map(str.encode)


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(documents | st.binary() | st.text().map(str.encode), st.sampled_from([".md", ".rst", ".txt", ".adoc"]))
def test_no_input_crashes_the_scan(content, suffix):
    reading = read(Source("notes", suffix, content, b""))
    assert msgspec.json.encode(reading)  # which refuses a lone surrogate
    assert all(idea.title and idea.sketch and idea.line > 0 for idea in reading.ideas)
    assert len({idea.key for idea in reading.ideas}) == len(reading.ideas)


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("image.md", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "binary"),
        ("huge.md", b"x" * (MAX_BYTES + 1), "larger than 5 MB"),
        ("quotes.md", b"# A\n" + b">" * 5000, "nested"),
        ("lists.md", "".join(f"{'  ' * n}- a\n" for n in range(200)).encode(), "nested"),
        ("quotes.rst", "".join(f"{' ' * n}a\n\n" for n in range(400)).encode(), "nested"),
        ("brackets.md", b"---\na: " + b"[" * 600 + b"\n---\n", "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_skipped_by_name_and_stops_nothing(write, rejecting, tmp_path, name, content, reason):
    write(name, content)
    rejecting("sound.md")
    found = scan(["."], base=tmp_path)
    assert [(skipped.source, reason in skipped.reason) for skipped in found.skipped] == [(name, True)]
    assert (len(found.ideas), found.documents) == (1, 1)


def test_links_that_lead_nowhere_and_pipes_are_skipped(tmp_path):
    (tmp_path / "around").symlink_to(".")
    (tmp_path / "gone.md").symlink_to("nowhere")
    (tmp_path / "itself.md").symlink_to("itself.md")
    os.mkfifo(tmp_path / "pipe.md")
    assert scan(["."], base=tmp_path).skipped == [
        Skipped("around", "a symlink loop"),
        Skipped("gone.md", "cannot be read: no such file or directory"),
        Skipped("itself.md", "cannot be read: too many levels of symbolic links"),
        Skipped("pipe.md", "not a regular file"),
    ]


@pytest.mark.parametrize(
    ("owner", "method", "name"), [(Path, "read_bytes", "docs/private.md"), (os, "scandir", "docs")]
)
def test_what_may_not_be_read_is_skipped(rejecting, tmp_path, monkeypatch, owner, method, name):
    rejecting("docs/private.md")
    allowed = getattr(owner, method)

    def refuse(path):  # a file's mode would not stop root
        if path == tmp_path / name:
            raise PermissionError(13, "Permission denied")
        return allowed(path)

    monkeypatch.setattr(owner, method, refuse)
    assert scan(["."], base=tmp_path).skipped == [Skipped(name, "cannot be read: permission denied")]


def test_an_option_may_hold_only_an_empty_code_block(titles):
    assert titles("## Alternatives\n### A macro\n```\n```\n") == ["A macro"]


def test_windows_1252_keeps_its_accents(titles):
    assert titles("## Rejected ideas\n- Café’s cache – too slow\n".encode("cp1252")) == ["Café’s cache"]


def test_terminal_colours_are_not_words(titles):
    assert titles("\x1b[1m## Rejected ideas\x1b[0m\n- \x1b[31mPolling\x1b[0m: slow") == ["Polling"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_one_accent_at_the_end_of_a_long_document_decides_its_encoding(encoding):
    text = "| Plain | words |\n" * 20_000 + "A café – closed\n"
    assert decode(text.encode(encoding)) == text
