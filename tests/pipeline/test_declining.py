import pytest
from workshop import EXPERIMENT

from ghost_es.ports.seats import decline_in


def test_any_seat_declines_by_leaving_a_file_and_queue_says_why(shop):
    shop.seat("echo 'It needs a cluster of ten machines.' > DECLINED; exit 1")

    assert shop.outcome("run") == "declined"
    assert shop.events("BuildFailed") == []
    assert "declined by the seat: It needs a cluster" in shop.json("queue")["held"][0]["why"]
    assert not any("shipped" in need for need in shop.json("status")["attention"])


def test_a_link_named_declined_is_not_followed(shop):
    shop.seat(f"{EXPERIMENT}\nln -s {shop.home}/ghost.toml DECLINED")

    assert shop.outcome("run") == "emitted"


@pytest.mark.exhaustive
def test_the_expander_declines_twenty_before_the_slot_is_used(shop):
    for number in range(21):
        shop.idea(f"idea{number}", date="2025-01-01")
    shop.expander("echo '**Declined:** only people can judge this.'")

    assert shop.outcome("run") == "declined"
    assert (len(shop.events("BuildDeclined")), shop.events("BuildStarted"), len(shop.queue())) == (20, [], 2)
    assert "by the expander: only people can judge this." in shop.cli("queue").out


def test_a_plan_that_quotes_a_decline_is_still_a_plan(shop):
    shop.expander("printf 'The team wrote:\\n> Declined: it is slow.\\nExperiment: time a lookup.'")

    assert shop.outcome("run") == "emitted"


def test_a_decline_holds_until_what_is_offered_changes(shop):
    shop.expander("echo 'Declined: it needs Django.'")
    assert [shop.outcome("run"), shop.outcome("run")] == ["declined", "idle"]

    shop.configure(build='packages = ["pypi"]')

    assert shop.queue() == ["alpha"]


@pytest.mark.parametrize("ruling", ["lift", "uphold"])
def test_status_asks_about_a_design_that_may_have_shipped_until_a_person_rules(shop, ruling):
    def asked():
        return [need for need in shop.json("status")["attention"] if "may have shipped" in need]

    shop.seat("echo 'Shipped: store/files.py does just this.' > DECLINED")
    key = shop.json("run", code=1)["key"]
    assert f"store/files.py does just this.\nIf it has shipped: ghost-es rejections lift {key}" in asked()[0]

    shop.json("rejections", ruling, key)
    shop.configure(build='packages = ["pypi"]')

    assert asked() == []
    assert shop.queue() == ([] if ruling == "lift" else ["alpha"])


def test_the_spec_says_what_is_there_and_how_to_decline(shop):
    spec = (shop.home / "ghosts" / shop.json("run")["run"] / "spec.md").read_text()

    assert all(part in spec for part in ("`DECLINED`", "$TMPDIR", "python3 3.", "bash", "not root"))
    assert "GHOST_SOURCE" not in spec


@pytest.mark.parametrize(
    ("answer", "declines"),
    [
        ("Declined: it needs a cluster.", True),
        ("I read the document.\n\n**Declined:** it needs a cluster.", True),
        ("Experiment: replay the orders.\nDeclined: 20 orders, whose cards fail", False),
        ("## Orders\n* Approved: 380\n* Declined: 20", False),
        ("Make 400 orders.\nDeclined: 20 of them.\n\nThen count the retries.", False),
    ],
)
def test_a_plan_may_have_a_line_that_starts_with_the_word(answer, declines):
    assert (decline_in(answer) is not None) is declines
