import csv
import io
import random
from types import SimpleNamespace

from ..bench import Claim, Design, Metric, Readings, Workload, best_us, expect, records

INTERFACE = """\
def parse(line): line is one row of comma-separated text; returns its fields as a list of str"""
AWKWARD = ("one, two", 'the "big" one', "", "naïve café", " padded ")


def line_of(fields: list[str]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="").writerow(fields)
    return text.getvalue()


def check(design: Design) -> None:
    for fields in (list(row.values()) for row in records(3)):
        expect(f"parse({line_of(fields)!r})", design.parse(line_of(fields)), fields)


def misreads(design: Design, fields: list[str]) -> bool:
    try:
        return bool(design.parse(line_of(fields)) != fields)
    except Exception:
        return True


def measure(design: Design, size: int, claim: Claim) -> Readings:
    dice, rows = random.Random(8), [list(row.values()) for row in records(size)]
    return {
        "misread_rows": sum(misreads(design, [*row[:2], dice.choice(AWKWARD), *row[2:]]) for row in rows),
        "parse_us": best_us(design.parse, map(line_of, rows)),
    }


WORKLOAD = Workload(
    about="splitting lines of CSV into fields",
    interface=INTERFACE,
    data="rows",
    sizes=(1000,),
    metrics={
        "errors": Metric("misread_rows", "the number misread for a quoted, empty, padded or accented field"),
        "speed": Metric("parse_us", "parsing a plain row", " us"),
    },
    check=check,
    measure=measure,
    reference=SimpleNamespace(parse=lambda line: next(csv.reader([line]))),
    reference_name="Python's csv module",
    reference_cue=r"csv (module|library|parser)",
)
