"""The evidence: the readings, and what they mean in words, since a small model misreads which number is better."""

from collections.abc import Iterator

from . import judge
from .bench import FAILURES, TIMINGS, Claim, Metric, Readings, Workload
from .judge import Pair, ratio

SCOPE = (
    "What ran was a small model's version of the design, fitted to one task ({}). Nobody checked how faithful it is."
)
CLEAR_WIN = 1.25
FIGURE = " The rejection names a figure for the real system, which this small version cannot check."


class Report:
    def __init__(
        self,
        workload: Workload,
        claim: Claim,
        ours: dict[int, Readings],
        theirs: dict[int, Readings] | None,
        bar: str,
    ) -> None:
        self._workload, self._claim, self._bar = workload, claim, bar
        self._ours, self._theirs = ours, theirs
        self._claimed = workload.metrics[claim]
        self._sizes = list(theirs or ours)[0 if self._claimed.grows else -1 :]

    def lines(self, witness: str, baseline: str) -> Iterator[str]:
        claimed, largest, asides = self._claimed, self._sizes[-1], self._asides()
        yield from (self._row(claimed, size) for size in self._sizes)
        yield from (self._row(metric, largest) for metric in asides)

        telling = self._telling_size()
        findings = [witness, *(self._compare(about, metric, largest) for metric, about in asides.items())]
        if telling != self._sizes[0] and (self._claim not in FAILURES or not any(findings)):
            findings.insert(2, self._compare(self._claim, claimed, self._sizes[0]))
        yield from (f"# finding: {finding}." for finding in findings if finding)

        if merits := [metric for metric in (*asides, claimed) if self._wins(metric)]:
            yield f"# merit: it beat the baseline on {merits[0].label.rstrip(',')}."

        growth = f"{self._growth()}; " if self._bar in ("growth", "figure") and len(self._sizes) > 1 else ""
        against = f" The baseline was {baseline}." if self._theirs else ""
        against += FIGURE if self._bar == "figure" else ""
        yield f"# because: {growth}{self._compare(self._claim, claimed, telling)}.{against}"
        yield f"# scope: {SCOPE.format(self._workload.about)}"
        if self._workload.assumes:
            yield "# simulates: the design's surroundings, which this experiment makes up."
            yield f"# assumes: {self._workload.assumes}."
        by_size = {size: self._pair(claimed, size) for size in self._sizes}
        yield f"verdict={judge.verdict(self._claim, by_size, self._bar)}"

    def _telling_size(self) -> int:
        if self._claim in FAILURES:
            return max(self._sizes, key=lambda size: (self._pair(self._claimed, size)[0], size))
        return self._sizes[-1]

    def _asides(self) -> dict[Metric, Claim]:
        """What else was measured: first where the rejected design won, then by how far the two differ."""
        workload, largest = self._workload, self._sizes[-1]
        sums = ("speed",) if "write_speed" in workload.metrics else ()  # it would only repeat its two parts
        found = {metric: about for about, metric in workload.metrics.items() if about not in sums}
        found |= {metric: about for about, metric in workload.asides}

        def interest(metric: Metric) -> tuple[bool, float]:
            factor = ratio(self._pair(metric, largest))
            return self._wins(metric), max(factor, 1 / factor)

        measured = [metric for metric in found if metric != self._claimed and metric.name in self._ours[largest]]
        return {metric: found[metric] for metric in sorted(measured, key=interest, reverse=True)}

    def _wins(self, metric: Metric) -> bool:
        return ratio(self._pair(metric, self._sizes[-1])) < 1 / CLEAR_WIN

    def _pair(self, metric: Metric, size: int) -> Pair:
        return self._ours[size][metric.name], self._theirs[size][metric.name] if self._theirs else 0

    def _row(self, metric: Metric, size: int) -> str:
        rejected, baseline = map(rounded, self._pair(metric, size))
        return (
            (f"n={size} " if metric.grows else "")
            + f"rejected_{metric.name}={rejected}"
            + (f" baseline_{metric.name}={baseline}" if self._theirs else "")
        )

    def _compare(self, claim: Claim, metric: Metric, size: int) -> str:
        pair = self._pair(metric, size)
        ours, theirs = (f"{rounded(value)}{metric.unit}" for value in pair)
        is_about_the_data = metric.grows and (len(self._workload.sizes) > 1 or claim in FAILURES)
        opening = (f"with {size} {self._workload.data}, " if is_about_the_data else "") + f"{metric.label} was"
        if claim in FAILURES or not min(pair):
            return f"{opening} {ours}" + (f", against {theirs} for the baseline" if self._theirs else "")
        factor = max(ratio(pair), 1 / ratio(pair))
        worse, better = ("slower", "faster") if claim in TIMINGS else ("higher", "lower")
        how = f"{rounded(round(factor, 2 if factor < 2 else 1))} times {worse if ratio(pair) > 1 else better} than"
        if factor < judge.thresholds(claim)[0]:
            how = "about the same as"
        return f"{opening} {how} with the baseline ({ours} against {theirs})"

    def _growth(self) -> str:
        first, last, metric = self._sizes[0], self._sizes[-1], self._claimed
        start, end = (f"{rounded(self._pair(metric, size)[0])}{metric.unit}" for size in (first, last))
        return f"from {first} to {last} {self._workload.data}, {metric.label} went from {start} to {end}"


def rounded(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}" if value >= 0.0001 else "0"
