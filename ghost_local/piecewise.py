"""A small model is asked for one section at a time, and shown only what that section needs.

It is never shown the team's reason, which it would repeat as if that had been measured, and is never asked why a result
came about. It only describes the code. Where the experiment put its results into words, those are used.
"""

import json
import re
from functools import partial

from ghost_es.core.events import MEANING
from ghost_es.core.idea import Idea
from ghost_es.core.text import count, keep_ends
from ghost_es.pipeline.distil.material import Grounds
from ghost_es.pipeline.distil.sections import QUESTIONS, SHAPE, SURPRISE, TECHNIQUE, TRANSFER, VERDICT
from ghost_es.pipeline.rerun.evidence import measured_lines, remarks
from ghost_es.pipeline.rerun.sources import without_comments
from ghost_local import prompts
from ghost_local.runtime import Ask, SmallModel

PHRASES = r"""phrase ::= (" " [^ \n.,?`*()"]+){2,40}
clause ::= (" " [^ \n.,?`*()"]+ ","?){2,40} "."
"""
CLAUSE, CLASS_AND_EXAMPLES, QUESTION = "clause", 'phrase ", which also comes up in" phrase [.,]', "phrase [?,]"
# What the model adds after such a comma is padding, and often false. Other commas belong to a list.
PADDING = r", (?:which|so|thus|thereby|while|where|with|without|such|rather|regardless|as|\w+ing|\w+ly)\b.*"
WITH_FIGURES = r'" " ([^\n.] | "." [0-9]){20,240} "."'
NO_TECHNIQUE = "No technique emerged: this is a plain version of the design, written for a fixed experiment."
FINDINGS_KEPT = 2
ROUTINE = r"_\w+|get|put|append|close|open|read|write|items|keys|values|join|exists|len|range|str|int|list|dict|print"
ROUTINE += r"|[lr]?strip|lower|upper|isinstance|float|sum|abs|makedirs|cursor|execute|\w+Error"


def draft(model: SmallModel, idea: Idea, grounds: Grounds, *, is_a_retry: bool) -> str:
    def write(prompt: str, opening: str, form: str = WITH_FIGURES) -> str:
        grammar, heat = f"root ::= {form}\n{PHRASES}", 0.7 if is_a_retry else 0.0
        ask = Ask(prompt=prompt, prefill=opening, grammar=grammar, max_tokens=90, temperature=heat)
        text = re.sub(PADDING, "", model.answer(ask)) if form.endswith(CLAUSE) else model.answer(ask)
        return text.rstrip(".,?") + ("?" if form == QUESTION else ".")

    design, code = next(iter(grounds.code.items()), ("run.sh", ""))
    bare = re.sub(r"\n\s*\n", "\n", without_comments(code)).strip()[: model.prompt_chars // 2]
    about_the_code = partial(prompts.render, "about-the-code", idea=idea, code=bare)
    technique = NO_TECHNIQUE
    if calls := _telling_calls(bare, grounds.rejection):
        form = f'" `" ({" | ".join(map(json.dumps, calls))}) "` to" {CLAUSE}'
        technique += " One detail: " + write(about_the_code(wanted="technique"), "Use", form)
    technique += "".join(f" Worth keeping: {merit}" for merit in remarks("merit", grounds.evidence)[:1])
    question = write(about_the_code(wanted="question"), "How would it behave", QUESTION)
    transfer = write(prompts.render("transfer", idea=idea), "The general problem is how to", CLASS_AND_EXAMPLES)

    measured = keep_ends("\n".join(measured_lines(grounds.evidence)), model.prompt_chars // 4)
    about_the_results = partial(prompts.render, "about-the-results", idea=idea, measured=measured)
    found, because = remarks("finding", grounds.evidence)[:FINDINGS_KEPT], remarks("because", grounds.evidence)[-1:]
    outcome = f"{MEANING[grounds.verdict].capitalize()}:"
    sections = {
        SURPRISE: " ".join(finding[0].upper() + finding[1:] for finding in found)
        or write(about_the_results(wanted="surprise"), "The experiment measured"),
        TECHNIQUE: technique,
        TRANSFER: transfer,
        VERDICT: f"{outcome} {because[0]}" if because else write(about_the_results(wanted="verdict"), outcome),
        SHAPE: _shape(design, code),
        QUESTIONS: question,
    }
    return "\n".join(f"## {heading}\n{text}" for heading, text in sections.items())


def _telling_calls(code: str, rejection: str) -> list[str]:
    """What the code calls that is neither routine, nor its own, nor already in the rejection."""
    signatures = " ".join(re.findall(r"(?:def|class) (.*)", code))
    known = {*re.findall(r"\w+", rejection.lower()), *re.findall(r"\w+", signatures.lower())}
    calls = dict.fromkeys(re.findall(r"(?<![\w.])(?:self\.)?((?:\w+\.)*)(\w+)\(", code))
    return [f"{owner}{name}" for owner, name in calls if name.lower() not in known and not re.fullmatch(ROUTINE, name)]


def _shape(name: str, code: str) -> str:
    defined = re.findall(r"^\s*(?:class|def|function|func|fn) (?!__)(\w+)", code, re.MULTILINE)[:8]
    imported = dict.fromkeys(re.findall(r"^\s*(?:import|from) (\w+)", code, re.MULTILINE))
    parts = [f"The design is {count(len(code.splitlines()), 'line')} of code in {name}"]
    parts += [f"which defines {', '.join(defined)}"] if defined else []
    parts += [f"and imports {', '.join(list(imported)[:6])}"] if imported and defined else []
    return f"{', '.join(parts)}."
