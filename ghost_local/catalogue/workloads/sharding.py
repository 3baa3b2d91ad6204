import hashlib
import random
from collections import Counter
from types import SimpleNamespace

from ..bench import Claim, Design, Metric, Readings, Workload, Wrong, expect

KEYS = 10_000


def rendezvous(key_hash: int, count: int) -> int:
    return max(range(count), key=lambda node: hashlib.blake2b(f"{node}/{key_hash}".encode()).digest())


def owners(design: Design, count: int, keys: int = KEYS) -> list[int]:
    return [design.route(key_hash, count) for key_hash in random.Random(1).sample(range(1 << 32), keys)]


def check(design: Design) -> None:
    expect("routing the same keys again", owners(design, 4, 200), first := owners(design, 4, 200))
    if not set(first) <= {0, 1, 2, 3} or len(set(first)) < 2:
        raise Wrong(f"route() must spread keys over the numbers 0 to 3 for 4 nodes, but gave {set(first)!r:.80}")


def measure(design: Design, size: int, claim: Claim) -> Readings:
    before, after = owners(design, size), owners(design, size + 1)
    return {
        "moved_percent": 100 * sum(old != new for old, new in zip(before, after, strict=True)) / KEYS,
        "busiest_percent": 100 * max(Counter(before).values()) * size / KEYS,
    }


WORKLOAD = Workload(
    about="assigning keys to servers, shards or partitions",
    cue=r"shard\w*|modulo|consistent hash\w*|partition\w*|hash ring",
    doing=r"hash\w*",
    interface="def route(key_hash, count): key_hash is a key's hash, a 32-bit int, and count is the number of nodes;\n"
    "    returns the number of the node that owns the key, from 0 to count - 1",
    data="nodes",
    sizes=(4, 8, 16),
    metrics={
        "churn": Metric("moved_percent", "the share of keys that moved when one node was added", "%"),
        "skew": Metric("busiest_percent", "the busiest node's load, as a share of the mean,", "%"),
    },
    check=check,
    measure=measure,
    reference=SimpleNamespace(route=rendezvous),
    reference_name="rendezvous hashing",
    reference_cue=r"rendezvous",
)
