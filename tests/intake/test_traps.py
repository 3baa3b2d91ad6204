"""Ways in which real documents hide a winner among losers, fake an option, or bury one."""

import pytest


def madr(options, chosen, details=""):
    listed = "".join(f"* {option}\n" for option in options)
    return f"# Logs\n## Considered Options\n{listed}## Decision Outcome\nChosen option: {chosen}, because.\n{details}"


@pytest.mark.parametrize(
    ("listed", "chosen"),
    [
        ("Rotate the existing file at midnight and compress it", '"Rotate the exsting file"'),
        ("Use [logrotate](https://example.org/a)", '"Use [logrotate](https://example.org/b)"'),
        ('Name it "current"', "\"Name it 'current'\""),
        ("Do not rotate", '"Do not rotate"'),
    ],
)
def test_the_choice_need_not_be_quoted_exactly(titles, listed, chosen):
    assert titles(madr(["Ship each line to a server", listed], chosen)) == ["Ship each line to a server"]


def test_options_may_differ_by_one_word(titles):
    assert titles(madr(["Sync before rename", "Sync after rename"], '"Sync after rename"')) == ["Sync before rename"]


def test_a_loser_may_be_part_of_the_winners_name(titles):
    assert titles(madr(["Disk", "Memory", "Disk and memory tiers"], '"Disk plus memory tiers"')) == ["Disk", "Memory"]


def test_a_why_not_chosen_column_may_say_chosen(titles):
    table = "| Option | Why Not Chosen |\n|-|-|\n| Polling | Wasteful |\n| Push | **Chosen** (for now) |\n| Both | — |"
    assert titles(table) == ["Polling"]


def test_a_tick_marks_the_winner(titles):
    document = "**Alternatives Considered**:\n1. ~~Lock the row~~ - blocks\n2. ✅ **Version each row** - cheap\n"
    assert titles(document) == ["Lock the row"]


def test_the_winner_may_be_named_elsewhere_by_letter(titles):
    options = "## Options Explored\n### Option A: Wizard\n### Option B: One page\n### Option C: Chat\n"
    assert titles(f"# Setup\n{options}## Recommendation\nOption B rather than Option A.") == ["Wizard", "Chat"]


def test_arguments_for_the_winner_are_not_alternatives(titles):
    document = """
        ## Rationale and alternatives
        - We could spell it `skip`, but that would take a new keyword.
        - An attribute is the most familiar way to say this.
        """
    assert titles(document) == ["Spell it skip"]


def test_a_closing_paragraph_may_describe_the_winner(titles):
    document = "## Rejected ideas\nWe could use a container.\n\nThe chosen syntax could also be read aloud."
    assert titles(document) == ["Use a container"]


def test_an_accepted_amendment_is_not_an_alternative(titles):
    assert titles("## Alternatives\n### Use a macro\nSlow.\n### Amendment from the review\nAdds `max`.") == [
        "Use a macro"
    ]


@pytest.mark.parametrize("heading", ["Approaches", "Alternatives", "Thoughts"])
@pytest.mark.parametrize("ending", ["", "## Decision\nTBD."])
def test_options_without_a_verdict_are_not_kills(titles, heading, ending):
    assert titles(f"# Idle\n## {heading}\n### Approach 1: Timer\n### Approach 2: Queue\n{ending}") == []


def test_a_list_of_reasons_is_not_a_list_of_options(ideas):
    (idea,) = ideas("## Alternatives\nWe considered reusing the trace ID. It has drawbacks:\n1. Forgeable.\n2. Absent.")
    assert (idea.title, idea.reasons[-2:]) == ("Reusing the trace ID", ("Forgeable.", "Absent."))


def test_a_field_is_not_an_option(ideas):
    body = "**Alternative 1: Vendoring**\n\nCopy it in.\n\n**Pros:**\n- Quick\n\n**Rejected because:**\n- It drifts\n"
    (idea,) = ideas(f"## Decision\nPin it.\n### Alternatives Considered\n{body}")
    assert (idea.title, idea.sketch, idea.reasons) == ("Vendoring", "Vendoring. Copy it in.", ("It drifts",))


@pytest.mark.parametrize(
    "residue",
    [
        "",
        "None.",
        "N/A",
        "- TBD",
        "No alternatives were considered.",
        "<!--\n- Which others could we use?\n-->",
        "* {title of option 1}\n* {title of option 2}",
        "Describe alternative approaches that one could take, and why you chose this one instead.",
        "- What other designs have been considered?\n- What is the impact of not doing this?",
    ],
)
def test_template_residue_is_not_an_option(titles, residue):
    assert titles(f"# Title\n## Alternatives considered\n{residue}\n") == []


def test_real_text_may_follow_a_templates_comment(titles):
    assert titles("## Alternatives\n<!-- What else? -->\nWe could shard by day, but days vary.") == ["Shard by day"]


@pytest.mark.parametrize(
    "document",
    [
        "# Guide\n```\n## Alternatives\n- Flat files\n```",
        "# Guide\n- [Alternatives](#alternatives)\n  - [Flat files](#flat-files)",
        "## Alternatives\n[alternatives]: #alternatives",
        "# Keep rejected records\n## Status\nAccepted\n## Decision\n- Tag them `[Rejected]`",
        "# Scheduler\n## Job rejected by a plugin\n- It is queued again",
        "# Threads\n## Alternate Python implementations\n- PyPy",
        "# Patterns\n## Alternation\n- Use a bar",
        "# Notes\n## Mistaken rejection of this approach\n- We could not see it then",
        "# Search\n## Non-Goals\n- ❌ Ranking\n## Drawbacks\n- We could run out of disk",
    ],
)
def test_the_words_in_another_place_or_sense_reject_nothing(titles, document):
    assert titles(document) == []


def test_a_rejected_documents_decision_is_the_dead_design(ideas):
    (idea,) = ideas("# ADR 7: Hash events\n## Decision\nHash each one.\n## Status\nDeclined\n\nApps can do it alone.")
    assert (idea.title, idea.sketch, idea.chosen) == ("Hash events", "Hash events. Hash each one.", "")
    assert idea.reasons == ("Apps can do it alone.",)


def test_a_rejected_documents_reason_may_be_only_an_address(ideas):
    (idea,) = ideas("PEP: 9999\nTitle: Add skip()\nStatus: Rejected\nResolution: https://example.org/1\n", "a.rst")
    assert idea.reasons == ("https://example.org/1",)


def test_a_rejected_documents_own_choice_is_counted_once(titles):
    options = "## Options\n### Option 1: Alias it\n### Option 2: Rename it\n"
    assert titles(f"# Rename\nStatus: Rejected\n{options}## Decision\nAdopt Option 2.") == ["Rename", "Alias it"]


@pytest.mark.parametrize(
    "document",
    [
        "# Tabs\n* Status: **Rejected**",
        "# Tabs\n**Author:** Kim\n**Status:** Withdrawn",
        "# Tabs\n## Status\nRejected on 2024-01-02",
        "---\nstatus: rejected\n---\n# Tabs",
        "# Tabs\n| Field | Value |\n|-|-|\n| Status | ❌ Rejected |",
        "# Tabs\n| Status | Owner | Team |\n|-|-|-|\n| Declined | Kim | Web |",
        "# Tabs\n## This RFC was approved, but later **withdrawn**",
    ],
)
def test_every_spelling_of_a_status_is_read(titles, document):
    assert titles(document) == ["Tabs"]


def test_a_keps_status_is_in_the_file_beside_it(ideas, write):
    write("12-tabs/kep.yaml", "status: withdrawn\ncreation-date: 2020-02-03\n")
    assert [idea.date for idea in ideas("# KEP-12: Tabs", "12-tabs/README.md")] == ["2020-02-03"]


@pytest.mark.parametrize(
    "document",
    [
        "# Tabs\nStatus: rejected | accepted | superseded",
        "# Tabs\nStatus: Active\n## Example\nStatus: Rejected",
        "# Tabs\nStatus: Superseded",
        "# Tabs\nStatus: Deferred",
    ],
)
def test_a_menu_or_an_example_of_statuses_rejects_nothing(titles, document):
    assert titles(document) == []


@pytest.mark.parametrize(
    "line",
    [
        "(A) cron — too coarse; (B) busy loop — burns CPU.",
        "cron (too coarse; and remote);\n  busy loop (burns CPU).",
        "cron (rejected: too coarse), busy loop (wasteful)",
        "cron, busy loop",
    ],
)
def test_several_options_may_share_a_line(titles, line):
    assert titles(f"- **Decision**: A timer.\n- **Alternatives considered**: {line}") == ["cron", "busy loop"]


def test_each_decision_of_a_file_has_its_own_winner(ideas):
    decision = "## {}\n**Decision**: {}.\n**Alternatives considered**:\n- {}: too much.\n"
    found = ideas(decision.format("Cache", "Redis", "SQLite") + decision.format("Jobs", "SQLite", "Redis"))
    assert [(idea.title, idea.chosen) for idea in found] == [("SQLite", "Redis."), ("Redis", "SQLite.")]


@pytest.mark.parametrize(
    "heading",
    [
        "(Rejected) Alternatives",
        "Appendix B. Alternative proposals",
        "Appendix: Rejected Ideas",
        "🗑️ 4.2 Roads not taken",
    ],
)
def test_odd_headings_are_understood(titles, heading):
    assert titles(f"# {heading}\n## A daemon\nIt would need root.") == ["A daemon"]


def test_marked_options_need_no_heading_over_them(titles):
    document = "# A\n## Why This Approach\n### Approach A (chosen): Hook\n### Approach B (rejected): Daemon\n"
    assert titles(document) == ["Daemon"]


@pytest.mark.parametrize(("outer", "inner"), ["=-", "-=", "~*"])
def test_rst_levels_follow_the_order_of_underlines(titles, outer, inner):
    document = (
        f"Rejected Ideas\n{outer * 14}\n\nA flag\n{inner * 6}\n\nToo coarse.\n\nCopyright\n{outer * 9}\n\nNone.\n"
    )
    assert titles(document, "a.rst") == ["A flag"]


def test_a_tiny_kill_has_its_title_for_a_sketch(ideas):
    (idea,) = ideas("**Decision:** JSON\n\n**Alternatives considered:**\n- INI - No nesting")
    assert (idea.title, idea.sketch, idea.reasons, idea.chosen) == ("INI", "INI", ("No nesting",), "JSON")


def test_a_document_needs_no_title(ideas):
    (idea,) = ideas("- Feature Name: `lazy_init`\n\n## Summary\nStart late.\n## Alternatives\n- Start early.")
    assert idea.chosen == "lazy_init. Start late."


def test_options_that_were_only_talked_about_are_told_apart(titles):
    text = "## Alternatives\nThe simplest idea was to count in memory. But hosts differ.\n\n"

    assert titles(f"{text}We also talked about fixed windows. They allow bursts.") == [
        "Count in memory",
        "Fixed windows",
    ]
