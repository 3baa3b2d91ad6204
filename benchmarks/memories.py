"""Builds a set of rejected designs with any seat and distiller, and counts how good the memories are.

    memories.py build SET HOME      one attempt at each design, with the seat in HOME's ghost.toml or the local one
    memories.py imagine SET HOME    the control: HOME's distiller writes six sections from the rejection alone
    memories.py count HOME LABELS   the counts, given labels for what is in HOME/to-label

`build` and `imagine` leave one file for each memory in HOME/to-label, with all that is needed to judge it. LABELS is:
{"build": {"07": {"valid": true, "true": true, "verdict_right": true, "new": false}, ...}, "imagine": {...}}
"""

import json
import statistics
import sys
import time
from pathlib import Path
from typing import Any

import yaml

from ghost_es.backlog.sync import sync
from ghost_es.pipeline.distil.sections import SECTIONS
from ghost_es.pipeline.rerun.sources import sources
from ghost_es.schedule.tick import run_now
from ghost_es.storage.home import Home
from ghost_es.storage.workspace import Workspace
from ghost_es.wiring import Wiring, open_home
from ghost_local.runtime import Ask, SmallModel

Design = dict[str, Any]
LABELS = ("valid", "true", "verdict_right", "new")


def home_with(designs: dict[str, Design], folder: Path) -> Workspace:
    (folder / "docs").mkdir(parents=True, exist_ok=True)
    (folder / "to-label").mkdir(exist_ok=True)
    if not (config := folder / "ghost.toml").exists():
        config.write_text('[build]\nseat = "local"\n[expand]\nprovider = "local"\n[distil]\nprovider = "local"\n')
    for number, design in designs.items():
        title, _, sketch = design["chosen"].partition(": ")
        rejected = {"title": design["title"], "sketch": design["sketch"], "refutations": [design["reason"]]}
        approaches = [
            {"id": "A", "verdict": "chosen", "title": title, "sketch": sketch},
            {"id": "B", "verdict": "kill", **rejected},
        ]
        digest = {"schema": "brainstorm-digest/1", "problem": design["problem"], "approaches": approaches}
        (folder / "docs" / f"design-{number}.md").write_text(f"---\n{yaml.safe_dump(digest)}---\n")
    return open_home(Home(folder))


def rejection(design: Design) -> str:
    return "\n".join(f"{field}: {design[field]}" for field in ("problem", "title", "sketch", "reason", "chosen"))


def build(designs: dict[str, Design], workspace: Workspace) -> None:
    keys = {Path(idea.source).stem[-2:]: idea.key for idea in sync(workspace).ideas}
    saved = workspace.home.root / "outcomes.json"
    outcomes = json.loads(saved.read_text()) if saved.exists() else {}
    for number in sorted(designs.keys() - outcomes.keys()):
        started = time.monotonic()
        outcome = run_now(workspace, Wiring(workspace), keys[number])
        took_s = round(time.monotonic() - started)
        print(number, designs[number]["title"], outcome.outcome, f"{took_s} s", outcome.reason, sep=" | ", flush=True)
        if outcome.outcome in ("aborted", "waiting", "gated", "paused"):
            sys.exit("Mend that, and run this again to carry on.")
        outcomes[number] = {"outcome": outcome.outcome, "seconds": took_s, "reason": outcome.reason}
        saved.write_text(json.dumps(outcomes, indent=1))
        if outcome.memory:
            ghost = workspace.home.ghosts / str(outcome.run)
            parts = {"rejection": rejection(designs[number]), "memory": Path(outcome.memory).read_text()}
            parts |= {"evidence": (ghost / "evidence.txt").read_text(), **sources(ghost / "build").scripts}
            packet = "\n".join(f"===== {name}\n{text}" for name, text in parts.items())
            (workspace.home.root / "to-label" / f"build-{number}.txt").write_text(packet)


def imagine(designs: dict[str, Design], workspace: Workspace) -> None:
    grammar = "root ::= " + " ".join(rf'"## {name}\n" [^\n.]{{20,}} ".\n"' for name in SECTIONS)
    model = SmallModel(workspace, workspace.config.distil)
    for number, design in designs.items():
        prompt = (
            f"This design was rejected.\n{rejection(design)}\n\nWrite what building it would teach, a sentence under "
            f"each of these headings: {', '.join(SECTIONS)}."
        )
        memory = model.answer(Ask(prompt=prompt, grammar=grammar, max_tokens=300))
        packet = f"===== rejection\n{rejection(design)}\n===== memory\n{memory}"
        (workspace.home.root / "to-label" / f"imagine-{number}.txt").write_text(packet)


def count(folder: Path, labels: dict[str, dict[str, dict[str, bool]]]) -> None:
    outcomes = list(json.loads((folder / "outcomes.json").read_text()).values())
    for ending in ("declined", "failed", "emitted"):
        print(f"{ending}: {sum(each['outcome'] == ending for each in outcomes)} of {len(outcomes)}")
    print("median seconds a ghost:", statistics.median(o["seconds"] for o in outcomes if o["outcome"] == "emitted"))
    for kind, judged in labels.items():
        for label in LABELS:
            if votes := [each[label] for each in judged.values() if label in each]:
                print(f"{kind}, {label}: {sum(votes)} of {len(votes)}")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["build" | "imagine" as action, set_file, home]:
            listed = {f"{n:02}": each for n, each in enumerate(yaml.safe_load(Path(set_file).read_text()), start=1)}
            (build if action == "build" else imagine)(listed, home_with(listed, Path(home)))
        case ["count", home, labels_file]:
            count(Path(home), json.loads(Path(labels_file).read_text()))
        case _:
            sys.exit(__doc__)
