"""What was decided is never an idea, however the document puts it."""

import pytest

BOTH = ["Polling", "Webhooks"]
THREE = "- Polling\n- Stream\n- Webhooks\n"
LOSERS = "## Alternatives\n- **Polling**: too slow\n- **Webhooks**: needs a port\n"


@pytest.mark.parametrize(
    "heading",
    [
        "4. Agreed decisions",
        "Outcome of the review",
        "What we decided",
        "Resolution",
        "Way forward",
        "Decisions",
        "Final verdict",
    ],
)
def test_the_decision_has_many_names(titles, heading):
    assert titles(f"# Feed\n## Options\n{THREE}## {heading}\nWe will use a stream.") == BOTH


@pytest.mark.parametrize("heading", ["Decision drivers", "Open decisions", "Related decisions", "Name resolution"])
def test_a_heading_about_decisions_decides_nothing(titles, heading):
    assert titles(f"# Feed\n## Options\n{THREE}## {heading}\nA stream.") == []


@pytest.mark.parametrize(
    "body",
    [
        "At the review we agreed:\n- Feeds get an owner.\n- The old reader ships once more.",
        "The outcome of the call:\n1. A new reader lives in a plugin.\n2. Nothing is removed.",
        "- The old reader will remain for a year.\n- We will write a plugin.\n- There was consensus on a warning.",
        "- We agreed to keep the reader, but mark it as old.\n- It was decided that a plugin is enough.",
    ],
)
def test_an_agreed_outcome_is_no_alternative(titles, body):
    assert titles(f"# Drop the reader\nStatus: Rejected\n## Alternatives\n{body}") == ["Drop the reader"]


@pytest.mark.parametrize("lead", ["After discussion we rejected:", "We decided against these:"])
def test_a_discussion_may_also_end_in_rejections(titles, lead):
    assert titles(f"# Feed\n## Alternatives\n{lead}\n- Polling\n- Webhooks") == BOTH


@pytest.mark.parametrize(
    "ending",
    [
        "## Resolution\nWe went ahead with **Option 2**.",
        "## Decision\nOption 2.",
        "## Resolution\nOption 2 was accepted.",
        "In the end we proceeded with option 2.",
    ],
)
@pytest.mark.parametrize(
    "options", ["1. Polling\n2. Stream\n3. Webhooks", "1. **Polling**\n2. **Stream**\n3. **Webhooks**"]
)
def test_a_numbered_alternative_may_be_accepted(titles, options, ending):
    assert titles(f"# Feed\n## Alternatives\n{options}\n\n{ending}") == BOTH


def test_an_alternative_may_say_that_it_was_accepted(titles):
    assert titles("# Feed\n## Alternatives\n1. Polling\n2. Stream. Accepted by the team.\n3. Webhooks") == BOTH


def test_a_preamble_is_no_idea(titles):
    lead = "Some changes would cost more than they give. That holds for:"
    assert titles(f"# Feed\n## Changes considered and rejected\n{lead}\n- Polling\n- Webhooks") == BOTH


def test_a_number_from_another_list_holds_back_every_alternative(titles):
    discussion = "## Discussion\n1. Be called back.\n2. Ask hourly.\n"
    assert titles(f"# Feed\n{LOSERS}{discussion}## Resolution\nWe went with option 1.") == []


@pytest.mark.parametrize(
    "status",
    [
        "Status: Superseded",
        "## Status\nAccepted\n\nSuperseded by [9. Poll](0009-poll.md)",
        "Status: accepted, later replaced by ADR 9",
        "Status: Final\nSuperseded-By: 9",
    ],
)
def test_what_lost_in_a_superseded_document_may_since_have_won(titles, status):
    assert titles(f"# Feed\n{status}\n{LOSERS}") == []


@pytest.mark.parametrize("status", ["Status: Accepted, supersedes ADR 2", "Status: Accepted\n\nSuperseded by: none"])
def test_the_successor_is_read(titles, status):
    assert titles(f"# Feed\n{status}\n{LOSERS}") == BOTH


def test_a_rejected_document_may_give_way_to_its_own_alternative(titles):
    assert titles(f"# Feed\nStatus: Withdrawn in favour of webhooks\n{LOSERS}") == ["Feed", "Polling"]


@pytest.mark.parametrize(
    "status", ["Status: Cancelled", "Status: Won't do", "State: not pursued", "Status: Final\nResolution: Rejected"]
)
def test_rejection_has_many_names(ideas, status):
    found = ideas(f"# Feed\n{status}\n## Proposal\nHold a socket.\n{LOSERS}")
    assert [(idea.title, idea.chosen) for idea in found] == [("Feed", ""), ("Polling", ""), ("Webhooks", "")]


def test_what_a_rejected_document_keeps_is_not_its_sketch(ideas):
    [idea] = ideas("# Split the feed\nStatus: Rejected\n## Decision\nWe keep the existing single feed.")
    assert (idea.sketch, idea.chosen) == ("Split the feed", "We keep the existing single feed.")
