"""Work that must not grow faster than its input, in CPU time: a long queue, a large ghost and a large edit."""

import json
import random
import statistics
import sys
import tempfile
from pathlib import Path

from core import GHOST_ES, child, run

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from workshop import EXPERIMENT, Workshop

ROUNDS = 5
_WORDS = "queue table cache shard index log file worker socket batch stream replica lease cursor token bucket"
WORDS = _WORDS.split()
VENDORING = """
mkdir lib; ls -S "$(python3 -c 'import os; print(os.path.dirname(os.__file__))')"/*.py | head -58 | xargs cp -t lib
sed -i '1i seq 200 | sed "s/.*/i=& wait_ms=0.&/"' run.sh
"""


def corpus(folder: Path, documents: int, ideas_in_each: int) -> Workshop:
    shop, chance = Workshop(folder / "home", None), random.Random(0)
    for number in range(documents):
        designs = (
            f"### The {' '.join(chance.sample(WORDS, 2))} {number}-{n}\n\n"
            + "".join(
                f"We move each {' '.join(chance.sample(WORDS, 3))} to a {chance.choice(WORDS)}. " for _ in range(5)
            )
            + "\nRejected because it would be too slow.\n\n"
            for n in range(ideas_in_each)
        )
        opening = f"# Decision {number}\n\nDate: 2024-01-01\n\n## Decision\n\nUse SQLite.\n\n## Rejected ideas\n\n"
        (shop.home / f"docs/{number}.md").write_text(opening + "".join(designs))
    run([*GHOST_ES, "--home", str(shop.home), "queue"])
    return shop


def cpu_s(shop: Workshop, command: str) -> float:
    return child(*GHOST_ES, "--home", shop.home, command)[0]


def replacing(folder: Path, ideas: int) -> float:
    document = (shop := corpus(folder, 1, ideas)).home / "docs/0.md"
    document.write_text(document.read_text().replace("We ", "The team will "))
    return cpu_s(shop, "queue")


def running(folder: Path, seat: str) -> float:
    (shop := Workshop(folder / "home", None)).seat(seat)
    for number in range(ROUNDS):
        shop.idea(f"idea{number}")
    assert json.loads(run([*GHOST_ES, "--home", str(shop.home), "run", "--json"]))["outcome"] == "emitted"
    return statistics.median(cpu_s(shop, "run") for _ in range(ROUNDS))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        shop = corpus(Path(scratch, "queue"), 1000, 5)
        print(f"queue again, 5,000 ideas: {statistics.median(cpu_s(shop, 'queue') for _ in range(ROUNDS)):.2f} s")
        plain, large = (
            running(Path(scratch, f"run{len(seat)}"), seat) for seat in (EXPERIMENT, EXPERIMENT + VENDORING)
        )
        print(f"A run with 58 copied library files and 200 result lines: {large / plain:.1f} times a plain one")
        few, many = (replacing(Path(scratch, f"edit{ideas}"), ideas) for ideas in (50, 200))
        print(f"Search and replace in a document of 200 ideas: {many / few:.1f} times one of 50")
