"""Checks intake's targets for speed and memory. Exits with 1 if one is missed.

    .venv/bin/python benchmarks/intake.py [--documents 4000] [FOLDER]

Each figure is the CPU time of a fresh process and its workers, start-up included.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

MAX_MEMORY_MB = 300
MAX_GROWTH = 12  # for ten times the input
SECTIONS_PER_DOCUMENT = 13  # about 20 kB
RST_EVERY = 6  # the share of PEPs among public design documents

PARSE_ONLY = """
import sys, pathlib, docutils.frontend, docutils.parsers.rst, docutils.utils, markdown_it
markdown = markdown_it.MarkdownIt().enable("table")
settings = docutils.frontend.get_default_settings(docutils.parsers.rst.Parser)
settings.report_level = settings.halt_level = 5
settings.syntax_highlight = "none"
for path in pathlib.Path(sys.argv[1]).rglob("*.md"):
    markdown.parse(path.read_text(errors="replace"))
for path in pathlib.Path(sys.argv[1]).rglob("*.rst"):
    docutils.parsers.rst.Parser().parse(path.read_text(errors="replace"), docutils.utils.new_document("", settings))
"""
SCAN = """
import sys, pathlib, ghost_es.intake as intake
files = intake.list_files([sys.argv[1]], base=pathlib.Path.cwd())
intake.scan_files(files, digests=intake.Digests(pathlib.Path("digests")), on_progress=lambda done, total: None)
"""

VOCABULARY = (
    "the a of to and in that is for with each when request cache index worker queue record schema client server "
    "version field value reader writer batch retry limit token stream buffer lock shard replica journal snapshot"
)


class Cost(NamedTuple):
    cpu_s: float
    peak_mb: float  # of the largest process


class Writer:
    """Invents design documents with about as much markup as real ones have."""

    def __init__(self, seed: int, *, rst: bool) -> None:
        self.random, self.rst, self.vocabulary = random.Random(seed), rst, VOCABULARY.split()

    def words(self, count: int) -> str:
        return " ".join(self.random.choices(self.vocabulary, k=count))

    def paragraph(self) -> str:
        link = "`the notes <https://example.org/a>`__" if self.rst else "[the notes](https://example.org/a)"
        marked = self.random.choice([link, f"``{self.words(1)}()``", f"``{self.words(1)}``", f"*{self.words(2)}*"])
        return f"The {self.words(12)}\n{self.words(5)} {marked} {self.words(4)}.\nA {self.words(12)}\n{self.words(9)}."

    def heading(self, level: int, text: str) -> str:
        return f"{text}\n{'=-~'[level - 1] * len(text)}" if self.rst else f"{'#' * level} {text}"

    def section(self) -> list[str]:
        code = "".join(f"    {self.words(1)} = {self.words(1)}({self.words(1)})\n" for _ in range(5))
        bullets = "\n".join(f"- {self.words(9)}" for _ in range(4))
        prose = [self.paragraph() for _ in range(4)]
        return [
            self.heading(2, self.words(4).title()),
            *prose,
            bullets,
            f"::\n\n{code}" if self.rst else f"```\n{code}```",
        ]

    def decision(self) -> list[str]:
        blocks = [
            self.heading(2, "Decision"),
            f"We will use {self.words(5)}.",
            self.heading(2, "Alternatives considered"),
        ]
        for _ in range(3):
            name, objection = f"Keep {self.words(4)}", f"However, {self.words(14)}."
            headed = [self.heading(3, name), self.paragraph(), objection]
            blocks += headed if self.rst or len(blocks[1]) % 2 else [f"- **{name}**: {self.words(20)}. {objection}"]
        return blocks

    def document(self, times: int = 1) -> str:
        blocks = [
            self.heading(1, self.words(5).title()),
            "Date: 2024-05-06",
            self.heading(2, "Context"),
            self.paragraph(),
        ]
        for _ in range(times):
            blocks += [block for _ in range(SECTIONS_PER_DOCUMENT) for block in self.section()] + self.decision()
        return "\n\n".join(blocks) + "\n"


def generate(folder: Path, documents: int, *, times: int = 1, rst_every: int = RST_EVERY) -> Path:
    folder.mkdir()
    for number in range(1, documents + 1):
        rst = number % rst_every == 0
        (folder / f"design-{number}.{'rst' if rst else 'md'}").write_text(Writer(number, rst=rst).document(times))
    return folder


def cost(*arguments: str | Path) -> Cost:
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {arguments}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def check(name: str, measured: float, limit: float, unit: str) -> bool:
    print(
        f"{name:38} {measured:8.2f} {unit:2}  limit {limit:7.2f}  {'ok' if measured <= limit else 'MISSED'}", flush=True
    )
    return measured <= limit


def run(scratch: Path, corpus: Path | None, documents: int) -> list[bool]:
    folder = corpus or generate(scratch / "corpus", documents)
    sizes = [path.stat().st_size for path in folder.rglob("*") if path.suffix in (".md", ".rst")]
    print(f"{len(sizes):,} documents, {sum(sizes) / 1e6:.1f} MB, {os.cpu_count()} cores", flush=True)
    (scratch / "home").mkdir()
    (scratch / "home/ghost.toml").write_text(f"corpus = [{str(folder.resolve())!r}]\n")
    queue = ("-m", "ghost_es", "--home", scratch / "home", "queue", "--json")

    parsing, cold = cost("-c", PARSE_ONLY, folder), cost("-c", SCAN, folder)
    first, again = cost(*queue), cost(*queue)
    results = [
        check("cold scan, against parsing alone", cold.cpu_s, parsing.cpu_s, "s"),
        check("rescan by queue", again.cpu_s, parsing.cpu_s / 20, "s"),
        check("peak memory of a process", max(cold.peak_mb, first.peak_mb, again.peak_mb), MAX_MEMORY_MB, "MB"),
    ]
    if corpus is None:
        tenth = cost("-c", SCAN, generate(scratch / "tenth", documents // 10))
        results.append(check("ten times the documents", cold.cpu_s / tenth.cpu_s, MAX_GROWTH, "x"))
        for name, rst_every in (("Markdown", 2), ("reST", 1)):
            short, long = (generate(scratch / f"{name}-{n}", 1, times=n, rst_every=rst_every) for n in (20, 200))
            growth = cost("-c", SCAN, long).cpu_s / cost("-c", SCAN, short).cpu_s
            results.append(check(f"ten times as long, {name}", growth, MAX_GROWTH, "x"))
    return results


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path, help="measure these documents instead of invented ones")
    parser.add_argument("--documents", type=int, default=4000, help="how many to invent")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if all(run(Path(scratch), args.folder, args.documents)) else 1)
