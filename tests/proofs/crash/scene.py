"""One home, one command to die in, and a witness that the death cannot reach."""

import gc
import json
import os
import shutil
import traceback
from contextlib import contextmanager

from msgspec.structs import replace
from proofs import stand_ins
from proofs.choices import HOUR_S, Choices
from proofs.crash.fuse import Fuse
from proofs.stand_ins import Reply
from workshop import digest

from ghost_es.adapters.stores import FilesStore
from ghost_es.storage.log import Log
from ghost_es.storage.workspace import Workspace

START = 1_800_000_000
CADENCE_S = Choices().cadence_h * HOUR_S
BUILD_MICROS, DRAFT_MICROS = 250_000, 20_000


class Scene:
    def __init__(self, folder, patch):
        self.home, self._saved, self._witness = folder / "home", folder / "saved", folder / "witness.jsonl"
        self.now, self.choices, self.builds = START, Choices(), {}
        (self.home / "docs").mkdir(parents=True)
        self.choose()
        stand_ins.install(patch, self)
        patch.setattr(FilesStore, "needs_ingest", True)
        patch.setattr(FilesStore, "ingest", lambda store: self._note("ingested", self.sink_files()))

    def choose(self, **changes):
        self.choices = replace(self.choices, **changes)
        self.choices.write(self.home)

    def idea(self, title, reply=None):
        (self.home / "docs" / f"{title}.txt").write_text(digest(title))
        self.builds[title] = reply or Reply(cost_micros=BUILD_MICROS)

    def command(self, *arguments):
        return stand_ins.command(self.home, *arguments)

    def pass_all_gates(self):
        self.idea("idea0")
        self.command("score", self.command("run")["run"], 4)
        assert self.command("timer", "enable")["enabled"]
        self.now += CADENCE_S

    def reply(self, call):
        paid = Reply(cost_micros=DRAFT_MICROS if call.ceiling_micros else 0)
        reply = self.builds[call.title] if call.stage == "build" else paid
        self._note("calls", [*call, reply.cost_micros])
        return reply

    def sink_files(self):
        return sorted(path.name for path in self.home.glob("memory/synthetic/*"))

    def witnessed(self, kind):
        notes = map(json.loads, self._witness.read_text().splitlines())
        return [value for noted, value in notes if noted == kind]

    def points_of(self, command):
        """Takes the home as it is now for the start of each play, and lists the command's points, numbered."""
        self._save()
        assert self.play(command, fatal_point=None) == 0
        return list(enumerate(self.witnessed("points")[-1]))

    def play(self, command, fatal_point):
        """Runs the command on the saved home, in a child that dies at that point. Returns its exit code."""
        shutil.rmtree(self.home)
        shutil.copytree(self._saved, self.home)
        self._witness.write_bytes(self._saved_notes)
        self.now = self._saved_at
        if child := os.fork():
            return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        try:
            self._live(command, Fuse(self.home, fatal_point))
            os._exit(0)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)

    def _save(self):
        gc.collect()  # closes the log, which must not be open across a copy or a fork
        shutil.rmtree(self._saved, ignore_errors=True)
        shutil.copytree(self.home, self._saved)
        self._witness.touch()
        self._saved_at, self._saved_notes = self.now, self._witness.read_bytes()

    def _live(self, command, fuse):
        logs = self._watch_commits()
        gc.disable()  # or a log might be closed, and so checkpointed, at another point each time
        fuse.arm()
        self.command(command)
        for log in logs:
            log.db.close()
        self._note("points", fuse.points)

    def _watch_commits(self):
        """Notes the head each time that the product is told that its events are safe. Returns the logs as they open."""
        logs, append, transaction, open_log = [], Log.append, Log.transaction, Workspace.log.func

        def note_head(log):
            if not log.db.in_transaction:
                self._note("committed", [log.head()[0], log.head()[1].hex()])

        @contextmanager
        def watched_transaction(log):
            with transaction(log) as state:
                yield state
            note_head(log)

        Log.append = lambda log, *events: (append(log, *events), note_head(log))[0]
        Log.transaction = watched_transaction
        Workspace.log.func = lambda workspace: (logs.append(open_log(workspace)), logs[-1])[1]
        return logs

    def _note(self, kind, value):
        with self._witness.open("a") as file:
            file.write(f"{json.dumps([kind, value])}\n")
