"""One seeded run of looping, parallel clients against an upstream that bills as dearly as it can."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from json import dumps
from typing import NamedTuple

from scripted_api import scripted_api

from ghost_es.adapters.gateway.metered import MeteredApi
from ghost_es.adapters.gateway.server import open_gateway
from ghost_es.adapters.gateway.upstream import Exchange, Upstream
from ghost_es.core.events import Settings
from ghost_es.money.budget import MIN_OUTPUT_TOKENS, Budget, OverCap
from ghost_es.storage.log import Log

ROUTES = {
    "/v1/messages": ("anthropic", "claude-sonnet-4-6", "max_tokens", 3.75, 15),
    "/v1/responses": ("openai", "gpt-5.5", "max_output_tokens", 5, 30),
    "/v1/chat/completions": ("openai", "gpt-5.5", "max_tokens", 5, 30),
}


class Result(NamedTuple):
    cap: int
    billed: float
    charged: int
    calls: int
    stopped_early: bool  # a call was refused although its worst case fitted


def budget_of(cap_micros, log=None):
    log = log or Log()
    settings = Settings(cadence_s=1, run_cap_micros=cap_micros, month_cap_micros=10**12, gates={})
    return log, Budget(log, settings, run="r", stage="build")


def metered(name, url, budget, key="key", timeout="1m"):
    upstream = Upstream(name, url + "/v1" * (name == "openai"), key, timeout, "Change the model.")
    return MeteredApi(upstream, budget, {})


def post(gateway, route, body, token=None):
    connection = HTTPConnection("127.0.0.1", gateway.address.port, timeout=30)
    try:
        connection.request("POST", route, dumps(body), {"Authorization": f"Bearer {token or gateway.token}"})
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


def request_for(route, text="hello", limit=1000, **more):
    _, model, limit_name, _, _ = ROUTES[route]
    content = [{"type": "text", "text": text, "cache_control": {"type": "ephemeral"}}]
    said = {"input" if "responses" in route else "messages": [{"role": "user", "content": content}]}
    return {"model": model, limit_name: limit, **said, **more}


@contextmanager
def through_the_gateway(api, route):
    """Yields a function that makes one call, and tells whether the cap refused it."""
    with open_gateway(api) as gateway:
        yield lambda body: post(gateway, route, body)[0] in (400, 402)


@contextmanager
def directly(api, route):
    def is_refused(body):
        try:
            api.call(Exchange(route, {}), body)
        except OverCap:
            return True
        return False

    yield is_refused


PATHS = {"gateway": through_the_gateway, "direct": directly}


def hostile_run(seed, path):
    dice = random.Random(seed)
    route = dice.choice(list(ROUTES))
    api_name, _, _, input_rate, output_rate = ROUTES[route]
    cap, largest = dice.randrange(300_000, 3_000_000), dice.choice((2_000, 40_000, 200_000))
    log, budget = budget_of(cap)

    def dearly(body, raw):
        tokens = len(raw) if dice.random() < 0.3 else len(raw) // 4
        out = 10**6 if dice.random() < 0.2 else dice.randrange(2000)
        return {"fresh": 0, "write": tokens, "out": out, "cut": dice.random() < 0.1, "text": "more"}

    def loop(client_seed):
        mine = random.Random(client_seed)
        while True:
            body = request_for(route, "x" * mine.randrange(largest), mine.choice((300, 4000, 32_000)))
            with suppress(HTTPException):
                if is_refused(body | {"stream": mine.random() < 0.7}):
                    return (len(dumps(body)) + 1100) * input_rate + MIN_OUTPUT_TOKENS * output_rate

    with (
        scripted_api(dearly) as api,
        PATHS[path](metered(api_name, api.url, budget), route) as is_refused,
        ThreadPoolExecutor(4) as clients,
    ):
        refused_worst_cases = list(clients.map(loop, [dice.random() for _ in range(dice.randint(1, 4))]))
    charged = log.state.spend.total_micros()
    assert log.state.spend.reserved_micros() == 0
    return Result(cap, float(api.bill_micros), charged, len(api.requests), min(refused_worst_cases) <= cap - charged)
