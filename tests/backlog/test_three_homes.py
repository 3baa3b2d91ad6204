"""Three homes decide at random, by clocks that disagree, and get each other's files in any order."""

import random
import shutil
from contextlib import suppress

import pytest
from freezegun import freeze_time
from workshop import digest

from ghost_es.backlog import steering, team
from ghost_es.backlog.sync import sync
from ghost_es.core.config import Config
from ghost_es.core.errors import UsageError
from ghost_es.decisions import queue
from ghost_es.memory.rejections import records
from ghost_es.storage.home import Home
from ghost_es.storage.log import Log
from ghost_es.storage.workspace import Workspace

STEPS = 60


def a_home(folder):
    (folder / "docs").mkdir(parents=True)
    (folder / "rulings").mkdir()
    for title in ("alpha", "beta", "gamma"):
        (folder / "docs" / f"{title}.txt").write_text(digest(title))
    workspace = Workspace(Home(folder), config=Config())
    workspace.log = Log()
    sync(workspace)
    return workspace


def decide(workspace, chance):
    log, home = workspace.log, workspace.home
    key = chance.choice(log.state.keys.all()).key
    id, other = (chance.choice(log.state.rejections.all()).rejection.id for _ in range(2))
    title, undo = chance.choice(["Polling", "Sharding"]), chance.random() < 0.4
    decisions = [
        lambda: steering.pin(log, [key]),
        lambda: steering.skip(log, home, [key], "", undo=undo),
        lambda: steering.dismiss(log, home, [key], "", undo=undo),
        lambda: records.reject(log, title=title, sketch="", reason="Slow.", authority="human", by="a test"),
        *[lambda: records.rule(log, chance.choice(["appeal", "uphold", "lift", "supersede"]), id, "Why.", other)] * 2,
    ]
    with suppress(UsageError):
        chance.choice(decisions)()
    decided = view(workspace)[:3]
    team.share(workspace)
    assert view(workspace)[:3] == decided, "a decision has the last word over all that its maker knew of"


def view(workspace):
    state = workspace.log.state
    return (
        [entry.key.key for entry in queue.in_order(state, workspace.config)],
        {entry.key.key: queue.held_back(entry, workspace.config) for entry in queue.runnable(state)},
        {each.rejection.id: (each.status(0), each.appeal) for each in state.rejections.all() if each.holds(0)},
        state.rulings.ties(),
    )


def files(workspace):
    return sorted(workspace.home.rulings.iterdir())


@pytest.mark.parametrize("seed", range(8))
def test_homes_with_the_same_files_agree_however_they_came_by_them(seed, tmp_path, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)
    chance, homes = random.Random(seed), [a_home(tmp_path / name) for name in "abc"]
    with freeze_time("2030-01-01") as clock:
        for _ in range(STEPS):
            clock.tick(chance.choice([0, 0, 1, 60, -30]))
            home, other = chance.sample(homes, 2)
            if (step := chance.random()) < 0.5:
                decide(home, chance)
            elif step < 0.85:
                for path in chance.sample(files(other), min(len(files(other)), 4)):
                    shutil.copy(path, home.home.rulings)
            elif files(home):
                chance.choice(files(home)).unlink()
            team.catch_up(home)

    every = {path.name: path.read_bytes() for home in homes for path in files(home)}
    for home in homes:
        own = [each.ruling.name for each in home.log.state.rulings.all() if each.is_own]
        assert all((home.home.rulings / f"{name}.json").exists() for name in own)
        twin = a_home(tmp_path / f"twin-of-{home.home.root.name}")
        shutil.copytree(home.home.rulings, twin.home.rulings, dirs_exist_ok=True)
        team.catch_up(twin)
        assert view(twin) == view(home), "a file that has left leaves no trace"
    homes.append(a_home(tmp_path / "newcomer"))
    for home in homes:
        for name in chance.sample(sorted(every), len(every)):
            (home.home.rulings / name).write_bytes(every[name])
            if chance.random() < 0.3:
                team.catch_up(home)
        team.catch_up(home)

    assert len(every) > 5
    for home in homes:
        assert view(home) == view(homes[-1])
        home.log.rebuild()
        assert view(home) == view(homes[-1])
