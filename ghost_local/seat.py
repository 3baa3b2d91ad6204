"""The seat that needs no account: a small model writes the design, and a fixed experiment measures it."""

import re
import shutil
from contextlib import suppress
from pathlib import Path

from ghost_es.core.errors import AttemptFailed, Declined
from ghost_es.core.idea import Idea
from ghost_es.core.text import one_line
from ghost_es.ports.models import Models
from ghost_es.ports.sandbox import Sandbox
from ghost_es.ports.seats import BuildTask, Seat
from ghost_es.storage.workspace import Workspace
from ghost_local import survey
from ghost_local.author import Author, Brief
from ghost_local.catalogue.bench import FAILURES
from ghost_local.instruments import Instrument
from ghost_local.mechanisms import called_for_by, without_denials
from ghost_local.products import product_in
from ghost_local.runtime import SmallModel

CATALOGUE = Path(__file__).parent / "catalogue"
FOR_THE_EXECUTOR_GATE = Instrument("arithmetic:money", "errors")
TRIES = 6


class LocalSeat(Seat):
    def __init__(self, workspace: Workspace, sandbox: Sandbox, models: Models) -> None:
        self._model = SmallModel(workspace, workspace.config.build)
        self._sandbox = sandbox
        self._reporter = workspace.reporter

    def prepare(self) -> None:
        self._model.prepare()

    def build(self, task: BuildTask) -> str:
        idea, self._model.budget = task.idea, task.budget
        instrument = Instrument.named_in(task.spec) if idea.key else FOR_THE_EXECUTOR_GATE
        instrument = instrument or survey.choose_instrument(idea, self._model, self._reporter)
        _copy_catalogue(instrument, task.directory / "catalogue")
        author = Author(self._model, self._sandbox, task, instrument)
        module, baseline = self._baseline(author, idea, instrument)
        self._reporter.note("writing the rejected design")
        author.write(Brief("rejected", idea.title, idea.sketch, idea.chosen, TRIES, module), task.last_failure)
        (task.directory / "baseline.txt").write_text(f"{baseline}\n", encoding="utf-8")
        (task.directory / "run.sh").write_text(
            f"#!/bin/sh\nexec python3 -S -m catalogue measure {instrument} {module}\n"
        )
        return "A model wrote the rejected design in rejected.py. It passed the control check in catalogue/."

    def _baseline(self, author: Author, idea: Idea, instrument: Instrument) -> tuple[str, str]:
        """The module to compare with, and what to call it. The catalogue's own comes first: a poor one flatters."""
        workload, name = instrument.workload, _name_of(idea.chosen)
        brief = Brief("chosen", name, idea.chosen.removeprefix(name).lstrip(".: "), idea.title, tries=1)
        if re.search(workload.reference_cue, name, re.IGNORECASE):
            return "reference", f"{workload.reference_name}, standing in for the chosen design"
        is_the_reference = re.search(workload.reference_cue, without_denials(idea.title), re.IGNORECASE)
        # A slip in the model's baseline would decide the verdict, so it writes one only if that can be checked.
        if (is_the_reference or called_for_by(name, brief.sketch)) and idea.chosen and instrument.is_a_benchmark:
            with suppress(AttemptFailed, Declined):
                self._write_chosen(author, brief)
                return "chosen", f"the chosen design ({name}), also written by the model"
        if is_the_reference and instrument.claim not in FAILURES:
            raise Declined(
                f"This seat has nothing to compare it with but {workload.reference_name}, which is its like."
            )
        if instrument.is_a_benchmark and _is_the_yardstick(name, idea):
            raise Declined(f"Its rejection compares it with {name}, which this seat could not build.")
        if not workload.reference:
            return "none", "none"
        return "reference", f"{workload.reference_name}, not the chosen design itself"

    def _write_chosen(self, author: Author, brief: Brief) -> None:
        if product := product_in(brief.title, brief.sketch, self._model):
            raise Declined(f"It can only be compared with {product}, which this seat does not have.")
        self._reporter.note("writing the chosen design, to compare it with")
        author.write(brief)


def _name_of(chosen: str) -> str:
    return one_line(chosen.partition("\n")[0].partition(". ")[0].partition(": ")[0], 80).rstrip(".")


def _is_the_yardstick(chosen: str, idea: Idea) -> bool:
    """Losing to a dict says nothing about "slower than a tree"."""
    rivals = " ".join(re.findall(r"\bthan\b([^.,;]*)", " ".join(idea.reasons).lower()))
    return bool(set(re.findall(r"\w{4,}", chosen.lower())) & set(re.findall(r"\w+", rivals)))


def _copy_catalogue(instrument: Instrument, target: Path) -> None:
    (target / "workloads").mkdir(parents=True)
    for source in (
        *CATALOGUE.glob("*.py"),
        CATALOGUE / "workloads/__init__.py",
        CATALOGUE / f"workloads/{instrument.module}.py",
    ):
        shutil.copyfile(source, target / source.relative_to(CATALOGUE))
