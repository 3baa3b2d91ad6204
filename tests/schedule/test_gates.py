import pytest
from workshop import EXPERIMENT

OTHER_SINK = 'sink = "elsewhere"\nlayers = { elsewhere = "synthetic" }'


@pytest.mark.detached_gate
def test_a_tick_builds_nothing_until_all_five_gates_pass_in_order(shop):
    assert shop.json("tick", code=3)["outcome"] == "gated"
    run = shop.json("run")["run"]
    assert list(shop.json("gate")["gates"].values()) == ["passed", "passed", "passed", "open", "open"]
    assert "score" in shop.json("timer", "enable", code=3)["error"]

    assert not shop.json("score", run, 5, 5, 2, 5, 5, 5, code=3)["passed"]
    shop.json("score", run, 3)
    assert "timer enable" in shop.json("tick", code=3)["reason"]

    assert shop.json("timer", "enable")["enabled"]
    assert shop.outcome("tick") == "not_due"
    shop.json("timer", "disable")
    assert shop.outcome("tick") == "gated"


def test_enabling_twice_changes_nothing(shop):
    shop.pass_all_gates()
    before = shop.events()

    shop.json("timer", "enable")

    assert shop.events() == before


@pytest.mark.detached_gate
def test_the_mock_is_retired_and_the_executors_logs_are_kept(shop):
    report = shop.json("gate", "executor")["report"]

    assert shop.memories() == []
    assert len(list(shop.home.glob("retired/ghost--*.md"))) == 1
    assert "exit code 0" in (shop.home / report["logs"] / "runner.log").read_text()


@pytest.mark.detached_gate
def test_the_executor_gate_accepts_a_build_as_any_run_does_and_has_no_terminal(shop):
    shop.seat(EXPERIMENT, trial="tty; echo 'All done!'")

    assert "wrote no files" in shop.json("run", code=3)["reason"]

    assert "not a tty" in next(shop.home.glob("gates/*/raw.log")).read_text()
    assert shop.json("gate")["gates"]["executor"] == "failed"
    assert shop.events("RunStarted") == []


def test_free_gates_run_again_by_themselves_when_their_settings_change(shop):
    shop.pass_all_gates()
    shop.configure(OTHER_SINK)
    assert shop.json("status")["gates"]["provenance"] == "stale"

    assert shop.outcome("tick") == "not_due"
    assert set(shop.json("status")["gates"].values()) == {"passed"}


def test_a_tick_waits_for_a_stale_gate_that_may_cost_money(shop):
    shop.pass_all_gates()
    charges = shop.events("CostCharged")
    shop.configure(build='sandbox = "landlock"')

    assert "in the sandbox. That was done once" in shop.json("tick", code=3)["reason"]
    assert shop.events("CostCharged") == charges


def test_a_new_distiller_needs_a_new_memory_to_be_scored(shop):
    shop.pass_all_gates()
    old_run = shop.events("MemoryEmitted")[0]["run"]
    shop.configure(distil='provider = "command"\ncommand = ["cat"]')

    assert "worth keeping. That was done once" in shop.json("tick", code=3)["reason"]
    assert not shop.json("score", old_run, 5, code=3)["passed"]
