"""Reading a large file whole, or a piece at a time."""

import csv
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from types import SimpleNamespace
from xml.etree.ElementTree import iterparse

from ..bench import Claim, Design, Metric, Readings, Workload, best_us, expect, heap_kb, records

Rows = list[dict[str, str]]


def as_xml(rows: Rows) -> str:
    return "<rows>" + "".join(f'<row amount="{row["amount"]}">{row["note"]}</row>' for row in rows) + "</rows>"


def as_csv(rows: Rows) -> str:
    return "\n".join(",".join(cells) for cells in [rows[0], *(row.values() for row in rows)])


def from_xml(path: str) -> Iterator[dict[str, str]]:
    events = iterparse(path, ("start",))
    root = next(events)[1]
    for _, row in events:
        yield row.attrib
        root.clear()


def from_lines(path: str) -> Iterator[dict[str, str]]:
    with Path(path).open() as file:
        yield from csv.DictReader(file) if path.endswith("csv") else map(json.loads, file)


def workload(
    kind: str, holding: str, write: Callable[[Rows], str], read: Callable[[str], Iterator[dict[str, str]]]
) -> Workload:
    def written(size: int) -> str:
        Path(name := f"data.{kind}").write_text(write(records(size)))
        return name

    def total(path: str) -> int:
        return sum(int(row["amount"]) for row in read(path))

    def check(design: Design) -> None:
        expect("total()", design.total(written(7)), total(written(7)))

    def measure(design: Design, size: int, claim: Claim) -> Readings:
        path = written(size)
        peak_kb = heap_kb(lambda: design.total(path), peak=True)
        return {"peak_kb": peak_kb, "read_ms": best_us(design.total, [path]) / 1000}

    return Workload(
        about=f"reading a large {kind.upper()} file whole into memory, or streaming it",
        cue=r"(whole|entire|full) (\w+ )?(file|document|export|feed|tree)|dom|sax|stream\w*|line.by.line|pull parser",
        doing=kind if kind != "json" else r"(nd)?jsonl?|logs?",
        interface=f"def total(path): path names {holding}; returns the sum of the amounts, as an int",
        data="records in the file",
        sizes=(300, 3000, 30_000),
        metrics={
            "memory": Metric("peak_kb", "peak Python heap use", " kB"),
            "speed": Metric("read_ms", "reading the file", " ms"),
        },
        check=check,
        measure=measure,
        reference=SimpleNamespace(total=total),
        reference_name="reading one record at a time",
        reference_cue=r"stream|sax|iterparse|incremental|line.by.line|pull",
    )


VARIANTS = {
    "xml": workload("xml", 'an XML file such as <rows><row amount="12">text</row></rows>', as_xml, from_xml),
    "csv": workload("csv", "a CSV file with a header row and a column named amount", as_csv, from_lines),
    "json": workload(
        "json",
        'a file with one JSON object on each line, such as {"amount": "12"}',
        lambda rows: "\n".join(map(json.dumps, rows)),
        from_lines,
    ),
}
