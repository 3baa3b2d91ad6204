import random
from decimal import Decimal
from types import SimpleNamespace

from ..bench import Claim, Design, Metric, Readings, Workload, best_us, expect

INTERFACE = """\
def total(amounts): amounts is a list of str such as "19.99"; returns their sum in the same unit, not rounded"""
SUMS = 100
CENT = Decimal("0.01")


def exact(amounts: list[str]) -> Decimal:
    return sum(map(Decimal, amounts), Decimal(0))


def check(design: Design) -> None:
    for amounts in (["1.50", "2.25"], ["100.00", "0.50", "7.75"]):
        expect(f"total({amounts})", Decimal(str(design.total(amounts))), exact(amounts))


def measure(design: Design, size: int, claim: Claim) -> Readings:
    dice = random.Random(6)
    lists = [[str(dice.randrange(1, 100_000) * CENT) for _ in range(size)] for _ in range(SUMS)]
    errors = [abs(Decimal(str(design.total(amounts))) - exact(amounts)) for amounts in lists]
    return {
        "inexact_sums": sum(error > 0 for error in errors),
        "wrong_when_rounded": sum(error >= CENT / 2 for error in errors),
        "sum_us": best_us(design.total, lists[:10]),
    }


WORKLOAD = Workload(
    about="a number type for adding up money or other decimal amounts",
    interface=INTERFACE,
    data="amounts in each sum",
    sizes=(10, 100, 5000),
    metrics={
        "errors": Metric("inexact_sums", f"Sums, out of {SUMS}, that were not exact"),
        "speed": Metric("sum_us", "Adding up", " us"),
    },
    asides=(("errors", Metric("wrong_when_rounded", "Sums that were still wrong after rounding to two places")),),
    check=check,
    measure=measure,
    reference=SimpleNamespace(total=exact),
    reference_name="Python's Decimal",
)
