"""Has the model write one design, until it passes the checks or the tries run out."""

import re
import sys
import time
from typing import NamedTuple

from ghost_es.core.errors import AttemptFailed, Declined
from ghost_es.core.text import one_line
from ghost_es.ports.sandbox import Sandbox
from ghost_es.ports.seats import BuildTask
from ghost_local import mechanisms, prompts
from ghost_local.instruments import Instrument
from ghost_local.runtime import Ask, SmallModel
from ghost_local.tidying import code_in, with_missing_imports, without_dead_code

MAX_TOKENS = 400
CHECK_TIMEOUT_S = 30
COOL_TRIES = 2  # one for each order of the prompt
# Definitions only. A comment is let through, and stripped later: denied one, the model writes nonsense instead.
GRAMMAR = r"""
root ::= "\n"? "\n"? (line "\n" "\n"? "\n"?)+ "```"
line ::= ("import " | "from " | "class " | "def " | [A-Z_]+ " = " | "    " " "* [^ \n#`]) [^\t\n`]*
"""


class Brief(NamedTuple):
    module: str
    title: str
    sketch: str
    rival: str  # the design that it will be compared with
    tries: int
    baseline: str = "none"  # the module that it must differ from

    @property
    def description(self) -> str:
        return one_line(f"{self.title}. {one_line(self.sketch, 400)}", 600)


class Author:
    def __init__(self, model: SmallModel, sandbox: Sandbox, task: BuildTask, instrument: Instrument) -> None:
        self._model = model
        self._sandbox = sandbox
        self._task = task
        self._instrument = instrument
        self._deadline = time.monotonic() + task.timeout_s
        self._written: list[str] = []

    def write(self, brief: Brief, last_problem: str = "") -> None:
        problem = last_problem
        for attempt in range(brief.tries):
            if time.monotonic() > self._deadline:
                raise AttemptFailed("The seat was still working at its timeout.")
            code = code_in(self._model.answer(self._ask(brief, problem, attempt)))
            code = with_missing_imports(without_dead_code(code, self._instrument.workload.interface))
            (self._task.directory / f"{brief.module}.py").write_text(code, encoding="utf-8", errors="replace")
            self._task.raw_log.write(f"--- {brief.module}.py\n{code}".encode(errors="replace"))
            problem = _infidelity(brief, code, self._instrument) or self._control_failure(brief, code)
            self._task.raw_log.write(f"--- {problem or 'passed the control check'}\n".encode(errors="replace"))
            self._task.raw_log.flush()
            if not problem:
                self._written.append(code)
                return
        if brief.module == "chosen":
            (self._task.directory / "chosen.py").unlink()  # nothing will run it; raw.log has its text
        raise AttemptFailed(f"In {brief.tries} tries the model wrote no working {brief.module}.py: {problem}")

    def _ask(self, brief: Brief, problem: str, attempt: int) -> Ask:
        # Shown its failed code, a small model repeats it. It does better afresh, with the error alone.
        workload = self._instrument.workload
        affirmed = mechanisms.without_denials(brief.description)
        hints = [hint for said, hint in workload.hints if re.search(rf"\b({said})\b", affirmed, re.IGNORECASE)]
        prompt = prompts.render(
            "code",
            design=brief.description,
            interface="\n".join([workload.interface, *hints]),
            problem=problem,
            ends_with_the_design=(attempt % 2 == 1) != self._instrument.is_conceptual,
        )
        return Ask(
            prompt=prompt,
            prefill=f"```python\n{_opening(workload.interface)}",
            grammar=workload.form or GRAMMAR,
            max_tokens=MAX_TOKENS,
            temperature=0.7 if attempt >= COOL_TRIES or self._task.last_failure else 0.0,
        )

    def _control_failure(self, brief: Brief, code: str) -> str:
        if code in self._written:
            return "that is the code of the other design"
        argv = ["python3", "-S", "-m", "catalogue", "check", self._instrument.name, brief.module, brief.description]
        argv += [self._instrument.claim, brief.baseline] if brief.baseline != "none" else []
        finished = self._sandbox.run(argv, workdir=self._task.directory, timeout_s=CHECK_TIMEOUT_S)
        if finished.code:
            return finished.last_line.removeprefix("catalogue.bench.Wrong: ") or "it crashed"
        return ""


def _opening(interface: str) -> str:
    """It is begun for the model, which forgets a function's arguments and a class's attributes."""
    if function := re.match(r"def \w+\(.*?\):", interface):
        return f"{function[0]}\n"
    if not (found := re.match(r"(class \w+:)\n +(__init__\(self, (.*?)\))", interface)):
        return ""
    # No newline at the end: a blank line is one token, so after a lone newline the model must invent an attribute.
    kept = "".join(f"\n        self.{name} = {name}" for name in found[3].split(", "))
    return f"{found[1]}\n    def {found[2]}:{kept}"


def _infidelity(brief: Brief, code: str, instrument: Instrument) -> str:
    """Whether it is some other design than the one asked for."""
    description = f"{brief.title}. {brief.sketch}"
    for package in set(re.findall(r"^\s*(?:import|from) (\w+)", code, re.MULTILINE)) - sys.stdlib_module_names:
        if package.lower() in description.lower() or not mechanisms.named_in(description):
            raise Declined(f"It needs the package {package}, and this seat has only Python's standard library.")
        return f"{package} is not installed; use the standard library"
    if instrument.is_conceptual:  # a policy about threads needs none
        return mechanisms.made_up_terms(description, code)
    used = mechanisms.used_in(code)
    given = {"a dict"} if instrument.workload.assumes else set()  # a simulation holds the data itself
    if missing := mechanisms.called_for_by(brief.title, brief.sketch[:400]) - used - given:
        return f"the code does not use {min(missing)}, which the design calls for"
    foreign = mechanisms.named_in(brief.rival) - {"json", "a dict"} | mechanisms.ruled_out_in(description)
    if borrowed := used & foreign - mechanisms.named_in(description):
        return f"the code uses {min(borrowed)}, which is not part of the design"
    return ""
