"""The home's owner, who writes documents, edits the config, and answers the product when they get round to it."""

import shutil
from itertools import count

from msgspec.structs import replace
from workshop import digest

MAX_DOCUMENTS = 8
FORGED_MS = "987654"
OPTIONS = {
    "cadence_h": [24, 72, 72, 168, 168, 336],
    "run_cap_micros": [100_000, 500_000, 2_000_000, 2_000_000, 5_000_000],
    "month_cap_micros": [3_000_000, 8_000_000, 25_000_000, 25_000_000],
    "seat": ["first", "second", "third"],
    "paid_expander": [False, True],
    "paid_distiller": [False, True],
    "notes": ["notes", "journal"],
    "sandbox": ["strong", "weak"],
    "retire_faded": [False, False, False, True],
}


class Person:
    def __init__(self, world):
        self._world, self._state, self._random = world, world.log.state, world.random
        self._numbers, self._documents, self._put_away, self._names = count(), [], [], {}

    def act(self, last_outcome):
        """`last_outcome` is the last tick's, or None if it died."""
        world = self._world
        is_cut_off = last_outcome is None
        habits = {
            self.write_a_document: 1 if last_outcome == "idle" or not self._documents else 0.08,
            self.reword_a_sketch: 0.02,
            self.put_a_document_away_or_back: 0.02,
            self.replace_a_design: 0.01,
            self.rename_a_document: 0.01,
            self.meddle_with_a_ghost: 0.05,
            self.free_the_disk: 0.3,
            self.edit_the_config: 0.5 if is_cut_off else 0.02,
            self.run: 0.4 if is_cut_off else 0.02,
            self.pin: 0.01,
            self.unpark: 0.03,
            self.resume: 0.25 if last_outcome == "paused" else 0.005,
            self.see_to_the_next_gate: 0.6 if last_outcome == "gated" else 0,
            self.score_at_whim: 0.005,
            self.prove_a_gate_again: 0.005,
            self.disable_the_timer: 0.004,
        }
        for habit, probability in habits.items():
            if world.chance(probability):
                habit()

    def write_a_document(self):
        number = next(self._numbers)
        self._documents.append(number)
        self._path(number).write_text(digest(f"idea{number}"))
        if len(self._documents) > MAX_DOCUMENTS:
            self._path(self._documents.pop(0)).unlink()

    def reword_a_sketch(self):
        """Even ideas are reworded and odd ones put away: one that came back in new words would be a new idea."""
        if number := self._any(number for number in self._documents if number % 2 == 0):
            sketch = f"Write each event to file {number}, {self._random.choice(['always', 'at once', 'whole'])}."
            self._path(number).write_text(digest(f"idea{number}", sketch=sketch))

    def put_a_document_away_or_back(self):
        if self._put_away:
            self._documents.append(number := self._put_away.pop())
            self._path(number).write_text(digest(f"idea{number}"))
        elif number := self._any(number for number in self._documents if number % 2):
            self._documents.remove(number)
            self._put_away.append(number)
            self._path(number).unlink()

    def replace_a_design(self):
        """Under the same letter, in the same file."""
        if old := self._any(number for number in self._documents if number % 2):
            number = next(self._numbers)
            self._names[number] = self._path(old).name
            self._documents.remove(old)
            self._path(number).write_text(digest(f"idea{number}", sketch=" ".join(f"w{number}x{n}" for n in range(20))))
            self._world.tally["designs replaced"] += 1

    def rename_a_document(self):
        if number := self._any(self._documents):
            old, self._names[number] = self._path(number), f"renamed{next(self._numbers)}.txt"
            old.rename(self._path(number))
            self._world.tally["renames"] += 1

    def meddle_with_a_ghost(self):
        unfinished = self._state.keys.in_state("failed", "parked", "queued", "measured")
        if key := self._any(key for key in unfinished if key.evidence):
            evidence = self._world.home / key.evidence.file.path
            if self._world.chance(0.5):
                shutil.rmtree(evidence.parent, ignore_errors=True)
            elif evidence.exists():
                evidence.write_text(evidence.read_text().replace("310", FORGED_MS))
                self._world.forged.add(evidence)

    def free_the_disk(self):
        if self._world.filler:
            self._world.filler.unlink()
            self._world.filler = None

    def edit_the_config(self):
        world, name = self._world, self._any(OPTIONS)
        world.choices = replace(world.choices, **{name: self._any(OPTIONS[name])})
        world.choices.write(world.home)
        world.tally["config edits"] += 1

    def run(self):
        key = self._world.chance(0.3) and self._key("queued", "failed", "declined", "parked")
        self._world.command("run", *filter(None, [key]))

    def pin(self):
        if key := self._key("queued", "failed", "declined", "parked"):
            self._world.command("pin", key)

    def unpark(self):
        if key := self._key("parked"):
            self._world.command("unpark", key)

    def resume(self):
        self._world.command("resume")

    def see_to_the_next_gate(self):
        world = self._world
        gates = world.command("gate")["gates"]
        gate = next((gate for gate, state in gates.items() if state != "passed"), "executor")
        if self._state.spend.pause():
            self.resume()
        if gate == "timer":
            world.command("timer", "enable")
        elif gate != "score":
            world.command("gate", gate)
        elif (ran := world.command("run")).get("memory"):
            world.command("score", ran["run"], self._any([2, 4, 4, 5, 5]))
        elif ran.get("outcome") == "idle":
            self.write_a_document()

    def score_at_whim(self):
        if memory := self._any(self._state.memories.emitted()[-3:]):
            self._world.command("score", memory.run, self._random.randint(1, 5))

    def prove_a_gate_again(self):
        self._world.command("gate", self._any(["inspect", "provenance", "executor"]))

    def disable_the_timer(self):
        self._world.command("timer", "disable")

    def _key(self, *states):
        return self._any(key.key for key in self._state.keys.in_state(*states))

    def _any(self, items):
        return self._random.choice(list(items) or [None])

    def _path(self, number):
        return self._world.home / "docs" / self._names.get(number, f"idea{number}.txt")
