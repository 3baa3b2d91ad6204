"""Who may make a ghost, and what a new default model leaves alone."""

import pytest
from scripted_api import scripted_api
from small_model import stand_in
from workshop import EXPERIMENT, draft

from ghost_es.core.config import DEFAULT_MODELS
from ghost_es.money.prices import Tariff, Usage
from ghost_es.schedule.gates import what_to_change
from ghost_es.storage.workspace import parse_config

PAID = 'provider = "anthropic"\napi_key_file = "key"'
LOCAL = 'provider = "local"'


def config(build='seat = "claude"', expand=PAID, distil=PAID):
    return parse_config(f"[build]\n{build}\n[expand]\n{expand}\n[distil]\n{distil}", "ghost.toml")


@pytest.mark.parametrize(
    ("tables", "named"),
    [({"build": ""}, "[build]"), ({"build": 'seat = "model"'}, "[build]"), ({"expand": ""}, "[expand]")],
)
def test_a_table_that_names_nobody_borrows_nobody(tables, named):
    assert what_to_change(config(**tables), by_hand=True).startswith(f"No model is named under {named},")


@pytest.mark.parametrize(
    "tables", [{"build": 'seat = "local"'}, {"build": f'seat = "model"\n{LOCAL}'}, {"distil": LOCAL}]
)
def test_the_demonstration_builds_only_by_hand(tables):
    assert what_to_change(config(**tables), by_hand=True) == ""
    assert "Ticks do not build" in what_to_change(config(**tables), by_hand=False)


def test_a_tick_with_the_demonstration_is_gated_and_calls_for_help_once(shop, monkeypatch):
    stand_in(lambda prompt: draft(), monkeypatch.setattr)
    shop.configure(distil=LOCAL, tables=f'[hooks]\nattention = ["sh", "-c", "cat >> {shop.tools}/heard"]')
    shop.json("score", shop.json("run")["run"], 4)

    assert "[distil]" in shop.json("timer", "enable", code=3)["error"]
    assert [shop.outcome("tick") for _ in range(2)] == ["gated", "gated"]
    assert (shop.tools / "heard").read_text().count("Ticks do not build") == 1
    assert "under [distil]" in shop.cli("status").out


def proved(config):
    return config.settings().gates, config.build.offer


@pytest.mark.parametrize("build", ['seat = "claude"', f'seat = "model"\n{PAID}', 'seat = "codex"'])
def test_a_new_default_is_followed_but_stops_no_timer_and_reopens_no_decline(build, monkeypatch):
    before = proved(config(build))

    monkeypatch.setitem(DEFAULT_MODELS, config(build).build.kind, "next")

    assert config(build).build.identity.endswith(":next")
    assert proved(config(build)) == before
    assert proved(config(f'{build}\nmodel = "another"')) != before


def test_dropping_the_line_that_an_older_init_wrote_keeps_gates_and_declines():
    line = 'model = "claude-sonnet-4-6"'
    pinned = config(f'seat = "claude"\n{line}', distil=f"{PAID}\n{line}")

    assert pinned.build.identity == pinned.build.offer == "claude:claude-sonnet-4-6"
    assert proved(config()) == proved(pinned)


@pytest.mark.parametrize("kind", ["input", "output", "cache_read", "cache_write"])
def test_the_default_model_costs_no_more_than_the_first_did(kind):
    usage = Usage(**{kind: 1000})

    assert (
        0 < Tariff.of(config().distil, {}).micros(usage) <= Tariff("claude-sonnet-4-6", "anthropic", {}).micros(usage)
    )


def test_a_plan_made_under_the_last_default_is_built_under_the_next(shop, monkeypatch):
    (shop.home / "key").write_text("made-up-key")
    builds, stops = {"text": f"```sh\n{EXPERIMENT}\n```"}, {"text": "Done."}
    with scripted_api(builds, stops, {"status": 401}) as api:
        shop.configure(seat=f'seat = "model"\n{PAID}\nbase_url = "{api.url}"')
        assert shop.outcome("run") == "aborted"

    monkeypatch.setitem(DEFAULT_MODELS, "anthropic", "claude-sonnet-4-6")
    with scripted_api(builds, stops, builds, stops) as api:
        shop.configure(seat=f'seat = "model"\n{PAID}\nbase_url = "{api.url}"')
        assert shop.outcome("run") == "emitted"
    assert len(shop.events("SpecExpanded")) == 1


def test_status_and_redistil_say_that_the_distiller_is_missing(shop):
    run = shop.json("run")["run"]
    shop.configure(distil="# nobody")

    assert "No model is named under [distil]" in shop.cli("status").out
    assert "[distil]" in shop.json("redistil", run, code=2)["error"]
    assert "[distil]" in shop.json("evaluate", code=2)["error"]
