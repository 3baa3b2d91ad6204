import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace

from ..bench import Claim, Design, Metric, Readings, Workload, Wrong, best_us

INTERFACE = (
    "def fingerprint(path): path is a str; returns a value that is compared to tell whether that file has changed"
)
START_S = 1_700_000_000.25
# What the file holds afterwards, and how much later its time is.
EDITS = {
    "an edit of the same length within the same second": ("b", 0.5),
    "an edit of the same length that kept the file's time": ("b", 0),
    "a longer text that kept the file's time": ("bb", 0),
    "an edit of the same length a minute later": ("b", 60),
    "an older copy put back": ("b", -3600),
}


def after(design: Design, text: str, later_s: float, length: int = 1) -> object:
    (path := Path("watched")).write_text("a" * (length - 1) + text)
    os.utime(path, (START_S + later_s, START_S + later_s))
    return design.fingerprint(str(path))


def check(design: Design) -> None:
    if after(design, "a", 0) != after(design, "a", 0) or after(design, "a", 0) == after(design, "bb", 60):
        raise Wrong("fingerprint() must stay the same for an unchanged file, and differ for a changed one")


def missed(design: Design, length: int) -> Iterator[str]:
    return (name for name, edit in EDITS.items() if after(design, "a", 0, length) == after(design, *edit, length))


def measure(design: Design, size: int, claim: Claim) -> Readings:
    return {
        "missed_edits": len(list(missed(design, size * 1000))),
        "check_us": best_us(design.fingerprint, ["watched"]),
    }


MISSED = Metric("missed_edits", f"the number of {len(EDITS)} kinds of edit that went unnoticed", grows=False)
WORKLOAD = Workload(
    about="telling whether a file has changed, by its time, size or hash",
    cue=r"mtimes?|modifi\w+ (time|date)\w*|last.modified|(unchanged|changed) (\w+ )?files?"
    r"|(hash|checksum)\w* (\w+ ){0,3}files?",
    uses=("keying a build cache on a file's size and modification time",),
    interface=INTERFACE,
    data="kB in the file",
    sizes=(1, 100, 10_000),
    metrics={"stale": MISSED, "errors": MISSED, "speed": Metric("check_us", "checking the file", " us")},
    check=check,
    measure=measure,
    reference=SimpleNamespace(fingerprint=lambda path: hashlib.sha256(Path(path).read_bytes()).digest()),
    reference_name="the SHA-256 of the contents",
    reference_cue=r"hash|checksum|digest",
    witness=lambda design: next((f"it did not notice {name}" for name in missed(design, 1)), ""),
)
