"""Rejections and check. There is no embedding model here, so the shortlist is by keyword."""

from datetime import timedelta
from types import SimpleNamespace

import numpy as np
import pytest
from freezegun import freeze_time
from scripted_api import scripted_api
from workshop import review

from ghost_es.api import Ghost
from ghost_es.core.marks import BANNER
from ghost_es.memory.rejections import index
from ghost_es.memory.rejections.check import check
from ghost_es.ports.models import DIMENSIONS
from ghost_es.storage.home import Home
from ghost_es.wiring import Wiring, open_home

POLLING = ("Poll the orders table", "--sketch", "Query the table every second for new rows.")
REASON = ("--reason", "It added a third to the database's load at night.")
PROPOSAL = "A secretword worker can query the orders table for new rows."
RELATED = "Add an index on the customer column of the orders table, and describe its rows in the handbook."


@pytest.fixture
def polling(shop):
    return shop.json("reject", *POLLING, *REASON, "--chosen", "Listen for notifications")["id"]


def test_a_confirmed_match_says_why_and_by_whom_and_the_text_is_never_stored(shop, polling):
    checked = shop.json("check", PROPOSAL, code=3)

    match = checked["matches"][0]
    assert (checked["action"], match["id"], match["confirmed"]) == ("escalate", polling, True)
    assert (match["authority"], match["chosen"], match["reason"]) == ("human", "Listen for notifications", REASON[1])
    assert shop.events("ProposalMatched")[0]["data"]["ids"] == [polling]
    assert not any(b"secretword" in path.read_bytes() for path in shop.home.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("judge", "flags", "action", "code"),
    [
        ("echo '**Same**'", (), "block", 4),
        ("echo same", ("--no-judge",), "warn", 0),
        ("echo different", (), "allow", 0),
        ("echo declines", (), "allow", 0),
        ("echo It is not the same", (), "warn", 0),
        ("exit 1", (), "warn", 0),
    ],
)
def test_only_a_confirmed_match_can_block_and_only_if_the_policy_says_so(shop, polling, judge, flags, action, code):
    shop.configure(tables='[policy]\nhuman = "block"')
    shop.judge(judge)

    assert shop.json("check", PROPOSAL, *flags, code=code)["action"] == action


def test_the_judge_sees_only_the_passage_that_matched(shop, polling):
    shop.cli("check", f"# Plan\n\n1. Repaint the login page.\n2. {PROPOSAL}\n3. Tell marketing.")

    (prompt,) = shop.prompts("judge")
    assert PROPOSAL in prompt
    assert "login" not in prompt


@pytest.mark.parametrize(("text", "why"), [(" ", "is empty"), ("word " * 50_000, "250,000 characters")], ids=len)
def test_an_empty_or_huge_proposal_gets_a_clear_answer(shop, text, why):
    assert why in shop.json("check", text, code=2)["error"]


def test_search_syntax_is_only_text(shop, polling):
    for command in ("check", "recall"):
        assert shop.cli(command, 'NEAR("a" OR ghost-es*) ^title:').code == 0


def test_a_vague_reason_gets_a_warning_and_a_repeat_makes_no_second_record(shop, polling):
    assert "vague" in shop.cli("reject", "Use a cache", "--reason", "Too complex, and not worth it.").err
    assert shop.json("reject", *POLLING, *REASON, "--chosen", "Listen for notifications")["id"] == polling


def test_a_rejection_can_be_appealed_upheld_and_lifted_and_the_trail_shows_it(shop, polling):
    shop.json("rejections", "appeal", polling[:6], "--reason", "The database is new.")
    assert shop.json("status")["appeals"][0]["key"] == polling
    assert shop.cli("check", PROPOSAL).code == 3
    for action in ("uphold", "lift"):
        shop.json("rejections", action, polling)

    assert shop.json("check", PROPOSAL)["matches"] == []
    assert "nothing to appeal" in shop.json("rejections", "appeal", polling, "--reason", "x", code=2)["error"]
    trail = [event["type"].removeprefix("Rejection") for event in shop.json("rejections", "show", polling)["trail"]]
    assert trail == ["Recorded", "Appealed", "ProposalMatched", "Upheld", "Lifted"]


def test_a_rejection_says_its_age_and_can_expire_or_be_superseded(shop):
    with freeze_time("2026-01-01") as time:
        old = shop.json("reject", *POLLING, *REASON)["id"]
        new = shop.json("reject", *POLLING, "--reason", "Replicas lag behind.", "--expires", "900d")["id"]
        shop.json("rejections", "supersede", old, "--by", new)
        time.tick(timedelta(days=800))
        assert [(m["id"], m["age"]) for m in shop.json("check", PROPOSAL, code=3)["matches"]] == [(new, "2 years old")]
        time.tick(timedelta(days=101))
        assert shop.json("check", PROPOSAL)["action"] == "allow"


def test_a_ghost_that_refutes_opens_an_appeal_and_check_tells_what_happened(shop):
    shop.reviewer(review())
    run = shop.json("run")["run"]

    (match,) = shop.json("check", "Write each event to a file of its own.")["matches"]

    assert (match["status"], match["run"], match["authority"]) == ("appealed", run, "council")
    assert match["ghost"].startswith(f"{BANNER}\n\n(synthetic) Built as a ghost, the rejection was refuted")
    assert f"ghost-es show {run}" in shop.cli("status").out


def test_check_knows_a_new_document_and_works_during_a_run(shop, polling):
    shop.cli("check", PROPOSAL)
    shop.idea("beta", sketch="Compress the journal nightly.")

    with Home(shop.home).lock():
        assert shop.json("check", "Compress the journal.")["matches"][0]["title"] == "beta"
        assert shop.cli("recall", "journal").code == 0


def test_a_paid_judge_counts_against_the_month_and_is_off_in_a_pause(shop, polling):
    (shop.tools / "key").write_text("fake")
    with scripted_api({"text": "same"}) as api:
        config = (shop.home / "ghost.toml").read_text().partition("[judge]")[0]
        judge = f'[judge]\nprovider = "anthropic"\nbase_url = "{api.url}"\napi_key_file = "{shop.tools}/key"'
        (shop.home / "ghost.toml").write_text(config + judge)
        shop.json("check", PROPOSAL, code=3)
        assert shop.json("spend")["rows"][0]["stage"] == "judge"
        shop.seat("echo '{\"cost_usd\": 9}'")
        shop.cli("run")

        assert shop.json("check", PROPOSAL)["action"] == "warn"
    assert len(api.requests) == 1


def test_the_python_api_does_the_same_things(shop):
    run, ghost = shop.json("run")["run"], Ghost(shop.home)

    id = ghost.reject(POLLING[0], sketch=POLLING[2], reason=REASON[1]).id

    assert ghost.check(PROPOSAL).matches[0].id == ghost.appeal(id, reason="Times change.")
    assert ghost.recall("blob stores").results[0].run == run
    assert ghost.feedback(run, useful=False).faded
    assert len(ghost.status().appeals) == 1


@pytest.mark.parametrize(("judge", "flags"), [("echo same", ("--no-judge",)), ("exit 1", ())])
def test_without_a_working_judge_a_weak_match_is_only_among_the_nearest(shop, polling, judge, flags):
    shop.judge(judge)

    checked = shop.json("check", RELATED, *flags)

    assert (checked["action"], checked["matches"]) == ("allow", [])
    assert (checked["nearest"][0]["id"], checked["nearest"][0]["passage"]) == (polling, RELATED)
    assert shop.events("ProposalMatched") == []


def test_a_capable_judge_can_confirm_a_weak_match_and_is_told_the_reason(shop, polling):
    assert shop.json("check", RELATED, code=3)["matches"][0]["confirmed"]
    assert REASON[1] in shop.prompts("judge")[0]


@pytest.mark.parametrize(
    ("answer", "confirmed", "calls"),
    [
        ("same 2", [1], 1),
        ("**Same: 1, 2**", [0, 1], 1),
        ("declines 2", [], 1),
        ("different", [], 1),
        ("same", [0, 1], 3),
    ],
)
def test_one_call_judges_the_shortlist_unless_its_answer_does_not_say_which(shop, polling, answer, confirmed, calls):
    other = shop.json("reject", "Copy the orders nightly", "--sketch", "Copy new rows to a replica.", *REASON)["id"]
    shop.judge(f"echo '{answer}'")

    matches = shop.json("check", PROPOSAL, code=3 if confirmed else 0)["matches"]

    assert [match["id"] for match in matches] == [(polling, other)[place] for place in confirmed]
    assert len(shop.prompts("judge")) == calls


def test_a_warning_names_three_records_at_most_and_quotes_the_passage_of_a_long_plan(shop):
    for name in ("beta", "gamma", "delta", "zeta", "theta", "kappa"):
        shop.idea(name, sketch=POLLING[2])
    plan = "\n\n".join([*(f"Repaint page {number}." for number in range(300)), f"Tell marketing. {POLLING[2]}"])

    checked, said = shop.json("check", plan, "--no-judge"), shop.cli("check", plan, "--no-judge", "--details").out

    assert (len(checked["matches"]), len(checked["nearest"])) == (3, 5)
    assert said.count("may bring back") == said.count(f"Passage: {POLLING[2]}") == 3
    assert f"in {checked['matches'][0]['source']};" in said


def test_a_document_can_be_kept_from_matching_its_own_rejections(shop):
    shop.idea("beta", sketch=POLLING[2])
    source = shop.json("check", POLLING[2])["matches"][0]["source"].rpartition(":")[0]
    workspace = open_home(Home(shop.home))

    checked = check(workspace, Wiring(workspace), POLLING[2], with_judge=False, ignoring=[source])

    assert (checked.action, [match.title for match in checked.nearest]) == ("allow", ["alpha"])


def test_check_answers_when_every_rejection_has_been_lifted(shop):
    shop.json("rejections", "lift", shop.key("alpha"))

    assert shop.json("check", PROPOSAL)["nearest"] == []


def test_embedding_many_rejections_shows_progress_through_the_api_too(shop, polling, monkeypatch, capfd):
    monkeypatch.setattr(index, "TEXTS_A_PROGRESS_LINE", 2)
    blank = SimpleNamespace(embed=lambda texts: np.zeros((len(texts), DIMENSIONS), dtype=np.float32))
    monkeypatch.setattr(Wiring, "embedder", lambda *_, **__: blank)

    Ghost(shop.home).check(PROPOSAL, judge=False)

    assert "Embedding: 2 of 2" in capfd.readouterr().err
