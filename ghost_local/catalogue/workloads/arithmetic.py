import json
import random
from decimal import ROUND_HALF_UP, Decimal
from types import SimpleNamespace

from ..bench import Claim, Design, Metric, Readings, Workload, best_us, expect

INTERFACE = """\
def total(amounts, rate): amounts is a list of str such as "19.99", and rate is a str such as "1.19";
    returns the sum of the amounts times the rate, rounded to two decimal places"""
TOTALS = 1000
CENT = Decimal("0.01")


def exact(amounts: list[str], rate: str) -> Decimal:
    return (sum(map(Decimal, amounts)) * Decimal(rate)).quantize(CENT, ROUND_HALF_UP)


def check(design: Design) -> None:
    for bill in ((["1.50", "2.25"], "2.00"), (["100.00", "0.50", "7.50"], "1.25")):
        expect(f"total{bill}", Decimal(str(design.total(*bill))), exact(*bill))


def measure(design: Design, size: int, claim: Claim) -> Readings:
    dice = random.Random(6)
    bills = [
        ([str(dice.randrange(1, 10_000) * CENT) for _ in range(size)], str(dice.randrange(101, 126) * CENT))
        for _ in range(TOTALS)
    ]
    errors = [abs(Decimal(str(design.total(*bill))) - exact(*bill)) for bill in bills]
    return {
        "wrong_totals": sum(error > 0 for error in errors),
        "worst_cents": float(max(errors) / CENT),
        "total_us": best_us(lambda bill: design.total(*bill), bills[:20]),
    }


def read_as_double(design: Design, number: int) -> int:
    return int(json.loads(design.encode(number), parse_int=float)["id"])


def check_ids(design: Design) -> None:
    expect("the id in encode(42)", read_as_double(design, 42), 42)


def measure_ids(design: Design, size: int, claim: Claim) -> Readings:
    dice = random.Random(6)
    return {"changed": sum(read_as_double(design, n) != n for n in (dice.getrandbits(size) for _ in range(TOTALS)))}


IDS = Workload(
    about="sending large integers or 64-bit IDs in JSON",
    cue=r"64.bit|int64|(json|bare|plain) (numbers?|integers?)",
    doing=r"json",
    interface='def encode(number): number is an int ID; returns the JSON text, as a str, of an object with it as "id"',
    data="bits in an ID",
    sizes=(53, 54, 63),
    metrics={"errors": Metric("changed", f"the number of {TOTALS} random IDs that arrived changed")},
    check=check_ids,
    measure=measure_ids,
    reference=SimpleNamespace(encode=lambda number: json.dumps({"id": str(number)})),
    reference_name="sending each ID as a string",
    reference_cue=r"string",
    witness=lambda design: f"the ID {2**53 + 1} was read as {read_as_double(design, 2**53 + 1)}",
    assumes="the reader holds every JSON number as a double, as JavaScript does",
)
MONEY = Workload(
    about="a number type for money or other decimal amounts",
    cue=r"floats?|floating.point|decimal|cents|doubles",
    interface=INTERFACE,
    data="amounts a bill",
    sizes=(2, 20, 200),
    metrics={
        "errors": Metric("wrong_totals", f"the number of {TOTALS} taxed totals that differed from half-up rounding"),
        "speed": Metric("total_us", "parsing and totalling a bill", " us"),
    },
    asides=(("errors", Metric("worst_cents", "the largest error in cents")),),
    check=check,
    measure=measure,
    reference=SimpleNamespace(total=exact),
    reference_name="Python's Decimal",
    reference_cue=r"\bdecimal\b",
)
VARIANTS = {"money": MONEY, "ids": IDS}
