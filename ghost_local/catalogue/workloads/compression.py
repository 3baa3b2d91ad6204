import json
import zlib
from types import SimpleNamespace

from ..bench import Claim, Design, Metric, Readings, Workload, Wrong, best_us, expect, records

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


WHOLE = Workload(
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


def messages(count: int) -> list[bytes]:
    return [json.dumps(row).encode() for row in records(count)]


def check_pieces(design: Design) -> None:
    pieces = design.pack(messages(20))
    if not pieces or not all(isinstance(piece, bytes) for piece in pieces):
        raise Wrong("pack() must return a list of compressed bytes")
    expect("the records in unpack(pack(records))", b"".join(design.unpack(pieces)), b"".join(messages(20)))


def measure_pieces(design: Design, size: int, claim: Claim) -> Readings:
    pack_ms = best_us(design.pack, [messages(size)]) / 1000
    return {"pack_ms": pack_ms, "kb": sum(map(len, design.pack(messages(size)))) / 1000}


PIECES = WHOLE._replace(
    about="compressing many small records one by one",
    doing=r"(each|every|per).(\w+ ){0,2}(record|event|message|row|entry|line|value)"
    r"|individual\w*|separately|on its own",
    interface="def pack(records): records is a list of short bytes; returns a list of compressed bytes\n"
    "def unpack(pieces): returns the list of records",
    data="short JSON records",
    metrics={"size": WHOLE.metrics["size"], "speed": WHOLE.metrics["write_speed"]},
    check=check_pieces,
    measure=measure_pieces,
    reference=SimpleNamespace(
        pack=lambda rows: [zlib.compress(b"\n".join(rows))],
        unpack=lambda pieces: zlib.decompress(pieces[0]).split(b"\n"),
    ),
    reference_name="compressing them together with zlib",
)
VARIANTS = {"pieces": PIECES, "whole": WHOLE}
