"""Stage 3: the pipeline runs the experiment itself, twice. Only that output is evidence."""

import platform
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, cast, get_args

from ghost_es.core import events as e
from ghost_es.core.config import seconds
from ghost_es.core.errors import AttemptFailed
from ghost_es.core.text import one_line, printable, redact
from ghost_es.pipeline import Run, team_code
from ghost_es.pipeline.build import require_space
from ghost_es.pipeline.rerun.evidence import doubts_about, measured_lines, remarks, verdict_in
from ghost_es.pipeline.rerun.sources import sources, without_comments
from ghost_es.ports.sandbox import Sandbox, Supplier, Supplies
from ghost_es.storage.files import is_plain_file, tree_sha256, write_atomically
from ghost_es.storage.scratch import copy_tree, scratch_folder

MAX_EVIDENCE_BYTES = 4 << 20
TEAM_CODE_CHARS = 14_000
# By the commands that start it: a runtime's name, and how to ask for its version.
RUNTIMES = {
    r"python3?|pytest": ("Python", "python3 --version"),
    r"node|npx|tsx": ("Node", "node --version"),
    "deno": ("Deno", "deno --version"),
    "bun": ("Bun", "bun --version"),
    "go": ("Go", "go version"),
    "cargo|rustc": ("Rust", "rustc --version"),
    "javac?": ("Java", "java -version"),
    "ruby": ("Ruby", "ruby --version"),
    "php": ("PHP", "php --version"),
    r"gcc|g\+\+": ("GCC", "gcc -dumpfullversion"),
}
_AS_A_COMMAND = (
    r"(?m)(?:^|[;&|({{]|\b(?:exec|env|then|do|time|timeout \w+))\s*(?:\w+=\S*\s+)*(?:#?[!/]\S*/)?(?:{})(?=\s)"
)


def rerun(run: Run, sandbox: Sandbox, supplier: Supplier) -> None:
    if run.history.evidence:
        run.log.append(e.EvidenceReused(key=run.key, run=run.id))
        return
    supplies = supplier.supplies(run.history.inputs or e.BuildInputs(), run.plan.document)
    experiment = Experiment(sandbox, run.home.path(run.build.path), supplies, seconds(run.config.build.timeout))
    file, again = run.directory / "evidence.txt", run.directory / "evidence-again.txt"
    with run.reporter.step("Running the experiment, offline"):
        with supplier.watching(supplies) as opened:
            verdict = experiment.run(file)
        output = file.read_text(encoding="utf-8")
        for line in [*measured_lines(output)[-10:], f"verdict={verdict}"]:
            run.reporter.note(one_line(line, 160))
        scripts = sources(experiment.directory).scripts
        doubts = doubts_about(output, scripts)
        second_verdict = None
        with suppress(AttemptFailed):
            second_verdict = experiment.run(again)
        if second_verdict != verdict:
            doubts.append(f"The first run came out {verdict}, and the second {second_verdict or 'failed'}.")
        for doubt in doubts:
            run.reporter.note(f"weak evidence: {doubt}")
    files, shown = tuple[str, ...](), ""
    if tree := supplies.env.get("GHOST_SOURCE"):
        code = "\n".join(scripts.values())
        files = team_code.used_by(code, opened.files, Path(tree))
        shown = team_code.excerpts(Path(tree), files, code, TEAM_CODE_CHARS)
    level: e.EvidenceLevel = "simulated" if remarks("simulates", output) else "measured"
    evidence = e.Evidence(
        file=run.home.file(file),
        tree_sha256=tree_sha256(experiment.directory),
        verdict=verdict if second_verdict == verdict else "inconclusive",
        platform=", ".join([f"{platform.system()} {platform.machine()}", *_runtimes(experiment, scripts)]),
        level="weak" if doubts else level,
        doubts=tuple(doubts),
        second_run=run.home.file(again) if second_verdict else None,
        files=files,
        opened=opened.files,
        team_code=run.save("team-code.txt", shown) if shown else None,
        runs_disagree=second_verdict != verdict,
    )
    run.log.append(e.EvidenceMeasured(key=run.key, run=run.id, evidence=evidence))


class Experiment(NamedTuple):
    sandbox: Sandbox
    directory: Path
    supplies: Supplies
    timeout_s: int

    def run(self, evidence_file: Path) -> e.Verdict:
        """A builder's failure never confirms a rejection: with no measurement or no verdict, the attempt fails."""
        output = self.output_of("run.sh", evidence_file)
        if not measured_lines(output):
            raise AttemptFailed("run.sh measured nothing: it printed no name=value line.")
        if (verdict := verdict_in(output)) not in get_args(e.Verdict):
            raise AttemptFailed("run.sh did not end with verdict=confirmed, refuted, mixed or inconclusive.")
        return cast(e.Verdict, verdict)

    def output_of(self, script: str, kept_in: Path | None = None) -> str:
        """Raises AttemptFailed unless it ends by itself, with 0."""
        if not is_plain_file(self.directory / script):
            raise AttemptFailed(f"The build left no {script}.")
        finished = self.sandbox.run(
            [*_interpreter(self.directory / script), script],
            workdir=self.directory,
            timeout_s=self.timeout_s,
            supplies=self.supplies,
            max_output_bytes=MAX_EVIDENCE_BYTES,
            errors_apart=True,  # or a progress bar would be glued to the next result
        )
        streams = (_as_on_a_screen(stream.decode(errors="replace")) for stream in (finished.errors, finished.output))
        output = redact(printable("".join(streams)))
        if kept_in:
            write_atomically(kept_in, output)
        if finished.stopped:
            raise AttemptFailed(f"{script} was stopped at its {finished.stopped} limit.")
        if finished.code:
            require_space(self.directory)
            raise AttemptFailed(f"{script} exited with code {finished.code}: {redact(finished.last_line)}")
        return output

    @contextmanager
    def on_a_copy(self) -> Iterator["Experiment"]:
        """So that running it again changes nothing that the log has a hash of."""
        with scratch_folder() as folder:
            copy_tree(self.directory, folder / "copy")
            yield self._replace(directory=folder / "copy")


def _as_on_a_screen(text: str) -> str:
    """Of a line that was drawn over, only the last drawing. One that was waiting to be drawn over is no result."""
    lines = [line.rpartition("\r")[2] for line in re.split(r"\r*\n", text)]
    return "".join(f"{line}\n" for line in (lines if lines[-1] else lines[:-1]))


def _interpreter(script: Path) -> list[str]:
    """Builders often forget chmod, so the first line is honoured without it."""
    with script.open("rb") as file:
        first_line = printable(file.readline(200).decode(errors="replace"))
    named = first_line[2:].split() if first_line.startswith("#!") else []
    # Through env, so that a missing interpreter is the build's failure rather than the machine's.
    return ["env", *(named or ["bash" if shutil.which("bash", path="/usr/bin:/bin") else "sh"])]


def _runtimes(experiment: Experiment, scripts: Mapping[str, str]) -> Iterator[str]:
    """Those that run.sh starts, itself or through a script that it names, at the versions that a ghost finds."""
    first = without_comments(scripts.get("run.sh", ""))
    lines = [first]
    for name, text in scripts.items():
        if name.rpartition("/")[2] in first:
            lines.append(without_comments(text) if name.endswith(".sh") else text.partition("\n")[0])
    started = "\n".join(lines) + "\n"
    for commands, (name, asking) in RUNTIMES.items():
        if re.search(_AS_A_COMMAND.format(commands), started):
            with scratch_folder() as folder:
                asked = experiment.sandbox.run(
                    ["env", *asking.split()], workdir=folder, timeout_s=30, supplies=experiment.supplies
                )
            if not asked.code and (version := re.search(r"\d+(?:\.\d+)+", asked.text)):
                yield f"{name} {version[0]}"
