"""An instrument is a workload and the one claim that it will judge."""

import pkgutil
import re
from typing import NamedTuple, cast

from ghost_local.catalogue import judge, workloads
from ghost_local.catalogue.bench import FAILURES, OUTCOMES, Claim, Workload

WORKLOADS: dict[str, Workload] = {
    name: workload
    for module in pkgutil.iter_modules(workloads.__path__)
    for name, workload in workloads.in_module(module.name).items()
}
CONCEPTUAL = ("rule", "process", "flakes", "branches", "alerts", "retention", "merging", "suites")


class Instrument(NamedTuple):
    name: str
    claim: Claim
    bar: str = "worse"

    @property
    def workload(self) -> Workload:
        return WORKLOADS[self.name]

    @property
    def module(self) -> str:
        return self.name.partition(":")[0]

    @property
    def is_conceptual(self) -> bool:
        return self.module in CONCEPTUAL

    @property
    def is_a_benchmark(self) -> bool:
        """It measures real time or space, where others count failures or simulate."""
        return self.claim not in (*FAILURES, *OUTCOMES) and not self.workload.assumes

    @classmethod
    def named_in(cls, spec: str) -> "Instrument | None":
        found = re.search(r"^## The plan\n\n(?:.+\n)*?Instrument: (\S+) (\w+) (\S+)$", spec, re.MULTILINE)
        if not (found and found[1] in WORKLOADS and found[2] in WORKLOADS[found[1]].metrics):
            return None
        return cls(found[1], cast(Claim, found[2]), found[3])

    def __str__(self) -> str:
        return " ".join(self)

    def as_a_plan(self) -> str:
        workload = self.workload
        baseline = f"the chosen design, or if that cannot be built here, {workload.reference_name}"
        lines = {
            "Instrument": str(self),
            "Experiment": f"build the design in Python, and try it with up to {workload.sizes[-1]} {workload.data}",
            "Assumes": workload.assumes,
            "Measure": workload.metrics[self.claim].label.rstrip(","),
            "Baseline": baseline if self.is_a_benchmark else workload.reference_name,
            **self._criteria(),
        }
        return "\n".join(f"{label}: {text}" for label, text in lines.items() if text)

    def _criteria(self) -> dict[str, str]:
        if self.claim in FAILURES:
            return {"Confirms if": "that is above 0", "Refutes if": "it is 0"}
        if self.bar == "figure":
            return {"Inconclusive": "the rejection names a figure for the real system, which this cannot check"}
        refuted_under, confirmed_from = judge.thresholds(self.claim, self.bar)
        flat = ""
        if self.bar == "growth":
            flat = f", or grows less than {judge.FLAT_UNDER:g} times while its data grows 100 times"
        return {
            "Confirms if": f"the rejected design is at least {confirmed_from:g} times worse at the largest size",
            "Refutes if": f"it is less than {refuted_under:g} times worse there{flat}. Anything in between is mixed",
        }
