"""An instrument is a workload and the one claim that it will judge."""

import importlib
import pkgutil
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
    about_growth: bool = False  # the claim is that it gets worse with size

    @property
    def workload(self) -> Workload:
        return WORKLOADS[self.name]

    @classmethod
    def named_in(cls, method: str) -> "Instrument":
        name, claim, *growth = method.splitlines()[0].split()[1:]
        return cls(name, cast(Claim, claim), bool(growth))

    def __str__(self) -> str:
        return f"{self.name} {self.claim}{' growth' if self.about_growth else ''}"

    def method(self) -> str:
        workload = self.workload
        if self.claim in FAILURES:
            baseline, confirms, refutes = workload.reference_name, "that count is above 0", "it is 0"
        else:
            refuted_under, confirmed_from = judge.thresholds(self.claim)
            baseline = f"the chosen design, or if that cannot be built here, {workload.reference_name}"
            confirms = f"the rejected design is at least {confirmed_from:g} times worse at the largest size reached"
            refutes = f"it is less than {refuted_under:g} times worse there"
            if self.about_growth:
                refutes += f", or grows less than {judge.FLAT_UNDER:g} times while its data grows 100 times"
            refutes += ". Anything in between is mixed"
        return (
            f"Instrument: {self}\n"
            f"Experiment: build the design in Python, and give it up to {workload.sizes[-1]} {workload.data}.\n"
            f"Measure: {workload.metrics[self.claim].label}.\n"
            f"Baseline: {baseline}.\n"
            f"Confirms if: {confirms}.\n"
            f"Refutes if: {refutes}."
        )
