import zlib

from ..bench import Claim, Design, Metric, Readings, Workload, best_us, expect, records

INTERFACE = """\
def compress(data): data is bytes; returns bytes
def decompress(data): returns the original bytes"""


def text(lines: int) -> bytes:
    return "\n".join(" ".join(f"{name}={value}" for name, value in row.items()) for row in records(lines)).encode()


def check(design: Design) -> None:
    packed = design.compress(text(20))
    expect("the type of compress()", type(packed), bytes)
    expect("decompress(compress(data))", design.decompress(packed), text(20))


def measure(design: Design, size: int, claim: Claim) -> Readings:
    packed = design.compress(data := text(size))
    pack_ms, unpack_ms = best_us(design.compress, [data]) / 1000, best_us(design.decompress, [packed]) / 1000
    return {"pack_ms": pack_ms, "unpack_ms": unpack_ms, "both_ms": pack_ms + unpack_ms, "kb": len(packed) / 1000}


WORKLOAD = Workload(
    about="choosing a compression algorithm or level",
    cue=r"compress\w*|gzip\w*|zlib|lzma|xz|bz(ip)?2",
    interface=INTERFACE,
    data="lines of text",
    sizes=(100, 1000, 10_000),
    metrics={
        "write_speed": Metric("pack_ms", "compressing", " ms"),
        "read_speed": Metric("unpack_ms", "decompressing", " ms"),
        "speed": Metric("both_ms", "compressing and decompressing", " ms"),
        "size": Metric("kb", "compressed size", " kB"),
    },
    check=check,
    measure=measure,
    reference=zlib,
    reference_name="zlib at its default level",
)
