"""A real home whose seat and models are shell scripts, driven through the real command line."""

import json
import signal
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

import apsw

from ghost_es.cli import main
from ghost_es.cli.gates import run_the_trial
from ghost_es.ports.sandbox import Finished
from ghost_es.storage.files import is_plain_file

RUN_SH = """\
echo files=$((200 * 100)) lookup_us=$((7 * 2)) listing_ms=$((31 * 10))
[ 14 -lt 100 ] && echo verdict=refuted || echo verdict=confirmed
"""
EXPERIMENT = f"""
echo 'store = "one file per event"' > design.py
cat > run.sh <<'END'
{RUN_SH}END
"""
TRIAL_WORDS = "only a test of the builder"
SECTIONS = {
    "What surprised": "Opening one file by name stayed at 14 us with 20000 files; only listing the folder was slow.",
    "Technique emerged": "Derive the path from the event ID, so that a lookup never has to list the directory.",
    "Transfers to": "Content-addressed blob stores and build caches with many small entries.",
    "Kill verdict": "The feared slowdown hit listing, at 310 ms, and left direct reads alone at this scale.",
    "Build shape": "A writer, a reader and a timing script that filled one folder.",
    "Open questions": "Does a network file system behave the same way under concurrent writers?",
}


def draft(**changes):
    """The sound draft, with any section replaced: draft(open_questions="None")."""
    sections = {name: changes.get(name.lower().replace(" ", "_"), text) for name, text in SECTIONS.items()}
    return "\n\n".join(f"## {name}\n{text}" for name, text in sections.items() if text is not None) + "\n"


def review(*faults, tests_the_reason=True, control="stand-in", **more):
    listed = [{"quote": quote, "why": why} for quote, why in faults]
    return json.dumps({"faults": listed, "tests_the_reason": tests_the_reason, "control": control, **more})


def digest(title, *, date="2024-01-01", sketch=None, verdict="KILL"):
    return (
        f"Date: {date}\n\n"
        "Approach A: One SQLite table\nKeep the events in a table.\nVerdict: CHOSEN\n\n"
        f"Approach B: {title}\n{sketch or f'Write each event to a file of its own, the {title} way.'}\n"
        f"Verdict: {verdict}\nReason: Lookups get slow in a big directory.\n"
    )


def in_this_process(timer, module, arguments, folder, timeout_s):
    """The executor gate's whole trial, without the second or so that a new interpreter takes to start."""
    return Finished(run_the_trial(*arguments), b"", None)


def answering_the_gate(trial):
    return f'spec=$(cat)\ncase "$spec" in *"{TRIAL_WORDS}"*)\n{trial}\nexit;; esac\n'


def is_the_usual_experiment(argv, workdir, spec):
    """Whether this command would only write EXPERIMENT, or run what that wrote."""
    *shell, name = argv
    if [Path(word).name for word in shell] not in (["sh"], ["env", "bash"]) or not is_plain_file(
        path := workdir / name
    ):
        return False
    script, opening = path.read_text(errors="replace"), answering_the_gate(EXPERIMENT)
    return script in (RUN_SH, f"{opening}{EXPERIMENT}\n") or (script.startswith(opening) and TRIAL_WORDS in spec)


class Ran(NamedTuple):
    code: int
    out: str
    err: str


def _hear_signals():
    """A background job inherits deafness to Ctrl-C, and one under nohup to a closed terminal."""
    for ignored in (signal.SIGINT, signal.SIGHUP):
        signal.signal(ignored, signal.SIG_DFL)


class Workshop:
    def __init__(self, home, capfd):
        self.home, self.tools, self.capfd = home, home.parent / "tools", capfd
        self.sink = home / "memory/synthetic"
        (home / "docs").mkdir(parents=True)
        self.tools.mkdir()
        self.configure()
        self.idea("alpha")
        self.seat(EXPERIMENT)
        self.expander("echo 'Experiment: time a lookup as the directory grows.'")
        self.distiller(draft())
        self.judge("echo same")

    def configure(self, top="", *, build="", budget="", expand=None, distil=None, seat=None, tables=""):
        def provider(name):
            return f'provider = "command"\ncommand = ["sh", "{self.tools}/{name}.sh"]'

        seat = seat or f'seat = "command"\ncommand = ["sh", "{self.tools}/seat.sh"]'
        (self.home / "ghost.toml").write_text(
            f"{top}\n[budget]\n{budget}\n"
            f"[build]\n{seat}\n{build}\n"
            f"[expand]\n{expand or provider('expand')}\n[distil]\n{distil or provider('distil')}\n"
            f"[judge]\n{provider('judge')}\n{tables}\n"
        )

    def idea(self, title, **details):
        (self.home / "docs" / f"{title}.txt").write_text(digest(title, **details))

    def seat(self, script, *, trial=EXPERIMENT):
        """`script` builds the ideas, with the spec in $spec. `trial` answers the executor gate."""
        (self.tools / "seat.sh").write_text(f"{answering_the_gate(trial)}{script}\n")

    def expander(self, script):
        (self.tools / "expand.sh").write_text(f"cat > {self.tools}/expand-$$.prompt\n{script}\n")

    def distiller(self, *answers, before=""):
        """Gives the answers in turn, and the last one from then on. Keeps each prompt."""
        self._answering("distil", answers, before)

    def _answering(self, stage, answers, before):
        for old in self.tools.glob(f"{stage}-*"):
            old.unlink()
        for number, answer in enumerate(answers):
            (self.tools / f"{stage}-{number}.answer").write_text(answer)
        (self.tools / f"{stage}.sh").write_text(
            f"cd {self.tools}\nn=0; while [ -e {stage}-$n.prompt ]; do n=$((n+1)); done\ncat > {stage}-$n.prompt\n"
            f"{before}\ncat {stage}-$n.answer 2>/dev/null || cat {stage}-{len(answers) - 1}.answer\n"
        )

    def reviewer(self, *answers, before=""):
        """Call it after configure. Gives the answers in turn, as the distiller does."""
        self._answering("review", answers, before)
        if "[review]" not in (config := (self.home / "ghost.toml").read_text()):
            command = f'command = ["sh", "{self.tools}/review.sh"]'
            (self.home / "ghost.toml").write_text(f'{config}\n[review]\nprovider = "command"\n{command}\n')

    def judge(self, script):
        (self.tools / "judge.sh").write_text(f"cat > {self.tools}/judge-$$.prompt\n{script}\n")

    def no_process_is_left(self):
        """In any of this home's ghosts. A sandbox needs a moment to fall."""

        def is_ours(process):
            with suppress(OSError):
                return str((process / "cwd").readlink()).startswith(str(self.home / "ghosts"))

        deadline = time.monotonic() + 20
        while any(map(is_ours, Path("/proc").glob("[0-9]*"))):
            if time.monotonic() > deadline:
                return False
        return True

    def prompts(self, stage):
        return [path.read_text() for path in sorted(self.tools.glob(f"{stage}-*.prompt"))]

    def cli(self, *arguments):
        self.capfd.readouterr()
        code = main(["--home", str(self.home), *map(str, arguments)])
        return Ran(code, *self.capfd.readouterr())

    def json(self, *arguments, code=0):
        ran = self.cli(*arguments, "--json")
        assert ran.code == code, ran
        return json.loads(ran.out)

    def outcome(self, *arguments):
        return json.loads(self.cli(*arguments, "--json").out)["outcome"]

    def spawn(self, *arguments):
        argv = [sys.executable, "-m", "ghost_es", "--home", str(self.home), *arguments, "--json"]
        return subprocess.Popen(
            argv, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, preexec_fn=_hear_signals
        )

    def pass_all_gates(self):
        """Builds the first idea on the way, since a person must score one memory."""
        self.json("score", self.json("run")["run"], 4)
        self.json("timer", "enable")

    def events(self, *types):
        return [event for event in self.json("replay")["events"] if not types or event["type"] in types]

    def started(self):
        """The title of each run's idea, in order."""
        titles = {event["key"]: event["data"]["idea"]["title"] for event in self.events("IdeaSeen")}
        return [titles[event["key"]] for event in self.events("RunStarted")]

    def queue(self):
        return [idea["title"] for idea in self.json("queue")["ideas"]]

    def key(self, title):
        return next(idea["key"] for idea in self.json("queue")["ideas"] if idea["title"] == title)

    def memories(self):
        return sorted(self.sink.glob("*"))

    def sql(self, statement):
        with closing(apsw.Connection(str(self.home / "events.db"))) as db:
            return list(db.execute(statement))
