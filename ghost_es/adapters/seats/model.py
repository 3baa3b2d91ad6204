"""Any provider as the builder: it answers with one shell block at a time, and is shown what that printed.

The model is called from outside the sandbox, so the ghost gets no network and no token.
"""

import re
import time
from typing import NamedTuple

from msgspec.structs import replace

from ghost_es.adapters.seats import STALLED_FROM_S, TimedOut, has_experiment
from ghost_es.core.errors import AttemptFailed, Fault
from ghost_es.core.text import dollars, keep_ends, one_line, printable, redact
from ghost_es.money.budget import OverCap, budget_for
from ghost_es.ports.models import Ask, Model, Models, Render, Turn
from ghost_es.ports.sandbox import Sandbox
from ghost_es.ports.seats import DECLINED_FILE, LAST_WORDS, PACKAGES_FILE, BuildTask, Seat, decline_in
from ghost_es.storage.files import is_plain_file
from ghost_es.storage.workspace import Workspace

STEP_TIMEOUT_S = 300
MAX_STEP_BYTES, MAX_SHOWN_CHARS = 4 << 20, 12_000
MAX_REPEATS = 3
_BLOCK = re.compile(r"^ {0,3}(`{3,})(?:sh|bash|shell)[ \t]*\n(.*?)(?:^ {0,3}(\1`*)[ \t]*$|\Z)", re.DOTALL | re.M | re.I)
_HERE_DOCUMENT = re.compile(r"""<<-?[ \t]*['"\\]?(\w+)[^\n]*\n.*?^\t*\1$""", re.DOTALL | re.MULTILINE)
_NAME = "(?:think|thinking|thought|reasoning|scratchpad)"
_TAG = re.compile(rf"[<\[](/?){_NAME}[>\]]", re.IGNORECASE)
_CLOSING_TAG = re.compile(rf"[<\[]/{_NAME}[>\]]", re.IGNORECASE)


class ModelSeat(Seat):
    def __init__(self, workspace: Workspace, sandbox: Sandbox, models: Models, render: Render) -> None:
        self._workspace, self._config, self._reporter = workspace, workspace.config.build, workspace.reporter
        self._sandbox, self._models, self._render = sandbox, models, render
        self._too_early = render("build-reply", trouble="too early")

    def prepare(self) -> None:
        self._models.get(self._config.as_a_model(), budget_for(self._workspace, "unasked", "build")).prepare()

    def build(self, task: BuildTask) -> str:
        config, deadline = self._config, time.monotonic() + task.timeout_s
        prompt = self._render(
            "build",
            step_s=STEP_TIMEOUT_S,
            shown_chars=MAX_SHOWN_CHARS,
            steps=config.max_steps,
            timeout=config.timeout,
            spec=task.spec,
        )
        turns, remembered = task.steps, [*task.steps]
        for steps_left in reversed(range(config.max_steps - len(turns))):
            timeout = f"{self._seconds_until(deadline)}s"
            model = self._models.get(replace(config.as_a_model(), timeout=timeout), task.budget)
            room = max(model.prompt_chars - len(prompt), MAX_SHOWN_CHARS // 2)
            remembered = _trimmed(remembered, room)
            try:
                answer = self._ask(model, Ask(stage="build", prompt=prompt, turns=(*remembered,)), deadline)
            except OverCap:
                if not has_experiment(task.directory):
                    raise
                break
            task.raw_log.write(f"{answer}\n".encode(errors="replace"))
            reply = self._act(answer, task, deadline, was_reminded=any(turn.reply == self._too_early for turn in turns))
            turns.append(Turn(answer, keep_ends(reply, min(MAX_SHOWN_CHARS, room // 4))))
            if not reply or any(is_plain_file(task.directory / name) for name in (DECLINED_FILE, PACKAGES_FILE)):
                break
            if turns[-MAX_REPEATS:] == turns[-1:] * MAX_REPEATS:
                self._stop(task, f"The model gave the same answer {MAX_REPEATS} times running, and was stopped.")
                break
            remembered.append(Turn(answer, f"{turns[-1].reply}\n{self._what_is_left(task, steps_left, deadline)}"))
        else:
            self._stop(task, f"The model was still working at its limit of {config.max_steps} steps (max_steps).")
        last_words = "" if not turns or turns[-1].reply else turns[-1].answer
        return "\n".join(text for turn in turns if turn.reply for text in turn) + LAST_WORDS + last_words

    def _ask(self, model: Model, ask: Ask, deadline: float) -> str:
        asked_at = time.monotonic()
        try:
            return printable(without_thoughts(model.answer(ask))).strip() or "(no answer)"
        except Fault:
            if deadline - asked_at < STALLED_FROM_S and ask.turns:  # the build had used up the time, not the model
                self._seconds_until(deadline)
            raise

    def _act(self, answer: str, task: BuildTask, deadline: float, *, was_reminded: bool) -> str:
        """What the model is told next; empty if it has finished."""
        match blocks_in(answer):
            case []:
                if has_experiment(task.directory):
                    return ""
                if declined := decline_in(answer):
                    raise declined
                return "" if was_reminded else self._too_early
            case [block] if block.is_closed:
                reply = self._run(block.script, task, deadline)
                if block.may_be_cut and reply.endswith("[exit 2]"):
                    return f"{reply}\n{self._render('build-reply', trouble='fence inside')}"
                return reply
            case [_]:
                return self._render("build-reply", trouble="cut off")
            case blocks:
                return self._render("build-reply", trouble="several blocks", blocks=len(blocks))

    def _run(self, script: str, task: BuildTask, deadline: float) -> str:
        self._reporter.note(f"$ {one_line(redact(script), 108)}")
        finished = self._sandbox.run(
            ["sh", "-c", 'exec "$(command -v bash || echo sh)" "$HOME/.step"'],
            workdir=task.directory,
            timeout_s=min(STEP_TIMEOUT_S, self._seconds_until(deadline)),
            supplies=task.supplies,
            home_files={".step": _as_one_command(script)},
            max_output_bytes=MAX_STEP_BYTES,
        )
        ending = f"[stopped at its {finished.stopped} limit]" if finished.stopped else f"[exit {finished.code}]"
        task.raw_log.write(b"%b%b\n" % (finished.output, ending.encode()))
        shown = keep_ends(finished.text, 10 * MAX_SHOWN_CHARS)  # cleaning megabytes would take a second
        return f"{redact(printable(shown)).rstrip()}\n{ending}".lstrip("\n")

    def _seconds_until(self, deadline: float) -> int:
        if (left_s := deadline - time.monotonic()) <= 0:
            raise TimedOut(self._config.timeout)
        return int(left_s) + 1

    def _what_is_left(self, task: BuildTask, steps: int, deadline: float) -> str:
        money = f", {dollars(round(task.budget.left_micros(), -4))}" if task.budget.has_spent() else ""
        return f"[left: {steps} steps, {(deadline - time.monotonic()) / 60:.0f} min{money}]"

    def _stop(self, task: BuildTask, why: str) -> None:
        """One that has left a run.sh goes on to the re-run, which judges it."""
        if not has_experiment(task.directory):
            raise AttemptFailed(why)
        self._reporter.note(why)


def _trimmed(turns: list[Turn], room_chars: int) -> list[Turn]:
    """Drops the oldest turns, and many at once: each trimming spoils the provider's cache of what follows the spec."""
    if sum(len(text) for turn in turns for text in turn) <= room_chars:
        return turns
    kept = [Turn(*(keep_ends(text, room_chars // 3) for text in turns[-1]))]
    for turn in reversed(turns[:-1]):
        if sum(len(text) for each in (turn, *kept) for text in each) > room_chars // 2:
            break
        kept.insert(0, turn)
    return [Turn("(My earlier steps are left out here.)", "The files that they wrote are still there."), *kept]


class Block(NamedTuple):
    """A shell block that a model means to have run: not one that it only thought about, and never a part of one."""

    script: str
    is_closed: bool
    may_be_cut: bool  # a later fence could be the one that was meant to close it


def blocks_in(answer: str) -> list[Block]:
    return [Block(found[2], bool(found[3]), found[1] in answer[found.end() :]) for found in _BLOCK.finditer(answer)]


def _as_one_command(script: str) -> str:
    """A shell parses all of a group before it runs any, so a script that stops inside a here-document does nothing."""
    return f"{{ :; {script}\n}}\n"


def without_thoughts(answer: str) -> str:
    """Some servers swallow the opening tag, so a closing one takes with it all that came before."""
    while tag := next((tag for tag in _TAG.finditer(answer) if not _is_script(tag)), None):
        if tag[1]:
            answer = answer[tag.end() :]
        else:
            closing = _CLOSING_TAG.search(answer, tag.end())
            answer = answer[: tag.start()] + (answer[closing.end() :] if closing else "")
    return answer


def _is_script(tag: re.Match[str]) -> bool:
    """A script may write or print such a tag. One that stands bare in a block is where the thoughts broke off."""
    answer, at = tag.string, tag.start()
    block = next((block for block in _BLOCK.finditer(answer) if block.start(2) <= at < block.end(2)), None)
    if not block:
        return answer[at - 1 : at] == "`"
    if any(text.start() <= at < text.end() for text in _HERE_DOCUMENT.finditer(answer, block.start(2))):
        return True
    before = answer[block.start(2) : at]
    return not tag[1] or any(before.count(quote) % 2 for quote in "'\"")
