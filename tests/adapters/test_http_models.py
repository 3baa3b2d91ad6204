"""The anthropic and openai providers, which call their API directly."""

import json
import math
import socket
import threading
from contextlib import suppress
from types import SimpleNamespace

import msgspec
import pytest
from hostile_clients import budget_of
from scripted_api import scripted_api
from servers import chat, serving

from ghost_es.adapters.models.http import AnthropicModel, OpenAIModel
from ghost_es.core.config import Config
from ghost_es.core.errors import Fault, OutOfRoom
from ghost_es.money.budget import OverCap
from ghost_es.ports.models import Ask
from ghost_es.storage.home import Home
from ghost_es.storage.workspace import Workspace

KINDS = {"anthropic": (AnthropicModel, "claude-sonnet-4-6"), "openai": (OpenAIModel, "gpt-5.5")}
ASK = Ask(stage="review", prompt="Well?")
FREE = {"model": "m", "api_key_file": None}


@pytest.fixture
def model_at(tmp_path, monkeypatch):
    monkeypatch.setattr("ghost_es.adapters.models.http.time", SimpleNamespace(sleep=lambda seconds: None))
    (tmp_path / "key").write_text("sk-fake")

    def model_at(kind, url, cap=2_000_000, **settings):
        make, name = KINDS[kind]
        table = {"provider": kind, "model": name, "base_url": f"{url}/v1", "api_key_file": "key"} | settings
        config, (log, budget) = msgspec.convert({"distil": table}, Config), budget_of(cap)
        return make(Workspace(Home(tmp_path), config=config), config.reviewer, budget), log.state.spend

    return model_at


@pytest.mark.parametrize("kind", KINDS)
def test_a_call_streams_opens_no_server_of_its_own_and_is_charged_its_bill(model_at, kind, monkeypatch):
    with scripted_api({"text": "fine é", "read": 333}) as api:
        monkeypatch.delattr(socket, "create_server")
        model, spend = model_at(kind, api.url)

        assert model.answer(ASK) == "fine é"
    assert api.requests[0]["body"]["stream"]
    assert spend.total_micros() == math.ceil(api.bill_micros)


def test_a_whole_answer_to_a_request_for_a_stream_is_read(model_at):
    whole = {"content": [{"type": "text", "text": "fine"}], "usage": {"input_tokens": 10, "output_tokens": 1}}

    def respond(request):
        request.rfile.read(int(request.headers["Content-Length"]))
        request.reply(json.dumps(whole, indent=2).encode())

    with serving(respond) as url, chat(lambda prompt: "free") as free_url:
        model, spend = model_at("anthropic", url)

        assert (model.answer(ASK), spend.total_micros()) == ("fine", 45)
        assert model_at("openai", free_url, **FREE)[0].answer(ASK) == "free"


@pytest.mark.parametrize("kind", KINDS)
def test_half_an_answer_is_never_used_and_is_charged_its_worst_case(model_at, kind):
    with scripted_api({"text": "half", "cut": True}) as api:
        model, spend = model_at(kind, api.url)
        with pytest.raises(Fault, match=r"worst case was charged.*cut its answer short"):
            model.answer(ASK)

    assert (len(api.requests), spend.total_micros() > 4096 * 15) == (1, True)


def test_a_stream_that_never_ends_is_stopped_at_the_timeout(model_at):
    def babble(request):
        request.rfile.read(int(request.headers["Content-Length"]))
        request.send_response(200)
        request.end_headers()
        with suppress(OSError):
            while not threading.Event().wait(0.05):
                request.wfile.write(b'data: {"choices": [{"delta": {"content": "and"}}]}\n\n')

    with serving(babble) as url, pytest.raises(Fault, match="Raise timeout"):
        model_at("openai", url, timeout="1s", **FREE)[0].answer(ASK)


def test_a_504_is_retried_and_its_worst_case_is_charged(model_at):
    with scripted_api({"status": 504}, {"text": "fine"}) as api:
        model, spend = model_at("anthropic", api.url)

        assert model.answer(ASK) == "fine"
    assert spend.total_micros() > api.bill_micros + 4096 * 15


@pytest.mark.parametrize("kind", KINDS)
def test_no_roomier_try_is_bought_when_the_cap_lowered_the_first(model_at, kind):
    with scripted_api({"text": "late", "thinks": 6000, "fresh": 10}) as api:
        model, spend = model_at(kind, api.url, cap=50_000)
        with pytest.raises(OutOfRoom, match="run_usd"):
            model.answer(ASK)
        assert not spend.cap_reached()
        with pytest.raises(OverCap):
            model.answer(ASK)

    assert len(api.requests) == 1


@pytest.mark.parametrize(
    "step",
    [
        {"status": 404},
        {"status": 400, "error": {"code": "model_not_found"}},
        {"status": 400, "error": {"message": "The model `x` has been deprecated."}},
        {"status": 410, "error": {"message": "This model was retired."}},
    ],
)
@pytest.mark.parametrize(
    ("named", "advice"), [({}, 'Change the line model = "claude-sonnet-4-6"'), ({"model": None}, "Add a line model")]
)
def test_a_retired_model_names_the_line_to_change(model_at, tmp_path, step, named, advice):
    with scripted_api(step) as api, pytest.raises(Fault) as raised:
        model_at("anthropic", api.url, **named)[0].answer(ASK)

    assert advice in str(raised.value)
    assert f"under [distil] in {tmp_path}/ghost.toml" in str(raised.value)  # whose model the reviewer uses
