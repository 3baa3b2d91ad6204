"""Cutting versions of a file into blocks, so that what they share is stored once."""

import random
import zlib
from itertools import pairwise
from types import SimpleNamespace

from ..bench import Claim, Design, Metric, Readings, Workload, Wrong, best_us, expect

EDITS, WINDOW, MEAN_BLOCK = 3, 16, 4096


def by_content(data: bytes) -> list[bytes]:
    ends = [at for at in range(WINDOW, len(data)) if zlib.crc32(data[at - WINDOW : at]) % MEAN_BLOCK == 0]
    return [data[start:end] for start, end in pairwise([0, *ends, len(data)])]


def check(design: Design) -> None:
    data = random.Random(16).randbytes(300_000)
    blocks = list(design.split(data))
    expect("whether the blocks join to give the data", b"".join(blocks) == data, True)
    if not 2 <= len(blocks) <= len(data) // 100:
        raise Wrong(f"it cut {len(data)} bytes into {len(blocks)} blocks")


def measure(design: Design, size: int, claim: Claim) -> Readings:
    dice = random.Random(17)
    old = dice.randbytes(size * 1000)
    stored, places = set(design.split(old)), dice.sample(range(len(old)), EDITS)

    def new_percent(replaced: int) -> float:
        edited = bytearray(old)
        for at in places:
            edited[at : at + replaced] = b"edit"
        return 100 * sum(map(len, set(design.split(bytes(edited))) - stored)) / len(edited)

    split_ms = best_us(lambda data: list(design.split(data)), [old]) / 1000
    return {"inserted_percent": new_percent(0), "overwritten_percent": new_percent(4), "split_ms": split_ms}


WORKLOAD = Workload(
    about="cutting files or backups into blocks or chunks for deduplication",
    cue=r"chunk\w*|blocks?",
    doing=r"de-?dup\w*|distinct (chunk|block)s?|content.(defined|addressed)",
    interface="def split(data): data is bytes; returns a list of all its blocks, in order, as bytes; stores nothing",
    data="kB of random data",
    sizes=(200, 1000),
    metrics={
        "size": Metric("inserted_percent", f"the share stored again after {EDITS} small insertions", "%"),
        "speed": Metric("split_ms", "cutting it up", " ms"),
    },
    asides=(("size", Metric("overwritten_percent", f"the share stored again after {EDITS} edits in place", "%")),),
    check=check,
    measure=measure,
    reference=SimpleNamespace(split=by_content),
    reference_name=f"cutting where a hash of the last {WINDOW} bytes says so",
    reference_cue=r"content.defined|rolling",
)
