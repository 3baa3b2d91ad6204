import math
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from decimal import Decimal
from http.client import HTTPConnection
from json import dumps

import pytest
from hostile_clients import PATHS, ROUTES, budget_of, hostile_run, metered, post, request_for
from scripted_api import scripted_api
from servers import serving

from ghost_es.adapters.gateway.server import open_gateway
from ghost_es.core.config import Price
from ghost_es.core.text import redact
from ghost_es.money.budget import Budget
from ghost_es.money.prices import Tariff, Usage

MESSAGES, RESPONSES, CHAT = ROUTES
KEY = "the-real-key"


@contextmanager
def gateway_to(route, *steps, cap=2_000_000):
    log, budget = budget_of(cap)
    name = ROUTES[route][0]
    with (
        scripted_api(*steps or [{"text": "hi"}]) as api,
        open_gateway(metered(name, api.url, budget, KEY)) as gateway,
    ):
        yield gateway, api, log.state.spend


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("route", ROUTES)
def test_the_ledger_equals_the_upstreams_bill(route, stream):
    with gateway_to(route, {"text": "hi", "fresh": 11, "read": 333, "write": 77, "out": 55}) as (gateway, api, spend):
        answers = [post(gateway, route, request_for(route, stream=stream)) for _ in range(3)]

    assert all(status == 200 and "hi" in text for status, text in answers)
    assert spend.total_micros() == math.ceil(api.bill_micros)
    assert KEY in str(api.requests[0]["headers"])
    assert gateway.token not in str(api.requests[0]["headers"])


@pytest.mark.parametrize("route", ROUTES)
def test_the_output_limit_is_lowered_to_fit_and_the_next_call_is_never_sent(route):
    with gateway_to(route, {"text": "hi", "out": 10**6}, cap=100_000) as (gateway, api, spend):
        statuses = [post(gateway, route, request_for(route, limit=64_000))[0] for _ in range(2)]

    assert statuses == [200, 402 if route == MESSAGES else 400]
    assert len(api.requests) == 1
    assert 90_000 < api.bill_micros <= 100_000
    assert "would be enough" in spend.cap_reached().reason


def test_a_thinking_budget_stays_under_the_lowered_limit():
    thinking = {"type": "enabled", "budget_tokens": 30_000}
    with gateway_to(MESSAGES, cap=100_000) as (gateway, api, _):
        post(gateway, MESSAGES, request_for(MESSAGES, limit=32_000, thinking=thinking))

    sent = api.requests[0]["body"]
    assert sent["thinking"]["budget_tokens"] < sent["max_tokens"] < 7000


def test_a_parallel_call_waits_for_the_reservation_in_its_way():
    body = request_for(MESSAGES, limit=60_000, stream=True)
    with (
        gateway_to(MESSAGES, {"text": "hi", "stall": 30}, cap=1_000_000) as (gateway, api, _),
        ThreadPoolExecutor() as pool,
    ):
        calls = [pool.submit(post, gateway, MESSAGES, body) for _ in range(2)]
        api.called.wait(30)
        assert post(gateway, MESSAGES, body, token="wrong")[0] == 401  # by now the gateway has seen both
        assert len(api.requests) == 1
        api.released.set()

        assert [call.result()[0] for call in calls] == [200, 200]
    assert [request["body"]["max_tokens"] for request in api.requests] == [60_000, 60_000]


def test_a_stream_is_passed_on_as_it_comes():
    with gateway_to(MESSAGES, {"text": "hi", "stall": 30}) as (gateway, api, spend):
        connection = HTTPConnection("127.0.0.1", gateway.address.port, timeout=20)
        connection.request("POST", MESSAGES, dumps(request_for(MESSAGES, stream=True)), {"x-api-key": gateway.token})

        response = connection.getresponse()
        assert response.readline() == b"event: message_start\n"
        reserved = spend.reserved_micros()

    assert spend.total_micros() == reserved > api.bill_micros  # it was abandoned in mid-stream


@pytest.mark.parametrize("who_leaves", ["the client", "the gateway"])
def test_a_call_that_is_left_before_any_answer_is_ended_upstream_and_settled(who_leaves):
    called, ended = threading.Event(), threading.Event()

    def never_answer(request):
        called.set()
        request.rfile.read()
        ended.set()

    log, budget = budget_of(2_000_000)
    with serving(never_answer) as url:
        with open_gateway(metered("anthropic", url, budget, timeout="1h")) as gateway:
            connection = HTTPConnection("127.0.0.1", gateway.address.port)
            connection.request("POST", MESSAGES, dumps(request_for(MESSAGES)), {"x-api-key": gateway.token})
            assert called.wait(30)
            reserved = log.state.spend.reserved_micros()
            if who_leaves == "the client":
                connection.close()
                assert ended.wait(30)
        assert ended.wait(30)
    connection.close()

    assert (log.state.spend.total_micros(), log.state.spend.reserved_micros()) == (reserved, 0)
    assert (gateway.calls.error, gateway.calls.silent_s > 0) == (None, True)


def test_a_request_may_come_in_chunks():
    content = dumps(request_for(MESSAGES)).encode()
    with gateway_to(MESSAGES) as (gateway, _, _):
        connection = HTTPConnection("127.0.0.1", gateway.address.port, timeout=20)
        connection.request("POST", MESSAGES, [content[:30], content[30:]], {"x-api-key": gateway.token})

        assert b'"hi"' in connection.getresponse().read()


SECRET = "ghp_R7mK2xQ9vL4nB8cT1wZ6yH3jD5fS0aE9uP2g"
TEXT = {"type": "text", "text": SECRET}
SEATS_AND_MODELS_OWN = {
    MESSAGES: (
        [
            {"role": "user", "content": SECRET},
            {"role": "user", "content": [TEXT, {"type": "tool_result", "tool_use_id": "t", "content": [TEXT]}]},
            {"role": "user", "content": [{"type": "document", "source": {"type": "text", "data": SECRET}}]},
        ],
        [{"role": "assistant", "content": [{"type": "thinking", "thinking": SECRET, "signature": SECRET}, TEXT]}],
    ),
    RESPONSES: (
        [{"role": "user", "content": [TEXT]}, {"type": "function_call_output", "output": SECRET}],
        [
            {"type": "reasoning", "content": [TEXT], "encrypted_content": SECRET},
            {"type": "custom_tool_call", "input": SECRET},
            {"type": "function_call", "arguments": SECRET},
        ],
    ),
    CHAT: (
        [{"role": "system", "content": SECRET}, {"role": "tool", "content": SECRET}],
        [{"role": "assistant", "content": SECRET}],
    ),
}


@pytest.mark.parametrize("route", ROUTES)
def test_a_seats_text_is_redacted_and_the_models_own_turns_go_back_as_they_came(route):
    field, (seats, models) = "input" if route == RESPONSES else "messages", SEATS_AND_MODELS_OWN[route]
    with gateway_to(route) as (gateway, api, _):
        post(gateway, route, request_for(route) | {field: [*seats, *models]})

    sent = api.requests[0]["body"][field]
    assert dumps(sent[: len(seats)]) == dumps(seats).replace(SECRET, redact(SECRET)) != dumps(seats)
    assert sent[len(seats) :] == models


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    "step",
    [{"cut": True}, *({"usage": dict.fromkeys(("output_tokens", "completion_tokens"), n)} for n in (-5, "9", None))],
)
def test_unknown_usage_is_charged_its_reservation(route, stream, step):
    with gateway_to(route, {"text": "hi", **step}) as (gateway, _, spend):
        post(gateway, route, request_for(route, stream=stream))

    assert spend.total_micros() > 1000 * ROUTES[route][4]
    assert "worst case was charged" in str(gateway.calls.error)


@pytest.mark.parametrize("status", [401, 429, 529])
def test_an_error_costs_nothing_is_named_and_never_shows_the_key(status):
    with gateway_to(MESSAGES, {"status": status}) as (gateway, _, spend):
        answer = post(gateway, MESSAGES, request_for(MESSAGES))

    assert answer[0] == status
    assert f"answered {status}" in str(gateway.calls.error)
    assert KEY not in f"{answer} {gateway.calls.error}"
    assert spend.total_micros() == 0


@pytest.mark.parametrize(
    ("route", "more", "why"),
    [
        (MESSAGES, {"model": "mystery-9"}, "no known price"),
        (MESSAGES, {"tools": [{"type": "web_search_20250305", "name": "web_search"}]}, "server-side tool"),
        (MESSAGES, {"speed": "fast"}, "premium"),
        (MESSAGES, {"max_tokens": "many"}, "not well formed"),
        (MESSAGES, {"messages": [{"content": [{"type": "document", "source": {"type": "url"}}]}]}, "document"),
        (RESPONSES, {"tools": [{"type": "web_search"}]}, "server-side tool"),
        (RESPONSES, {"previous_response_id": "resp_1"}, "previous_response_id"),
        (RESPONSES, {"service_tier": "priority"}, "service tier"),
        (CHAT, {"web_search_options": {}}, "web_search_options"),
    ],
)
def test_what_cannot_be_priced_is_never_sent(route, more, why):
    with gateway_to(route) as (gateway, api, _):
        status, text = post(gateway, route, request_for(route) | more)

    assert status in (400, 402)
    assert why in text
    assert api.requests == []


def test_only_its_own_token_and_its_own_apis_routes_get_through():
    with gateway_to(MESSAGES) as (gateway, api, _):
        assert post(gateway, MESSAGES, request_for(MESSAGES), token=KEY)[0] == 401
        for route in (RESPONSES, "/v1/messages/batches", "/v1/files"):
            assert post(gateway, route, request_for(MESSAGES))[0] == 404

    assert api.requests == []


def test_each_of_several_answers_is_reserved_for():
    with gateway_to(CHAT, cap=100_000) as (gateway, api, _):
        post(gateway, CHAT, request_for(CHAT, limit=9000, n=3))

    assert api.requests[0]["body"]["max_tokens"] * 3 * 30 < 100_000


def test_a_price_in_the_config_wins_and_its_cache_is_never_free():
    usage = Usage(input=1, output=10, cache_read=100, cache_write=1000, cache_write_1h=10_000)

    assert Tariff("gpt-5.5", "openai", {"gpt-5.5": Price(input=2, output=7)}).micros(usage) == 42_772
    assert Tariff("claude-sonnet-4-6", "anthropic", {}).micros(usage) == 63_933


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize("seed", range(8))
def test_hostile_clients_never_pass_the_cap(seed, path):
    result = hostile_run(seed, path)

    assert result.billed <= result.charged <= result.cap
    assert not result.stopped_early


def test_another_accounts_reservation_counts_against_the_month_but_not_against_this_run():
    log, build = budget_of(1_000_000)
    judge = Budget(log, build._settings, run="check", stage="judge")

    with build.metered("seat"):
        assert judge.reserve("model", Decimal(1000), Decimal(15), 500).output_tokens == 500
