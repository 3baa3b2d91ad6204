"""Puts drafts that are known to be true or false to a home's reviewer, one at a time. Usage: GHOSTS HOME [ROUND]

Each folder in GHOSTS has document.*, plan.md, build/, evidence.txt, source.json with the idea's title, and
drafts/true-N.md and false-N.md. A ROUND takes one draft of each ghost, so that a reviewer with a memory cannot compare.
A home with no reviewer measures the rules alone.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from ghost_es.core.events import Plan
from ghost_es.core.idea import Idea
from ghost_es.money.budget import budget_for
from ghost_es.pipeline.distil.material import Grounds, Material
from ghost_es.pipeline.rerun.evidence import verdict_in
from ghost_es.pipeline.rerun.sources import sources
from ghost_es.pipeline.review.reviewer import reviewer_for
from ghost_es.pipeline.review.submission import Submission
from ghost_es.storage.home import Home
from ghost_es.storage.workspace import Workspace
from ghost_es.wiring import Wiring, open_home


def faults_in(draft: Path, workspace: Workspace) -> list[str]:
    ghost = draft.parents[1]
    title, evidence = json.loads((ghost / "source.json").read_text())["title"], (ghost / "evidence.txt").read_text()
    blank = dict.fromkeys(("key", "source", "approach", "sketch", "chosen", "problem", "date"), "")
    idea = Idea(title=title, line=1, reasons=(), verdict="kill", **blank)
    plan = Plan(text=(ghost / "plan.md").read_text(), seat="", expander="")
    grounds = Grounds(
        rejection=title,
        spec=plan.text,
        transcript="",
        evidence=evidence,
        verdict=verdict_in(evidence),
        document=next(ghost.glob("document.*")).read_text(),
        code=sources(ghost / "build").texts,
    )
    reviewer = reviewer_for(workspace, Wiring(workspace), budget_for(workspace, "benchmark", "review"), "benchmark")
    submission = Submission(draft.read_text(), Material(idea, plan, grounds), ())
    submission.validate(reviewer)
    if submission.is_beside_the_point:
        print("   (beside the point, which is no fault of the draft)")
    return [*map(str, submission.findings)]


if __name__ == "__main__":
    ghosts, home, *chosen = sys.argv[1:]
    tally: Counter[str] = Counter()
    for number, ghost in enumerate(sorted(Path(ghosts).iterdir())):
        drafts = sorted(ghost.glob("drafts/*.md"))
        for draft in [drafts[(number + int(chosen[0])) % len(drafts)]] if chosen else drafts:
            faults = faults_in(draft, open_home(Home(Path(home))))
            tally[f"{draft.stem.partition('-')[0]} drafts {'stopped' if faults else 'passed'}"] += 1
            print(ghost.name, draft.stem, *faults or ["passed"], sep=" | ", flush=True)
    print(dict(tally))
