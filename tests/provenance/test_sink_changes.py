"""The sink changes behind the log's back: files leave it, come back to it, or are edited in it."""

import re
import shutil

import pytest
import yaml
from freezegun import freeze_time
from workshop import Workshop, draft, review

from ghost_es.api import Ghost
from ghost_es.memory import lessons
from ghost_es.provenance import placement

LESSON = "## Summary\nKeeping many small files in a folder.\n## Generalisation\nDerive each path from an event ID."
CLAIM = "was reviewed"


@pytest.fixture
def run(shop):
    """Of a reviewed memory, whose ghost has opened an appeal."""
    shop.reviewer(review(control="real"))
    with freeze_time("2026-03-01"):
        yield shop.json("run")["run"]


@pytest.fixture
def lesson(shop, run, monkeypatch):
    """Drawn from `run` and one other. What makes a class is left to the tests that have the embedding model."""

    def one_class(workspace, models):
        sound = [memory for memory in workspace.log.state.memories.emitted() if not memory.retired]
        return [sound] if len(sound) > 1 else []

    monkeypatch.setattr(lessons, "_classes", one_class)
    shop.idea("beta")
    shop.json("run")
    shop.distiller(LESSON)
    return shop.json("consolidate")["lessons"][0]["run"]


def clone_of(shop):
    clone = Workshop(shop.home.parent / "clone/home", shop.capfd)
    shutil.copytree(shop.sink, clone.sink)
    return clone


def file_of(shop, run):
    (path,) = shop.sink.glob(f"*{run}.md")
    return path


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def recalled(shop, *flags):
    return shop.json("recall", "path event ID", *flags)["results"]


def recalled_lessons(shop, *flags):
    return [found for found in recalled(shop, *flags) if "-lesson-" in found["memory"]]


def in_the_sink(shop):
    return {path.name: path.read_text() for path in shop.memories()}


def live_needs(shop):
    return " ".join(shop.json("status")["live"]["attention"])


def test_a_lesson_leaves_with_its_wrong_source_and_cannot_be_called_back(shop, run, lesson):
    assert recalled_lessons(shop)

    shop.json("feedback", run, "wrong")

    assert (recalled_lessons(shop), len(shop.memories())) == ([], 1)
    assert f"{run}, which has been marked wrong" in recalled_lessons(shop, "--all")[0]["text"]
    assert f"{run}, which has been marked wrong" in shop.cli("show", lesson).out
    assert "stays retired" in shop.json("feedback", lesson, "useful", code=2)["error"]
    shop.distiller(draft().replace("Derive", "Compute"))
    shop.json("redistil", run)
    assert "stays retired" in shop.json("feedback", lesson, "useful", code=2)["error"]


def test_a_lesson_whose_source_was_sound_after_all_is_not_written_again(shop, run, lesson):
    before = in_the_sink(shop)
    shop.json("feedback", run, "wrong")
    shop.json("feedback", run, "useful")

    shop.json("consolidate")

    assert (in_the_sink(shop), len(shop.prompts("distil"))) == (before, 1)


def test_a_colleague_does_not_recall_a_lesson_whose_source_they_found_wrong(shop, run, lesson):
    clone = clone_of(shop)
    assert recalled_lessons(clone)[0]["reviewed"] and clone.json("verify")["ok"]

    clone.json("feedback", run, "wrong")

    assert recalled_lessons(clone) == []
    assert f"rests on {run}" in clone.cli("verify").out


def test_what_was_retired_leaves_the_sink_each_time_that_it_comes_back(shop, run, lesson, tmp_path):
    shutil.copytree(shop.sink, committed := tmp_path / "committed")
    shop.json("feedback", run, "wrong")
    sound = in_the_sink(shop)
    for _ in range(3):
        shutil.copytree(committed, shop.sink, dirs_exist_ok=True)
        assert "2 retired files" in live_needs(shop)
        assert "is in the sink" in shop.cli("verify").out

        shop.cli("tick")

        assert (in_the_sink(shop), len(recalled(shop)), live_needs(shop)) == (sound, 1, "")
    assert shop.json("verify")["ok"] and shop.json("replay", "--verify")["ok"]
    assert len(list(shop.home.glob("retired/replaced--*"))) == 2


def test_a_wrong_text_does_not_come_back_in_the_place_of_its_redistil(shop, run):
    wrong = (path := file_of(shop, run)).read_text()
    shop.json("feedback", run, "wrong")
    shop.distiller(draft().replace("Derive", "Compute"))
    shop.json("redistil", run)
    path.unlink()
    path.write_text(wrong)

    shop.cli("tick")

    assert "Compute" in path.read_text()


def test_what_leaves_the_sink_is_put_back(shop, lesson):
    before = in_the_sink(shop)
    shop.cli("tick")
    shop.cli("tick")
    shutil.rmtree(shop.home / "memory")
    assert "lacks 3 files" in live_needs(shop)

    shop.cli("tick")

    assert (in_the_sink(shop), live_needs(shop)) == (before, "")


def test_what_cannot_be_put_back_is_named_until_it_is_given_up(shop, run):
    file_of(shop, run).unlink()
    edit(shop.home / "ghosts" / run / "memory.md", "14 us", "41 us")
    events = shop.events()

    shop.cli("tick")

    assert (shop.memories(), shop.events()) == ([], events)
    assert f"feedback {run} wrong" in live_needs(shop)
    shop.json("feedback", run, "wrong")
    assert live_needs(shop) == ""


def test_a_sink_that_may_be_unmounted_is_named_and_not_made_again(shop, tmp_path):
    sink = tmp_path / "mounted"
    shop.configure(f'sink = "{sink}"', tables=f'[layers]\n"{sink}" = "synthetic"')
    shop.json("run")
    shutil.rmtree(sink)

    shop.cli("tick")

    assert "is gone" in live_needs(shop) and not sink.exists()


def test_an_idle_tick_appends_nothing_and_does_not_go_through_the_memories(shop, run, monkeypatch):
    events = shop.events()
    shop.cli("tick")
    monkeypatch.delattr(placement, "tidy")

    shop.cli("tick")

    assert shop.events() == events


def everything_shown(shop, run):
    shop.json("report")
    commands = [("show", run), ("show", run, "--json"), ("recall", "alpha"), ("status",), ("status", "--json")]
    commands += [("check", "--no-judge", "--json", "Write each event to a file of its own, the alpha way.")]
    commands += [("rejections", "show", shop.json("show", run)["key"])]
    cards = re.sub(r'(?s)<section [^>]*id="runs".*', "", (shop.home / "report.html").read_text())
    return "\n".join([*(shop.cli(*command).out for command in commands), cards])


@pytest.mark.parametrize("in_a_clone", [False, True])
def test_an_edited_memory_is_nowhere_shown_as_reviewed_until_the_edit_is_undone(shop, run, in_a_clone):
    edit(file_of(shop, run), "was slow", "was not slow")
    home = clone_of(shop) if in_a_clone else shop

    shown = everything_shown(home, run)

    assert "was not slow" in shown and "It was edited" in shown
    assert CLAIM not in shown and '"reviewed": true' not in shown and ">reviewed<" not in shown
    (found,) = Ghost(home.home).recall("directory").results
    assert (found.reviewed, found.control) == (False, None)
    assert "its text was edited" in home.json("verify", code=1)["files"][0]["problems"][0]
    edit(file_of(home, run), "was not slow", "was slow")
    assert recalled(home)[0]["reviewed"] and CLAIM in home.cli("show", run).out and home.json("verify")["ok"]


def test_an_edited_lesson_is_not_reviewed_in_a_clone(shop, lesson):
    edit(file_of(shop, lesson), "many small", "a few large")
    clone = clone_of(shop)

    (found,) = recalled_lessons(clone)

    assert not found["reviewed"] and "It was edited" in found["text"]
    assert "its text was edited" in clone.cli("verify").out


@pytest.mark.parametrize(("old", "new"), [('"refuted"', '"confirmed"'), ("\nseal:", "\nother:")])
def test_a_clone_finds_edited_front_matter(shop, run, old, new):
    edit(file_of(shop, run), old, new)
    clone = clone_of(shop)

    assert recalled(clone) == []
    assert "front matter was edited" in clone.cli("verify").out


def test_a_clone_does_not_vouch_for_a_memory_without_its_hashes(shop, run):
    path = file_of(shop, run)
    path.write_text(re.sub(r"(?m)^(seal|body_sha256):.*\n", "", path.read_text()))
    clone = clone_of(shop)

    assert not recalled(clone)[0]["reviewed"] and CLAIM not in clone.cli("show", run).out
    assert clone.json("verify")["ok"] and recalled(shop)[0]["reviewed"]


def test_rewritten_front_matter_and_converted_line_ends_are_no_edit(shop, run, lesson):
    for path in shop.memories():
        _, front, body = path.read_text().split("---\n")
        rewritten = yaml.safe_dump(yaml.safe_load(front) | {"permalink": "x"})
        path.write_text(f"---\n{rewritten}---\n\n{body.rstrip()}", newline="\r\n")

    for home in (shop, clone_of(shop)):
        assert [found["reviewed"] for found in recalled(home)] == [True] * 3
        assert home.json("verify")["ok"] and "edited" not in everything_shown(home, run)
