"""Options under a heading that does not announce them."""

import pytest

WAYS = "1. Poll the server hourly.\n2. Register a webhook.\n"


@pytest.mark.parametrize("heading", ["Rationale", "Design history", "Discussion and rationale"])
@pytest.mark.parametrize(
    "story",
    [
        "At first we used polling. It wasted requests.\n\nOur next attempt used webhooks, but few have a port.",
        "An earlier draft relied on polling.\n\nThat was too slow.\n\nWe then tried webhooks. They need a port.",
        "The original plan was polling, which was too slow.\n\nAnother option would be webhooks, but they get lost.",
    ],
)
def test_earlier_attempts_are_ideas(ideas, heading, story):
    first, second = ideas(
        f"# Feed\n## {heading}\n### Delivery\n{story}\n\nThe final design is a stream, but a slow one."
    )
    assert "polling" in first.sketch
    assert "webhooks" in second.sketch


@pytest.mark.parametrize(
    "text",
    [
        "The first version will hold a socket, but not retry.",
        "The initial implementation holds a socket, but does not retry.",
        "We tried a stream. It worked well.",
        "We tried a stream. It did not drop a message, so we kept it.",
        "We prototyped a stream, but it was hard. We went with this anyway.",
    ],
)
def test_the_story_of_the_winner_is_no_idea(titles, text):
    assert titles(f"# Feed\n## Rationale\n{text}") == []


def test_an_attempt_that_is_also_listed_is_one_idea(titles):
    assert titles("# Feed\n## Rationale\nWe tried polling, but it lags.\n## Alternatives\n- Polling: slow") == [
        "Polling"
    ]


@pytest.mark.parametrize(
    "lead", ["Mail is slow. We looked at two brokers:", "The candidates were:", "We narrowed the field to:"]
)
def test_a_shortlist_loses_to_the_decision(ideas, lead):
    context = f"{lead}\n- Kafka\n- NATS\n\nKafka is too heavy."
    [idea] = ideas(f"# Broker\n## Context\n{context}\n## Decision\nWe will run NATS.")
    assert (idea.title, idea.reasons) == ("Kafka", ("Kafka is too heavy.",))


@pytest.mark.parametrize(
    "closing",
    [
        "Neither is quick enough, so clients hold a socket.",
        "Both add moving parts. Instead, clients hold a socket.",
        "None of these scales.",
    ],
)
def test_a_list_may_be_turned_down_whole(ideas, closing):
    found = ideas(f"# Feed\n## Design\nNews is late. We see two ways to mend that:\n\n{WAYS}\n{closing}")
    assert [idea.reasons for idea in found] == [(closing,), (closing,)]


@pytest.mark.parametrize(
    "closing",
    [
        "Both are supported.",
        "Neither needs a login.",
        "Both are slow, but the second is better.",
        "Both work, but a webhook is simpler.",
    ],
)
def test_ways_that_are_on_offer_are_not_ideas(titles, closing):
    assert titles(f"# Feed\n## Design\nThere are two ways to get news:\n\n{WAYS}\n{closing}") == []
