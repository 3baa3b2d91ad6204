import hashlib
from collections import Counter
from types import SimpleNamespace

from ..bench import Claim, Design, Metric, Readings, Workload, Wrong, best_us, expect, keys

INTERFACE = """\
class Router:
    __init__(self, nodes): nodes is a list of str
    route(self, key): key is a str; returns the node that owns it"""


class Reference:
    def __init__(self, nodes: list[str]) -> None:
        self.nodes = nodes

    def route(self, key: str) -> str:
        return max(self.nodes, key=lambda node: hashlib.blake2b(f"{node}/{key}".encode()).digest())


def nodes(count: int) -> list[str]:
    return [f"node-{number}" for number in range(count)]


def check(design: Design) -> None:
    owners, again = (list(map(design.Router(nodes(4)).route, keys(200))) for _ in range(2))
    expect("routing the same keys again", again, owners)
    if not set(owners) <= set(nodes(4)) or len(set(owners)) < 2:
        raise Wrong(f"route() must spread keys over the nodes, but gave {set(owners)!r:.80}")


def measure(design: Design, size: int, claim: Claim) -> Readings:
    before, after, names = design.Router(nodes(size)), design.Router(nodes(size + 1)), keys(20_000)
    moved = sum(before.route(name) != after.route(name) for name in names)
    return {
        "moved_percent": 100 * moved / len(names),
        "busiest_percent": 100 * max(Counter(map(before.route, names)).values()) * size / len(names),
        "route_us": best_us(before.route, names[:500]),
    }


WORKLOAD = Workload(
    about="assigning keys to servers, shards or partitions",
    cue=r"shard\w*|modulo|consistent hash\w*|partition\w*|hash ring",
    interface=INTERFACE,
    data="nodes",
    sizes=(4, 8, 16),
    metrics={
        "churn": Metric("moved_percent", "the share of keys that moved when one node was added", "%"),
        "skew": Metric("busiest_percent", "the busiest node's load, as a share of the mean,", "%"),
        "speed": Metric("route_us", "routing a key", " us"),
    },
    check=check,
    measure=measure,
    reference=SimpleNamespace(Router=Reference),
    reference_name="rendezvous hashing",
    reference_cue=r"rendezvous",
)
