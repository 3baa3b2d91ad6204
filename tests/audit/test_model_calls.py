"""Every call of a model is an event, with its prompt and answer in hashed files."""

import hashlib
import json
import math
from decimal import Decimal

import pytest
from local.test_local_seat import FORGETFUL, try_idea
from memory.test_rejections import POLLING, PROPOSAL, REASON
from money.test_paying import client, paid
from scripted_api import RATES, scripted_api
from small_model import small_model
from workshop import EXPERIMENT, draft, review

TOKENS = {"fresh": 1200, "out": 300, "read": 500}


def calls_in(shop, run):
    return [event["data"] for event in shop.json("replay", run)["events"] if event["type"] == "ModelCalled"]


def kept(shop, run, call):
    """Its prompt and its answer, each checked against the hash that a person is shown."""
    shown, texts = shop.cli("replay", run).out, []
    for file in (call["prompt"], call["answer"]):
        content = (shop.home / file["path"]).read_bytes()
        assert f"sha256 {hashlib.sha256(content).hexdigest()}  {file['path']}\n" in shown
        texts.append(content.decode())
    return texts


def recomputed_micros(call):
    rates = dict(zip(("input", "output", "cache_read", "cache_write"), RATES["claude-sonnet-4-6"], strict=True))
    return math.ceil(sum(tokens * Decimal(rates[kind]) for kind, tokens in call["tokens"].items()))


def charged_micros(shop, stage):
    return sum(event["data"]["micros"] for event in shop.events("CostCharged") if event["data"]["stage"] == stage)


def test_a_providers_charge_can_be_recomputed_from_what_replay_shows(shop):
    with scripted_api({"text": draft(), **TOKENS}, {"text": review(), **TOKENS}) as api:
        shop.configure(distil=paid(shop, api, 'provider = "anthropic"\nmodel = "claude-sonnet-4-6"'))
        run = shop.json("run")["run"]

    _, *calls = calls_in(shop, run)
    assert [call["stage"] for call in calls] == ["distil", "review"]
    for call, request, answer in zip(calls, api.requests, (draft(), review()), strict=True):
        assert kept(shop, run, call) == [request["body"]["messages"][0]["content"], answer]
        assert call["micros"] == recomputed_micros(call) == charged_micros(shop, call["stage"]) == api.bill_micros / 2
    assert "distil by anthropic:claude-sonnet-4-6" in (shown := shop.cli("replay", run).out)
    assert "tokens 1,200 input, 300 output, 500 cache_read" in shown


def test_each_call_of_a_seat_through_the_gateway_is_shown_with_its_own_charge(shop):
    with scripted_api({"text": "first", **TOKENS}, {"text": "second", "write": 400}) as api:
        shop.configure(build=paid(shop, api, 'api = "anthropic"'))
        shop.seat(client("call(gateway); call(gateway)") + EXPERIMENT)
        run = shop.json("run")["run"]

    calls = [call for call in calls_in(shop, run) if call["stage"] == "build"]
    for call, request, said in zip(calls, api.requests, ("first", "second"), strict=True):
        prompt, answer = kept(shop, run, call)
        assert (json.loads(prompt), json.loads(answer)["content"][0]["text"]) == (request["body"], said)
        assert call["micros"] == recomputed_micros(call)
    assert sum(call["micros"] for call in calls) == charged_micros(shop, "build") == api.bill_micros


def test_what_a_command_provider_was_told_and_said_is_kept_and_costs_nothing(shop):
    run = shop.json("run")["run"]

    expand, distil = calls_in(shop, run)
    assert kept(shop, run, expand)[0] == shop.prompts("expand")[0]
    assert kept(shop, run, distil) == [shop.prompts("distil")[0], draft()]
    assert [(call["tokens"], call["micros"]) for call in (expand, distil)] == [({}, 0)] * 2

    (shop.home / distil["prompt"]["path"]).write_text("Something else.")
    assert f"{distil['prompt']['path']} was changed" in shop.json("replay", "--verify", code=1)["fault"]


def test_a_call_that_fails_is_an_event_too(shop):
    shop.expander("echo 'No credit.' >&2; exit 1")
    shop.cli("run")

    (call,) = shop.events("ModelCalled")
    assert "No credit." in call["data"]["failure"]


@pytest.mark.parametrize("judge", ["echo same", "grep -h secretword {tools}/judge-*.prompt >&2; exit 1"])
def test_a_judge_keeps_no_text(shop, judge):
    shop.judge(judge.format(tools=shop.tools))
    shop.json("reject", *POLLING, *REASON)
    shop.cli("check", PROPOSAL)

    (call,) = (event["data"] for event in shop.events("ModelCalled"))
    assert (call["stage"], call["prompt"], call["answer"]) == ("judge", None, None)
    assert "secretword" in shop.prompts("judge")[0]
    assert not any(b"secretword" in path.read_bytes() for path in shop.home.rglob("*") if path.is_file())


def test_the_local_models_calls_are_logged_as_it_was_really_asked(shop):
    asked, answer = [], small_model(FORGETFUL)

    result, _ = try_idea(shop, lambda prompt: asked.append(prompt) or answer(prompt), code=1)

    calls = calls_in(shop, result["run"])
    assert {call["stage"] for call in calls} == {"expand", "build"}
    assert all(kept(shop, result["run"], call)[0] in asked for call in calls)
    assert any("Write short Python" in kept(shop, result["run"], call)[0] for call in calls)
