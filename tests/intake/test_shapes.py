"""Each shape that options come in, and each way that a winner is named."""

import pytest

BOTH = ["Polling", "Webhooks"]


@pytest.mark.parametrize(
    "body",
    [
        "### Polling\nToo slow.\n### Webhooks\nNeeds a port.\n### Summary\nNeither fits.",
        "### Pull\n#### Polling\nToo slow.\n#### Webhooks\nNeeds a port.",
        "- Polling: too slow\n- Webhooks (needs a port)\n- Do nothing",
        "There were two other options:\n1. **Polling** — too slow\n   - and costly\n2. *Webhooks*: needs a port",
        "**Polling**\nToo slow.\n\n**Webhooks.** Needs a port.",
        "| Approach | Cons |\n|-|-|\n| Polling | Slow |\n| Webhooks | A port |",
        "We considered polling, but it is slow.\n\nIt would also cost more.\n\nWe also explored webhooks.",
        "### Alternative 1\nPolling. It is too slow.\n### Alternative 2: Webhooks\n### Proposed solution\nA stream.",
    ],
)
def test_alternatives_in_any_shape(titles, body):
    assert titles(f"# Feed\n## Proposal\nKeep a stream open.\n## Alternatives considered\n{body}") == BOTH


@pytest.mark.parametrize(
    "decision",
    [
        "## Decision\nWe will use a stream instead of polling.",
        "## Decision\nAfter a week of trials we met. We chose option 2, since option 1 is slow.",
        "## Decision\nAlthough Option 1 is simpler, Option 2 wins.",
        "## Decision\nOption 1 was rejected. We go with the second option.",
        "## Decision: Stream",
        "**We decided to go with option 2**.",
        "**Recommendation:** Option 2",
    ],
)
@pytest.mark.parametrize("heading", ["Options", "Alternatives considered"])
def test_the_winner_is_found_however_it_is_named(titles, heading, decision):
    options = "### Option 1: Polling\n### Option 2: Stream\n### Option 3: Webhooks\n"
    assert titles(f"# Feed\n## {heading}\n{options}\n{decision}") == BOTH


def test_a_hybrid_saves_both_its_parts(titles):
    options = "## Options\n### Option A: Polling\n### Option B: Stream\n### Option C: Webhooks\n"
    assert titles(f"# Feed\n{options}## Decision\nCombine options A and B.") == ["Webhooks"]


def test_a_decision_that_names_no_option_kills_none(titles):
    assert titles("# Feed\n## Options\n- Polling\n- Stream\n## Decision\nThe quick one.") == []


def test_each_question_has_its_own_option_a(titles):
    question = "## {}\n**Option A: {}**\n\n**Option B: {}**\n\n**Decision:** Option {}\n"
    document = question.format("Reads", "Polling", "Stream", "B") + question.format("Writes", "Queue", "Webhooks", "A")
    assert titles(f"# Feed\n{document}") == BOTH


def test_a_choice_may_be_made_in_passing(titles):
    assert titles("We have two options:\n1. Patch it\n2. Vendor it\n\nWe went with option 1.") == ["Vendor it"]


def test_a_deferred_option_is_not_a_kill(titles):
    table = "| Idea | Verdict |\n|-|-|\n| Polling | Kill with salvage |\n| Stream | Deferred to v2 |\n| Queue | |"
    assert titles(table) == ["Polling"]


def test_why_not_headings_are_rejections(titles):
    assert titles("# Feed\n## Rationale\n### Why not polling?\nSlow.\n### Why a stream?\nQuick.") == ["polling"]


def test_asciidoc(ideas):
    document = """
        = Feed
        :date: 2022-05-06

        == Considered Options
        * https://example.org[Polling]
        * Stream
        // * Webhooks

        == Decision Outcome
        Chosen option: "Stream", because it is quick.

        ----
        == Alternatives
        ----
        """
    assert [(idea.title, idea.line, idea.date) for idea in ideas(document, "a.adoc")] == [("Polling", 5, "2022-05-06")]


def test_plain_text(titles):
    document = (
        "Feed\n\nDECISION\nKeep a stream open.\n\nALTERNATIVES CONSIDERED\n  • Polling: slow\n  • Webhooks: a port\n"
    )
    assert titles(document, "a.txt") == BOTH


def test_rst_markup_becomes_words(ideas):
    document = (
        "Alternatives\n============\n\nUse ``poll()``\n    Too slow, see :pep:`8` and `this <https://example.org>`_.\n"
    )
    (idea,) = ideas(document, "a.rst")
    assert (idea.title, idea.reasons) == ("Use poll()", ("Too slow, see PEP 8 and this.",))


def test_rst_includes_no_other_file(titles, write):
    other = write("other.txt", "- Polling: too slow\n")
    assert titles(f"Alternatives\n============\n\n.. include:: {other}\n", "a.rst") == []


def test_an_option_that_opens_the_decision_is_never_taken(titles):
    document = (
        "# Polling or open streams\n\n## Alternatives\n- Polling\n- Open streams\n\n"
        "## Decision\n**Open stream**\nas updates come often, which would be too slow the other way.\n"
    )
    assert titles(document) == ["Polling"]
