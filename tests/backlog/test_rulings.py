"""Decisions travel between real clones, as files."""

import io
import json
import shutil
import tomllib
from copy import copy
from pathlib import Path

import pytest
from freezegun import freeze_time
from repositories import commit, git
from workshop import EXPERIMENT, review

from ghost_es.api import Ghost
from ghost_es.cli.setup import GITIGNORE
from ghost_es.core import events as e
from ghost_es.storage.log import Log

POLLING = ("Polling", "--sketch", "Ask the server each second for orders.", "--reason", "It doubled the database load.")
BUG = """mkdir -p bugs/b; printf '# total drops an order\\nSee `shop.py`.\\n' > bugs/b/bug.md
echo 'grep -q "n - 1" $GHOST_SOURCE/shop.py && echo bug=present || echo bug=absent' > bugs/b/repro.sh
"""


@pytest.fixture
def ann(shop, tmp_path):
    git(tmp_path, "init", "--quiet", "--initial-branch=main", "ann")
    shop.idea("beta", date="2024-02-02")
    shop.idea("gamma", date="2024-03-03")
    shop.home = shop.home.rename(tmp_path / "ann/.ghosts")
    shop.sink = shop.home / "memory/synthetic"
    commit(shop.home.parent, "Add a home", {".ghosts/.gitignore": GITIGNORE, "shop.py": "total = n - 1\n"})
    return shop


def clone(person, name="bob"):
    other = copy(person)
    other.home = person.home.parent.with_name(name) / ".ghosts"
    other.sink = other.home / "memory/synthetic"
    commit(person.home.parent, "Work")
    git(person.home, "clone", "--quiet", person.home.parent, other.home.parent)
    return other


def pull(person, other):
    for each in (person, other):
        commit(each.home.parent, "Work")
    git(person.home, "pull", "--quiet", "--no-rebase", "--no-edit", other.home.parent)


def rulings(person, pattern="*"):
    return sorted((person.home / "rulings").glob(pattern))


def standing(person):
    return {each["title"]: each["status"] for each in person.json("rejections", "--all")["rejections"]}


def needs(person):
    status = person.json("status")
    return "\n".join([*status["attention"], *status["live"]["attention"]])


def test_a_colleague_gets_every_decision_and_their_appeal_comes_back(ann):
    id = ann.json("reject", *POLLING, "--authority", "invariant")["id"]
    ann.json("rejections", "lift", ann.key("alpha"))
    ann.json("skip", ann.key("beta"))
    bob = clone(ann)

    assert "does not count" not in needs(bob)
    assert bob.queue() == ["gamma"]
    assert standing(bob) == {"Polling": "standing", "alpha": "lifted", "beta": "standing", "gamma": "standing"}
    assert bob.json("check", POLLING[2], code=3)["matches"][0]["id"] == id
    Ghost(bob.home).appeal(id, reason="There is a cache now.")
    pull(ann, bob)
    assert "There is a cache now." in needs(ann)

    shutil.rmtree(ann.home / "rulings")
    assert ann.json("replay", "--verify")["ok"]


def test_two_that_disagree_go_by_time_and_status_says_so_until_it_is_settled(ann):
    key, bob = ann.key("gamma"), clone(ann)
    with freeze_time("2030-01-02"):
        ann.json("pin", key)
    with freeze_time("2030-01-01"):
        bob.json("skip", key)
    pull(ann, bob)
    pull(bob, ann)

    for person in (ann, bob):
        assert person.queue()[0] == "gamma"
        assert "did not know of each other" in needs(person)
    bob.json("skip", key)  # by a clock that is behind both
    pull(ann, bob)
    assert "gamma" not in ann.queue() and "did not know" not in needs(ann)


def test_making_the_decision_that_counts_again_settles_a_tie(ann):
    key, bob = ann.key("alpha"), clone(ann)
    with freeze_time("2020-01-01"):
        bob.json("rejections", "appeal", key, "--reason", "Disks are fast.")
    ann.json("rejections", "lift", key)
    pull(ann, bob)
    assert "did not know" in needs(ann)

    ann.json("rejections", "lift", key)

    assert "did not know" not in needs(ann)


def test_a_ruling_leaves_with_its_branch_or_a_revert_and_returns(ann):
    git(ann.home, "switch", "--quiet", "--create", "work")
    ann.json("skip", ann.key("alpha"))
    ann.json("reject", *POLLING, "--build")
    commit(ann.home.parent, "Decide")

    for move, counts in (("switch main", False), ("switch work", True), ("revert --no-edit HEAD", False)):
        git(ann.home, *move.split())
        assert ("alpha" not in ann.queue(), standing(ann)["Polling"] == "standing") == (counts, counts)
        assert ("Polling" in ann.queue()) == counts
        assert git(ann.home, "status", "--short") == ""


def test_neither_git_clean_nor_a_stash_undoes_a_ruling_that_was_never_committed(ann):
    ann.json("skip", ann.key("alpha"))
    before = {path: path.read_bytes() for path in rulings(ann)}

    git(ann.home, "clean", "-fd")
    assert "alpha" not in ann.queue()
    assert {path: path.read_bytes() for path in rulings(ann)} == before

    git(ann.home, "-c", "user.name=a", "stash", "--include-untracked")
    assert "alpha" not in ann.queue()
    git(ann.home, "stash", "pop")


def test_a_ruling_follows_its_idea_into_a_clone_that_saw_only_a_later_wording(ann):
    ann.json("skip", ann.key("alpha"))
    ann.idea("alpha", sketch="Write each event to one file of its own, the alpha way.")

    assert ann.queue() == clone(ann).queue() == ["beta", "gamma"]


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (lambda text: text[:40], "is malformed"),
        (lambda text: f"<<<<<<< HEAD\n{text}=======\n>>>>>>> theirs\n", "has merge conflict markers"),
        (lambda text: text.replace("KeySkipped", "CapCleared"), "is malformed"),
        (lambda text: text.replace("KeySkipped", "KeyUnparked"), "is malformed"),
        (lambda text: text.replace('"key": "', '"key": "$(x) '), "is malformed"),
        (lambda text: text.replace('"key": "', '"key": "0').replace('"lineage": "', '"lineage": "0'), "is about an"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_and_stops_nothing_else(ann, spoil, why):
    ann.json("skip", ann.key("alpha"), ann.key("beta"))
    bob = clone(ann)
    (path,) = rulings(bob, "*alpha*")
    path.write_text(spoil(path.read_text()))

    assert f"{path.name} {why}" in bob.cli("queue").err
    assert f"{path.name} {why}" in needs(bob)
    assert bob.queue() == ["alpha", "gamma"]


def test_a_file_holds_no_secret_and_no_path_of_this_machine(ann):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    ann.json("skip", ann.key("alpha"), "--reason", f"See {ann.home.parent}/shop.py and {Path.home()}/notes, {token}")

    reason = json.loads(rulings(ann)[0].read_text())["decision"]["reason"]

    assert reason.startswith("See ./shop.py and ~/notes") and token not in reason


def test_a_colleagues_pin_grants_no_attempt_and_is_used_once(ann):
    ann.seat("true")
    key = ann.key("gamma")
    bob = clone(ann)
    with freeze_time("2020-01-01"):
        bob.json("pin", key)
    pull(ann, bob)
    assert ann.json("run", code=1)["key"] == key

    bob.json("rejections", "uphold", key)
    pull(ann, bob)
    assert not ann.json("queue", key)["ideas"][0]["pinned"]
    assert ann.outcome("run", key) == "parked"
    bob.json("pin", key)
    pull(ann, bob)
    assert "gamma" not in ann.queue()


def test_a_colleague_who_marks_a_memory_wrong_has_its_home_retire_it_and_withdraw_its_appeal(ann):
    ann.reviewer(review())
    run = ann.json("run")["run"]
    bob = clone(ann)
    assert standing(bob)["alpha"] == "appealed"

    bob.json("feedback", run, "wrong")
    pull(ann, bob)

    assert standing(ann)["alpha"] == "standing"
    assert ann.memories() == []


def appraises(person):
    script = person.tools / "appraise.sh"
    script.write_text(f"echo >> {person.tools}/asked; grep -oE '[0-9a-f]{{16}}' | sort -u | sed 's/$/ winner it won/'")
    person.configure(tables=f'[appraise]\nprovider = "command"\ncommand = ["sh", "{script}"]')


def test_appraisals_are_paid_for_once_and_stay(ann):
    appraises(ann)
    ann.json("appraise", "--yes")
    bob = clone(ann)
    assert bob.queue() == []

    (path,) = rulings(bob)
    assert str(ann.tools) not in path.read_text()
    path.unlink()
    assert bob.json("appraise", "--yes")["appraised"] == 0
    assert (bob.queue(), (ann.tools / "asked").read_text(), rulings(bob)) == ([], "\n", [])


def test_check_in_ci_obeys_rulings_and_appraisals_with_no_log(ann, monkeypatch):
    appraises(ann)
    ann.json("rejections", "lift", ann.key("alpha"))
    ann.json("rejections", "uphold", ann.key("gamma"))
    ann.json("appraise", "--yes")
    ann.json("reject", *POLLING)
    ci = clone(ann, "ci")
    monkeypatch.chdir(ci.home.parent)

    checked = ci.json("check", "--docs", ".ghosts/docs", f"Write each event to a file. {POLLING[2]}")

    assert {each["title"] for each in checked["nearest"]} == {"gamma", "Polling"}
    assert git(ci.home, "status", "--short", "--ignored") == ""


def test_bugs_are_shared_only_if_the_config_says_so_and_run_only_in_a_sandbox(ann, monkeypatch):
    def configure(person, top, build=""):
        person.configure(top, build=f'source = ".."\n{build}')
        person.reviewer(review(), before='[ "$GHOST_STAGE" != bug ] || { echo real; exit; }')

    configure(ann, "")
    ann.seat(EXPERIMENT + BUG)
    ann.json("run")
    (bug,) = ann.json("bugs")["bugs"]
    assert "drops an order" not in "".join(path.read_text() for path in rulings(ann))

    configure(ann, "share_bugs = true")
    ann.json("status")
    bob = clone(ann)
    call = {"tool_input": {"command": "cat shop.py"}, "cwd": str(bob.home.parent)}
    monkeypatch.chdir(bob.home)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(json.dumps(call).encode())))
    assert bug["title"] in bob.cli("hook").out
    assert bob.json("bugs")["bugs"] == [bug]
    assert "repro.sh" in bob.cli("bugs", "show", bug["id"]).out
    assert bob.json("retest", bug["id"])["bugs"][0]["status"] == "open"
    configure(bob, "share_bugs = true", 'sandbox = "none"')
    assert "never run" in bob.json("retest", bug["id"], code=1)["errors"][0]["error"]
    configure(bob, "share_bugs = true")

    commit(ann.home.parent, "Fix it", {"shop.py": "total = n\n"})
    ann.json("retest", bug["id"])
    pull(bob, ann)
    assert bob.json("bugs")["bugs"][0]["status"] == "fixed"
    bob.json("bugs", "dismiss", bug["id"])
    pull(ann, bob)
    assert ann.json("bugs")["bugs"][0]["status"] == "dismissed"


def test_an_existing_home_writes_out_its_past_decisions_once(ann):

    alpha, beta = ann.key("alpha"), ann.key("beta")
    log = Log(ann.home / "events.db")
    log.append(*(kind(key=key, reason="", who="") for key in (alpha, beta) for kind in (e.KeySkipped, e.KeyUnskipped)))
    log.append(e.KeySkipped(key=alpha, reason="", who=""))
    log.db.close()

    ann.json("status")
    events = len(ann.events())
    shutil.rmtree(ann.home / "cache")
    ann.json("status")

    assert (len(rulings(ann)), len(ann.events())) == (5, events)
    assert ann.queue() == clone(ann).queue() == ["beta", "gamma"]


@pytest.mark.parametrize(("answer", "shares"), [("y", True), ("n", False)])
def test_init_asks_whether_to_share_bugs(ann, monkeypatch, answer, shares):
    docs, repository, ann.home = ann.home / "docs", ann.home.parent, ann.home.with_name("another")
    monkeypatch.setattr("sys.stdin", typed := io.StringIO(f"{answer}\n"))
    typed.isatty = lambda: True

    ann.json("init", docs, "--source", repository, "--runner", "external", "--seat", "local")

    assert tomllib.loads((ann.home / "ghost.toml").read_text())["share_bugs"] is shares
