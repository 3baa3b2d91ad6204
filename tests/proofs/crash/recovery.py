"""What must hold of any home once it has recovered, however it died."""

from collections import Counter

from ghost_es.core.marks import BANNER, MARK


def of_type(events, *types):
    return [event for event in events if event["type"] in types]


def check_memories(events, sink):
    """The sink holds one file for each key that was emitted, marked on every line, and nothing else."""
    emitted = of_type(events, "MemoryEmitted")
    files = sorted(sink.glob("*"))
    assert [file.name for file in files] == sorted(e["data"]["memory"]["path"].rpartition("/")[2] for e in emitted)
    assert len({event["key"] for event in emitted}) == len(emitted)
    for file in files:
        check_marks(file)


def check_marks(file):
    assert file.read_text().count(BANNER) == 2, f"{file.name} is not a whole memory"
    _, front, body = file.read_text().split("---\n", 2)
    first, *lines, last = filter(None, body.splitlines())
    assert first == last == BANNER
    assert all(MARK in line for line in [*front.splitlines(), *lines])


def check_builds(events, built):
    """`built` has the title of each build that the seat was really asked for."""
    titles = {event["key"]: event["data"]["idea"]["title"] for event in of_type(events, "IdeaSeen")}
    started, finished = Counter(), set()
    for event in of_type(events, "BuildStarted", "BuildFinished"):
        title = titles[event["key"]]
        assert title not in finished, "a finished build was made again"
        if event["type"] == "BuildFinished":
            finished.add(title)
        else:
            started[title] += 1
    assert Counter(built) <= started, "the seat worked on a build that the log does not know"


def check_ledger(events, at_least_micros):
    """Each reservation is charged exactly once, and the charges cover what was really spent."""
    reserved, charged = (of_type(events, kind) for kind in ("CostReserved", "CostCharged"))
    assert sorted(e["data"]["reservation"] for e in reserved) == sorted(e["data"]["reservation"] for e in charged)
    assert sum(event["data"]["micros"] for event in charged) >= at_least_micros
