"""Years of a home's life keep the rules, and a product that breaks one is caught."""

import pytest
from proofs.choices import HOUR_S
from proofs.simulation.rules import Broken
from proofs.simulation.run import simulate

from ghost_es.backlog import sync
from ghost_es.decisions import decide
from ghost_es.money import budget
from ghost_es.money.budget import Budget
from ghost_es.pipeline import ending
from ghost_es.projections.spend import Spend, month_of
from ghost_es.schedule import tick
from ghost_es.storage.home import Home

# fmt: off
IN_EVERY_DECADE = [
    "MemoryEmitted", "BuildFailed", "ValidationFailed", "BuildDeclined", "KeyParked", "KeyUnparked", "KeyPinned",
    "RunAborted", "RunWaiting", "RunResumed", "CapPaused", "CapCleared", "ClockWentBack", "GateFailed", "MemoryScored",
    "TimerDisabled", "IdeaSuperseded", "IdeaWithdrawn", "WorkLost", "DraftReviewed",
    "refuses", "fills the disk", "designs replaced", "renames",
    "clock jumps back", "clock jumps forward", "config edits", "deaths", "outages", "overruns",
]
# fmt: on
left_micros = Budget.left_micros
BREAKS = {
    "a failure uses no attempt": (ending, "fail", lambda run, *findings: ending.abort(run, ""), "Attempts"),
    "a pause is ignored": (Spend, "pause", lambda spend: None, "Money: .* while paused"),
    "a cap leaks a cent": (Budget, "left_micros", lambda *a, **k: left_micros(*a, **k) + 10_000, "Money: .* could"),
    "a key may cost anything": (budget, "RUN_CAPS_A_KEY", 1000, "Allowance"),
    "a letter is enough to inherit": (sync, "SAME_ID_BONUS", 1, "Attempts: .* inherited"),
    "files are believed": (Home, "is_as_logged", lambda home, file: home.path(file.path).exists(), "Evidence"),
    "a future charge is free": (Spend, "month_micros", lambda s, at: s._sum("month = ?", month_of(at)), "Money"),
    "a run is due an hour early": (decide, "SLACK_S", 2 * HOUR_S, "Cadence"),
    "a tick skips the gates": (tick, "require", lambda workspace, adapters, gates, by_hand: None, "Gates"),
}


@pytest.mark.exhaustive
@pytest.mark.parametrize("seed", range(3))
def test_ten_years_keep_every_rule(tmp_path, seed):
    tally = simulate(seed, tmp_path)

    assert tally["MemoryEmitted"] > 100
    assert [what for what in IN_EVERY_DECADE if not tally[what]] == []


@pytest.mark.parametrize("seed", range(10, 12))
def test_one_year_keeps_every_rule(tmp_path, seed):
    tally = simulate(seed, tmp_path, years=1)

    assert all(tally[what] for what in ("MemoryEmitted", "BuildFailed", "RunAborted", "deaths"))


def test_a_seed_gives_the_same_life_each_time(tmp_path):
    assert simulate(7, tmp_path / "once", years=0.2) == simulate(7, tmp_path / "again", years=0.2)


@pytest.mark.exhaustive
@pytest.mark.parametrize("planted", BREAKS)
def test_a_planted_break_is_caught(tmp_path, monkeypatch, planted):
    owner, name, broken, rule = BREAKS[planted]
    monkeypatch.setattr(owner, name, broken)

    with pytest.raises(Broken, match=rule):
        for seed in range(200):
            simulate(seed, tmp_path / str(seed), years=0.25)
