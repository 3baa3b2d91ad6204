"""From readings to a verdict, by thresholds that are fixed before any design is written."""

from .bench import FAILURES, TIMINGS, Claim, Metric

Pair = tuple[float, float]  # the rejected design's reading, and the baseline's


def thresholds(claim: Claim) -> tuple[float, float]:
    """The ratios under which a claim is refuted, and from which it is confirmed. Timings are the noisier."""
    return (1.25, 2.0) if claim in TIMINGS else (1.05, 1.25)


def verdict(claim: Claim, by_size: list[Pair]) -> str:
    if claim in FAILURES:
        if any(control for _, control in by_size):
            return "inconclusive"
        return "confirmed" if any(failures for failures, _ in by_size) else "refuted"
    refuted_under, confirmed_from = thresholds(claim)
    largest = ratio(by_size[-1])
    return "confirmed" if largest >= confirmed_from else "refuted" if largest < refuted_under else "mixed"


def ratio(pair: Pair) -> float:
    rejected, baseline = pair
    return max(rejected, 1e-3) / max(baseline, 1e-3)


def rounded(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}" if value >= 0.01 else "0"


def finding(claim: Claim, metric: Metric, pair: Pair) -> str:
    """The comparison in words, since a small model often misreads which of two numbers is the better."""
    rejected, baseline = (f"{rounded(value)}{metric.unit}" for value in pair)
    if claim in FAILURES or not min(pair):
        return f"{metric.label}: {rejected} with the rejected design, {baseline} with the baseline."
    factor = max(ratio(pair), 1 / ratio(pair))
    worse, better = ("slower", "faster") if claim in TIMINGS else ("higher", "lower")
    if factor < thresholds(claim)[0]:
        comparison = "about the same as"
    else:
        comparison = f"{rounded(round(factor, 1))} times {worse if ratio(pair) > 1 else better} than"
    return f"{metric.label}: the rejected design was {comparison} the baseline ({rejected} against {baseline})."
