"""From readings to a verdict, by thresholds that are fixed before any design is written."""

from .bench import FAILURES, TIMINGS, Claim

Pair = tuple[float, float]  # the rejected design's reading, and the baseline's
FLAT_UNDER = 2.0  # growth of a reading, from the smallest size to the largest


def thresholds(claim: Claim) -> tuple[float, float]:
    """The ratios under which a claim is refuted, and from which it is confirmed. Times vary the most."""
    return (1.25, 2.0) if claim in (*TIMINGS, "wait") else (1.05, 1.25)


def verdict(claim: Claim, by_size: dict[int, Pair], *, about_growth: bool) -> str:
    pairs = list(by_size.values())
    if claim in FAILURES:
        if any(control for _, control in pairs):
            return "inconclusive"
        return "confirmed" if any(failures for failures, _ in pairs) else "refuted"
    if about_growth and max(by_size) >= 100 * min(by_size) and ratio((pairs[-1][0], pairs[0][0])) < FLAT_UNDER:
        return "refuted"
    refuted_under, confirmed_from = thresholds(claim)
    largest = ratio(pairs[-1])
    return "confirmed" if largest >= confirmed_from else "refuted" if largest < refuted_under else "mixed"


def ratio(pair: Pair) -> float:
    rejected, baseline = pair
    return max(rejected, 1e-3) / max(baseline, 1e-3)
