"""The APIs as they really behave: errors inside answers, refusals, thinking, resellers and proxies."""

import base64
import json
import math
import socket
import threading

import pytest
from adapters.test_gateway import CHAT, MESSAGES, gateway_to
from hostile_clients import ROUTES, post, request_for
from scripted_api import scripted_api
from workshop import draft, review

from ghost_es.adapters.coding_clis import codex
from ghost_es.adapters.models.http import wait_s
from ghost_es.core.config import BuildConfig, ModelConfig
from ghost_es.money.prices import Tariff, Usage

OVERLOADED = {"error": {"type": "overloaded_error", "message": "Overloaded"}}
PLAN, PASS = {"text": "Experiment: time a lookup."}, {"text": review()}


def provider(shop, kind, url, more=""):
    (shop.tools / "key").write_text("sk-fake")
    model = "gpt-5.5" if kind == "openai" else "claude-sonnet-4-6"
    return f'provider = "{kind}"\nmodel = "{model}"\nbase_url = "{url}/v1"\napi_key_file = "{shop.tools}/key"\n{more}'


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("route", ROUTES)
def test_an_error_inside_an_answer_is_named_and_charged_what_was_reported(route, stream):
    with gateway_to(route, OVERLOADED) as (gateway, api, spend):
        post(gateway, route, request_for(route, stream=stream))

    assert spend.total_micros() == math.ceil(api.bill_micros)
    assert "Overloaded" in str(gateway.calls.error)


@pytest.mark.parametrize(
    "usage",
    [{"total_tokens": 1001 + 5000}, {"completion_tokens_details": {"reasoning_tokens": 5000 - 203}}],
    ids=["in the total", "in the details"],
)
def test_reasoning_outside_the_completion_is_charged(usage):
    with gateway_to(CHAT, {"text": "hi", "usage": usage}) as (gateway, _, spend):
        post(gateway, CHAT, request_for(CHAT, limit=8000))

    assert spend.total_micros() == 1001 * 5 + 5000 * 30


def test_a_host_that_refuses_the_old_name_for_the_limit_is_asked_again_without_it():
    refusal = {"status": 400, "error": {"message": "Unsupported: 'max_tokens'. Use 'max_completion_tokens' instead."}}
    with gateway_to(CHAT, lambda body, raw: refusal if "max_tokens" in body else {"text": "hi"}) as (gateway, api, _):
        assert post(gateway, CHAT, request_for(CHAT, limit=900))[0] == 200

    assert api.requests[-1]["body"]["max_completion_tokens"] == 900


@pytest.mark.parametrize(
    ("status", "error", "advice"),
    [
        (400, {"message": "Your credit balance is too low to access the API."}, "Add credit"),
        (429, {"code": "insufficient_quota"}, "Add credit"),
        (400, {"message": "max_tokens=9 cannot be greater than max_model_len=8"}, "context_tokens"),
        (500, {"message": "Context size has been exceeded."}, "context_tokens"),
    ],
)
def test_the_advice_fits_the_error(status, error, advice):
    with gateway_to(MESSAGES, {"status": status, "error": error}) as (gateway, _, _):
        post(gateway, MESSAGES, request_for(MESSAGES))

    assert advice in str(gateway.calls.error)


@pytest.mark.parametrize(
    ("headers", "tries", "expected"),
    [
        ({"retry-after": "15"}, 1, 15),
        ({"retry-after": "15", "retry-after-ms": "250"}, 2, 0.25),
        ({"retry-after": "Thu, 01 Jan 2099 00:00:00 GMT"}, 1, None),
        ({"retry-after": "soon"}, 1, 0.5),
        ({"retry-after": "15"}, 3, None),
    ],
)
def test_a_provider_waits_as_long_as_it_is_asked_to_within_reason(headers, tries, expected):
    assert wait_s(headers, tries) == expected


@pytest.mark.parametrize("kind", ["anthropic", "openai"])
def test_a_refusal_uses_an_attempt_and_a_reviewers_leaves_the_memory_unreviewed(shop, kind):
    with scripted_api({"refuses": True}, PLAN, {"text": draft()}, {"refuses": True}) as api:
        shop.configure(expand=provider(shop, kind, api.url), distil=provider(shop, kind, api.url), tables="[appraise]")
        result = shop.json("run", code=1)
        assert (result["outcome"], "refused" in result["reason"]) == ("failed", True)
        assert shop.outcome("run") == "emitted"

    assert "reviewed: false" in shop.memories()[0].read_text()


@pytest.mark.parametrize("kind", ["anthropic", "openai"])
def test_a_model_that_thinks_is_given_room_and_one_that_never_answers_uses_an_attempt(shop, kind):
    thinker = {"text": draft(), "thinks": 6000}
    with scripted_api(thinker, thinker, thinker, PASS) as api:
        shop.configure(distil=provider(shop, kind, api.url, "output_tokens = 5000"))
        result = shop.json("run", code=1)
        assert (result["outcome"], "output_tokens" in result["reason"], len(api.requests)) == ("failed", True, 1)
        shop.configure(distil=provider(shop, kind, api.url))
        assert shop.outcome("run") == "emitted"

    assert [request["body"]["max_tokens"] for request in api.requests[1:3]] == [4096, 32_000]


@pytest.mark.parametrize(
    "backend",
    [
        BuildConfig(seat="claude", model="opus"),
        BuildConfig(seat="claude", model="sonnet[1m]"),
        BuildConfig(seat="codex", payer="subscription"),
        ModelConfig(provider="openai", model="qwen/qwen3-coder", base_url="https://openrouter.ai/api/v1"),
    ],
    ids=lambda backend: backend.model_name,
)
def test_short_names_new_names_and_a_resellers_have_prices(backend):
    assert Tariff.of(backend, {}).micros(Usage(output=1000)) > 0


def test_a_socks_proxy_is_used_and_one_of_another_kind_is_named(shop, monkeypatch):
    greetings = []

    def refuse(server):
        while len(greetings) < 6:
            with server.accept()[0] as client:
                greetings.append(client.recv(1))
                client.sendall(b"\x05\xff")

    for name in ("HTTP_PROXY", "http_proxy", "NO_PROXY", "no_proxy", "all_proxy"):
        monkeypatch.delenv(name, raising=False)
    shop.json("gate", "executor")
    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=refuse, args=(server,), daemon=True).start()
        free = 'provider = "openai"\nmodel = "m"\nbase_url = "http://models.invalid/v1"'
        for expand in (free, provider(shop, "openai", "http://models.invalid")):
            shop.configure(expand=expand, tables="[appraise]")
            monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{server.getsockname()[1]}")
            assert shop.outcome("run") == "aborted"
            monkeypatch.setenv("ALL_PROXY", f"socks4://127.0.0.1:{server.getsockname()[1]}")
            assert "ALL_PROXY" in shop.json("run", code=1)["reason"]

    assert (greetings, shop.json("status")["spend"]["total_usd"]) == ([b"\x05"] * 6, 0)


def login(user, refresh_token, **more):
    claims = json.dumps({"sub": user, "https://api.openai.com/auth": {"chatgpt_account_id": "team"}})
    jwt = f"header.{base64.urlsafe_b64encode(claims.encode()).decode().rstrip('=')}.signature"
    tokens = {"id_token": jwt, "access_token": jwt, "refresh_token": refresh_token, "account_id": "team"}
    return json.dumps({"OPENAI_API_KEY": None, "tokens": tokens, **more})


def test_only_the_same_accounts_tokens_are_taken_back_from_codexs_copy_of_its_login(tmp_path):
    def taken(copy):
        (tmp_path / ".codex").mkdir(exist_ok=True)
        (tmp_path / codex.LOGIN_FILE).write_text(copy)
        return json.loads(codex.renewed_login(login("first", "old"), tmp_path) or "null")

    renewed = taken(login("first", "new", OPENAI_API_KEY="planted"))

    assert (renewed["tokens"]["refresh_token"], renewed["OPENAI_API_KEY"]) == ("new", None)
    assert [taken(copy) for copy in (login("first", "old"), login("second", "new"), "[]", "{")] == [None] * 4
