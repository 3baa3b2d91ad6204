"""An instrument is a workload and the one claim that it will judge."""

import importlib
import pkgutil
import re
from typing import NamedTuple, cast

from ghost_es.seats.local.rig import judge, workloads
from ghost_es.seats.local.rig.bench import FAILURES, Claim, Workload

WORKLOADS: dict[str, Workload] = {
    module.name: importlib.import_module(f"{workloads.__name__}.{module.name}").WORKLOAD
    for module in pkgutil.iter_modules(workloads.__path__)
}


class Instrument(NamedTuple):
    name: str
    claim: Claim

    @property
    def workload(self) -> Workload:
        return WORKLOADS[self.name]

    @classmethod
    def named_in(cls, method: str) -> "Instrument":
        name, claim = re.findall(r"Instrument: (\w+)/(\w+)", method)[0]
        return cls(name, cast(Claim, claim))

    def method(self) -> str:
        workload = self.workload
        if self.claim in FAILURES:
            baseline, confirms, refutes = workload.reference_name, "that count is above 0", "it is 0"
        else:
            refuted_under, confirmed_from = judge.thresholds(self.claim)
            baseline = f"the chosen design, or if that cannot be built here, {workload.reference_name}"
            confirms = f"the rejected design is at least {confirmed_from:g} times worse at the largest size reached"
            refutes = f"it is less than {refuted_under:g} times worse there; in between, the verdict is mixed"
        return (
            f"Instrument: {self.name}/{self.claim}\n"
            f"Experiment: build the design in Python, and give it up to {workload.sizes[-1]} {workload.data}.\n"
            f"Measure: {workload.metrics[self.claim].label}.\n"
            f"Baseline: {baseline}.\n"
            f"Confirms if: {confirms}.\n"
            f"Refutes if: {refutes}."
        )
