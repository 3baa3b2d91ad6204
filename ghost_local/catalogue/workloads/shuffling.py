import random
from collections import Counter
from types import SimpleNamespace

from ..bench import Claim, Design, Metric, Readings, Workload, Wrong, best_us

DRAWS = 10_000


def workload(about: str, cue: str, task: str, kept: int | None) -> Workload:
    def check(design: Design) -> None:
        draws = [tuple(design.draw(list(range(6)))) for _ in range(30)]
        if len(set(draws)) < 3 or any(len(set(draw) & set(range(6))) != (kept or 6) for draw in draws):
            raise Wrong(f"draw([0, 1, 2, 3, 4, 5]) gave {list(draws[0])}, but must return {task}")

    def measure(design: Design, size: int, claim: Claim) -> Readings:
        random.seed(14)
        draws = [design.draw(list(range(size))) for _ in range(DRAWS)]
        seen = Counter(item if kept else (place, item) for draw in draws for place, item in enumerate(draw))
        fair = DRAWS * (kept or 1) / size
        return {"top_percent": 100 * max(seen.values()) / fair, "draw_us": best_us(design.draw, [list(range(size))])}

    likeliest = "the most drawn item" if kept else "the likeliest pairing of an item and a place"
    return Workload(
        about=about,
        cue=cue,
        interface=f"def draw(items): items is a list; returns {task}",
        data="items",
        sizes=(4, 8),
        metrics={
            "skew": Metric("top_percent", f"{likeliest}, as a share of its fair count,", "%"),
            "speed": Metric("draw_us", "one draw", " us"),
        },
        check=check,
        measure=measure,
        reference=SimpleNamespace(draw=lambda items: random.sample(items, kept or len(items))),
        reference_name="random.sample",
        reference_cue=r"fisher|random\.(sample|shuffle)",
    )


VARIANTS = {
    "order": workload("shuffling a list fairly", r"shuffl\w+", "a list of all of them, in random order", None),
    "sample": workload("drawing a fair random sample", r"sampl(e|es|ing)", "a list of 3 of them, at random", 3),
}
