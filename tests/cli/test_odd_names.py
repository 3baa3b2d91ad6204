"""Names and texts that a shell or a CI runner would read something into."""

import json
import re

import pytest
from workshop import digest

from ghost_es.cli import main
from ghost_es.cli.output import as_json, inert

OBEYED = re.compile(r"(?m)^\s*::|##\w*\[")
ODD = "k\n  ::error::x ##[error]y ##vso[task.complete]z"


def test_a_tilde_that_names_no_user_is_part_of_a_name(shop, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "names no document" in shop.json("skip", "~drafts.txt", code=2)["error"]
    shop.idea("~drafts")

    assert len(shop.json("skip", "~drafts.txt")["keys"]) == 1
    shop.json("backup", "~copy")
    shop.json("export", "--output", "~events.jsonl")
    assert (tmp_path / "~events.jsonl").is_file()
    assert main(["--home", "~copy", "status"]) == 0


def test_no_command_prints_a_line_that_a_runner_would_obey(shop):
    (shop.home / "docs" / f"{ODD}.txt").write_text(digest("::warning::beta"))
    proposal = "Write each event to a file of its own, the ::warning::beta way."
    commands = [("check", "--no-judge", proposal), ("scan", shop.home / "docs"), ("queue",), ("run",), ("run",)]
    commands += [("queue", shop.key("::warning::beta")), ("skip", ODD), ("replay",), ("export",), ("rejections",)]

    printed = [shop.cli(*command, *form) for command in commands for form in ((), ("--json",))]

    text = "\n".join(f"{ran.out}\n{ran.err}" for ran in printed)
    assert "error::x" in text and not OBEYED.search(text)


def test_nor_does_a_usage_error(capsys):
    with pytest.raises(SystemExit):
        main(["status", ODD])

    assert not OBEYED.search(capsys.readouterr().err)


@pytest.mark.parametrize("text", ["\u200b::error::x", ":\x1b[0m:error::x", "a\n\t:::x", "###[error]"])
def test_a_command_cannot_be_disguised(text):
    assert not OBEYED.search(inert(text).replace("\u200b", ""))


def test_ordinary_text_and_the_value_of_json_are_unchanged():
    assert inert("## Notes\nstd::vector on ::1") == "## Notes\nstd::vector on ::1"
    assert json.loads(as_json(ODD)) == ODD
