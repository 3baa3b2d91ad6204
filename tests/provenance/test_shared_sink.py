"""One sink, several homes."""

import shutil
import tomllib

import pytest
from freezegun import freeze_time
from repositories import commit, git
from workshop import Workshop

from ghost_es.core.marks import BANNER, MARK
from ghost_es.provenance.marking import render, sealed

ALPHA = "Write each event to a file of its own, the alpha way."


@pytest.fixture
def colleague(shop, tmp_path, capfd):
    """Has the same documents, and the memory of the ghost that `shop` has built."""
    shop.idea("beta", date="2024-02-02")
    with freeze_time("2026-03-01"):
        shop.made = shop.json("run")["run"]
    colleague = Workshop(tmp_path / "colleague/home", capfd)
    colleague.idea("beta", date="2024-02-02")
    shutil.copytree(shop.sink, colleague.sink)
    return colleague


def test_an_adopted_memory_is_known_everywhere_and_its_idea_is_not_built(shop, colleague):
    assert colleague.json("show", shop.made)["made_elsewhere"]
    assert colleague.queue() == ["beta"]
    assert colleague.json("recall", "directory")["results"][0]["run"] == shop.made
    assert colleague.json("check", "--no-judge", f"alpha. {ALPHA}")["nearest"][0]["ghost"].startswith(BANNER)
    assert "made elsewhere" in colleague.cli("verify").out
    assert "Made elsewhere" in (colleague.json("report") and (colleague.home / "report.html").read_text())
    assert colleague.json("verify")["ok"] and colleague.json("replay", "--verify")["ok"]
    assert len(colleague.events("MemoryAdopted")) == 1


def test_it_is_never_retired_moved_scored_or_appealed_on_from_here(shop, colleague):
    colleague.configure("retire_faded = true")
    before = {path: path.read_bytes() for path in colleague.memories()}

    with freeze_time("2036-01-01"):
        colleague.json("feedback", shop.made, "wrong")
        for command in (("score", shop.made, 5), ("redistil", shop.made)):
            assert "made elsewhere" in colleague.json(*command, code=2)["error"]
        assert colleague.json("recall", "directory")["results"] == []

    assert {path: path.read_bytes() for path in colleague.memories()} == before
    assert colleague.events("MemoryRetired", "RejectionAppealed") == []


def test_an_edit_is_found_and_a_memory_that_leaves_the_sink_leaves_the_home(shop, colleague):
    colleague.queue()
    (path,) = colleague.memories()
    path.write_text(path.read_text().replace("14 us", "1 us"))
    assert "its text was edited" in colleague.cli("verify").out
    path.unlink()

    assert colleague.json("show")["memories"] == []
    assert colleague.json("verify")["ok"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (f"{MARK} Derive", "Derive", "lost the marks"),
        ('verdict: "refuted"', 'verdict: "great"', "front matter"),
        ("key: ", "key: [", "front matter"),
        ("\nrun: ", "\n<<<<<<< HEAD\n=======\n>>>>>>> theirs\nrun: ", "merge conflict"),
    ],
)
def test_a_file_that_is_not_sound_is_reported_and_not_adopted(colleague, old, new, cause):
    (path,) = colleague.memories()
    path.write_text(path.read_text().replace(old, new))

    ran = colleague.cli("queue")

    assert (path.name in ran.err, cause in ran.err, "alpha" in ran.out) == (True, True, True)
    assert cause in colleague.cli("verify").out
    assert colleague.json("recall", "directory")["results"] == []


def test_two_clones_never_build_the_same_idea_once_it_has_been_pulled(shop, tmp_path, monkeypatch):
    first, second = tmp_path / "first", tmp_path / "second"
    shop.idea("beta", date="2024-02-02")
    shutil.copytree(shop.home / "docs", first / "docs")
    git(first, "init", "--quiet")
    scripted = (shop.home / "ghost.toml").read_text()
    shop.home = first / ".ghosts"
    shop.json("init", first, "--runner", "external")
    config = tomllib.loads((shop.home / "ghost.toml").read_text())
    assert (config["corpus"], config["sink"]) == ([".."], "memory/synthetic")
    (shop.home / "ghost.toml").write_text(f'corpus = [".."]\nexclude = {config["exclude"]}\n{scripted}')
    commit(first, "Add a home")
    git(tmp_path, "clone", "--quiet", first, second)

    built = []
    for clone, other in ((first, second), (second, first), (first, second)):
        shop.home = clone / ".ghosts"
        built.append(shop.json("run")["key"])
        commit(clone, "Add a memory")
        git(other, "pull", "--quiet", "--ff-only", clone)

    assert (len(set(built[:2])), built[2]) == (2, None)
    tracked = git(first, "ls-files", ".ghosts").split()
    assert [name.removeprefix(".ghosts/")[:24] for name in tracked] == [
        ".gitignore",
        "ghost.toml",
        *["memory/synthetic/ghost--"] * 2,
    ]


def test_a_decision_records_who_made_it(shop, monkeypatch):
    for name, value in {"COUNT": "1", "KEY_0": "user.name", "VALUE_0": "a colleague"}.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    shop.json("score", shop.json("run")["run"], 4)
    id = shop.json("reject", "Polling", "--sketch", "Ask each second.", "--reason", "It doubled the load.", "--build")[
        "id"
    ]
    shop.json("skip", id)
    shop.json("rejections", "lift", id)

    decided = shop.events("MemoryScored", "RejectionRecorded", "KeySkipped", "RejectionLifted")
    assert [event["data"]["who"] for event in decided] == ["a colleague"] * 4


def test_a_home_that_saw_only_a_later_wording_does_not_build_it_again(colleague):
    colleague.idea("alpha", sketch=ALPHA.replace("a file", "one file"))

    assert colleague.queue() == ["beta"]


def test_an_opinion_outlives_a_change_of_branch_and_of_name(shop, colleague, tmp_path):
    colleague.json("feedback", shop.made, "wrong")
    colleague.sink.rename(tmp_path / "away")
    assert colleague.json("show")["memories"] == []
    (tmp_path / "away").rename(colleague.sink)
    colleague.memories()[0].rename(colleague.sink / f"ghost--renamed-{shop.made}.md")

    assert colleague.json("show", shop.made)["faded"]
    assert colleague.json("verify")["ok"]


def test_a_memory_that_was_built_again_replaces_the_one_that_left(shop, colleague):
    colleague.queue()
    shop.json("feedback", shop.made, "wrong")
    again = shop.json("run", shop.json("show", shop.made)["key"])
    shutil.rmtree(colleague.sink)
    shutil.copytree(shop.sink, colleague.sink)

    assert colleague.json("queue", again["key"])["ideas"][0]["run"] == again["run"]


def test_another_homes_lesson_verifies_and_a_name_that_is_not_text_wedges_nothing(shop, colleague):
    (path,) = colleague.memories()
    lesson = sealed(render("Lesson", {"run": "lesson-0123abcd"}, "It is short.", {}))
    (colleague.sink / "ghost--a-lesson-0123abcd.md").write_text(lesson)
    assert colleague.json("verify")["ok"]
    assert colleague.json("feedback", "lesson-0123abcd", "wrong")["faded"]
    path.rename(colleague.sink / f"ghost--caf\udce9-{shop.made}.md")

    assert "not plain text" in colleague.cli("queue").err


def test_init_leaves_a_projects_own_folder_alone(shop, tmp_path):
    docs, shop.home = shop.home / "docs", tmp_path / "project"
    (shop.home / "lessons/one").mkdir(parents=True)

    assert "holds other files" in shop.json("init", docs, code=2)["error"]
