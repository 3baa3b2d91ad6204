"""Each field of an idea holds what its name says."""

import pytest

FEED = "# Feed\n## Alternatives\n"
LOSER = "## Alternatives\n- **Polling**: too slow\n"


@pytest.mark.parametrize(
    "field", ["Author: A\nLast updated: 2019-03-04", "**Last modified:** 4 March 2019", "- Updated: 2019-03-04"]
)
def test_the_last_revision_dates_a_document_with_no_other_date(ideas, field):
    assert ideas(f"# Feed\n{field}\n{LOSER}")[0].date == "2019-03-04"
    assert ideas(f"# Feed\nCreated: 2017-01-02\n\n{field}\n{LOSER}")[0].date == "2017-01-02"


@pytest.mark.parametrize(
    "plan",
    [
        "## Proposed design: one socket",
        "## Our plan\nHold a socket.",
        "## Problem\nNews is late.\n\n**Solution:** Hold a socket.",
    ],
)
def test_chosen_is_the_design_that_the_document_puts_forward(ideas, plan):
    assert "socket" in ideas(f"# Feed\n{plan}\n{LOSER}")[0].chosen


@pytest.mark.parametrize(
    ("text", "reasons"),
    [
        ("We could poll. A timer would fire each hour. The client would fetch the list.", ()),
        ("We could poll. A timer fires each hour. That wastes requests.", ("That wastes requests.",)),
    ],
)
def test_a_description_is_no_reason(ideas, text, reasons):
    assert ideas(FEED + text)[0].reasons == reasons


@pytest.mark.parametrize("remark", ["Adds needless complexity. Few asked.", "Wastes requests. But it is simple."])
def test_an_objection_is_no_sketch(ideas, remark):
    [idea] = ideas(f"{FEED}- **Hourly polling** — {remark}")
    assert (idea.sketch, " ".join(idea.reasons)) == ("Hourly polling", remark)


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("- Hold a socket, but add a poller for old clients.", "Hold a socket, but add a poller for old clients"),
        ("We could hold a socket but only for admins.", "Hold a socket but only for admins"),
        ("We could poll, but that is slow.", "Poll"),
        ("- B. k6\n", "k6"),
        ("- A. Yes. Poll hourly\n", "Yes. Poll hourly"),
    ],
)
def test_a_title_keeps_what_sets_the_design_apart(titles, text, title):
    assert titles(f"# Feed\n## Proposal\nStream.\n## Alternatives\n{text}") == [title]


@pytest.mark.parametrize("text", ["Return a list but cap it at ten rows", "Return a list but sorted by name"])
def test_a_variation_is_not_titled_as_the_proposal(titles, text):
    assert titles(f"# Search\n## Proposal\nReturn a list.\n## Alternatives\n- {text}.") == [text]


def test_a_list_mark_is_no_part_of_a_title(titles):
    document = "Feed\n====\n\nAlternatives\n------------\n\n#) We could poll the\nserver, but it lags.\n"
    assert titles(document, "feed.rst") == ["Poll the server"]


@pytest.mark.parametrize(
    "item", ["This: see above", "When exporting: rows are sorted", "https://example.org/a", "<https://example.org>"]
)
def test_a_fragment_or_a_link_is_no_idea(titles, item):
    assert titles(f"{FEED}- {item}\n- Polling: slow") == ["Polling"]


@pytest.mark.parametrize("cons", ["Cons", "Downsides of polling", "Why polling was rejected"])
@pytest.mark.parametrize(
    "option", ["## Alternatives\nWe could poll.", "## Alternatives\n### Poll\nAsk hourly.", "### Alternative 1: Poll"]
)
def test_cons_under_their_own_heading_belong_to_the_option_before(ideas, option, cons):
    [idea] = ideas(f"# Feed\n## Proposal\nHold a socket.\n{option}\n### Pros\n- Plain\n### {cons}\n- An hour of lag")
    assert (idea.title, idea.reasons) == ("Poll", ("An hour of lag",))
