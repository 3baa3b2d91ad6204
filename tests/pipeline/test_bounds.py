"""No failure buys the same work again without bound, and none holds up the queue for good."""

from repositories import commit, git
from workshop import EXPERIMENT

SPENDS_AND_STOPS = 'echo "{\\"cost_usd\\": $(echo $GHOST_BUDGET_USD | awk \'{print ($1 > 1.5) ? 1.5 : $1}\')}"; exit 75'


def test_a_key_is_parked_at_twice_the_cap_whatever_the_cause_and_the_home_goes_on(shop):
    shop.seat(SPENDS_AND_STOPS)
    key = shop.key("alpha")

    assert [shop.outcome("run") for _ in range(3)] == ["aborted", "aborted", "parked"]
    status = shop.json("status")
    assert (status["spend"]["total_usd"], status["paused"]) == (4, None)

    shop.json("unpark", key)
    shop.seat(EXPERIMENT)
    assert shop.outcome("run") == "emitted"


def test_a_ghost_whose_commit_was_rebased_away_is_built_again(shop, tmp_path, monkeypatch):
    (team := tmp_path / "team").mkdir()
    git(team, "init")
    commit(team, "First", {"shop.py": "print(1)"})
    shop.configure(build='source = "../team"')
    with monkeypatch.context() as patch:
        patch.setattr("ghost_es.pipeline.loop.rerun", interrupted)
        assert shop.outcome("run") == "aborted"
    git(team, "commit", "--amend", "--message", "Other")
    git(team, "reflog", "expire", "--expire=now", "--all")
    git(team, "gc", "--prune=now")

    assert [shop.outcome("run"), shop.outcome("run")] == ["aborted", "emitted"]
    assert shop.events("BuildFailed") == []


def interrupted(*_):
    raise KeyboardInterrupt
