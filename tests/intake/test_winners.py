"""The winner is never taken for a loser, and what a builder is told of it reads well."""

import pytest

BOTH = ["Polling", "Webhooks"]


def test_alternatives_before_the_decision_may_hold_it_in_other_words(titles):
    options = "### Polling\nAsk hourly.\n### Live feed\nKeep one socket open.\n### Webhooks\nBe called back.\n"
    assert titles(f"# News\n## Alternatives\n{options}## Decision\nEach client holds an open socket.") == BOTH


def test_an_alternative_that_is_only_praised_is_held_back(titles):
    options = "- **Polling**: too slow\n- **Live feed**: meets every need\n- **Webhooks**: a port"
    assert titles(f"# News\n## Decision\nHold a socket.\n## Alternatives\n{options}") == BOTH


def test_the_decision_outranks_a_column_of_reasons(titles):
    table = "| Option | Why rejected |\n|-|-|\n| Polling | Slow |\n| Stream | Suits us |\n| Webhooks | A port |"
    assert titles(f"# Feed\n## Decision\nStream\n## Alternatives\n{table}") == BOTH


def test_a_decision_for_both_holds_back_the_unmarked(titles):
    options = "1. Polling\n2. Stream. This ADR.\n3. Webhooks (rejected)"
    assert titles(f"# Feed\n## Options\n{options}\n## Decision\nBoth variants ship.") == ["Webhooks"]


def test_a_quoted_choice_may_have_a_but_in_it(titles):
    options = '- Warn and stop\n- Warn, but go on\n## Decision Outcome\nChosen option: "Warn, but go on".'
    assert titles(f"# Errors\n## Considered Options\n{options}") == ["Warn and stop"]


def test_long_phrases_that_share_only_a_core_settle_nothing(titles):
    options = "- Polling\n- One pooled TLS socket per region, which a small daemon reopens after faults\n- Webhooks"
    decision = "Serve every live dashboard and report from a pooled TLS socket."
    assert titles(f"# Feed\n## Options\n{options}\n## Decision\n{decision}") == []


def test_the_choice_may_be_made_under_another_heading(titles):
    options = "### Option 1: Polling\n### Option 2: Stream\n### Option 3: Webhooks"
    assert titles(f"# Feed\n## Options\n{options}\n## Why this approach\nWe chose option 2.") == BOTH


def test_each_list_under_a_question_has_its_own_winner(titles):
    reads = "**How to read**\n1. **Stream** (chosen)\n2. **Polling**\n\n"
    assert titles(f"# Feed\n## Options\n{reads}**How to write**\n1. **Queue**\n2. **Webhooks**") == ["Polling"]


@pytest.mark.parametrize("again", ["**Option 1 (hourly polling).**", "**Hourly polling (Option 1).**"])
def test_an_option_rejected_again_by_number_is_one_idea(ideas, again):
    options = "1. **Polling the feed from a timer in each client**\n2. **Stream**\n## Decision\nOption 2."
    (idea,) = ideas(f"# Feed\n## Options\n{options}\n## Rejected alternatives\n- {again} It lags.")
    assert idea.reasons == ("It lags.",)


def test_the_rows_of_a_comparison_are_no_options(titles):
    table = "| Criterion | Polling | Stream |\n|-|-|-|\n| Speed | Slow | Quick |"
    assert titles(f"# Feed\n## Decision\nUse a stream.\n## Alternatives\n{table}") == []


def test_a_manuals_alternatives_are_rival_products(titles):
    manual = "# Feedy\n## Installation\nUnpack it.\n## Alternatives\n- Newsy: needs a server"
    assert titles(manual, "README.md") == []
    assert titles(f"{manual}\n## Drawbacks\nOne more tool.") == ["Newsy"]


def test_a_builder_gets_each_part_in_its_place(ideas):
    first = "### Option A: Stream\nHold a socket.\n"
    last = "### Option B: Polling\nAsk hourly, but back off at night.\n\n**Cons:** It lags.\n\n"
    (idea,) = ideas(f"# Feed\n## Context\nNews is late.\n## Topic 3: Delivery\n{first}{last}**Decision:** Option A.")
    assert (idea.problem, idea.chosen) == ("Delivery. News is late.", "Stream. Hold a socket.")
    assert (idea.sketch, idea.reasons) == ("Ask hourly, but back off at night.", ("It lags.",))
