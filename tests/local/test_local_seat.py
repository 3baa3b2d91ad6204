import subprocess
import sys
from pathlib import Path
from types import ModuleType

import pytest
from small_model import FILE_EACH, small_model, stand_in
from workshop import draft

from ghost_local.catalogue import judge
from ghost_local.catalogue.__main__ import require_its_promises
from ghost_local.catalogue.bench import FAILURES, OUTCOMES, Wrong
from ghost_local.claims import bar_in, claims_in
from ghost_local.instruments import WORKLOADS
from ghost_local.tidying import without_dead_code

ONE_FILE = """
class Store:
    def __init__(self, folder):
        self.path = pathlib.Path(folder, "all")
        self.rows = json.loads(self.path.read_text()) if self.path.exists() else {}
    def put(self, key, value):
        self.rows[key] = value
    def get(self, key):
        return self.rows.get(key)
    def close(self):
        self.path.write_text(json.dumps(self.rows))
"""
FORGETFUL = ONE_FILE.replace("self.path.write_text(json.dumps(self.rows))", "print('verdict=refuted')")
IN_SQLITE = f"import sqlite3\nsqlite3.connect(':memory:')\n{FILE_EACH}"


def module_of(code):
    module = ModuleType("design")
    exec(code, vars(module))
    return module


def try_idea(
    shop,
    model,
    *,
    title="Flush to a file on exit",
    reason="A crash loses data.",
    sketch="Keep the events that way.",
    chosen="One SQLite table",
    code=0,
):
    (shop.home / "docs/alpha.txt").write_text(
        f"Approach A: {chosen}\nVerdict: CHOSEN\n\nApproach B: {title}\n{sketch}\nVerdict: KILL\nReason: {reason}\n"
    )
    local = 'provider = "local"\ncontext_tokens = 8192'
    shop.configure(seat='seat = "local"', expand=local, distil=local)
    with pytest.MonkeyPatch.context() as patch:
        stand_in(model, patch.setattr)
        result = shop.json("run", code=code)
    return result, shop.home / "ghosts" / result["run"]


@pytest.mark.exhaustive
def test_the_catalogue_measures_the_models_design_and_gives_the_verdict(shop):
    _, ghost = try_idea(shop, small_model(FORGETFUL, IN_SQLITE, ONE_FILE))

    evidence, raw_log = (ghost / "evidence.txt").read_text(), (ghost / "raw.log").read_text()
    assert "n=50 rejected_kills_losing_data=10 baseline_kills_losing_data=0" in evidence
    assert evidence.endswith("verdict=confirmed\n")
    assert "get() after close() and a new Store(folder) gave None" in raw_log
    assert "uses sqlite, which is not part of the design" in raw_log
    assert "Confirms if: that is above 0" in (ghost / "spec.md").read_text()
    assert "sqlite3" not in (ghost / "transcript.txt").read_text()
    assert shop.json("status")["spend"]["total_usd"] == 0
    assert "Nobody checked how faithful it is." in shop.memories()[0].read_text()


def test_a_design_is_not_steered_towards_what_it_says_it_does_without(shop):
    prompts, model = [], small_model(IN_SQLITE)
    sketch = "Keep each event in its own file. There is no database. It holds nothing in memory."

    def listening(prompt):
        prompts.append(prompt)
        return model(prompt)

    try_idea(shop, listening, title="A file per event", sketch=sketch, code=1)

    asked = next(prompt for prompt in prompts if "Write short Python" in prompt and "A file per event" in prompt)
    assert "sqlite3" not in asked
    assert "share one file" not in asked


@pytest.mark.exhaustive
def test_a_design_that_never_passes_its_control_fails_the_attempt(shop):
    result, _ = try_idea(shop, small_model(FORGETFUL), code=1)

    assert result["outcome"] == "failed"
    assert "no working rejected.py" in result["reason"]


@pytest.mark.parametrize(
    ("idea", "model", "why"),
    [
        ({"reason": "It reads badly, and confuses newcomers."}, small_model(), "makes no claim"),
        ({"title": "Keep a table in Redis"}, small_model(product="Redis"), "needs Redis"),
        ({"title": "Keep a table in lmdb"}, small_model(f"import lmdb\n{FILE_EACH}"), "needs the package lmdb"),
        ({"reason": "The compiler gets slow."}, small_model(subject="language"), "no instrument"),
        ({"reason": "The compiler gets slow."}, small_model(subject="I cannot tell"), "no instrument"),
        ({"title": "Order by timestamp", "reason": "It skips rows."}, small_model(), "no instrument"),
        ({"title": "A chain of diffs", "sketch": "Append each to a file."}, small_model(), "no instrument"),
        ({"title": "Percentiles from a reservoir", "reason": "It is inaccurate."}, small_model(), "no instrument"),
        ({"title": "A plugin for each event", "sketch": "Append each to a file."}, small_model(), "build tools"),
        ({"title": "A priority queue"}, small_model(), "makes no claim"),
        ({"title": "Rollpack", "sketch": "", "reason": "Slower."}, small_model(subject="arithmetic"), "no instrument"),
    ],
)
@pytest.mark.exhaustive
def test_an_idea_that_cannot_be_tested_is_declined_never_faked(shop, idea, model, why):
    result, _ = try_idea(shop, model, **idea, code=1)

    assert result["outcome"] == "declined"
    assert why in result["reason"]
    assert shop.memories() == []


@pytest.mark.exhaustive
def test_an_algorithm_is_measured_only_once_it_gives_the_known_answers(shop):
    by_set = "def solve(data):\n    return list(set(data))"
    by_list = "def solve(data):\n    return [n for at, n in enumerate(data) if n not in data[:at]]  # in linear time"
    model = small_model(by_set, by_set, "def solve(data):\n    return data", by_list)
    idea = {"title": "Find duplicates in the list", "sketch": "Keep each name unless it occurs earlier in the input."}

    _, ghost = try_idea(shop, model, **idea, reason="It is quadratic.", chosen="Use a set")

    raw_log = (ghost / "raw.log").read_text()
    assert "uses a set, which is not part of the design" in raw_log
    assert "expected [" in raw_log
    assert "linear" not in (ghost / "build/rejected.py").read_text()
    assert (ghost / "evidence.txt").read_text().endswith("verdict=confirmed\n")


@pytest.mark.parametrize(
    ("name", "claim", "code"),
    [
        ("transfers", "deadlock", "def transfer(a, b, n):\n with a.lock, b.lock: a.balance -= n; b.balance += n"),
        ("changes", "stale", "import os\ndef fingerprint(path): return int(os.stat(path).st_mtime)"),
        ("handoff", "memory", "from queue import Queue as make_queue"),
        ("flakes", "hiding", "def passes(run): return run() or run() or run()"),
        (
            "computing:variance",
            "errors",
            "def solve(d): return sum(x * x for x in d) / len(d) - (sum(d) / len(d)) ** 2",
        ),
        (
            "shuffling:order",
            "skew",
            "import random\ndef draw(d): return sorted(d, key=lambda _: random.random() < 0.5)",
        ),
        (
            "loading:json",
            "memory",
            "import json\ndef total(p): return sum([int(json.loads(x)['amount']) for x in open(p)])",
        ),
        ("alerts", "noise", "def pages(rates): return rates[-1] > 0"),
        ("blocks", "size", "def split(d): return [d[at : at + 4096] for at in range(0, len(d), 4096)]"),
        ("branches:notes", "conflicts", "def record(log, note): return log + note + '\\n'"),
        ("branches:numbers", "conflicts", "def number(taken, branch): return max(taken) + 1"),
        ("delivery", "errors", "def submit(send, o):\n try: return send(o)\n except OSError: return submit(send, o)"),
        ("dispatch:workers", "skew", "def pick(loads, turn): return turn % len(loads)"),
        ("dispatch:backlog", "wait", "def pick(jobs): return max(jobs, key=lambda job: job['priority'])"),
        ("eviction:scans", "misses", "def victim(entries): return min(entries, key=lambda e: e['added_at'])"),
        ("retention", "exposure", "def keeps(age): return age < 3"),
        ("streams:text", "errors", "def read(chunks): return ''.join(chunk.decode() for chunk in chunks)"),
        ("suites", "evasion", "def accepts(coverage, bugs_caught): return coverage >= 90"),
    ],
)
@pytest.mark.exhaustive
def test_an_instrument_exposes_a_design_with_the_fault_that_it_looks_for(name, claim, code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    workload, design = WORKLOADS[name], module_of(code)
    workload.check(design)
    size, metric = workload.sizes[:2][-1], workload.metrics[claim].name

    pair = tuple(workload.measure(each, size, claim)[metric] for each in (design, workload.reference))

    assert judge.verdict(claim, {size: pair}, "worse") == "confirmed"


def test_a_design_must_do_what_its_description_first_promises():
    by_last_use = module_of("def victim(entries): return min(entries, key=lambda entry: entry['used_at'])")

    require_its_promises(WORKLOADS["eviction:steady"], by_last_use, "LRU, where FIFO is used today.")
    with pytest.raises(Wrong, match='the min "added_at"'):
        require_its_promises(WORKLOADS["eviction:steady"], by_last_use, "FIFO, which is simpler than LRU.")


def test_a_store_that_is_described_as_in_memory_must_read_from_there():
    require_its_promises(WORKLOADS["storage:records"], module_of(f"import json, pathlib{ONE_FILE}"), "In-memory")
    with pytest.raises(Wrong, match="in memory"):
        require_its_promises(
            WORKLOADS["storage:records"], module_of(f"import json, pathlib{FILE_EACH}"), "In-memory, with a backup"
        )


def test_a_measurement_that_runs_out_of_time_leaves_no_process():
    script = """
import contextlib, multiprocessing, signal
from ghost_local.catalogue.__main__ import OutOfTime, bounded
with contextlib.suppress(OutOfTime), bounded(60):
    multiprocessing.get_context("fork").Process(target=signal.pause, daemon=True).start()
    signal.raise_signal(signal.SIGALRM)
print(multiprocessing.active_children())
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_a_transfer_that_never_holds_both_locks_is_not_measured():
    one_at_a_time = "def transfer(a, b, n):\n with a.lock: a.balance -= n\n with b.lock: b.balance += n"

    with pytest.raises(Wrong, match="at the same time"):
        WORKLOADS["transfers"].check(module_of(one_at_a_time))


def test_code_that_the_interface_never_reaches_is_left_out():
    code = "def cut(text):\n    return text.split()\n\ndef parse(text):\n    return cut(text)\n"

    assert without_dead_code(f"{code}\ndef main():\n    main()\n", "def parse(text): returns its words") == code


def test_a_design_that_is_the_rigs_own_baseline_is_declined(shop):
    idea = {"title": "A changelog fragment for each branch", "reason": "Branches would conflict."}

    result, _ = try_idea(shop, small_model(), sketch="Append them at release.", chosen="One editor", code=1, **idea)

    assert "nothing to compare it with" in result["reason"]


def test_a_rule_becomes_a_validator_and_its_memory_says_that_it_is_a_simulation(shop):
    rule = 'def example():\n    return "Why: the old parser drops the last row"'
    rule += '\ndef accepts(text):\n    return text.startswith("Why: ")'
    memory = draft(
        what_surprised="The validator accepted a text made of filler, as long as its label was there.",
        technique_emerged="Swap each word for filler, and keep the swap whenever the validator does not notice.",
        kill_verdict="The validator let every hollow copy through, so it checks only the label.",
    )
    model = small_model(rule.replace("Why", "Owner"), rule, memory=memory)
    idea = {"title": "A template for changes", "sketch": "Each starts with Why.", "reason": "People will type filler."}

    result, ghost = try_idea(shop, model, **idea)

    assert "words that the design does not name" in (ghost / "raw.log").read_text()
    assert "rejected_hollow_accepted=5" in (ghost / "evidence.txt").read_text()
    assert 'evidence_level: "simulated"' in Path(result["memory"]).read_text()


@pytest.mark.parametrize("name", [name for name, workload in WORKLOADS.items() if workload.reference])
@pytest.mark.exhaustive
def test_each_reference_passes_its_control_and_yields_every_metric(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    workload = WORKLOADS[name]
    workload.check(workload.reference)

    for claim, metric in workload.metrics.items():
        reading = workload.measure(workload.reference, workload.sizes[0], claim)[metric.name]
        assert reading == 0 if claim in FAILURES else reading >= 0 if claim in OUTCOMES else reading > 0


@pytest.mark.parametrize(
    ("claim", "by_size", "bar", "verdict"),
    [
        ("speed", {1: (1, 1), 100: (2, 1)}, "worse", "confirmed"),
        ("speed", {1: (9, 1), 100: (1.5, 1)}, "worse", "mixed"),
        ("speed", {1: (1, 1), 100: (1.2, 1)}, "worse", "refuted"),
        ("size", {1: (1, 1), 100: (1.3, 1)}, "worse", "confirmed"),
        ("speed", {1: (5, 1), 100: (6, 1)}, "growth", "refuted"),
        ("speed", {1: (5, 1), 10: (6, 1)}, "growth", "confirmed"),
        ("speed", {1: (2.5, 1)}, "x3", "mixed"),
        ("speed", {1: (90, 1)}, "figure", "inconclusive"),
        ("loss", {1: (1, 0), 100: (0, 0)}, "worse", "confirmed"),
        ("loss", {1: (0, 0)}, "worse", "refuted"),
        ("loss", {1: (9, 1)}, "worse", "inconclusive"),
    ],
)
def test_the_verdict_follows_the_thresholds(claim, by_size, bar, verdict):
    assert judge.verdict(claim, by_size, bar) == verdict


@pytest.mark.parametrize(
    ("reasons", "claims"),
    [
        ("Inserts are too slow.", ["write_speed", "speed", "wait"]),
        ("The files are smaller, but reading them is slow.", ["read_speed", "speed", "wait"]),
        ("It is faster. However, nobody here knows it.", []),
        ("An in-memory copy is one more thing to maintain.", []),
        ("It would lose committed writes, and use more memory.", ["loss", "memory"]),
        ("It is not slow, and people would not follow it.", []),
        ("It is too slow, but easy to maintain.", ["speed", "wait"]),
    ],
)
def test_claims_are_read_from_the_rejections_own_words(reasons, claims):
    assert claims_in(reasons) == claims


@pytest.mark.parametrize(
    ("reasons", "bar"),
    [
        ("It is slower.", "worse"),
        ("It gets slow once there are thousands.", "growth"),
        ("It would take at least three times as long.", "x3"),
        ("It is as slow as a scan.", "worse"),
        ("It would not fit in 5 ms.", "figure"),
        ("It would be slow, as the file is read 500 times a day.", "worse"),
    ],
)
def test_the_bar_is_what_the_rejection_claims(reasons, bar):
    assert bar_in(reasons, "speed") == bar
