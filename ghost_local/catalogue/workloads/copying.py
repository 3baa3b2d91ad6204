from types import SimpleNamespace

from ..bench import Claim, Design, Metric, Readings, Workload, best_us, expect, heap_kb, records, sample

INTERFACE = """\
def update(state, key, field, value): state is a dict of dicts of str; returns a new state
    in which state[key][field] is value; the old state must stay as it was"""
State = dict[str, dict[str, str]]


def state_of(size: int) -> State:
    return {row["id"]: row for row in records(size)}


def update(state: State, key: str, field: str, value: str) -> State:
    return {**state, key: {**state[key], field: value}}


def check(design: Design) -> None:
    state = state_of(5)
    key = next(iter(state))
    expect("update()", design.update(state, key, "name", "new"), update(state_of(5), key, "name", "new"))
    expect("the old state after update()", state, state_of(5))


def measure(design: Design, size: int, claim: Claim) -> Readings:
    state = state_of(size)
    edited = sample(list(state), 5)
    return {
        "update_us": best_us(lambda key: design.update(state, key, "name", "new"), edited),
        "heap_kb": heap_kb(lambda: design.update(state, edited[0], "name", "new")),
    }


WORKLOAD = Workload(
    about="copying or snapshotting nested state on each change",
    cue=r"deep.?cop\w+|cop(y|ies|ying)|snapshots?|clon\w+|immutable",
    doing=r"deep.?cop\w+|cop(y|ies|ying)|clon\w+|immutable",
    interface=INTERFACE,
    data="records in the state",
    sizes=(100, 1000, 10_000),
    metrics={
        "speed": Metric("update_us", "making one change", " us"),
        "memory": Metric("heap_kb", "Python heap use for each version kept", " kB"),
    },
    check=check,
    measure=measure,
    reference=SimpleNamespace(update=update),
    reference_name="copying only the path to the change",
    reference_cue=r"structural sharing|path.copying",
)
