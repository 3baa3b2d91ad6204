"""Which daily backups to keep, against damage that is noticed only later."""

import random
import statistics
from types import SimpleNamespace

from ..bench import Claim, Design, Metric, Readings, Workload, Wrong

DAYS, INCIDENTS = 400, 2000


def ages_kept(design: Design) -> list[int]:
    return [age for age in range(DAYS) if design.keeps(age)]


def check(design: Design) -> None:
    if not (design.keeps(0) or design.keeps(1)) or len(ages_kept(design)) == DAYS:
        raise Wrong("keeps() must be true for a new backup, and false for some old ones")


def measure(design: Design, size: int, claim: Claim) -> Readings:
    dice, kept = random.Random(23), ages_kept(design)
    hidden_for = [dice.expovariate(1 / size) for _ in range(INCIDENTS)]
    return {"lost_percent": 100 * statistics.fmean(days >= kept[-1] for days in hidden_for), "copies": len(kept)}


WORKLOAD = Workload(
    about="how many backups or snapshots to keep, and for how long",
    cue=r"retention|retain\w*|(keep|prun\w+|delet\w+) (\w+ ){0,6}(backups|snapshots|nightlies)",
    interface="def keeps(age): a backup is made each day; returns whether the one that is age days old is still kept",
    data="days, on average, before damage is noticed",
    sizes=(2, 7, 20),
    metrics={"exposure": Metric("lost_percent", "the share of incidents with no clean backup left", "%")},
    asides=(("size", Metric("copies", "the number of backups kept", grows=False)),),
    check=check,
    measure=measure,
    reference=SimpleNamespace(keeps=lambda age: age < 7 or age in (7, 14, 21, 28, 60, 90)),
    reference_name="seven daily backups, four weekly and two monthly",
    reference_cue=r"tier|grandfather",
    assumes="the time for which damage goes unnoticed is exponentially distributed",
)
