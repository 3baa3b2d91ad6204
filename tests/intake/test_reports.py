"""Files that ADR tools have been reported to misread."""

LOSER = "## Alternatives considered\n- Flat files: too slow.\n"


def test_a_table_of_contents_has_no_status_and_no_ideas(titles):
    assert titles("# Records\n* [1. Rejected: tabs](0001.md)\n* [2. Alternatives](0002.md)", "README.md") == []


def test_comments_on_metadata_lines_are_not_metadata(ideas):
    (idea,) = ideas("# Tabs\n- Status: rejected <!-- draft | accepted -->\n- Date: 2021-03-04 <!-- optional -->")
    assert (idea.title, idea.date) == ("Tabs", "2021-03-04")


def test_a_file_may_end_with_a_comment(ideas):
    assert ideas(LOSER + "<!-- lint: off -->")[0].reasons == ("too slow.",)


def test_a_carriage_return_does_not_stay_in_a_title(titles):
    assert titles(b"# Tabs\r\n\r\nStatus: Rejected\r\n") == ["Tabs"]


def test_a_link_may_make_the_front_matter_invalid(ideas):
    (idea,) = ideas("---\nstatus: [ADR-2](2.md) replaces this\ndate: 2021-03-04\n---\n" + LOSER)
    assert idea.date == "2021-03-04"


def test_a_subheading_that_is_not_among_the_options_is_no_option(titles):
    document = """
        # Mail
        ## Considered Options
        * Relay
        * Direct
        ## Decision Outcome
        Chosen option: "Relay", because it retries.
        ## Pros and Cons of the Options
        ### Relay
        ### Direct
        ### Measuring bounces
        """
    assert titles(document) == ["Direct"]


def test_a_wrapped_line_does_not_change_the_status(titles):
    assert titles("# Tabs\n## Status\nAccepted, after the first draft was\nrejected by the team.") == []


def test_a_title_needs_no_number(titles):
    assert titles("# Use a database\n" + LOSER) == titles("# 12. Use a database\n" + LOSER) == ["Flat files"]


def test_a_status_in_a_code_fence_is_not_the_documents(titles):
    assert titles("# Tabs\n```yaml\nstatus: rejected\n```\n") == []
