import re
import subprocess
import sys
from datetime import timedelta

import pytest
from freezegun import freeze_time
from workshop import EXPERIMENT, draft

from ghost_es.schedule.tick import tick
from ghost_es.storage.home import Home
from ghost_es.storage.log import Log
from ghost_es.wiring import Wiring, open_home

HOUR, CADENCE = timedelta(hours=1), timedelta(days=3)
FAILS_ON_BETA = f'case "$spec" in *beta*) exit;; esac\n{EXPERIMENT}'


@pytest.fixture
def time(shop):
    """All five gates have just passed, with a run of alpha, at noon on 1 January."""
    with freeze_time("2027-01-01 12:00") as frozen:
        shop.pass_all_gates()
        yield frozen


def add_ideas(shop, *titles):
    for year, title in enumerate(titles, start=1980):
        shop.idea(title, date=f"{year}-01-01")


def next_slot(shop, time):
    time.tick(CADENCE)
    return shop.outcome("tick")


@pytest.mark.exhaustive
def test_ninety_days_of_hourly_ticks_give_thirty_runs(shop, time):
    add_ideas(shop, *(f"idea{number}" for number in range(35)))
    workspace, start, emitted_at = open_home(Home(shop.home)), time(), []

    for hour in range(1, 90 * 24 + 1):
        time.move_to(start + hour * HOUR + timedelta(seconds=hour * 7 % 60))  # no timer is exact
        if tick(workspace, Wiring(workspace)).outcome == "emitted":
            emitted_at.append(hour)

    assert emitted_at == list(range(72, 90 * 24 + 1, 72))
    assert len(emitted_at) == 30


def test_a_month_asleep_gives_one_run(shop, time):
    add_ideas(shop, "beta", "gamma", "delta")
    time.tick(timedelta(days=31))

    outcomes = []
    for _ in range(4):
        outcomes.append(shop.outcome("tick"))
        time.tick(HOUR)

    assert outcomes == ["emitted", "not_due", "not_due", "not_due"]


def test_a_tick_with_nothing_to_do_is_silent_and_appends_nothing(shop, time):
    before = shop.events()

    assert shop.cli("tick") == (0, "", "")
    assert next_slot(shop, time) == "idle"
    assert shop.events() == before


def test_a_key_fails_retries_once_on_a_later_run_and_parks(shop, time):
    add_ideas(shop, "beta", "gamma", "delta")
    shop.seat(FAILS_ON_BETA)

    assert next_slot(shop, time) == "failed"
    assert shop.outcome("tick") == "not_due"
    assert [next_slot(shop, time) for _ in range(4)] == ["emitted", "parked", "emitted", "idle"]

    assert shop.started() == ["alpha", "beta", "gamma", "beta", "delta"]
    retry = shop.events("BuildFailed")[1]["run"]
    assert "wrote no files" in (shop.home / "ghosts" / retry / "spec.md").read_text()
    assert [parked["title"] for parked in shop.json("status")["parked"]] == ["beta"]


def test_unpark_grants_exactly_one_more_attempt(shop, time):
    add_ideas(shop, "beta")
    key = shop.key("beta")
    shop.seat(FAILS_ON_BETA)
    assert [shop.outcome("run") for _ in range(3)] == ["failed", "parked", "idle"]
    assert "unpark" in shop.json("run", key, code=2)["error"]

    shop.json("unpark", key[:6], "--reason", "worth another go")

    assert [shop.outcome("run") for _ in range(2)] == ["parked", "idle"]


def test_a_failed_validation_starts_again_at_distil(shop, time):
    add_ideas(shop, "beta")
    shop.distiller("nonsense", "nonsense", "nonsense", draft())

    assert [next_slot(shop, time) for _ in range(2)] == ["failed", "emitted"]

    assert len(shop.events("BuildStarted")) == 2  # alpha's, and beta's one
    assert "is missing" in shop.prompts("distil")[3]


def test_a_pause_outlives_a_new_month_and_a_raised_cap(shop, time):
    add_ideas(shop, "beta", "gamma")
    shop.seat(f"{EXPERIMENT}\necho '{{\"cost_usd\": 2.5}}'")
    time.tick(CADENCE)

    overrun = shop.json("tick", code=3)
    assert overrun["outcome"] == "paused"
    assert overrun["memory"]

    time.tick(timedelta(days=40))
    shop.configure(budget="run_usd = 50\nmonth_usd = 500")
    assert [shop.outcome("tick"), shop.outcome("run")] == ["paused", "paused"]
    assert shop.json("status")["spend"]["month_usd"] == 0

    shop.json("resume")
    assert shop.outcome("tick") == "emitted"


def test_a_paid_run_waits_until_its_whole_cap_fits_in_the_month(shop, time):
    add_ideas(shop, "beta", "gamma")
    shop.configure(budget="run_usd = 2\nmonth_usd = 3")
    shop.seat(f"{EXPERIMENT}\necho '{{\"cost_usd\": 1.25}}'")

    assert [next_slot(shop, time), next_slot(shop, time), shop.outcome("run")] == ["emitted", "not_due", "not_due"]
    time.move_to("2027-02-01 00:00")
    assert shop.outcome("tick") == "emitted"


@pytest.mark.exhaustive
def test_dropping_every_projection_table_gives_the_same_status(shop, time):
    add_ideas(shop, "beta", "gamma", "delta")
    shop.seat(f"echo '{{\"cost_usd\": 0.3}}'\n{FAILS_ON_BETA}")
    assert [next_slot(shop, time) for _ in range(3)] == ["failed", "emitted", "parked"]
    shop.seat(f"echo '{{\"cost_usd\": 9}}'\n{EXPERIMENT}")
    assert next_slot(shop, time) == "paused"
    tables = [name for (name,) in shop.sql("SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'events'")]
    status, rows = shop.json("status"), [shop.sql(f"SELECT * FROM {table} ORDER BY 1") for table in tables]

    for table in tables:
        shop.sql(f"DROP TABLE {table}")

    assert shop.json("status") == status
    assert [shop.sql(f"SELECT * FROM {table} ORDER BY 1") for table in tables] == rows
    assert sorted(tables) == sorted(Log().tables)
    assert shop.json("replay", "--verify")["ok"]


def test_status_can_be_told_for_a_past_day(shop, time):
    add_ideas(shop, "beta")
    next_slot(shop, time)

    assert shop.json("status", "--at", "2027-01-02")["keys"] == {"emitted": 1}
    assert shop.json("status")["keys"] == {"emitted": 2}


def test_a_last_run_in_the_future_stalls_the_schedule_for_one_cadence(shop, time):
    add_ideas(shop, "beta")
    time.move_to("2026-01-01 12:00")

    assert shop.outcome("tick") == "not_due"
    assert next_slot(shop, time) == "emitted"


def test_a_fault_uses_no_attempt_and_no_slot_and_ticks_back_off(shop, time):
    add_ideas(shop, "beta")
    shop.seat("echo 'quota exhausted'; exit 75")
    time.tick(CADENCE)

    outcomes = []
    for _ in range(7):
        outcomes.append(shop.outcome("tick"))
        time.tick(HOUR)
    assert outcomes == ["aborted", "aborted", "not_due", "aborted", "not_due", "not_due", "not_due"]
    assert "quota exhausted" in shop.json("status")["attention"][0]

    shop.seat(EXPERIMENT)
    assert shop.outcome("tick") == "emitted"
    assert len(shop.prompts("expand")) == 2  # alpha's, and beta's one


def test_a_finished_build_waits_for_its_distiller_and_parks_after_one_cadence(shop, time):
    add_ideas(shop, "beta")
    key = shop.key("beta")
    shop.distiller(draft(), before="exit 1")

    assert next_slot(shop, time) == "waiting"
    time.tick(HOUR)
    assert shop.outcome("tick") == "waiting"
    assert next_slot(shop, time) == "parked"

    shop.distiller(draft())
    shop.json("unpark", key)
    assert shop.outcome("run") == "emitted"
    assert len(shop.events("BuildStarted")) == 2


@pytest.mark.exhaustive
def test_five_declines_use_one_slot_and_hold_for_that_seat_only(shop, time):
    add_ideas(shop, *(f"idea{number}" for number in range(7)))
    shop.seat(f'case "$spec" in *idea6*) ;; *) echo \'{{"declined": "no GPU"}}\'; exit;; esac\n{EXPERIMENT}')

    assert next_slot(shop, time) == "declined"
    assert shop.outcome("tick") == "not_due"
    assert shop.queue() == ["idea5", "idea6"]
    assert next_slot(shop, time) == "emitted"

    shop.configure(build='model = "another"')
    assert len(shop.queue()) == 6


@pytest.mark.parametrize("command", ["tick", "status --line"])
def test_with_nothing_to_do_nothing_heavy_is_imported(shop, command):
    shop.pass_all_gates()
    assert shop.outcome("tick") == "not_due"
    argv = [sys.executable, "-X", "importtime", "-m", "ghost_es", "--home", shop.home, *command.split()]

    imported = set(re.findall(r"(?m)\S+$", subprocess.run(argv, capture_output=True, text=True, check=True).stderr))

    assert "apsw" in imported
    assert not imported & {"subprocess", "tempfile", "importlib.metadata", "jinja2", "structlog", "transitions", "yaml"}
