"""One seed: live the years, then put them to the rules."""

from heapq import merge

import pytest
from proofs.simulation import rules
from proofs.simulation.journal import Asked, Began
from proofs.simulation.person import FORGED_MS, Person
from proofs.simulation.world import World

from ghost_es.audit.replay import audit
from ghost_es.storage.home import Home
from ghost_es.wiring import open_home

YEAR_H = 8766


def simulate(seed, folder, years=10):
    """Returns a tally of what happened. Raises rules.Broken."""
    with pytest.MonkeyPatch.context() as patch:
        world = World(seed, folder, patch)
        person, outcome = Person(world), "gated"
        while world.hour < years * YEAR_H:
            person.act(outcome)
            world.pass_time()
            outcome = world.tick().get("outcome")
    records = list(world.log.records())
    judge(records, world.journal)
    if forged := [path for path in folder.glob("ghosts/*/memory.md") if FORGED_MS in path.read_text()]:
        raise rules.Broken(f"Evidence: {forged[0]} was made from a file that had been edited")
    for path in world.forged:  # which the audit would rightly find
        path.unlink(missing_ok=True)
    workspace = open_home(Home(folder))
    workspace.log = world.log
    if fault := audit(workspace).fault:
        raise rules.Broken(fault)
    world.tally.update(type(record.event).__name__ for record in records)
    return world.tally


def judge(records, journal):
    books = [rules.Attempts(), rules.Money(), rules.Allowance(), rules.Cadence(), rules.Gates()]
    for entry in merge(records, journal, key=lambda entry: entry.seq):  # at a tie, the event came first
        try:
            for rule in books:
                match entry:
                    case Began():
                        rule.process = entry
                    case Asked():
                        rule.asked(entry.call, entry.reply, entry.at)
                    case _:
                        rule.logged(entry.event, entry.at)
        except rules.Broken as broken:
            story = [f"{record.seq} {record.event}"[:160] for record in records[max(entry.seq - 12, 0) : entry.seq]]
            broken.add_note("\n".join([f"In {rule.process}, after:", *story]))
            raise
