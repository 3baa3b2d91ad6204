"""From readings to a verdict, by thresholds that are fixed before any design is written.

The findings are also put into words here, since a small model often misreads which of two numbers is the better.
"""

from .bench import FAILURES, TIMINGS, Claim, Metric

Pair = tuple[float, float]  # the rejected design's reading, and the baseline's
FLAT_UNDER = 2.0  # growth of a reading, from the smallest size to the largest


def thresholds(claim: Claim) -> tuple[float, float]:
    """The ratios under which a claim is refuted, and from which it is confirmed. Timings are the noisier."""
    return (1.25, 2.0) if claim in TIMINGS else (1.05, 1.25)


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


def rounded(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}" if value >= 0.01 else "0"


def comparison(claim: Claim, metric: Metric, pair: Pair) -> str:
    ours, theirs = (f"{rounded(value)}{metric.unit}" for value in pair)
    if claim in FAILURES or not min(pair):
        return f"{metric.label} was {ours}, against {theirs} for the baseline"
    factor = max(ratio(pair), 1 / ratio(pair))
    worse, better = ("slower", "faster") if claim in TIMINGS else ("higher", "lower")
    if factor < thresholds(claim)[0]:
        how = "about the same as"
    else:
        how = f"{rounded(round(factor, 2 if factor < 2 else 1))} times {worse if ratio(pair) > 1 else better} than"
    return f"{metric.label} was {how} with the baseline ({ours} against {theirs})"


def growth(metric: Metric, by_size: dict[int, Pair], data: str) -> str:
    first, last = min(by_size), max(by_size)
    start, end = (f"{rounded(by_size[size][0])}{metric.unit}" for size in (first, last))
    return f"from {first} to {last} {data}, {metric.label} went from {start} to {end}"
