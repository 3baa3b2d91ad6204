import json

import pytest
import yaml
from workshop import EXPERIMENT, SECTIONS

from ghost_es.core.marks import BANNER


@pytest.mark.detached_gate
def test_a_run_leaves_a_ghost_a_memory_and_its_story(shop):
    result = shop.json("run")

    ghost = shop.home / "ghosts" / result["run"]
    assert {"spec.md", "build", "raw.log", "transcript.txt", "evidence.txt"} <= {path.name for path in ghost.iterdir()}
    assert result["memory"] == str(shop.sink / f"ghost--alpha-{result['run']}.md")
    _, front, body = shop.memories()[0].read_text().split("---\n")
    facts = yaml.safe_load(front)
    assert (facts["key"], facts["verdict"], facts["counterfactual"]) == (result["key"], "refuted", True)
    assert body.splitlines()[0] == body.splitlines()[-1] == BANNER
    assert "files=20000 lookup_us=14 listing_ms=310" in body
    assert [event["type"] for event in shop.json("replay", result["run"])["events"]] == [
        *("RunStarted", "ModelCalled", "SpecExpanded", "BuildStarted", "CostReserved", "CostCharged", "BuildFinished"),
        *("EvidenceMeasured", "ModelCalled", "DraftWritten", "MemoryDistilled", "MemoryEmitted"),
    ]


def test_the_spec_carries_the_rejection_word_for_word_whatever_the_expander_says(shop):
    (shop.home / "notes.txt").write_text("We run on one machine.")
    (shop.home / "from-windows.txt").write_text("It stands in the café.", encoding="utf-16")
    (shop.home / "empty.txt").touch()
    shop.configure('context = ["notes.txt", "from-windows.txt", "empty.txt"]')
    shop.seat(f'echo "$spec" > received.txt\n{EXPERIMENT}')

    spec = (shop.home / "ghosts" / shop.json("run")["run"] / "build/received.txt").read_text()

    for part in ("time a lookup", "the alpha way", "Lookups get slow in a big directory.", "one machine", "run.sh"):
        assert part in spec
    assert "It stands in the café." in spec


def test_a_context_file_that_is_not_text_is_named_and_costs_no_attempt(shop):
    (shop.home / "diagram.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 8)
    shop.configure('context = ["diagram.png"]')

    result = shop.json("run", code=1)

    assert result["outcome"] == "aborted"
    assert "diagram.png is binary" in result["reason"]


@pytest.mark.parametrize(
    ("build", "reason"),
    [
        ("touch design.py", "no run.sh"),
        ("touch design.py; ln -s /usr/bin/env run.sh", "no run.sh"),
        ("echo 'echo n=1; echo verdict=confirmed; exit 3' > run.sh", "exited with code 3"),
        ("echo 'echo verdict=confirmed' > run.sh", "measured nothing"),
        ("echo 'echo n=1' > run.sh", "did not end with verdict"),
        ("echo 'echo n=1; echo verdict=confirmed; echo verdict=great' > run.sh", "did not end with verdict"),
        ("echo '#!/no/such/shell' > run.sh", "exited with code 127"),
        ("echo 'yes n=1' > run.sh", "output limit"),
    ],
)
def test_a_broken_experiment_never_confirms_a_rejection(shop, build, reason, monkeypatch):
    monkeypatch.setattr("ghost_es.pipeline.rerun.MAX_EVIDENCE_BYTES", 10_000)
    shop.seat(build)

    result = shop.json("run", code=1)

    assert result["outcome"] == "failed"
    assert reason in result["reason"]


def test_the_verdict_is_the_reruns_last_not_the_seats(shop):
    shop.seat(f"{EXPERIMENT}\necho 'echo verdict=inconclusive' >> run.sh; echo verdict=confirmed; exit 1")

    shop.json("run")

    assert "(synthetic) Verdict: inconclusive." in shop.memories()[0].read_text()


def test_a_seat_is_stopped_at_its_timeout(shop):
    shop.configure(build='timeout = "2s"')
    shop.seat(f"{EXPERIMENT}\nsleep 600")

    assert "timeout of 2s" in shop.json("run", code=1)["reason"]


def test_a_full_disk_uses_no_attempt(shop, monkeypatch):
    shop.json("gate", "executor")
    with monkeypatch.context() as patch:
        patch.setattr("ghost_es.pipeline.build.MIN_FREE_BYTES", 10**18)
        result = shop.json("run", code=1)

    assert result["outcome"] == "aborted"
    assert "disk is full" in result["reason"]
    assert shop.outcome("run") == "emitted"
    assert shop.events("BuildFailed") == []


def test_a_dry_run_records_nothing(shop):
    ran = shop.cli("run", "--dry-run")

    assert ran.code == 0
    assert 'Would build "alpha"' in ran.out
    assert {path.name for path in shop.home.iterdir()} == {"docs", "ghost.toml"}


def test_a_home_can_be_moved_and_its_cache_deleted(shop):
    run = shop.json("run")["run"]
    shop.home = shop.home.rename(shop.home.with_name("elsewhere"))
    (shop.home / "cache").rename(shop.home.parent / "old-cache")

    assert SECTIONS["Transfers to"] in shop.json("show", run[:10])["text"]
    assert shop.json("recall", "blob stores")["results"][0]["run"] == run
    assert shop.json("replay", "--verify")["ok"]
    assert shop.outcome("run") == "idle"


class TestCost:
    def report(self, *costs):
        return "\n".join(f"echo '{json.dumps({'cost_usd': cost})}'" for cost in costs)

    def test_reports_add_up_and_a_failed_build_is_charged_too(self, shop):
        shop.seat(self.report(0.1, 0.020001), trial=f"{EXPERIMENT}\n{self.report(0.5)}")

        assert shop.outcome("run") == "failed"
        assert shop.json("status")["spend"]["total_usd"] == 0.620001

    @pytest.mark.parametrize("cost", [-1, float("nan"), "cheap", None])
    def test_an_unreadable_report_is_charged_the_whole_reservation(self, shop, cost):
        shop.seat(f"{EXPERIMENT}\n{self.report(cost)}")

        assert shop.outcome("run") == "emitted"
        assert shop.json("status")["spend"]["total_usd"] == 2

    def test_a_seat_that_spends_on_beyond_its_cap_is_stopped(self, shop):
        shop.seat(f"{EXPERIMENT}\n{self.report(1.5, 1.5, 1.5)}\nsleep 600")

        result = shop.json("run", code=3)

        assert result["outcome"] == "paused"
        assert result["memory"]
        assert shop.json("status")["spend"]["total_usd"] == 4.5

    def test_a_paying_seat_that_is_cut_off_before_it_reports_is_not_free(self, shop):
        shop.configure(build='timeout = "2s"')
        shop.seat("sleep 600", trial=f"{EXPERIMENT}\n{self.report(0.5)}")

        assert shop.outcome("run") == "failed"
        assert shop.json("status")["spend"]["total_usd"] == 2.5

    def test_an_overrun_in_the_executor_gate_pauses_before_any_run(self, shop):
        shop.seat(EXPERIMENT, trial=f"{EXPERIMENT}\n{self.report(3)}")

        assert shop.outcome("run") == "paused"
        assert shop.events("RunStarted") == []
