import json
from argparse import Namespace

import pytest

from ghost_es.cli.documents import scan
from ghost_es.intake import NOTHING_FOUND


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    def run(**arguments):
        monkeypatch.chdir(tmp_path)
        assert (
            scan(Namespace(**{"home": None, "paths": ["."], "exclude": [], "explain": None, "json": False} | arguments))
            == 0
        )
        return capsys.readouterr().out

    return run


def test_the_table_says_what_was_found_and_skipped(run, rejecting, write):
    rejecting("a.md")
    write("b.md", b"\0\1\2\3")
    output = run()
    assert all(part in output for part in ("Flat files", "a.md:2", "Skipped b.md", "1 rejected design in 1 document."))


def test_json_has_ideas_and_skipped_and_nothing_is_written(run, rejecting, tmp_path):
    path = rejecting("a.md")
    found = json.loads(run(json=True))
    assert ([idea["reasons"] for idea in found["ideas"]], found["skipped"]) == ([["too slow."]], [])
    assert list(tmp_path.iterdir()) == [path]


def test_finding_nothing_shows_an_example_that_would_be_found(run, titles):
    assert NOTHING_FOUND in run()
    example = [line for line in NOTHING_FOUND.splitlines() if line.startswith("    ")]
    assert (len(example), titles("\n".join(example))) == (5, ["One file per session"])


def test_explain_says_why_each_candidate_was_taken_or_left(run, write):
    write("a.md", "# Feed\n## Options\n- Polling\n- Stream\n- Do nothing\n## Decision\nUse a stream.")
    assert [" ".join(line.split()) for line in run(explain="a.md").splitlines()[2:]] == [
        '3 Polling taken it lost to "Stream"',
        "4 Stream left it was chosen",
        "5 Do nothing left doing nothing leaves nothing to build",
    ]
