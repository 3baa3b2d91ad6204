"""Simulates ten years for each of many seeds, on every core."""

import argparse
import sys
import tempfile
import time
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from proofs.simulation.run import simulate


def attempt(seed):
    started_s = time.process_time()
    with tempfile.TemporaryDirectory(prefix="ghost-es-") as folder:
        try:
            return simulate(seed, Path(folder).resolve()), "", time.process_time() - started_s
        except Exception:
            return Counter(), traceback.format_exc(), time.process_time() - started_s


def main():
    parser = argparse.ArgumentParser(prog="python -m proofs.simulation", description=__doc__)
    parser.add_argument("--seeds", type=int, default=1000, help="how many (default: 1000)")
    parser.add_argument("--first", type=int, default=0, help="the first seed (default: 0)")
    args = parser.parse_args()
    seeds, total, failed = range(args.first, args.first + args.seeds), Counter(), []
    with ProcessPoolExecutor() as pool:
        for seed, (tally, failure, cpu_s) in zip(seeds, pool.map(attempt, seeds), strict=True):
            total += tally
            if failure:
                failed.append(seed)
                print(f"seed {seed} FAILED. Rerun it with: --first {seed} --seeds 1\n{failure}", flush=True)
            else:
                print(f"seed {seed}: {tally['tick']} ticks, {tally['RunStarted']} runs, {cpu_s:.1f} CPU s", flush=True)
    print(", ".join(f"{name} {count}" for name, count in sorted(total.items())))
    print(f"{len(seeds) - len(failed)} of {len(seeds)} seeds kept every rule.")
    if failed:
        print("Failed:", *failed)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
