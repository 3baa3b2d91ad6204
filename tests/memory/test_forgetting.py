from datetime import timedelta

import pytest
from freezegun import freeze_time


@pytest.fixture
def time():
    with freeze_time("2026-01-01") as frozen:
        yield frozen


def recalled(shop, *flags):
    return [found["run"] for found in shop.json("recall", "blob stores", *flags)["results"]]


def test_an_unused_memory_fades_and_feedback_restores_it(shop, time):
    run = shop.json("run")["run"]
    time.tick(timedelta(days=600))

    assert (recalled(shop), recalled(shop, "--all")) == ([], [run])
    assert "Strength: faded" in shop.cli("show", run).out
    assert len(shop.memories()) == 1
    shop.json("feedback", run, "useful")
    assert recalled(shop) == [run]


def test_a_memory_in_use_lasts_and_a_loop_counts_once_a_day(shop, time):
    run = shop.json("run")["run"]
    for _ in range(6):
        time.tick(timedelta(days=200))
        assert recalled(shop) == recalled(shop) == [run]

    assert shop.json("show", run)["scores"]["uses"] == 6


def test_a_wrong_memory_leaves_the_sink_and_comes_back_whole(shop):
    run, (path,) = shop.json("run")["run"], shop.memories()
    text = path.read_text()

    shop.json("feedback", run, "wrong", "--reason", "It timed the page cache.")

    assert (shop.memories(), recalled(shop)) == ([], [])
    assert "marked wrong" in shop.json("recall", "blob", "--all")["results"][0]["text"]
    assert shop.json("verify")["ok"]
    shop.json("feedback", run, "useful")
    assert (path.read_text(), recalled(shop)) == (text, [run])


def test_retire_faded_makes_an_outside_store_forget_too(shop, time):
    shop.configure("retire_faded = true")
    shop.pass_all_gates()
    (path,) = shop.memories()
    time.tick(timedelta(days=900))

    shop.cli("tick")

    assert shop.memories() == []
    assert (shop.home / "retired" / path.name).is_file()


def test_recall_says_when_it_is_by_keyword(shop):
    shop.json("run")

    assert "by keyword only" in shop.cli("recall", "blob").err
    assert shop.json("recall", "blob")["method"] == "keyword"
