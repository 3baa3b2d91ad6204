"""The three forms of digest, as the packaged examples have them."""

from pathlib import Path

import pytest
from scanning import scan

EXAMPLES = Path(__file__).parents[2] / "examples"

DIGEST = """\
---
schema: brainstorm-digest/1
approaches:
  - id: A
    title: Heap
    verdict: chosen
  - id: B
    title: Ring
    verdict: kill
    sketch: A ring with a fixed size
    refutations:
      - It drops jobs
  - id: C
    title: Wheel
---
"""


@pytest.fixture(scope="module")
def examples():
    return {idea.title: idea for idea in scan(["*.*"], base=EXAMPLES).ideas}


def test_only_the_losers_are_ideas(examples):
    assert [(idea.approach, idea.verdict, idea.date) for idea in examples.values()] == [
        ("B", "kill", "2025-03-04"),
        ("C", "kill-with-salvage", "2025-03-04"),
        ("Gzipped pickle", "kill", "2025-05-12"),
        ("B", "kill", "2025-08-19"),
        ("C", "kill", "2025-08-19"),
    ]


@pytest.mark.parametrize(
    ("title", "sketch", "reason", "chosen", "problem"),
    [
        ("One JSON file per event", "Write each", "Lookups will", "One SQLite table. Keep", "The audit service"),
        ("Gzipped pickle", "Serialise the list", "Pickle is", "Gzipped JSON. Serialise", "Each night"),
        ("Sorted list", "Keep the waiting", "Each insert", "Binary heap. Keep", "The runner holds"),
    ],
)
def test_an_idea_carries_what_a_builder_needs(examples, title, sketch, reason, chosen, problem):
    idea = examples[title]
    assert idea.sketch.startswith(sketch)
    assert idea.reasons[0].startswith(reason)
    assert idea.chosen.startswith(chosen)
    assert idea.problem.startswith(problem)


def test_what_to_salvage_is_among_the_reasons(examples):
    assert examples["One append-only log file"].reasons[-1] == "Keep the line format for exports."


def test_an_approach_without_a_verdict_is_left(ideas):
    assert [(idea.title, idea.line) for idea in ideas(DIGEST)] == [("Ring", 7)]


def test_unquoted_colons_do_not_spoil_a_digest(ideas):
    (idea,) = ideas(DIGEST.replace("A ring with", "A ring: with").replace("It drops", "Lossy: it drops"))
    assert (idea.sketch, idea.reasons) == ("A ring: with a fixed size", ("Lossy: it drops jobs",))


def test_a_title_may_stand_above_the_front_matter(ideas):
    assert ideas("# Queues\n\n" + DIGEST)[0].key == ideas(DIGEST)[0].key


def test_an_escape_cannot_smuggle_in_a_lone_surrogate(titles):
    assert titles(DIGEST.replace("title: Ring", r'title: "Ri\ud800ng"')) == ["Ring"]


@pytest.mark.parametrize(("old", "new", "reason"), [("/1", "/2", "schema"), ("approaches:", "ideas:", "approaches")])
def test_a_digest_that_breaks_its_schema_is_skipped(write, tmp_path, old, new, reason):
    write("digest.md", DIGEST.replace(old, new))
    (skipped,) = scan(["digest.md"], base=tmp_path).skipped
    assert reason in skipped.reason
