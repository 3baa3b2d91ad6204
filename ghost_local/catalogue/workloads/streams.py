"""A stream that arrives cut at any byte, as from a socket or a pipe."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from ..bench import Claim, Design, Metric, Readings, Workload, best_us, expect

Chunks = list[bytes]


def workload(task: str, whole: Callable[[bytes], Any], plain: Chunks, awkward: bytes) -> Workload:
    cuts = [[awkward[:at], awkward[at:]] for at in range(1, len(awkward))]

    def answer(design: Design, chunks: Chunks) -> object:
        try:
            return design.read(chunks)
        except Exception as error:
            return type(error).__name__

    def misread(design: Design) -> list[Chunks]:
        return [chunks for chunks in cuts if answer(design, chunks) != whole(awkward)]

    def check(design: Design) -> None:
        for chunks in (plain, [awkward]):
            expect(f"read({chunks!r})", design.read(chunks), whole(b"".join(chunks)))

    def measure(design: Design, size: int, claim: Claim) -> Readings:
        return {"misread": len(misread(design)), "read_us": best_us(design.read, [plain * 50])}

    def witness(design: Design) -> str:
        return "".join(f"given `{cut!r}` it gave `{answer(design, cut)!r}`" for cut in misread(design)[:1])

    return Workload(
        about="decoding text or messages from a stream that arrives in chunks",
        cue=r"chunks?|recv|packets?|(each|every|one) (socket )?read",
        interface=f"def read(chunks): chunks is a list, and each chunk in it is bytes; returns {task}\n"
        f"For example, read({plain!r}) returns {whole(b''.join(plain))!r}",
        data="ways to cut one input in two",
        sizes=(len(cuts),),
        metrics={
            "errors": Metric("misread", "the number misread"),
            "speed": Metric("read_us", "reading 100 plain chunks", " us", grows=False),
        },
        check=check,
        measure=measure,
        reference=SimpleNamespace(read=lambda chunks: whole(b"".join(chunks))),
        reference_name="joining the bytes before reading them",
        witness=witness,
    )


VARIANTS = {
    "text": workload("their UTF-8 text, as one str", bytes.decode, [b"ash ", b"elm"], "naïve 木 🌲".encode())._replace(
        doing=r"decod\w+|utf-?8"
    ),
    "lines": workload(
        "a list of the lines, as bytes", bytes.splitlines, [b"a\nb\n", b"c\n"], b"ash\nelm\noak\n"
    )._replace(doing=r"lines?|newlines?|delimit\w+"),
}
