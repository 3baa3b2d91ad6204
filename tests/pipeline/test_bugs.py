"""Bugs in the team's code: proved, reviewed, told of, and retested as that code moves."""

import subprocess
from pathlib import Path

import pytest
from freezegun import freeze_time
from repositories import commit, git
from teams import BUGGY, MEASURES, REPORT, REPRO, SOUND, TITLE, leaves, reviews, writes
from workshop import EXPERIMENT, review

from ghost_es.api import Ghost


def standing(shop):
    return [(bug["status"], bug["reviewed"]) for bug in shop.json("bugs")["bugs"]]


def test_a_proved_bug_comes_first_everywhere_and_stays_out_of_the_memory(shop, team):
    reviews(shop)

    ran = shop.cli("run")

    (bug,) = shop.json("bugs")["bugs"]
    assert (bug["title"], bug["files"], bug["commit"]) == (TITLE, ["shop.py"], git(team, "rev-parse", "HEAD"))
    assert TITLE in ran.out.splitlines()[0] and TITLE in shop.json("status")["attention"][0]
    assert TITLE in (shop.tools / "heard").read_text()
    assert "3     return n - 1" in shop.prompts("review")[0]
    assert TITLE not in shop.memories()[0].read_text() + shop.prompts("distil")[0]
    assert [each.id for each in Ghost(shop.home).bugs()] == [bug["id"]]
    assert shop.json("replay", "--verify")["ok"]
    (shop.home / "bugs" / bug["id"] / "repro.sh").write_text("echo bug=absent")
    assert shop.cli("replay", "--verify").code == 1


def test_its_report_can_be_followed_without_ghost_es(shop, team, tmp_path):
    shop.json("run")

    text = shop.cli("bugs", "show", shop.json("bugs")["bugs"][0]["id"][:4]).out

    (tmp_path / "repro.sh").write_text(text.partition("`repro.sh`\n\n```text\n")[2].partition("```")[0])
    command = text.partition("```sh\n")[2].partition("\n")[0].replace("/path/to/the/repository", str(team))
    assert subprocess.check_output(command, shell=True, cwd=tmp_path, text=True) == "bug=present\n"
    assert "`shop.py:3`" in text and "synthetic" not in text


def test_with_no_reviewer_it_is_listed_as_unreviewed_and_agents_are_not_told(shop, team):
    shop.json("run")

    assert standing(shop) == [("open", False)]
    assert Ghost(shop.home).bugs() == [] and TITLE not in str(Ghost(shop.home).status())


def test_one_that_the_reviewer_turns_down_is_not_listed(shop, team):
    reviews(shop, "no: it is meant")

    assert (shop.json("run")["bugs"], standing(shop)) == ([], [])


def test_a_script_that_lies_floods_or_leads_out_proves_nothing(shop, team, monkeypatch):
    monkeypatch.setattr("ghost_es.pipeline.rerun.MAX_EVIDENCE_BYTES", 10_000)
    scripts = ["echo bug=present", "yes bug=present", f"{REPRO}; exit 1", f"{REPRO}; echo done", "sh ../../design.sh"]
    bad = "".join(leaves(f"bad{n}", script=script) for n, script in enumerate(scripts))
    linked = (
        writes("bugs/link/bug.md", REPORT) + writes("design.sh", REPRO) + "ln -s ../../design.sh bugs/link/repro.sh"
    )
    shop.seat(EXPERIMENT + bad + linked)

    assert (shop.outcome("run"), standing(shop)) == ("emitted", [])


@pytest.mark.parametrize(("ending", "outcome"), [("echo no people > DECLINED", "declined"), ("", "failed")])
def test_bugs_survive_their_run_and_are_never_kept_twice(shop, team, ending, outcome):
    shop.seat(leaves(script=f"echo password=hunter2hunter2\n{REPRO}") + ending)
    shop.idea("beta")

    assert shop.outcome("run") == outcome
    shop.cli("run")

    assert standing(shop) == [("open", False)]
    assert "hunter2" not in "".join(path.read_text() for path in shop.home.glob("bugs/*/*"))


def test_a_bug_is_fixed_comes_back_loudly_and_is_broken_when_its_script_cannot_tell(shop, team):
    shop.json("run")

    def after(files):
        head = commit(team, "Work", files)
        (bug,) = shop.json("retest")["bugs"]
        return bug["status"], bug["commit"] == head

    assert after({"README.md": "More."}) == ("open", True)
    assert after({"shop.py": SOUND}) == ("fixed", True)
    assert after({"shop.py": "syntax error"}) == ("broken", False)
    assert after({"shop.py": BUGGY}) == ("open", True)
    assert "is back" in (shop.tools / "heard").read_text()
    shop.json("bugs", "dismiss", shop.json("bugs")["bugs"][0]["id"], "--reason", "meant")
    assert (standing(shop), shop.json("retest")["bugs"]) == ([("dismissed", False)], [])


def test_a_tick_retests_only_what_read_a_changed_file_and_at_most_once_a_day(shop, team):
    with freeze_time("2030-01-01", tick=True):
        shop.pass_all_gates()
        commit(team, "Unrelated", {"README.md": "More."})
        shop.cli("tick")
        assert shop.events("BugRetested") == []

        commit(team, "A file that it only imports", {"rates.py": "RATE = 2\n"})
        shop.cli("tick")
        commit(team, "Fix", {"shop.py": SOUND})
        shop.cli("tick")
        assert (len(shop.events("BugRetested")), standing(shop)) == (1, [("open", False)])
    with freeze_time("2030-01-02 01:00"):
        shop.cli("tick")
    assert standing(shop) == [("fixed", False)]


def test_a_changed_memory_leaves_recall_withdraws_its_appeal_and_waits_for_a_person(shop, team):
    shop.seat(EXPERIMENT + writes("run.sh", MEASURES))
    reviews(shop)
    shop.pass_all_gates()
    first, key = git(team, "rev-parse", "HEAD"), shop.events("MemoryEmitted")[0]["key"]
    assert "return n - 1" in shop.prompts("distil")[0] and shop.json("status")["appeals"]

    commit(team, "Break", {"shop.py": "syntax error"})
    shop.json("retest")
    (found,) = shop.json("recall", "blob stores")["results"]
    assert (found["retest"], found["commit"], first[:12] in found["text"]) == ("broken", first, True)
    assert shop.json("show", found["run"])["standing"] != "strong"

    commit(team, "Fix", {"shop.py": SOUND})
    assert shop.json("retest")["memories"][0]["retest"] == "changed"
    assert shop.json("recall", "blob stores")["results"] == shop.json("status")["appeals"] == shop.queue() == []
    assert shop.json("check", "--no-judge", "Write each event to a file of its own")["nearest"][0]["ghost"] is None
    shop.json("pin", key)
    assert shop.queue() == ["alpha"]


def test_the_expander_can_search_and_read_before_it_plans(shop, team):
    asks = "printf 'Search: def total\\nRead: shop.py:2-3\\nRead: ../home/ghost.toml\\n'"
    shop.expander(f"grep -q 'You answered' {shop.tools}/expand-$$.prompt && echo 'Experiment: count.' || {asks}")

    shop.json("run")

    last = max(shop.prompts("expand"), key=len)
    assert "shop.py:2: def total(n):" in last and "3     return n - 1" in last and "[build]" not in last


def test_an_expander_that_only_looks_is_stopped(shop, team):
    shop.expander("echo 'Search: total'")

    assert (shop.outcome("run"), len(shop.prompts("expand"))) == ("failed", 5)


def test_what_the_reviewer_finds_of_the_experiment_is_stated_and_weighs(shop):
    shop.idea("beta", date="2025-01-01")
    flawed = review(control="partly real", follows_the_plan=False, true_by_construction=True)
    shop.reviewer(flawed, review(follows_the_plan=True, true_by_construction=False))

    runs = [shop.json("run"), shop.json("run")]

    text = " ".join(Path(runs[0]["memory"]).read_text().replace("(synthetic)", "").split())
    assert all(words in text for words in ("partly a stand-in", "departs from the plan", "true by construction"))
    worse, better = (shop.json("show", run["run"])["scores"]["importance"] for run in runs)
    assert worse < better and [a["key"] for a in shop.json("status")["appeals"]] == [runs[1]["key"]]


@pytest.mark.parametrize(
    ("answer", "expected", "asked"),
    [("'real\\n\\nIt drops one.'", [("open", True)], 1), ("'Not sure.'", [("open", False)], 2)],
)
def test_a_reviewer_may_give_its_reasons_and_one_in_doubt_is_asked_once_more(shop, team, answer, expected, asked):
    shop.reviewer(review(), before=f'[ "$GHOST_STAGE" != bug ] || {{ printf {answer}; exit; }}')

    for title in ("beta", "gamma", "delta"):
        shop.idea(title)
        shop.json("run")

    assert (standing(shop), len(shop.events("BugReviewed"))) == (expected, asked)


def test_a_tick_follows_a_bug_through_a_refactor_and_is_not_fooled_by_an_old_branch(shop, team, monkeypatch):
    def tick_after(day, committed, files):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{committed}T12:00:00")
        commit(team, "Work", files)
        with freeze_time(day):
            shop.cli("tick")
        return standing(shop)[0][0]

    shop.pass_all_gates()

    assert tick_after("2030-01-01", "2030-01-01", {"shop.py": "from core import total\n", "core.py": BUGGY}) == "open"
    assert tick_after("2030-01-03", "2020-01-01", {"core.py": SOUND}) == "open"
    assert tick_after("2030-01-05", "2030-01-05", {"README.md": "More."}) == "fixed"
