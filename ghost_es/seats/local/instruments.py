"""An instrument is a workload and the one claim that it will judge."""

import pkgutil
from typing import NamedTuple, cast

from ghost_es.seats.local.rig import judge, workloads
from ghost_es.seats.local.rig.bench import FAILURES, Claim, Workload

WORKLOADS: dict[str, Workload] = {
    name: workload
    for module in pkgutil.iter_modules(workloads.__path__)
    for name, workload in workloads.in_module(module.name).items()
}
CONTEST = "contest"


class Instrument(NamedTuple):
    name: str
    claim: Claim
    about_growth: bool = False  # the claim is that it gets worse with size
    job: str = ""  # what both designs of a contest must return

    @property
    def workload(self) -> Workload:
        return WORKLOADS[self.name]

    @property
    def module(self) -> str:
        return self.name.partition(":")[0]

    @property
    def interface(self) -> str:
        return self.workload.interface + (f"; returns {self.job}" if self.job else "")

    @classmethod
    def named_in(cls, method: str) -> "Instrument":
        lines = dict(line.split(": ", 1) for line in method.splitlines())
        name, claim, *growth = lines["Instrument"].split()
        return cls(name, cast(Claim, claim), bool(growth), lines.get("Both designs return", ""))

    def __str__(self) -> str:
        return f"{self.name} {self.claim}{' growth' if self.about_growth else ''}"

    def method(self) -> str:
        workload = self.workload
        if self.claim in FAILURES:
            baseline, confirms, refutes = workload.reference_name, "that is above 0", "it is 0"
        else:
            refuted_under, confirmed_from = judge.thresholds(self.claim)
            baseline = "the chosen design"
            baseline += f", or if that cannot be built here, {workload.reference_name}" if workload.reference else ""
            confirms = f"the rejected design is at least {confirmed_from:g} times worse at the largest size reached"
            refutes = f"it is less than {refuted_under:g} times worse there"
            if self.about_growth:
                refutes += f", or grows less than {judge.FLAT_UNDER:g} times while its data grows 100 times"
            refutes += ". Anything in between is mixed"
        lines = {
            "Instrument": str(self),
            "Experiment": f"build the design in Python, and try it with up to {workload.sizes[-1]} {workload.data}",
            "Both designs return": self.job,
            "Assumes": workload.assumes,
            "Measure": workload.metrics[self.claim].label.rstrip(","),
            "Baseline": baseline,
            "Confirms if": confirms,
            "Refutes if": refutes,
        }
        return "\n".join(f"{label}: {text}" for label, text in lines.items() if text)
