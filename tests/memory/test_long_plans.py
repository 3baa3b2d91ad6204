"""What in a plan can bring an idea back. There is no embedding model here, so matching is by keyword."""

from pathlib import PurePath
from types import SimpleNamespace

import pytest
from workshop import digest

from ghost_es.core.progress import Reporter
from ghost_es.intake.plans import written_together
from ghost_es.memory.rejections import corpus, shortlist
from ghost_es.memory.rejections.check import check
from ghost_es.memory.rejections.judge import judge
from ghost_es.storage.workspace import without_a_home
from ghost_es.wiring import Wiring

KAFKA = "Publish each order to a Kafka topic through a broker cluster"
PLAN = "# Plan\n\n" + "".join(f"Repaint page {number} of the handbook.\n\n" for number in range(60))


@pytest.fixture
def team(tmp_path):
    def team(documents=None):
        for name, text in {"docs/12-order-feed.txt": digest("Kafka topic", sketch=KAFKA), **(documents or {})}.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        corpus.refresh(workspace := without_a_home(tmp_path, ["docs"], Reporter()))
        return workspace

    return team


def warnings(workspace, text, document=None):
    return [match.title for match in check(workspace, Wiring(workspace), PLAN + text, document=document).matches]


def test_only_a_sentence_that_proposes_the_idea_is_a_match(team):
    workspace, lower = team(), KAFKA[0].lower() + KAFKA[1:]
    proposing = [
        f"{KAFKA}.",
        f"We do not need a table; just {lower}.",
        f"## Non-goals\n\nNone.\n\n## Steps\n\n{KAFKA}.",
    ]
    others = [
        f"```\n{KAFKA}\n```",
        f"    {KAFKA}",
        f"<!-- {KAFKA} -->",
        "Edit `publish/order/kafka/topic/broker_cluster.ts`.",
        f"We will not {lower}.",
        f"Write a row instead of trying to {lower}.",
        f"## 4. Alternatives considered\n\n### A broker\n\n{KAFKA}.",
        f"**Out of scope:**\n\n- {KAFKA}.",
    ]

    assert [text for text in proposing + others if warnings(workspace, text)] == proposing


def test_a_line_that_stands_in_every_plan_is_no_match(team, tmp_path):
    workspace = team({f"plans/{name}.md": f"{KAFKA}.\n" for name in ("alpha", "beta", "gamma")})

    assert warnings(workspace, f"{KAFKA}.", tmp_path / "plans/delta.md") == []
    assert warnings(workspace, f"{KAFKA} at night.", tmp_path / "plans/delta.md") == ["Kafka topic"]


def test_a_plan_never_matches_the_documents_that_were_written_with_it(team, tmp_path):
    workspace = team()

    assert warnings(workspace, KAFKA, tmp_path / "plans/12-order-feed.md") == []
    assert warnings(workspace, KAFKA, tmp_path / "plans/31-order-feed.md") == ["Kafka topic"]


@pytest.mark.parametrize(
    ("one", "other", "together"),
    [
        ("specs/004-feed/plan.md", "specs/004-feed/research.md", True),
        ("specs/004-feed/plan.md", "specs/005-feed/research.md", False),
        ("specs/order-feed.spec.md", "notes/order-feed.brainstorm.md", True),
        ("plans/2026-03-02-order-feed-plan.md", "notes/2025-01-09-order-feed.md", False),
        ("adr/0001.md", "adr/0002.md", False),
        ("plans/kafka.md", "docs/kafka.md", False),
        ("docs/plan.md", "docs/storage.md", False),
    ],
)
def test_siblings_are_told_by_their_names(one, other, together):
    assert written_together(PurePath(one), PurePath(other)) == together


def test_a_judge_reads_as_many_ideas_as_fit_in_one_call_and_names_the_paragraph(team):
    workspace = team({f"docs/{n}.txt": digest(f"Mirror {n}", sketch=f"Copy handbook page {n} away") for n in range(30)})
    candidates = shortlist.nearest(
        workspace, f"Start here with page 3 of the handbook.\n\n{PLAN}", None, for_a_judge=True
    )
    asked = []

    def judged(room):
        model = SimpleNamespace(prompt_chars=room, answer=lambda ask: asked.append(ask) or "same 12 P1")
        (said,) = judge(model, candidates)
        return said

    roomy = judged(100_000)
    cramped = judged(len(asked[0].prompt) - 1)

    assert len(roomy) == 31 > len(cramped) > shortlist.SHORTLIST
    assert [each for each in roomy.values() if each.judgement == "same"] == [("same", asked[0].facts["paragraphs"][0])]
