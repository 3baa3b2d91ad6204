"""One run of a ghost's script, offline."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, cast, get_args

from ghost_es.core import events as e
from ghost_es.core.errors import AttemptFailed
from ghost_es.core.text import printable, redact
from ghost_es.pipeline.build import require_space
from ghost_es.pipeline.rerun.evidence import measured_lines, verdict_in
from ghost_es.ports.sandbox import Sandbox, Supplies
from ghost_es.storage.files import copy_tree, is_plain_file, write_atomically
from ghost_es.storage.scratch import scratch_folder

MAX_EVIDENCE_BYTES = 4 << 20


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
