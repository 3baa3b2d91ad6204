"""What a source of 50,000 files adds to the CPU time of a run whose seat and models answer at once."""

import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from homes import quietly

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from workshop import Workshop

FILES, RUNS = 50_000, 5


def cpu_s(home: Path) -> float:
    """Of ghost-es and all that it starts."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    quietly("sh", "-c", '"$@" 2>/dev/null', "sh", sys.executable, "-m", "ghost_es", "--home", home, "run")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def make_repository(folder: Path) -> None:
    files = "".join(
        f"M 644 inline src/part{n // 100}/file{n}.py\ndata <<END\n{f'VALUE = {n}' * 100}\nEND\n" for n in range(FILES)
    )
    commit = f"commit refs/heads/main\ncommitter Benchmark <> 0 +0000\ndata 0\n{files}"
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main", folder], check=True)
    subprocess.run(["git", "-C", folder, "fast-import", "--quiet"], input=commit, text=True, check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        make_repository(Path(scratch, "team"))
        shop = Workshop(Path(scratch, "home"), None)
        for number in range(2 * RUNS + 1):
            shop.idea(f"idea{number}")
        cpu_s(shop.home)  # which passes the gates
        bare = statistics.median(cpu_s(shop.home) for _ in range(RUNS))
        shop.configure(build='source = "../team"')
        first, later = cpu_s(shop.home), statistics.median(cpu_s(shop.home) for _ in range(RUNS))
        print(f"no source: {bare:.2f} s; first snapshot: +{first - bare:.2f} s; once it exists: {later - bare:+.2f} s")
