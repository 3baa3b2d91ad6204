"""What runs often, against an idle tick, in CPU time: the hook for a file, and a tick with a long, appraised queue."""

import json
import statistics
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from core import GHOST_ES, child, run, scripted_home
from homes import add_memory
from msgspec.structs import replace

from ghost_es.core import events as e
from ghost_es.storage.home import Home
from ghost_es.wiring import open_home

MEMORIES, BUGS, FILES, IDEAS, ROUNDS = 1000, 200, 300, 10_000, 21


def with_knowledge(folder: Path) -> Path:
    """Each bug and memory rests on one of the files; the last file has neither."""
    config = (home := scripted_home(folder)) / "ghost.toml"
    (source := folder / "source").mkdir()
    run(["git", "init", "--quiet", str(source)])
    config.write_text(config.read_text().replace("[build]", f'[build]\nsource = "{source}"'))
    workspace = open_home(Home(home))
    with closing(workspace.log.db):
        for number in range(MEMORIES):
            sections = {"What surprised": f"Lookup {number} was faster than the team had feared."}
            made_by = add_memory(workspace, f"Design {number}", sections, files=(f"{number % FILES}.py",))
        for number in range(BUGS):
            id, files, inputs = f"{number:08x}", (f"{number}.py",), e.BuildInputs(commit="0" * 40)
            bug = e.Bug(
                id=id, name=id, title=id, files=files, places=files, opened=files, inputs=inputs, tree_sha256=""
            )
            review = e.BugReviewed(id=id, reviewer="a model", is_real=True, reason="")
            workspace.log.append(e.BugFound(id=id, run=made_by, bug=bug), review)
    return home


def with_a_long_queue(folder: Path) -> Path:
    log = open_home(Home(home := scripted_home(folder))).log
    with closing(log.db), log.db:
        idea = next(each.event.idea for each in log.records() if isinstance(each.event, e.IdeaSeen))
        for number in range(IDEAS):
            key = f"{number:016x}"
            appraised = e.IdeaAppraised(key=key, kind="rejected", worth=number % 10, reason="", appraiser="a model")
            log.append(e.IdeaSeen(key=key, idea=replace(idea, key=key)), appraised)
    return home


def reading(home: Path, file: Path) -> list[object]:
    (call := file.with_suffix(".json")).write_text(json.dumps({"tool_input": {"file_path": str(file)}}))
    return ["sh", "-c", f'exec "$@" < {call}', "sh", *GHOST_ES, "--home", home, "hook"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        known, source = with_knowledge(Path(scratch, "known")), Path(scratch, "known/source")
        argvs = {
            "An idle tick in a small home": [*GHOST_ES, "--home", scripted_home(Path(scratch, "small")), "tick"],
            f"The same with {IDEAS:,} appraised ideas": [*GHOST_ES, "--home", with_a_long_queue(Path(scratch)), "tick"],
            "The hook, with a bug and memories to tell of": reading(known, source / "1.py"),
            "The hook, with nothing to say": reading(known, source / f"{FILES}.py"),
        }
        if "Open bug" not in run([*map(str, reading(known, source / "1.py"))]):
            sys.exit("The hook did not tell of the bug.")
        rounds = [[child(*argv)[0] for argv in argvs.values()] for _ in range(ROUNDS)]
        medians = [statistics.median(seconds) for seconds in zip(*rounds, strict=True)]
        for name, seconds in zip(argvs, medians, strict=True):
            print(f"{name}: {1000 * seconds:.0f} ms, {seconds / medians[0]:.2f} times")
