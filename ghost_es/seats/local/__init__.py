"""The seat that needs no account: a small model writes the design, and a rig that it cannot touch measures it."""

import re
import shutil
from contextlib import suppress
from pathlib import Path

from ghost_es.errors import AttemptFailed, Declined
from ghost_es.idea import Idea
from ghost_es.models import Model
from ghost_es.progress import Reporter
from ghost_es.sandbox.jail import Jail
from ghost_es.seats import Job
from ghost_es.seats.local import survey
from ghost_es.seats.local.author import Author, Brief
from ghost_es.seats.local.instruments import Instrument
from ghost_es.seats.local.rig.bench import FAILURES
from ghost_es.text import one_line

RIG = Path(__file__).with_name("rig")
RIG_CORE = ("__init__.py", "__main__.py", "bench.py", "judge.py", "workloads/__init__.py")
TRIES, BASELINE_TRIES = 3, 1  # a baseline has the reference to fall back on


class LocalSeat:
    trial_method = Instrument("arithmetic", "errors").method()

    def __init__(self, model: Model, jail: Jail, reporter: Reporter) -> None:
        self._model = model
        self._jail = jail
        self._reporter = reporter

    def prepare(self) -> None:
        self._model.prepare()

    def method(self, idea: Idea) -> str:
        return survey.choose_instrument(idea, self._model).method()

    def build(self, job: Job) -> str:
        idea, instrument = job.idea, Instrument.named_in(job.method)
        _copy_rig(instrument, job.directory / "rig")
        author = Author(self._model, self._jail, job, instrument)
        self._reporter.note("writing the rejected design")
        code = author.write(Brief("rejected", idea.title, idea.sketch, idea.chosen, TRIES), job.last_failure)
        module, baseline = self._baseline(author, job, instrument, code)
        (job.directory / "baseline.txt").write_text(f"{baseline}\n", encoding="utf-8")
        (job.directory / "run.sh").write_text(f"#!/bin/sh\nexec python3 -S -m rig measure {instrument} {module}\n")
        return f"The rejected design, as built in rejected.py and run by a test rig:\n{code}"

    def _baseline(self, author: Author, job: Job, instrument: Instrument, rejected_code: str) -> tuple[str, str]:
        """The module to compare with, and what to call it. The rig's own is preferred: a poor baseline flatters."""
        idea, workload, name = job.idea, instrument.workload, _name_of(job.idea.chosen)
        if re.search(workload.reference_cue, name, re.IGNORECASE):
            return "reference", f"{workload.reference_name}, the rig's version of the chosen design"
        if idea.chosen and instrument.claim not in FAILURES and not survey.product_needed(name, self._model):
            self._reporter.note("writing the chosen design, to compare it with")
            brief = Brief("chosen", name, idea.chosen.removeprefix(name).lstrip(".: "), idea.title, BASELINE_TRIES)
            with suppress(AttemptFailed, Declined):
                if author.write(brief) != rejected_code:
                    return "chosen", f"the chosen design ({name}), also written by the model"
        return "reference", f"{workload.reference_name}, not the chosen design itself"


def _name_of(chosen: str) -> str:
    return one_line(chosen.partition("\n")[0].partition(". ")[0].partition(": ")[0], 80).rstrip(".")


def _copy_rig(instrument: Instrument, target: Path) -> None:
    (target / "workloads").mkdir(parents=True)
    for name in (*RIG_CORE, f"workloads/{instrument.name}.py"):
        shutil.copyfile(RIG / name, target / name)
