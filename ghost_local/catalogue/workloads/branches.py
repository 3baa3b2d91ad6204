"""A convention for changing a repository, followed on two branches that start from the same commit."""

import difflib
from functools import reduce
from itertools import combinations, product
from types import SimpleNamespace

from ..bench import Claim, Design, Metric, Readings, Workload, Wrong, words

EARLIER = 5  # changes that are on the main branch already
FILE_EACH = SimpleNamespace(record=lambda changelog, note: changelog)


def history(design: Design) -> str:
    return reduce(design.record, words(EARLIER, seed=1), "# Unreleased\n")


def conflict(base: str, ours: str, theirs: str) -> bool:
    """As in git: both changed the same lines, or lines that touch."""

    def spans(text: str) -> list[tuple[int, int]]:
        steps = difflib.SequenceMatcher(None, base.splitlines(), text.splitlines()).get_opcodes()
        return [(start, end) for step, start, end, *_ in steps if step != "equal"]

    return ours != theirs and any(a[0] <= b[1] and b[0] <= a[1] for a, b in product(spans(ours), spans(theirs)))


def check_notes(design: Design) -> None:
    lines = history(design).splitlines()
    if design is not FILE_EACH and sum(any(note in line for note in words(EARLIER, 1)) for line in lines) != EARLIER:
        raise Wrong("record() must keep the earlier notes, and put each on a line of its own")


def measure_notes(design: Design, size: int, claim: Claim) -> Readings:
    base = history(design)
    pairs = list(combinations([design.record(base, note) for note in words(size)], 2))
    return {
        "conflicting_percent": 100 * sum(conflict(base, *pair) for pair in pairs) / len(pairs),
        "files": EARLIER if design is FILE_EACH else 1,
    }


def numbered(design: Design) -> list[int]:
    taken = [1]
    for branch in words(EARLIER, seed=1):
        taken.append(design.number(list(taken), branch))
    return taken


def check_numbers(design: Design) -> None:
    if len(set(taken := numbered(design))) < len(taken):
        raise Wrong(f"one after another, it gave the numbers {taken}")


def measure_numbers(design: Design, size: int, claim: Claim) -> Readings:
    taken = numbered(design)
    return {"repeated": size - len({design.number(list(taken), branch) for branch in words(size)})}


NOTES = Workload(
    about="where each branch or pull request writes its changelog entry or release note",
    cue=r"change.?logs?|release.notes?|news (file|fragment)s?",
    doing=r"sections?|(same|single|one|shared) (\w+ )?(file|changelog)|top of|append\w*|changelog\.md",
    interface='def record(changelog, note): changelog is a str such as "# Unreleased\\n", and note is one line;\n'
    "    returns the new text of the changelog",
    data="branches open at once",
    sizes=(2, 10),
    metrics={"conflicts": Metric("conflicting_percent", "the share of pairs of branches that conflicted", "%")},
    asides=(("size", Metric("files", f"the number of files after {EARLIER} changes", grows=False)),),
    check=check_notes,
    measure=measure_notes,
    reference=FILE_EACH,
    reference_name="a file for each branch",
    reference_cue=r"fragment|file (per|for each)",
    assumes="the branches start from one commit, and edits conflict where they touch, as in git",
)
NUMBERS = NOTES._replace(
    about="how branches pick the number of a new migration or record",
    cue=r"(next|highest|sequential\w*|hand).(\w+ ){0,2}number\w*",
    doing=r"branch\w*|merg\w+|migrations?|pull requests?",
    interface="def number(taken, branch): taken is a list of the int that this branch can see in use; branch is its "
    "name;\n    returns the int for a new one",
    metrics={"conflicts": Metric("repeated", "the count of branches whose number another had taken")},
    asides=(),
    check=check_numbers,
    measure=measure_numbers,
    reference=SimpleNamespace(number=lambda taken, branch: int.from_bytes(branch.encode())),
    reference_name="an ID made from the branch's name",
    reference_cue="(?!)",
    assumes="the branches start from one commit, and none sees another",
)
VARIANTS = {"notes": NOTES, "numbers": NUMBERS}
