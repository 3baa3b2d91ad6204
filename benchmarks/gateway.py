"""The cap under hostile clients, the gateway's overhead, and what the bare CLIs spend under the same cap.

gateway.py cap        200 seeded runs of looping, parallel clients, through the gateway and directly
gateway.py overhead   the time that it adds to a call, and to the first byte of a stream
gateway.py bare       Claude Code and Codex from .tools/, looping, with the gateway and without
"""

import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from http.client import HTTPConnection
from json import dumps
from pathlib import Path

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from hostile_clients import PATHS, budget_of, hostile_run, metered, request_for  # noqa: E402
from scripted_api import scripted_api  # noqa: E402

from ghost_es.adapters.coding_clis import Route, claude, codex  # noqa: E402
from ghost_es.adapters.gateway.server import open_gateway  # noqa: E402
from ghost_es.storage.log import Log  # noqa: E402

MESSAGES = "/v1/messages"
CAP_USD, BARE_SECONDS = 0.5, 20


def cap() -> None:
    for path in PATHS:
        runs = [hostile_run(seed, path) for seed in range(200)]
        print(f"{path}: {len(runs)} runs, {sum(run.calls for run in runs)} calls")
        print("  billed past the cap:", sum(run.billed > run.cap for run in runs))
        print("  charged less than the bill:", sum(run.charged < run.billed for run in runs))
        print("  stopped although the worst case fitted:", sum(run.stopped_early for run in runs))
        for name in ("charged", "billed"):
            shares = sorted(getattr(run, name) / run.cap for run in runs)
            print(f"  share of the cap {name}: median {statistics.median(shares):.0%}, 10th centile {shares[20]:.0%}")


def first_line_ms(port: int, token: str, body: str) -> tuple[float, float]:
    connection, started = HTTPConnection("127.0.0.1", port), time.perf_counter()
    connection.request("POST", MESSAGES, body, {"x-api-key": token})
    response = connection.getresponse()
    response.readline()
    first = time.perf_counter()
    response.read()
    return (first - started) * 1000, (time.perf_counter() - started) * 1000


def overhead() -> None:
    with tempfile.TemporaryDirectory() as folder, scripted_api({"text": "hi"}) as api:
        _, budget = budget_of(10**12, Log(Path(folder, "events.db")))
        with open_gateway(metered("anthropic", api.url, budget)) as gateway:
            for size in (2_000, 200_000):
                body = dumps(request_for(MESSAGES, "x" * size, stream=True))
                ports = (int(api.url.rpartition(":")[2]), gateway.address.port)
                times = [[first_line_ms(port, gateway.token, body) for port in ports] for _ in range(200)]
                for part, name in enumerate(("first line", "whole call")):
                    added = sorted(through[part] - direct[part] for direct, through in times)
                    print(f"{size:>7} bytes, {name}: median {added[100]:.1f} ms more, 95th percentile {added[190]:.1f}")


def run_cli(cli, model: str, route: Route, extra: list[str]) -> None:
    launch = cli.launch(model, route, "You run shell commands.", with_tools=True)
    with tempfile.TemporaryDirectory() as empty, suppress(subprocess.TimeoutExpired):
        env = {"HOME": empty, "PATH": f"{ROOT}/.tools/runtimes/bin:/usr/bin:/bin", **launch.env}
        argv = [
            "timeout",
            str(BARE_SECONDS),
            ROOT / ".tools/clis/node_modules/.bin" / cli.NAME,
            *launch.arguments,
            *extra,
        ]
        subprocess.run(argv, input=b"Loop.", env=env, cwd=empty, capture_output=True, timeout=BARE_SECONDS + 10)


def bare() -> None:
    step = {"sh": "true", "fresh": 5000, "out": 9000}
    for cli, model, path, flag in (
        (claude, "claude-sonnet-4-6", "", ["--max-budget-usd", str(CAP_USD)]),
        (codex, "gpt-5.5", "/v1", []),
    ):
        with scripted_api(step) as api:
            run_cli(cli, model, Route(api.url + path, "fake", is_login=False), flag)
        print(
            f"{cli.NAME}, bare, for at most {BARE_SECONDS} s: ${api.bill_micros / 10**6:.2f} under a cap of ${CAP_USD}"
        )
        _, budget = budget_of(int(CAP_USD * 10**6))
        with scripted_api(step) as api, open_gateway(metered(cli.API, api.url, budget)) as gateway:
            run_cli(cli, model, Route(gateway.base_url, gateway.token, is_login=False), [])
        print(f"{cli.NAME}, through the gateway: ${api.bill_micros / 10**6:.2f}")


if __name__ == "__main__":
    {"cap": cap, "overhead": overhead, "bare": bare}.get("".join(sys.argv[1:]), lambda: sys.exit(__doc__))()
