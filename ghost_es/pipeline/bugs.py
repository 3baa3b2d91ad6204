"""Bugs that a builder reports in the team's own code. Each must be proved by its script, and then by the reviewer."""

import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from ghost_es import prompts
from ghost_es.core import english
from ghost_es.core import events as e
from ghost_es.core.config import fingerprint, seconds
from ghost_es.core.errors import AttemptFailed, GhostError, SourceGone
from ghost_es.core.text import keep_ends, one_line, printable, redact
from ghost_es.pipeline import Run, team_code
from ghost_es.pipeline.rerun import Experiment
from ghost_es.pipeline.rerun.sources import BUGS, sources
from ghost_es.ports.models import Models, without_reasoning
from ghost_es.ports.sandbox import Sandbox, Supplier
from ghost_es.projections.bugs import BugState
from ghost_es.storage.files import is_plain_file, plain_files, tree_sha256, write_atomically
from ghost_es.storage.scratch import remove_tree, scratch_folder

REPORT, SCRIPT, OUTPUT = "bug.md", "repro.sh", "output.txt"
MAX_BUGS, MAX_TRIED = 5, 10  # in one run
MAX_FILES, MAX_BYTES, MAX_REPORT_CHARS, MAX_OUTPUT_CHARS = 50, 1_000_000, 6000, 3000
MAX_CODE_CHARS, MAX_SCRIPT_CHARS = 16_000, 8000
SAME_TITLE_FROM = 0.8  # of the words of both


def prove_bugs(run: Run, sandbox: Sandbox, supplier: Supplier) -> None:
    """It costs nothing, and doing it again after a crash finds none twice."""
    history = run.history
    build = run.home.path(history.build.path) if history.build else run.workdir
    if not (history.inputs and history.inputs.commit and (folders := [*islice(_reported(build), MAX_TRIED)])):
        return
    supplies, timeout_s = supplier.supplies(history.inputs, None), seconds(run.config.build.timeout)
    with run.reporter.step("Proving the bugs that it reported"):
        for folder in folders:
            if sum(each.run == run.id for each in run.state.bugs.all()) >= MAX_BUGS:
                break
            try:
                with scratch_folder() as copy:
                    _take(folder, copy)
                    _prove(run, folder.name, Experiment(sandbox, copy, supplies, timeout_s), supplier)
            except AttemptFailed as why:
                run.reporter.note(f"{one_line(folder.name, 60)} is left out: {one_line(str(why))}")


def _reported(build: Path) -> Iterator[Path]:
    folders = [] if (build / BUGS).is_symlink() else sorted(build.glob(f"{BUGS}/*"))
    return (folder for folder in folders if not folder.is_symlink() and is_plain_file(folder / REPORT))


def _take(folder: Path, copy: Path) -> None:
    """Its plain files alone, so that nothing leads out of it, and its script cannot lean on the rejected design."""
    files = [*islice(plain_files(folder), MAX_FILES + 1)]
    if len(files) > MAX_FILES or sum(file.stat().st_size for file in files) > MAX_BYTES:
        raise AttemptFailed(f"It has more than {MAX_FILES} files or 1 MB.")
    for file in (file for file in files if file != folder / OUTPUT):  # which we write, so no proof may rest on it
        content = file.read_bytes()
        with suppress(UnicodeDecodeError):
            content = redact(content.decode()).encode()
        write_atomically(target := copy / file.relative_to(folder), content)
        target.chmod(0o755 if file.stat().st_mode & 0o100 else 0o644)


def _prove(run: Run, name: str, script: Experiment, supplier: Supplier) -> None:
    inputs, folder = run.history.inputs, script.directory
    assert inputs and inputs.commit
    report = printable((folder / REPORT).read_text(errors="replace"))[:MAX_REPORT_CHARS].strip()
    title = one_line(re.sub(r"(?i)^[#* ]*(?:title:)?|\*+$", "", report.partition("\n")[0]), 160)
    tree = Path(script.supplies.env["GHOST_SOURCE"])
    places = [*dict.fromkeys(filter(None, (team_code.place_in(tree, s) for s in re.findall(r"`([^`\n]+)`", report))))]
    with supplier.watching(script.supplies) as opened:
        output = sighting(script)
    if not (output and sighting(script)):
        raise AttemptFailed("Its script did not say bug=present twice.")
    if _says_present_of_nothing(script):
        raise AttemptFailed("Its script says bug=present even without the team's code.")
    code = "\n".join(sources(folder).scripts.values())
    files = tuple(dict.fromkeys(file for file, _, _ in places)) or team_code.used_by(code, opened.files, tree)
    if not (title and files):
        raise AttemptFailed("Its report needs a title, and a file of the team's in backticks.")
    id = fingerprint(sorted(files), english.letters(title))[:10]
    if known := next((each for each in run.state.bugs.all() if _is_the_same(each.bug, name, title, files)), None):
        if known.status in ("fixed", "broken") and known.tested_at != inputs.commit:
            run.log.append(e.BugRetested(id=known.bug.id, commit=inputs.commit, status="open", reason=""))
        raise AttemptFailed(f"It is known already, as {known.bug.id}.")
    write_atomically(folder / REPORT, f"{report}\n")
    write_atomically(folder / OUTPUT, keep_ends(output, MAX_OUTPUT_CHARS))
    kept = run.home.kept_out_of_git(run.home.bugs) / id
    remove_tree(kept)  # what a crash left, which no event names
    shutil.copytree(folder, kept)
    bug = e.Bug(
        id=id,
        name=one_line(name, 100),
        title=title,
        files=files,
        places=tuple(_written(*place) for place in places) or files,
        opened=opened.files,
        inputs=inputs,
        tree_sha256=tree_sha256(kept),
    )
    run.log.append(e.BugFound(id=id, run=run.id, bug=bug))


def sighting(script: Experiment) -> str | None:
    """All that a bug's script printed, if it says that the bug is present. Raises AttemptFailed if it cannot tell."""
    with script.on_a_copy() as copy:
        output = copy.output_of(SCRIPT)
    last_line = output.strip().rpartition("\n")[2].strip()
    if last_line not in ("bug=present", "bug=absent"):
        raise AttemptFailed(f"{SCRIPT} did not end with bug=present or bug=absent.")
    return output if last_line == "bug=present" else None


def _says_present_of_nothing(script: Experiment) -> bool:
    with scratch_folder() as empty, suppress(AttemptFailed):
        given, source = script.supplies, Path(script.supplies.env["GHOST_SOURCE"])
        readable = (empty, *(path for path in given.readable if path != source))
        without = replace(given, readable=readable, env=given.env | {"GHOST_SOURCE": str(empty)})
        return bool(sighting(script._replace(supplies=without)))
    return False


def _is_the_same(known: e.Bug, name: str, title: str, files: tuple[str, ...]) -> bool:
    """One in other words is for the reviewer to recognise."""
    ours, theirs = english.content(title), english.content(known.title)
    is_alike = english.share_within(ours | theirs, ours & theirs) >= SAME_TITLE_FROM
    return not set(files).isdisjoint(known.files) and (is_alike or (name == known.name and not ours.isdisjoint(theirs)))


def _written(file: str, first: int, last: int) -> str:
    if last > first:
        return f"{file}:{first}-{last}"
    return f"{file}:{first}" if first else file


def review_bugs(run: Run, models: Models, supplier: Supplier) -> None:
    """Those of earlier runs too, if the reviewer was down then. Its trouble never spoils a run."""
    config = run.config.reviewer
    waiting = [each for each in reversed(run.state.bugs.listed("open")) if each.awaits_review][:MAX_TRIED]
    if not (config and waiting):
        return
    try:
        with run.reporter.step("Having the bugs reviewed"):
            model = models.get(config, run.budget("bug"))
            for each in waiting:
                if facts := _facts(run, each, supplier, model.prompt_chars):
                    is_real, reason = None, "The reviewer would not say."
                    with suppress(AttemptFailed):
                        is_real, reason = _opinion(model.answer(prompts.ask("bug", "bug", **facts)))
                    reviewed = e.BugReviewed(id=each.bug.id, reviewer=config.identity, is_real=is_real, reason=reason)
                    run.log.append(reviewed)
                    run.reporter.note(one_line(f"{each.bug.title}: {'real' if is_real else reason}", 200))
    except GhostError as fault:
        run.reporter.warn(f"The bugs stay unreviewed until the next run. {one_line(str(fault))}")


def _facts(run: Run, state: BugState, supplier: Supplier, room: int) -> dict[str, object] | None:
    bug, bugs, source = state.bug, run.state.bugs, None
    with suppress(SourceGone):
        source = supplier.source(state.present_at)
    if not source or tree_sha256(folder := run.home.bugs / bug.id) != bug.tree_sha256:
        return None
    texts = sources(folder).texts
    report, output = texts.pop(REPORT, ""), texts.pop(OUTPUT, "")
    script = keep_ends("\n".join(f"--- {name}\n{text}" for name, text in texts.items()), MAX_SCRIPT_CHARS)
    earlier = (each for each in bugs.listed() if each.opened_seq < state.opened_seq and each.status != "fixed")
    return {
        "report": report,
        "script": script,
        "output": output,
        "code": team_code.excerpts(source.tree, bug.places, f"{report} {script}", min(MAX_CODE_CHARS, room // 2)),
        "known": [each.bug.title for each in earlier if not set(each.bug.files).isdisjoint(bug.files)][:20],
    }


def _opinion(answer: str) -> tuple[bool | None, str]:
    """Whether it is real. Any doubt in the first words leaves it unreviewed."""
    said = redact(without_reasoning(answer))
    if re.match(r"(?im)\W*real[*`]*(?:\s*$|[.:]|, (?:since|because|as)\b| [-–—] )", said):
        return True, ""
    return (False if re.match(r"(?i)\W*(?:no|not real|not a bug)\b", said) else None), one_line(said, 600)
