"""Homes filled straight through the log, for benchmarks that need many memories and no builds."""

import os
import time
from collections.abc import Mapping
from pathlib import Path

from ghost_es.core import events as e
from ghost_es.core.config import fingerprint
from ghost_es.core.idea import Idea
from ghost_es.provenance.marking import PROBLEM, body_sha256, file_name, render
from ghost_es.storage.home import Home
from ghost_es.storage.workspace import Workspace
from ghost_es.wiring import open_home


def empty_home(folder: Path, config: str = "") -> Workspace:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "ghost.toml").write_text(config)
    workspace = open_home(Home(folder))
    workspace.log.db.pragma("synchronous", "OFF")
    return workspace


def add_memory(
    workspace: Workspace,
    title: str,
    sections: Mapping[str, str],
    verdict: e.Verdict = "confirmed",
    problem: str = "",
    files: tuple[str, ...] = (),
) -> str:
    """Returns its run."""
    key = fingerprint(title, workspace.log.head()[0])
    lead = f"{PROBLEM} {problem}" if problem else "A benchmark's."
    run, text = f"20260101-{key[:8]}", render(title, {}, lead, sections)
    path = workspace.sink / file_name(title, run)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    file, step = workspace.home.file(path), {"key": key, "run": run}
    idea = {"source": "", "line": 1, "approach": "", "reasons": (), "chosen": "", "problem": "", "date": "2026-01-01"}
    draft = e.Draft(file=file, body_sha256=body_sha256(text), makers="", distiller="")
    workspace.log.append(
        e.IdeaSeen(key=key, idea=Idea(key=key, title=title, sketch=title, verdict="kill", **idea)),
        e.RunStarted(**step, cap_micros=0),
        e.BuildReused(**step),
        e.EvidenceReused(**step),
        e.MemoryDistilled(**step, title=title, draft=draft),
        e.MemoryEmitted(**step, memory=file, verdict=verdict, level="measured", files=files),
    )
    return run


def sections_from(written: Mapping[str, str]) -> dict[str, str]:
    names = {"What surprised": "surprise", "Technique emerged": "technique", "Transfers to": "transfers"}
    return {heading: written[field] for heading, field in names.items()}


def wall_ms(action, times: int) -> float:
    """The median."""
    took = []
    for _ in range(times):
        started = time.perf_counter()
        action()
        took.append((time.perf_counter() - started) * 1000)
    return sorted(took)[times // 2]


def quietly(*argv: object) -> None:
    if code := os.spawnv(os.P_WAIT, "/bin/sh", ["sh", "-c", '"$@" >/dev/null', "sh", *map(str, argv)]):
        raise SystemExit(f"{argv} exited with {code}")
