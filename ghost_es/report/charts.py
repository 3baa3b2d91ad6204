"""A series of measurements as bars: lines of evidence that give the same names, one line to a row."""

import math
from collections import defaultdict
from typing import NamedTuple

from ghost_es.core.text import one_line
from ghost_es.pipeline.rerun.evidence import Measurement, measured_lines, measurements

MIN_ROWS, MAX_ROWS, MAX_SERIES, MAX_LINES = 3, 10, 4, 200
LONGEST_BAR_PERCENT = 78  # the rest is for its figure


class Bar(NamedTuple):
    written: str
    percent: float


class Row(NamedTuple):
    label: str
    bars: list[Bar]


class Chart(NamedTuple):
    series: list[str]
    rows: list[Row]


def chart_of(lines: list[str], cited: set[str]) -> Chart | None:
    """The series that the memory cites most, or else the longest."""
    tables: dict[tuple[str, ...], dict[str, list[Measurement]]] = defaultdict(dict)
    for line in measured_lines("\n".join(lines))[:MAX_LINES]:
        found = measurements(line)
        if found and all(0 <= measurement.value < math.inf for measurement in found):
            tables[tuple(measurement.name for measurement in found)][line] = found
    long_enough = (table for table in tables.values() if len(table) >= MIN_ROWS)
    table = max(long_enough, key=lambda table: (len(cited & table.keys()), len(table)), default=None)
    if not table:
        return None
    kept = sorted(table, key=lambda line: line not in cited)[:MAX_ROWS]
    rows = {line: found for line, found in table.items() if line in kept}
    columns = _comparable(next(iter(rows.values())))
    top = max(found[column].value for found in rows.values() for column in columns) or 1
    names = [next(iter(rows.values()))[column].name for column in columns]
    return Chart(
        names,
        [
            Row(
                _setting_of(line, found),
                [Bar(found[n].written, round(found[n].value / top * LONGEST_BAR_PERCENT, 1)) for n in columns],
            )
            for line, found in rows.items()
        ],
    )


def _comparable(row: list[Measurement]) -> list[int]:
    """One thing as measured of several designs, as in files_p50_us and sql_p50_us; or else the most with one unit.

    The first column is taken for the setting, unless it is alone.
    """
    by_quantity: dict[str, list[int]] = defaultdict(list)
    by_unit: dict[str, list[int]] = defaultdict(list)
    for column in range(len(row) > 1, len(row)):
        by_quantity[row[column].name.partition("_")[2] or row[column].name].append(column)
        by_unit[row[column].name.rpartition("_")[2]].append(column)
    groups = [columns for columns in by_quantity.values() if len(columns) > 1] or list(by_unit.values())
    return max(groups, key=lambda columns: (len(columns), row[columns[0]].kind != "other"))[:MAX_SERIES]


def _setting_of(line: str, row: list[Measurement]) -> str:
    first_drawn = row[_comparable(row)[0]]
    return one_line(line.partition(f"{first_drawn.name}=")[0], 90)
