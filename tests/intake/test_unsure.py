"""What may be the winner, or may be no design at all, is left; what plainly lost beside it is still taken."""

import pytest

BOTH = ["Polling", "Webhooks"]
STREAM = "# Feed\n## Decision\nWe will send news down a socket.\n"


@pytest.mark.parametrize(
    "body",
    [
        "### Live channel\nThe server pushes each story. Clients stay connected.\n### Polling\nRejected: it lags.",
        "- **Live channel**: each client holds a socket. News arrives at once.\n- **Polling**: too slow.",
        "### Polling\nIt is too slow.\n### Live channel\nNews is sent down a socket. But proxies need tuning.",
        "1. Polling: lags\n2. Live channel: quick, and it is the one we picked",
    ],
)
def test_an_unmarked_winner_among_the_alternatives_is_left(titles, body):
    assert titles(f"{STREAM}## Alternatives considered\n{body}") == ["Polling"]


@pytest.mark.parametrize("heading", ["Decision 2: Open stream", "D4. Use an open stream", "Delivery: an open stream"])
def test_the_heading_over_the_alternatives_may_name_the_winner(titles, heading):
    listed = "**Alternatives considered**:\n- **Polling**: simple\n- **Open stream**: quick\n- **Webhooks**: cheap\n"
    assert titles(f"# Feed\n## {heading}\n{listed}\n**Selected approach**: Add `live.py` to the server.") == BOTH


@pytest.mark.parametrize(
    "decision",
    [
        "We settle on:\n1. a stream, for reading\n2. a queue, for writing",
        "Clients read from a stream. For writes we chose a queue.",
        "Chosen options: Stream and Queue.",
        "- Reads: stream\n- Writes: queue",
    ],
)
@pytest.mark.parametrize(
    "options",
    [
        "### Reads\n#### Polling\n#### Stream\n### Writes\n#### Queue\n#### Webhooks",
        "- Polling\n- Stream\n- Queue\n- Webhooks",
    ],
)
def test_one_list_may_have_several_winners(titles, options, decision):
    assert titles(f"# Feed\n## Options\n{options}\n## Decision\n{decision}") == BOTH


def test_a_later_remark_on_a_loser_does_not_make_it_the_winner(titles):
    assert titles("# Feed\n## Options\n- Polling\n- Stream\n## Decision\nHold a socket.\n\nPolling lags.") == []


def test_a_question_that_the_decision_does_not_answer_loses_nothing(titles):
    options = "### Reads\n#### Polling\n#### Stream\n### Writes\n#### Queue\n#### Webhooks"
    assert titles(f"# Feed\n## Options\n{options}\n## Decision\nUse a stream.") == ["Polling"]


@pytest.mark.parametrize(
    "options",
    [
        "- Buy a reader\n- Build a reader\n### Parser\nIt is ours.\n### Store\nIt is SQLite.",
        "### Option 1: Buy (deferred)\n### Option 2: Build\n### Parser\nIt is ours.\n### Store\nIt is SQLite.",
        "We can buy a reader, or build one of these parts.\n### Parser\nIt is ours.\n### Store\nIt is SQLite.",
    ],
)
def test_the_parts_of_the_winner_are_no_options(titles, options):
    assert titles(f"# Feed\n## Options\n{options}\n## Decision\nOption 2.") == []


@pytest.mark.parametrize("heading", ["Decision: delivery of news", "Outcome — final decision", "Decision (March)"])
def test_the_choice_follows_a_subtitle(titles, heading):
    options = "- Polling\n- Sockets\n- Relay for sockets\n"
    reasons = "Why:\n- Sockets suit every browser."
    assert titles(f"# Feed\n## Options\n{options}## {heading}\nRun a relay for sockets.\n\n{reasons}") == ["Polling"]


@pytest.mark.parametrize("lead", ["We pick **Stream**, for these reasons:", "**Stream**:", "Selected: Stream. Why:"])
def test_reasons_may_use_the_words_of_a_loser(titles, lead):
    options = "- Hourly mail\n- Stream\n- Custom client\n"
    reasons = "- No client needs custom code, and mail can stop being hourly"
    found = titles(f"# Feed\n## Options\n{options}## Decision\n{lead}\n{reasons}")
    assert found == ["Hourly mail", "Custom client"]


@pytest.mark.parametrize(
    "status",
    [
        "Status: ~~Withdrawn~~ Approved",
        "**Status:** <del>Rejected</del> Accepted",
        "## Status\n- ~~Declined in May~~\n- Accepted in June",
        "| Status | ~~Dropped~~ Final |\n|-|-|",
        "Status: Rejected → Accepted",
    ],
)
def test_a_struck_status_no_longer_holds(titles, status):
    assert titles(f"# Feed\n{status}\n## Alternatives\n- Polling: slow") == ["Polling"]


def test_what_replaces_a_struck_word_holds(titles):
    assert titles("# Feed\nStatus: ~~Accepted~~ Withdrawn") == ["Feed"]
    assert titles("# Feed\n## Options\n- Polling\n- Stream\n## Decision\n~~Polling.~~ A stream.") == ["Polling"]


@pytest.mark.parametrize(
    "row",
    [
        "| Stream (chosen) | Quick | Needs a proxy |",
        "| **Stream** | Quick (selected) | Needs a proxy |",
        "| ✅ Stream | Quick | Needs a proxy |",
    ],
)
def test_a_row_that_is_marked_as_chosen_has_not_lost(titles, row):
    assert titles(f"| Option | Pros | Why not |\n|-|-|-|\n| Polling | Plain | Slow |\n{row}") == ["Polling"]


@pytest.mark.parametrize(
    "heading", ["Alternatives and risks", "Concerns / Alternatives", "Trade-offs, open points & rejected alternatives"]
)
@pytest.mark.parametrize(
    "lost",
    ["**Alternative: Polling.** It lags.", "**Polling** — rejected, as it lags.", "Rejected alternative: Polling"],
)
def test_beside_risks_only_what_says_so_was_rejected(ideas, heading, lost):
    risks = "- **Proxies drop sockets.** We send a ping.\n- We could run short.\n- Risk: it is rejected."
    [idea] = ideas(f"# Feed\n## Summary\nHold a socket.\n## {heading}\n{risks}\n- {lost}")
    assert (idea.title, idea.chosen) == ("Polling", "Feed. Hold a socket.")


@pytest.mark.parametrize(
    "text",
    [
        "## What to do next\nWrite the spec.\n### Alternatives\n- **Run a spike**: takes a day\n- **Ask Kim**: away",
        "## Next action\n**Decision:** write it.\n\n**Other options considered:**\n- A spike (rejected)",
        "## Alternatives\n- **A spike**: if the load is in doubt.\n- **A review**: only when legal asks.",
        "## From here\n### Alternatives\n- `/draft-tasks`: too early\n- A review: not needed",
        "## Testing\nAlternative: mock the clock.",
        "## Debugger alternatives for phones\n### Remote logs\nSend them home.\n### An overlay\nShow them.",
    ],
)
def test_what_is_still_on_offer_was_not_rejected(titles, text):
    assert titles(f"# Feed\n{text}") == []


@pytest.mark.parametrize(
    "table",
    [
        "| Reviewer | Verdict |\n|-|-|\n| Kim | Accept |\n| Lee | Reject |\n| Max | Concerns |",
        "| Name | Preferred option | Verdict |\n|-|-|-|\n| Kim | Stream | Approved |\n| Lee | Polling | Rejected |",
        "| # | Check | Verdict |\n|-|-|-|\n| 1 | Starts | ✅ |\n| 2 | Stops | ❌ |",
        "| Design | Status |\n|-|-|\n| Stream | Implemented |\n| Search | In progress |",
    ],
)
def test_a_table_of_verdicts_on_other_things_rejects_no_design(titles, table):
    assert titles(f"# Review\n## Findings\n{table}\n## Recommendation\nKim is right: ship the stream.") == []


@pytest.mark.parametrize(
    "closing",
    [
        "### Polling vs stream\nIt is close.",
        "### Head to head\nPolling is plainer, and the stream is quicker.",
        "### Which suits us?\nSpeed matters most.",
        "### On balance\nBoth would work.",
    ],
)
def test_a_heading_that_weighs_the_options_is_not_one(titles, closing):
    options = f"### Polling\nAsk hourly.\n### Stream\nHold a socket.\n{closing}"
    assert titles(f"# Feed\n## Options\n{options}\n## Decision\nUse the stream.") == ["Polling"]


@pytest.mark.parametrize(
    "again",
    [
        "## Rejected alternatives\n### Polling\nIt lags.\n### Webhooks\nThey need a port.",
        "## Alternative 1: Polling\nIt lags.\n## Alternative 2: Webhooks\nThey need a port.",
        "## Details\n### Why not polling?\nIt lags.\n### Why not webhooks?\nThey need a port.",
    ],
)
def test_an_option_in_a_list_and_in_its_own_section_is_one_idea(titles, again):
    assert titles(f"{STREAM}## Alternatives\n- Polling\n- Webhooks\n{again}") == BOTH


@pytest.mark.parametrize(
    "statement",
    [
        "For news, facing slow links, we decided for a stream and against polling or webhooks, to achieve speed.",
        "- In the context of news\n- we decided for a stream\n- and neglected polling and webhooks\n- to achieve speed",
        "For news, **we opted for** a stream, **neglecting** polling and webhooks, accepting a proxy.",
    ],
)
def test_a_y_statement_names_its_losers(ideas, statement):
    found = ideas(f"# Feed\n## Decision\n{statement}")
    assert [(idea.title, idea.chosen) for idea in found] == [("Polling", "a stream"), ("Webhooks", "a stream")]


def test_a_decision_to_go_over_something_rejects_nothing(titles):
    assert titles("# Feed\n## Decision\nWe decided to send news over sockets.") == []


@pytest.mark.parametrize(
    ("name", "callout"),
    [
        ("a.md", "> [!WARNING]- Discarded: Polling\n> It is too slow."),
        ("a.md", "> [!CAUTION]\n> **Rejected: Polling**\n> It is too slow."),
        ("a.md", '!!! danger "Rejected: Polling"\n    It is too slow.'),
        ("a.md", ":::warning[Ruled out: Polling]\nIt is too slow.\n:::"),
        ("a.rst", ".. admonition:: Rejected: Polling\n\n   It is too slow."),
    ],
)
def test_a_callout_may_hold_a_rejection(ideas, name, callout):
    [idea] = ideas(f"Feed\n====\n\nDelivery\n--------\n\nHold a socket.\n\n{callout}\n\nPing it often.\n", name)
    assert (idea.title, idea.sketch, idea.reasons) == ("Polling", "Polling", ("It is too slow.",))


@pytest.mark.parametrize(
    "item",
    [
        "**Alternative rejected: Polling.** It lags.",
        "**Alternative (rejected) — Polling.** It lags.",
        "**Rejected alternative (my first plan): Polling.** It lags.",
        "Alternative considered and rejected: Polling. It lags.",
    ],
)
def test_a_title_does_not_say_what_became_of_it(titles, item):
    assert titles(f"# Feed\n## Risks and alternatives\n- {item}") == ["Polling"]


@pytest.mark.parametrize(
    "text",
    [
        "## Alternatives\n- Polling: slow",
        "## Decision\nHold a socket.\n## Logging\n### Alternatives considered\n- Polling: slow",
        "## D3.js charts\n### Alternatives considered\n- Polling: slow",
    ],
)
def test_chosen_is_empty_where_the_document_does_not_say(ideas, text):
    assert [idea.chosen for idea in ideas(f"# Feed\n{text}")] == [""]


@pytest.mark.parametrize(
    "story",
    [
        "We began with polling. It wasted requests.\n\nLater the team moved to webhooks, but few have a port.",
        "- Our earliest prototype used polling, but it lagged.\n- A second version relied on webhooks, but lost some.",
        "Originally the design called for polling. That proved too slow.\n\nNext we built webhooks. They failed often.",
    ],
)
@pytest.mark.parametrize("heading", ["Rationale", "History of the design", "What we tried"])
def test_a_story_may_be_told_in_any_words(ideas, heading, story):
    first, second = ideas(f"# Feed\n## {heading}\n{story}\n\nToday it is a stream.")
    assert ("polling" in first.sketch, "webhooks" in second.sketch) == (True, True)


@pytest.mark.parametrize("lead", ["Two brokers could carry it:", "On the table:", "The market offers these."])
def test_a_list_from_which_the_decision_picks_is_a_shortlist(titles, lead):
    assert titles(f"# Broker\n## Context\n{lead}\n\n- Kafka\n- NATS\n## Decision\nWe will use NATS.") == ["Kafka"]


def test_a_list_that_the_decision_only_touches_is_no_shortlist(titles):
    assert titles("# Hosts\n## Context\nWe run:\n- Billing\n- Search\n## Decision\nMove billing to a new host.") == []


@pytest.mark.parametrize(
    "remark",
    ["More machinery than ten readers need. Few asked.", "Nobody has a port open, and we cannot ask. It is late."],
)
def test_a_remark_that_finds_fault_is_no_sketch(ideas, remark):
    [idea] = ideas(f"# Feed\n## Alternatives\n- **Webhooks**: {remark}")
    assert (idea.sketch, idea.reasons) == ("Webhooks", (remark,))


def test_what_only_goes_on_describing_is_no_reason(ideas):
    text = "We could add a relay. It only forwards each story. Clients need no more than its address."
    assert ideas(f"# Feed\n## Alternatives\n{text}")[0].reasons == ()


def test_an_item_that_only_heads_the_next_list_is_no_option(titles):
    assert titles("# Feed\n## Rejected ideas\n- Two designs:\n\n* Polling\n* Webhooks")[-2:] == BOTH


def test_a_question_with_its_answers_under_it_is_no_option(titles):
    options = "**Reading**\n- Polling\n- Stream\n\n**Writing**\n- Queue\n- Webhooks\n"
    assert titles(f"# Feed\n## Options\n{options}## Decision\nWriting goes by queue, and news by stream.") == []


def test_an_option_that_the_decision_goes_on_to_favour_is_left(titles):
    options = "### Option A: Polling\n### Option B: Stream\n### Option C: Relay (one for each region)\n"
    assert titles(f"# Feed\n{options}## Decision\nOption B. A relay goes in front of it.") == ["Polling"]
