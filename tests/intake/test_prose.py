"""Options that only the wording sets apart."""

import pytest

BOTH = ["Polling", "Webhooks"]


@pytest.mark.parametrize(
    "body",
    [
        "Some people also suggested polling. It is slow.\n\nWe decided against webhooks.",
        "We considered polling. It is slow.\n\nA further drawback would be cost.\n\nWe also tried webhooks.",
        "- Polling: slow\n\nThis one was left out too:\n- Webhooks: a port",
    ],
)
def test_each_design_in_prose_is_an_option(ideas, body):
    first, second = ideas(f"# Feed\n## Alternatives\n{body}")
    assert "polling" in first.sketch.lower()
    assert "webhooks" in second.sketch.lower()


@pytest.mark.parametrize(
    "body",
    [
        "(To be written after the review.)",
        "The feed is quick today, but it will grow.",
        "The alternatives are listed in the older proposal.",
        "The cost of not doing this would be a slow feed.",
        "One alternative is to keep the current behaviour.",
        "Here is how this proposal improves on the draft:\n- fewer sockets\n- no timer",
        "| Option | Pros | Verdict |\n|-|-|-|\n| Option A | Pro 1 | Rejected |",
    ],
)
def test_what_names_no_design_is_no_option(titles, body):
    assert titles(f"# Feed\n## Alternatives\n{body}") == []


@pytest.mark.parametrize(
    "body",
    [
        "**Why a stream?** It is quick.\n\n**Alternatives:**\n- Polling: slow\n- Webhooks: a port",
        "There are two alternatives:\n- Polling\n- Webhooks",
        "- Polling\n  - We could ask each minute.\n- Webhooks\n  - We could open a port.\n- Streams are quick.",
        "- **Alternative: Polling**: slow\n- **Webhooks**: rejected\n### Why a stream?\nIt is quick.",
    ],
)
def test_options_are_found_among_arguments(titles, body):
    assert titles(f"# Feed\n## Rationale and alternatives\n{body}") == BOTH


@pytest.mark.parametrize(
    ("opening", "choice"),
    [
        ("We compared three delivery shapes:", "The chosen shape is the second one."),
        ("Three directions were explored:", "We chose (2) because it is quick."),
        ("We considered three designs:", "The selected design is the stream."),
    ],
)
def test_a_sentence_can_head_a_list(titles, opening, choice):
    assert titles(f"# Feed\n## Design\n{opening}\n\n- Polling\n- Stream\n- Webhooks\n\n{choice}") == BOTH


def test_the_choice_may_name_its_losers(ideas):
    found = ideas("# Feed\n## Why this approach\nA stream was chosen over polling or webhooks because it is quick.")
    assert [(idea.title, idea.chosen) for idea in found] == [("Polling", "A stream"), ("Webhooks", "A stream")]


def test_the_rationale_may_tell_of_one_attempt(titles):
    assert titles("# Feed\n## Rationale\nWe considered polling hourly, but it lags.") == ["Polling hourly"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("**Alternatives**: Polling; settled on a stream for speed", ["Polling"]),
        ("**Alternative**: Polling. Slow links — ours too — stall (often), and retries pile up.", ["Polling"]),
        ("**Alternatives**: Polling - slow. The link is narrow - it stalls.", ["Polling"]),
    ],
)
def test_a_line_is_cut_only_between_options(titles, line, expected):
    assert titles(f"# Feed\n**Decision**: Keep a socket open.\n{line}") == expected
