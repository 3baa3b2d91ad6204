"""From readings to a verdict, by a bar that is fixed before any design is written.

The bar is what the rejection claims: "worse" than the baseline; worse with "growth"; worse by a factor, as in "x3"; or
past a "figure" for the team's own system, which no ratio measured here can settle.
"""

from .bench import FAILURES, TIMINGS, Claim

Pair = tuple[float, float]  # the rejected design's reading, and the baseline's
FLAT_UNDER = 2.0  # growth of a reading, from the smallest size to the largest


def thresholds(claim: Claim, bar: str = "worse") -> tuple[float, float]:
    """The ratios under which a claim is refuted, and from which it is confirmed. Times vary the most."""
    refuted_under, confirmed_from = (1.25, 2.0) if claim in (*TIMINGS, "wait") else (1.05, 1.25)
    return refuted_under, float(bar[1:]) if bar.startswith("x") else confirmed_from


def verdict(claim: Claim, by_size: dict[int, Pair], bar: str) -> str:
    pairs = list(by_size.values())
    if claim in FAILURES:
        if any(control for _, control in pairs):
            return "inconclusive"
        return "confirmed" if any(failures for failures, _ in pairs) else "refuted"
    if bar == "growth" and max(by_size) >= 100 * min(by_size) and ratio((pairs[-1][0], pairs[0][0])) < FLAT_UNDER:
        return "refuted"
    if bar == "figure":
        return "inconclusive"
    refuted_under, confirmed_from = thresholds(claim, bar)
    largest = ratio(pairs[-1])
    return "confirmed" if largest >= confirmed_from else "refuted" if largest < refuted_under else "mixed"


def ratio(pair: Pair) -> float:
    rejected, baseline = pair
    return max(rejected, 1e-4) / max(baseline, 1e-4)
