"""init chooses no seat for the user, and writes the providers for the one that they chose."""

import io
import shutil
import sys
import tomllib

import pytest
from workshop import EXPERIMENT

PROVIDERS = ("expand", "distil", "judge")


@pytest.fixture
def init(shop, tmp_path, monkeypatch):
    """On a PATH where the only coding CLI is a made-up codex."""
    docs, shop.home = shop.home / "docs", tmp_path / "new"
    (programs := tmp_path / "programs").mkdir()
    (programs / "git").symlink_to(shutil.which("git"))
    (programs / "codex").write_text("#!/bin/sh\nexit 1\n")
    (programs / "codex").chmod(0o755)
    monkeypatch.setenv("PATH", str(programs))
    monkeypatch.setattr("getpass.getpass", lambda prompt: "made-up-key")

    def init(*options, typed=None, code=0):
        keyboard = io.StringIO(typed)
        keyboard.isatty = lambda: typed is not None
        monkeypatch.setattr(sys, "stdin", keyboard)
        ran = shop.cli("init", docs, "--runner", "external", *options)
        assert ran.code == code, ran
        return ({} if code else tomllib.loads((shop.home / "ghost.toml").read_text())), ran.err

    return init


def test_with_no_seat_a_home_can_check_and_recall_but_not_run(shop, init):
    config, said = init()

    assert ("seat" in config["build"], config["expand"], config["distil"], "judge" in config) == (False, {}, {}, False)
    checked = shop.json("check", "Write each event to a file of its own, the alpha way.")
    assert (checked["action"], checked["matches"][0]["confirmed"]) == ("warn", False)
    assert "[judge]" in checked["notes"][-1]
    assert shop.cli("recall", "slow lookups").code == 0
    assert shop.json("consolidate")["lessons"] == []
    gated = shop.json("run", code=3)
    assert gated["outcome"] == "gated"
    assert all(part in text for part in ("--seat model", 'seat = "model"') for text in (said, gated["reason"]))
    assert "[build]" in shop.json("gate", "executor", code=3)["error"]
    assert "[read]" in shop.json("read", config["corpus"][0], code=2)["error"]
    assert shop.events("RunStarted") == []


def test_a_terminal_is_offered_the_seats_that_are_there(init):
    config, said = init(typed="2\n1\n")

    assert ("2: Codex" in said, "Claude Code" in said) == (True, False)
    assert config["build"]["seat"] == "codex"
    assert [config[table]["provider"] for table in PROVIDERS] == ["openai"] * 3


def test_a_terminal_may_choose_nobody(init):
    assert "seat" not in init(typed="3\n")[0]["build"]


@pytest.mark.parametrize(
    ("seat", "provider"),
    [
        (["model"], "anthropic"),
        (["claude", "--command", "codex"], "anthropic"),
        (["codex"], "openai"),
        (["command", "--command", "./builder"], "anthropic"),
    ],
)
def test_the_providers_share_the_seats_payer_and_follow_the_default_model(init, seat, provider):
    config, _ = init("--seat", *seat, "--api-key-file", "/keys/made-up")

    assert {(config[table]["provider"], config[table]["api_key_file"]) for table in PROVIDERS} == {
        (provider, "/keys/made-up")
    }
    assert not any("model" in config[table] for table in ("build", *PROVIDERS))


@pytest.mark.parametrize(
    "seat",
    [
        ["codex"],
        ["codex", "--payer", "subscription", "--api-key-file", "auth.json"],
        ["command", "--command", "./builder"],
    ],
)
def test_a_seat_with_no_model_to_share_names_the_missing_flag(shop, init, seat):
    config, said = init("--seat", *seat)

    assert (config["expand"], config["distil"], "judge" in config) == ({}, {}, False)
    assert "--api-key-file" in said.partition("No model is named")[0]
    assert "[expand], [distil]" in shop.json("run", code=3)["reason"]


def test_the_demonstration_takes_no_server(init):
    assert "--seat model" in init("--seat", "local", "--base-url", "http://localhost:1/v1", "--model", "m", code=2)[1]


def test_try_with_a_capable_seat_lends_it_the_code_of_the_packaged_example(shop, tmp_path):
    (model := tmp_path / "model.sh").write_text(
        f"case $GHOST_STAGE in expand) echo 'Count.';; distil) cat {shop.tools}/distil-0.answer;;\n"
        f"build) grep -q 'You answered' && echo Done. || cat {tmp_path}/step;; esac\n"
    )
    (tmp_path / "step").write_text(f"```sh\ncat $GHOST_SOURCE/limiter.py > seen\n{EXPERIMENT}```\n")
    shop.home = tmp_path / "fresh"

    ran = shop.json("try", "--seat", "model", "--provider", "command", "--command", f"sh {model}")

    assert "class Limiter" in (shop.home / "ghosts" / ran["run"] / "build/seen").read_text()
