"""A clock that runs ahead for a while does no lasting harm."""

import pytest
from freezegun import freeze_time
from workshop import EXPERIMENT


def test_a_charge_dated_in_the_future_counts_in_the_month_that_it_was_really_made(shop):
    shop.configure(budget="month_usd = 3")
    shop.seat(f"{EXPERIMENT}\necho '{{\"cost_usd\": 1.5}}'")
    shop.idea("beta")
    with freeze_time("2036-03-10"):
        assert shop.outcome("run") == "emitted"
    with freeze_time("2026-03-10"):
        assert shop.outcome("run") == "not_due"
    with freeze_time("2026-04-01"):
        assert shop.outcome("run") == "emitted"


def test_memories_that_a_wrong_clock_retired_come_back(shop):
    shop.configure("retire_faded = true")
    with freeze_time("2026-03-10"):
        shop.pass_all_gates()
    with freeze_time("2036-03-10"):
        shop.json("tick")
        assert shop.memories() == []
    with freeze_time("2026-03-11"):
        shop.json("tick")

    assert len(shop.memories()) == 1


@pytest.mark.parametrize("wrong_date", ["2036-03-10", "2026-05-01", "2001-01-01"])
def test_one_wrong_date_does_not_move_what_status_shows_of_the_past(shop, wrong_date):
    shop.idea("beta")
    with freeze_time(wrong_date):
        shop.queue()
    for day in ("2026-03-10", "2026-03-20"):
        with freeze_time(day):
            shop.json("run")
    with freeze_time(wrong_date):
        shop.json("reject", "Polling", "--sketch", "Ask each second.", "--reason", "It doubled the load.")

    with freeze_time("2026-06-01"):
        emitted = [shop.json("status", "--at", f"2026-03-{day}")["keys"].get("emitted") for day in ("05", 15, 25)]

    assert emitted == [None, 1, 2]
