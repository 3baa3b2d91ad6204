import json
from types import SimpleNamespace

from ..bench import Claim, Design, Metric, Readings, Workload, best_us, expect, records

INTERFACE = """\
def encode(records): records is a list of dicts with the same keys, and all values are str; returns bytes
def decode(data): returns the same list of dicts"""


def check(design: Design) -> None:
    data = design.encode(records(5))
    expect("the type of encode()", type(data), bytes)
    expect("decode(encode(records))", design.decode(data), records(5))


def measure(design: Design, size: int, claim: Claim) -> Readings:
    data = design.encode(rows := records(size))
    encode_ms, decode_ms = best_us(design.encode, [rows]) / 1000, best_us(design.decode, [data]) / 1000
    return {"encode_ms": encode_ms, "decode_ms": decode_ms, "both_ms": encode_ms + decode_ms, "kb": len(data) / 1000}


WORKLOAD = Workload(
    about="a file or message format that serialises records",
    cue=r"json\w*|xml|csv|pickle\w*|seriali[sz]\w+|base64|binary (format|encoding)|struct",
    doing=r"seriali[sz]\w+|encod\w+|formats?|payloads?|messages?|sends?|posts?|exports?|wire|responses?|pickle\w*",
    interface=INTERFACE,
    data="flat records",
    sizes=(100, 1000, 10_000),
    metrics={
        "write_speed": Metric("encode_ms", "encoding", " ms"),
        "read_speed": Metric("decode_ms", "decoding", " ms"),
        "speed": Metric("both_ms", "encoding and decoding", " ms"),
        "size": Metric("kb", "encoded size", " kB"),
    },
    check=check,
    measure=measure,
    reference=SimpleNamespace(encode=lambda rows: json.dumps(rows).encode(), decode=json.loads),
    reference_name="plain JSON",
)
