"""Each workload is one kind of job, with an interface, data, a control check and usually a reference design.

A module has one WORKLOAD, or VARIANTS of one, which are named as in `parsing:csv`.
"""

import importlib

from ..bench import Workload


def in_module(module_name: str) -> dict[str, Workload]:
    module = importlib.import_module(f"{__name__}.{module_name}")
    if hasattr(module, "WORKLOAD"):
        return {module_name: module.WORKLOAD}
    return {f"{module_name}:{variant}": workload for variant, workload in module.VARIANTS.items()}
