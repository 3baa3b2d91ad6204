"""A command seat and paid providers, through the gateway and inside each sandbox."""

import csv
import io
import json
import math
import sys
from pathlib import Path

import pytest
from scripted_api import scripted_api
from workshop import EXPERIMENT, draft

from ghost_es.adapters.sandbox import Access, Seatbelt
from ghost_es.ports.sandbox import GatewayAddress

KEY = "sk-real-0123456789abcdefghij"
CLIENT = """
import json, os, sys, urllib.request
def call(url, model="claude-sonnet-4-6"):
    body = json.dumps({"model": model, "max_tokens": 4000, "messages": []}).encode()
    request = urllib.request.Request(url + "/v1/messages", body, {"x-api-key": os.environ["ANTHROPIC_API_KEY"]})
    try:
        return bool(urllib.request.urlopen(request, timeout=20).read())
    except OSError:
        return False
gateway = os.environ["ANTHROPIC_BASE_URL"]
"""


def client(code):
    return f"python3 -S - <<'END'\n{CLIENT}\n{code}\nEND\n"


def paid(shop, api, extra=""):
    (shop.tools / "key").write_text(KEY)
    return f'base_url = "{api.url}"\napi_key_file = "{shop.tools}/key"\n{extra}\n'


def spent_micros(shop):
    return round(shop.json("status")["spend"]["total_usd"] * 1e6)


@pytest.mark.parametrize("sandbox", ["bubblewrap", "landlock"])
def test_the_seat_reaches_the_gateway_and_nothing_else_and_never_holds_the_key(shop, sandbox, needs_sandbox):
    needs_sandbox(sandbox)
    with scripted_api({"text": "hi"}) as api:
        shop.configure(build=paid(shop, api, f'api = "anthropic"\nsandbox = "{sandbox}"'))
        probe = client(f"print('gateway', call(gateway), 'upstream', call('{api.url}'))")
        shop.seat(f"{probe}\nenv; cat {shop.tools}/key /proc/*/environ; echo '{{\"cost_usd\": 1}}'\n{EXPERIMENT}")

        ghost = shop.home / "ghosts" / shop.json("run")["run"]

    assert b"gateway True upstream False" in (ghost / "raw.log").read_bytes()
    assert not any(KEY.encode() in path.read_bytes() for path in shop.home.rglob("*") if path.is_file())
    assert spent_micros(shop) == api.bill_micros > 0


def test_a_looping_seat_is_stopped_and_its_run_finishes_from_the_money_held_back(shop):
    def step(body, raw):
        return {"text": draft(), "out": 300} if body["messages"] else {"text": "again", "out": 4000, "fresh": 20}

    with scripted_api(step) as api:
        distiller = paid(shop, api, 'provider = "anthropic"')
        shop.configure(build=paid(shop, api, 'api = "anthropic"'), budget="run_usd = 0.6", distil=distiller)
        shop.seat(EXPERIMENT + client("while call(gateway): pass"))

        result = shop.json("run", code=3)
        calls = len(api.requests)
        shop.idea("beta")

        assert shop.outcome("run") == "paused"
    assert result["memory"]
    assert len(api.requests) == calls
    assert spent_micros(shop) == api.bill_micros < 600_000
    types = [event["type"] for event in shop.events()]
    assert "CostReserved" not in types[types.index("CapPaused") :]


def test_a_cap_too_small_for_the_first_call_says_what_would_be_enough_and_uses_no_attempt(shop):
    with scripted_api({"text": "hi"}) as api:
        shop.configure(build=paid(shop, api, 'api = "anthropic"'), budget="run_usd = 0.001")
        shop.seat(client("sys.exit(not call(gateway))") + f"[ $? = 0 ] || exit\n{EXPERIMENT}")
        reason = shop.json("run", code=3)["reason"]
        assert api.requests == []

        enough = reason.partition("run_usd = ")[2].split()[0]
        shop.configure(build=paid(shop, api, 'api = "anthropic"'), budget=f"run_usd = {enough}")
        shop.json("resume")
        shop.cli("run")
    assert len(api.requests) == 1
    assert shop.events("BuildFailed") == []


def test_killing_ghost_es_in_mid_call_loses_no_charge_and_leaves_no_process(shop):
    with scripted_api({"text": "hi", "stall": 60}) as api:
        shop.configure(build=paid(shop, api, 'api = "anthropic"'))
        shop.seat(f"setsid sleep 600 &\n{client('call(gateway)')}")
        shop.json("gate", "executor")
        with shop.spawn("run") as running:
            assert api.called.wait(60)
            running.kill()

    assert shop.no_process_is_left()
    assert shop.outcome("run") == "failed"
    (reserved,) = shop.events("CostReserved")
    assert spent_micros(shop) == reserved["data"]["micros"] > api.bill_micros


@pytest.mark.parametrize(("provider", "path"), [('"anthropic"', ""), ('"openai"\nmodel = "gpt-5.5"', "/v1")])
def test_paid_providers_are_charged_by_stage(shop, provider, path):
    with scripted_api({"text": draft()}) as api:
        api.url += path
        table = paid(shop, api, f"provider = {provider}")
        shop.configure(expand=table, distil=table, tables="[appraise]")
        shop.json("run")

    rows = shop.json("spend", "--by", "stage")["rows"]
    assert [row["stage"] for row in rows] == ["expand", "distil", "review"]
    assert spent_micros(shop) == math.ceil(api.bill_micros)


def test_a_model_with_no_price_is_refused_before_anything_is_built(shop):
    with scripted_api({"text": draft()}) as api:
        shop.configure(distil=paid(shop, api, 'provider = "anthropic"\nmodel = "mystery-9"'))

        assert '[prices."mystery-9"]' in shop.cli("run").err
    assert shop.events("BuildStarted") == api.requests == []


def test_an_expanders_missing_key_is_named_and_uses_no_attempt(shop):
    shop.configure(expand='provider = "anthropic"\napi_key_file = "nowhere"')

    result = shop.json("run", code=1)

    assert (result["outcome"], "no usable API key in nowhere" in result["reason"]) == ("aborted", True)


def test_a_key_that_an_editor_saved_with_a_byte_order_mark_is_used(shop):
    with scripted_api({"text": draft()}) as api:
        shop.configure(distil=paid(shop, api, 'provider = "anthropic"'))
        (shop.tools / "key").write_text(f"{KEY}\r\n", encoding="utf-8-sig")

        assert shop.outcome("run") == "emitted"

    assert {request["headers"]["x-api-key"] for request in api.requests} == {KEY}


def test_a_key_given_in_place_of_its_variables_name_is_never_repeated(shop):
    shop.configure(distil=f'provider = "anthropic"\napi_key_env = "{KEY}"')

    assert KEY not in shop.json("run", code=2)["error"]


def test_a_key_in_the_environment_pays_for_nothing(shop, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    with scripted_api({"text": draft()}) as api:
        shop.configure(distil=f'provider = "anthropic"\nbase_url = "{api.url}"')

        assert "Nobody is named to pay" in shop.cli("run").err
    assert api.requests == []


def test_spend_can_be_corrected_and_a_models_name_stays_text_in_csv(shop):
    shop.seat(f"{EXPERIMENT}\necho '{json.dumps({'cost_usd': 0.5})}'")
    run = shop.json("run")["run"]

    assert shop.json("spend", "correct", "-0.125", "--run", run, "--reason", "the bill")["usd"] == 0.375
    assert "Take off no more" in shop.json("spend", "correct", "-1", code=2)["error"]
    shop.sql("UPDATE charges SET value = json_set(value, '$.model', '=cmd()') WHERE value ->> 'stage' = 'build'")

    rows = list(csv.DictReader(io.StringIO(shop.cli("spend", "--csv").out)))
    assert [(row["stage"], row["model"], row["usd"]) for row in rows if row["usd"]] == [
        ("build", "'=cmd()", "0.500000"),
        ("correction", "", "-0.125000"),
    ]
    assert {row["stage"]: row["usd"] for row in rows if row["not_measured"]} == {"gate": "", "expand": "", "distil": ""}
    assert spent_micros(shop) == 375_000


class TestSetUp:
    @pytest.fixture
    def cli(self, shop, tmp_path):
        shop.docs, shop.home = shop.home / "docs", tmp_path / "new"
        (shop.tools / "claude").write_text("#!/bin/sh\necho 0.0.1\n")
        (shop.tools / "claude").chmod(0o755)
        return ("--seat", "claude", "--command", shop.tools / "claude")

    def test_try_spends_nothing_unasked(self, shop, cli):
        assert "nobody is named to pay" in shop.json("try", *cli, code=2)["error"]
        assert not shop.home.exists()

    def test_a_dry_run_shows_the_command_the_sandbox_and_the_caps(self, shop, cli):
        plan = shop.json("try", *cli, "--dry-run", "--run-usd", "1.5")["plan"]

        assert plan["command"].startswith(f"{shop.tools}/claude -p ")
        assert "$1.50" in plan["caps"]
        assert plan["sandbox"].startswith(("bubblewrap", "landlock"))
        assert not shop.home.exists()

    def test_init_asks_who_pays_and_keeps_the_key_outside_the_home(self, shop, cli, monkeypatch, tmp_path):
        typed = io.StringIO("1\n")
        typed.isatty = lambda: True
        monkeypatch.setattr(sys, "stdin", typed)
        monkeypatch.setattr("getpass.getpass", lambda prompt: KEY)

        ran = shop.cli("init", shop.docs, *cli, "--runner", "external")

        config, kept = (shop.home / "ghost.toml").read_text(), tmp_path / "config/ghost-es/claude-api-key"
        assert "A run may cost $2.00, and a month $25.00. The cap is hard" in ran.err
        assert (kept.read_text().strip(), kept.stat().st_mode & 0o777) == (KEY, 0o600)
        assert config.count('\nprovider = "anthropic"') == 3
        assert KEY not in config


def test_seatbelts_profile_denies_by_default_and_no_path_is_part_of_its_text():
    awkward = Path('/Users/a") (allow default) ;')
    policy = Access(
        workdir=awkward, scratch=Path("/s"), readable=(Path("/usr"),), network=GatewayAddress(4321, Path("/g"))
    )

    argv = Seatbelt().wrap(["true"], policy)

    _, profile, *rest = argv[argv.index("/usr/bin/sandbox-exec") + 1 :]
    assert profile.startswith("(version 1)\n(deny default)\n")
    assert profile.count("(") == profile.count(")")
    assert [line for line in profile.splitlines() if "network" in line] == [
        '(allow network-outbound (remote tcp "localhost:4321"))'
    ]
    assert "Users" not in profile
    assert rest == [f"-DWORKDIR={awkward}", "-DSCRATCH=/s", "-DREAD_0=/usr", "true"]
