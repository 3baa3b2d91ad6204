import json
from types import SimpleNamespace

import pytest
from scripted_api import scripted_api
from workshop import EXPERIMENT

from ghost_es.adapters.seats.model import blocks_in, without_thoughts
from ghost_es.cli import main

KEY = "sk-fake-0123456789abcdefghijklmn"
MODELS = {"anthropic": "claude-sonnet-4-6", "openai": "gpt-5.5"}


def block(script):
    return f"Next step.\n```sh\n{script}\n```"


def in_turn(*answers):
    """The gate's build works at once. An idea's gets these answers, and then the last, with {n} counting up."""
    calls = []

    def step(body, raw):
        if b"only a test of the builder" in raw:
            return {"text": block(EXPERIMENT) if b'"assistant"' not in raw else "Done."}
        calls.append(body)
        answer = answers[min(len(calls), len(answers)) - 1]
        return answer if isinstance(answer, dict) else {"text": answer.replace("{n}", str(len(calls)))}

    step.calls = calls
    return step


def hire(shop, api, provider="openai", **tables):
    (shop.tools / "key").write_text(KEY)
    seat = (
        f'seat = "model"\nprovider = "{provider}"\nmodel = "{MODELS[provider]}"\n'
        f'base_url = "{api.url}{"/v1" * (provider == "openai")}"\napi_key_file = "{shop.tools}/key"'
    )
    shop.configure(seat=seat, **tables)


def run_with(shop, *answers, code=0, **tables):
    with scripted_api(steps := in_turn(*answers)) as api:
        hire(shop, api, **tables)
        return shop.json("run", code=code), steps.calls


@pytest.mark.parametrize("provider", MODELS)
def test_it_builds_a_ghost_with_no_network_or_token_and_the_ledger_equals_the_bill(shop, provider):
    with scripted_api(lambda body, raw: steps(body, raw)) as api:
        reach = f"python3 -c \"import socket; socket.create_connection(('127.0.0.1', {api.url.rpartition(':')[2]}))\""
        steps = in_turn(block(f"env; {reach} || echo un$((0))reachable"), block(EXPERIMENT), "It is built.")
        hire(shop, api, provider)
        ghost = shop.home / "ghosts" / shop.json("run")["run"]

    assert abs(round(shop.json("status")["spend"]["total_usd"] * 1e6) - api.bill_micros) < 2
    roles = [message["role"] for message in steps.calls[-1]["messages"]]
    assert roles == ["system"] * (provider == "openai") + ["user", "assistant"] * 2 + ["user"]
    assert "un0reachable" in json.dumps(steps.calls[1])
    assert json.dumps(steps.calls[-1]).count("cache_control") == (2 if provider == "anthropic" else 0)
    assert "It is built." in (ghost / "transcript.txt").read_text()
    assert "sk-" not in (ghost / "raw.log").read_text()


def test_two_blocks_or_an_unclosed_one_are_not_run(shop):
    both, cut = f"{block('touch one')}\n{block('touch two')}", "```sh\ntouch cut"
    fenced = "````sh\ncat > notes.md <<'END'\n```\ncode\n```\nEND\n````"

    result, calls = run_with(shop, both, cut, fenced, block(EXPERIMENT), "Done.")

    built = {path.name for path in (shop.home / "ghosts" / result["run"] / "build").iterdir()}
    assert built == {"notes.md", "design.py", "run.sh"}
    assert "had 2 blocks" in calls[1]["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("answer", "build", "reason"),
    [
        (block("ls"), "", "same answer 3 times"),
        (block("echo {n}"), "max_steps = 4", "limit of 4 steps"),
        (block("sleep 600"), 'timeout = "8s"', "timeout of 8s"),
        ("All done, and every test passes.", "", "wrote no files"),
    ],
)
def test_a_model_that_gets_nowhere_is_stopped_and_uses_an_attempt(shop, answer, build, reason):
    result, calls = run_with(shop, answer, build=build, code=1)

    assert (result["outcome"], reason in result["reason"]) == ("failed", True)
    assert len(calls) <= 4
    assert shop.no_process_is_left()


def test_it_never_passes_the_cap(shop):
    costly = {"text": block("echo $RANDOM$RANDOM"), "out": 4000}
    with scripted_api(in_turn(costly)) as api:
        hire(shop, api, budget="run_usd = 0.5")
        result = shop.json("run", code=3)

    assert result["outcome"] == "paused"
    assert 0 < sum(e["data"]["micros"] for e in shop.events("CostCharged") if e["run"] == result["run"]) <= 500_000


def test_its_history_is_trimmed_to_the_context_and_keeps_the_spec_and_the_last_step(shop):
    noisy = [block("yes line{n} | head -c 9000000")] * 9

    _, calls = run_with(shop, *noisy, block(EXPERIMENT), "Done.", build="context_tokens = 8192")

    assert max(sum(len(message["content"]) for message in call["messages"]) for call in calls) < 8192 * 2.4
    assert "Acceptance" in calls[9]["messages"][0]["content"]
    assert all(part in calls[9]["messages"][-1]["content"] for part in ("line9", "output limit", "41 steps"))


@pytest.mark.parametrize("answer", ["Declined: it needs people.", block("echo it needs people. > DECLINED")])
def test_it_can_decline(shop, answer):
    result, calls = run_with(shop, answer, code=1)

    assert (result["outcome"], "needs people" in result["reason"], len(calls)) == ("declined", True, 1)


def test_it_waits_out_a_rate_limit_for_as_long_as_it_is_told(shop, monkeypatch):
    waits = []
    monkeypatch.setattr("ghost_es.adapters.models.http.time", SimpleNamespace(sleep=waits.append))

    run_with(shop, block(EXPERIMENT), {"status": 429, "headers": {"retry-after": 15}}, {"status": 529}, "Done.")

    assert waits == [15, 1]


def test_a_refused_key_uses_no_attempt(shop):
    result, _ = run_with(shop, block("touch a"), {"status": 401}, code=1)

    assert (result["outcome"], shop.events("BuildFailed")) == ("aborted", [])


def test_a_command_provider_is_given_the_conversation_so_far(shop):
    (shop.tools / "answer").write_text(block(f"{EXPERIMENT}\necho made$((1+1))"))
    script = f'grep -q made2 && echo Done. || {{ [ "$GHOST_STAGE" = build ] && cat {shop.tools}/answer; }}'
    shop.configure(seat=f'seat = "model"\nprovider = "command"\ncommand = ["sh", "-c", {json.dumps(script)}]')

    assert shop.outcome("run") == "emitted"


def test_init_sets_it_up_from_a_server_or_a_key_and_points_to_it(shop, tmp_path, capfd):
    def init(name, *options):
        code = main(["--home", str(tmp_path / name), "init", str(shop.home / "docs"), *options])
        return code, "".join(path.read_text() for path in tmp_path.glob(f"{name}/ghost.toml")), capfd.readouterr().err

    server = ("--base-url", "http://localhost:11434/v1", "--model", "coder:30b")
    assert 'seat = "model"\nprovider = "openai"\nmodel = "coder:30b"' in init("own", "--seat", "model", *server)[1]
    assert init("key", "--seat", "model", "--api-key-file", "key")[1].count('\nprovider = "anthropic"') == 4
    code, config, said = init("no seat", *server)
    assert (code, config, "--seat model" in said) == (2, "", True)
    assert init("nothing", "--seat", "model")[:2] == (2, "")


@pytest.mark.parametrize(
    ("answer", "scripts"),
    [
        (f"{block('rm run.sh')}\nNo.\n</think>\nDone.", []),
        (f"[THINK]{block('rm run.sh')}[/THINK]\n{block('ls')}", ["ls\n"]),
        (f"First a look.\n<thinking>{block('rm run.sh')}", []),
        (f"```sh\nrm run.sh\nno, wait</think>\n{block('ls')}", ["ls\n"]),
        (block("echo '</think>'"), ["echo '</think>'\n"]),
        (block("cat <<END\n<think>a\n</think>\nEND"), ["cat <<END\n<think>a\n</think>\nEND\n"]),
    ],
)
def test_a_block_in_the_models_thoughts_is_no_command(answer, scripts):
    assert [found.script for found in blocks_in(without_thoughts(answer))] == scripts


def test_a_block_that_a_fence_cuts_in_two_is_not_half_run(shop):
    cut = block("touch half\ncat > notes.md <<'END'\n```\ncode\n```\nEND")

    result, calls = run_with(shop, cut, block(EXPERIMENT), "Done.")

    assert not (shop.home / "ghosts" / result["run"] / "build/half").exists()
    assert "Fence it with four" in calls[1]["messages"][-1]["content"]


def test_an_outage_keeps_the_steps_that_were_paid_for(shop):
    with scripted_api(steps := in_turn(block(EXPERIMENT), block("echo paid"), {"status": 401}, "Done.")) as api:
        hire(shop, api)
        assert [shop.outcome("run"), shop.outcome("run")] == ["aborted", "emitted"]

    assert len(steps.calls) == 4
    assert "echo paid" in json.dumps(steps.calls[-1])
    assert shop.json("replay", "--verify")["ok"]
