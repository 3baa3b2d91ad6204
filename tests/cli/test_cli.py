import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from ghost_es.cli import main
from ghost_es.cli.commands import COMMANDS
from ghost_es.cli.parser import make_parser

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def parser():
    return make_parser()


def test_the_help_lists_the_commands_under_their_groups(parser):
    assert "\ncommands:\n  Start here\n    try " in parser.format_help()


@pytest.mark.parametrize("command", [command.name for command in COMMANDS])
def test_each_command_has_examples_that_parse(command, parser, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    examples = re.findall(r"^  ghost-es (.*)", capsys.readouterr().out, re.MULTILINE)

    assert examples
    assert all(parser.parse_args([*shlex.split(example), "--json"]).json for example in examples)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ('cadance = "3d"', 'unknown key "cadance".\nDid you mean "cadence"?'),
        ("[budget]\ncap = 1", 'unknown key "cap" in [budget].\nRemove it, or use one of: run_usd, month_usd.'),
        ('cadence = "soon"', "cadence has a value that cannot be used.\nSet it to a whole number and a unit"),
        ("[budget]\nrun_usd = -1", "budget.run_usd has a value that cannot be used.\nSet it to a number of dollars"),
        ("[budget]\nmonth_usd = nan", "budget.month_usd has a value"),
        (
            '[build]\nseat = "intern"',
            'build.seat has a value that cannot be used.\nSet it to "model" or "claude" or "codex" or "command"',
        ),
        ('[build]\nseat = "command"', 'in [build], "command" needs a command'),
        ('[distil]\nprovider = "openai"', "in [distil], a server needs both model and base_url"),
        (
            '[build]\nseat = "local"\nmodel = "m"\nbase_url = "http://localhost:1/v1"',
            'needs seat = "model" and provider',
        ),
        ('corpus = "docs"', "Set it to a list of text"),
        ("corpus = [", "is not valid TOML"),
    ],
)
def test_a_wrong_config_names_the_key_and_the_fix(shop, config, message):
    (shop.home / "ghost.toml").write_text(config)

    ran = shop.cli("status")

    assert (ran.code, ran.out) == (2, "")
    assert message in ran.err


def test_the_home_is_the_flag_then_the_variable_then_the_nearest_config(shop, tmp_path, monkeypatch, capfd):
    def home(*flag):
        capfd.readouterr()
        main([*flag, "status", "--json"])
        return capfd.readouterr().out

    monkeypatch.chdir(tmp_path)
    assert f"no ghost.toml in {tmp_path}/data/ghost-es" in home()
    monkeypatch.chdir(shop.home / "docs")
    assert json.loads(home())["live"]["home"] == str(shop.home)
    monkeypatch.setenv("GHOST_HOME", str(tmp_path / "variable"))
    assert "variable" in home()
    assert "flag" in home("--home", str(tmp_path / "flag"))


def test_init_writes_a_config_that_works_and_never_overwrites_one(shop, tmp_path, monkeypatch):
    docs = (shop.home / "docs").rename(tmp_path / 'd"öcs $x')
    (tmp_path / "notes").mkdir()
    monkeypatch.chdir(tmp_path)
    shop.home = tmp_path / "new"

    shop.json(
        "init",
        docs.name,
        "--notes",
        "notes",
        "--seat",
        "command",
        "--command",
        "sh tools/seat.sh",
        "--runner",
        "external",
    )

    assert shop.queue() == ["alpha"]
    assert f"{tmp_path}/notes-synthetic is synthetic" in shop.json("gate", "inspect")["report"]["layers"]
    assert shop.json("gate", "executor")["passed"]
    assert "exists already" in shop.json("init", docs, code=2)["error"]


def test_init_refuses_a_missing_corpus_or_a_home_inside_it(shop, tmp_path):
    shop.home = tmp_path / "new"

    assert "does not exist" in shop.json("init", tmp_path / "nowhere", "--runner", "external", code=2)["error"]
    assert "inside the corpus" in shop.json("init", tmp_path, "--runner", "external", code=2)["error"]
    assert not shop.home.exists()


def test_try_never_uses_or_touches_a_home_that_could_spend(shop):
    config = (shop.home / "ghost.toml").read_text()

    result = shop.json("try", code=1)

    assert result["outcome"] == "aborted"
    assert "The download of" in result["reason"]
    assert (shop.home / "ghost.toml").read_text() == config
    assert not (shop.home / "events.db").exists()


def test_an_unknown_or_ambiguous_prefix_is_explained(shop):
    shop.idea("beta")
    runs = [shop.json("run")["run"] for _ in range(2)]

    assert 'No key starts with "zz"' in shop.json("pin", "zz", code=2)["error"]
    assert all(run in shop.json("show", "2", code=2)["error"] for run in runs)


def test_results_go_to_stdout_and_progress_and_logs_to_stderr(shop):
    ran = shop.cli("--verbose", "run", "--json")

    assert json.loads(ran.out)["outcome"] == "emitted"
    assert "Building the ghost" in ran.err
    assert "stage=distil" in ran.err


@pytest.mark.parametrize("command", [["tick"], ["status", "--line"]])
def test_tick_and_status_import_nothing_heavy(shop, command):
    shop.pass_all_gates()
    argv = [sys.executable, "-X", "importtime", "-m", "ghost_es", "--home", shop.home, *command]

    ran = subprocess.run(argv, capture_output=True, text=True, check=True)

    imported = set(re.findall(r"\| +(\w+)", ran.stderr))
    assert "apsw" in imported
    assert imported.isdisjoint({"rich", "structlog", "transitions", "httpx", "markdown_it", "yaml", "numpy", "aiohttp"})


def test_the_launcher_says_how_to_get_python(tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "path").mkdir()
    for name in ("ghost-es", "venv.sh"):
        (tmp_path / "bin" / name).write_bytes((ROOT / "bin" / name).read_bytes())
    for tool in ("dirname", "readlink", "cat", "cksum"):
        (tmp_path / "path" / tool).symlink_to(next(p for d in os.get_exec_path() if (p := Path(d, tool)).exists()))

    ran = subprocess.run(["/bin/sh", tmp_path / "bin/ghost-es"], env={"PATH": tmp_path / "path"}, capture_output=True)

    assert ran.returncode == 2
    assert b"needs Python 3.11 to 3.14" in ran.stderr


def test_nothing_in_the_cli_appends_an_event():
    assert [path.name for path in (ROOT / "ghost_es/cli").rglob("*.py") if "log.append(" in path.read_text()] == []
