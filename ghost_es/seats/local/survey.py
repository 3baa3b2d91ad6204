"""Which instrument fits an idea, if any. When in doubt it declines: a wrong instrument makes a false memory.

The idea's own words must call for an instrument, since the model alone finds one for anything. It is asked
only where those words leave a choice.
"""

import re
from collections.abc import Mapping

from ghost_es.errors import Declined
from ghost_es.idea import Idea
from ghost_es.models import Ask, Model, choose
from ghost_es.seats.local.claims import claims_in, is_about_growth
from ghost_es.seats.local.instruments import CONTEST, WORKLOADS, Instrument
from ghost_es.seats.local.products import product_in
from ghost_es.seats.local.rig.bench import TIMINGS, Claim
from ghost_es.text import one_line

# A small model avoids "none of these", but readily picks a subject that it recognises.
OUT_OF_REACH = {
    "language": (
        "programming language syntax or types",
        r"syntax|compil\w+|type.?check\w*|keywords?|generics?|macros?",
    ),
    "tooling": (
        "build tools, frameworks or deployment",
        r"bundl\w+|frameworks?|deploy\w*|plugins?|clusters?|containers?",
    ),
    "security": (
        "passwords, encryption or permissions",
        r"passwords?|encrypt\w+|brute.force|hashing|secrets?|attack\w*",
    ),
    "product": ("which features or fields a product offers", r"features?|parameters?|schemas?|flags?|screens?|ui"),
}
ALGORITHM = {"algorithm": "an algorithm that computes a result from a list, a text or a graph"}
CONTEST_INPUTS = {
    "edges": r"graphs?|edges|dependenc\w+|topological\w*",
    "intervals": r"intervals?|ranges|overlap\w*|bookings?",
    "text": r"substrings?|characters?|paragraphs?",
    "strings": r"strings?|words?|names?|addresses|lines?|urls?",
}
CONCEPTUAL = ("rule", "process")
SHORTLIST = 3
MIN_SKETCH_WORDS = 8


def choose_instrument(idea: Idea, model: Model) -> Instrument:
    reasons = " ".join(idea.reasons) or idea.sketch
    claims = claims_in(reasons)
    if not claims:
        raise Declined("Its rejection makes no claim that this seat can measure, such as speed, size or lost data.")
    called_for = _called_for(idea, claims)
    subjects = {module: WORKLOADS[name].about for module, name in called_for.items()}
    in_the_title = any(_cues(WORKLOADS[name].cue, idea.title) for name in called_for.values())
    if _can_be_a_contest(idea, claims) and not in_the_title:
        subjects |= ALGORITHM
    if not subjects:
        raise Declined("This seat has no instrument for its subject that measures what the rejection claims.")

    # A contest has no cues of its own, so with nothing else on offer every other subject is.
    text = f"{idea.title} {idea.sketch} {idea.problem} {reasons}"
    others = {name: about for name, (about, cue) in OUT_OF_REACH.items() if _cues(cue, text) or not called_for}
    subject = _pick(model, idea, subjects | others, "Which subject is this design about?")
    if subject not in subjects:
        raise Declined(f"This seat has no instrument for its subject ({others.get(subject, 'unclear')}).")
    if subject not in CONCEPTUAL and (product := product_in(idea.title, idea.sketch, model)):
        raise Declined(f"It needs {product}, and this seat has only Python's standard library.")
    name, job = _contest(idea, model) if subject in ALGORITHM else (called_for[subject], "")
    claim = next(claim for claim in claims if claim in WORKLOADS[name].metrics)
    return Instrument(name, claim, claim in TIMINGS and not job and is_about_growth(reasons), job)


def _called_for(idea: Idea, claims: list[Claim]) -> dict[str, str]:
    """The workloads whose cues the design uses most, by module. Of two variants that tie, the first is the narrower."""

    def weight(name: str) -> int:
        cue = WORKLOADS[name].cue
        return 3 * _cues(cue, idea.title) + 2 * _cues(cue, idea.sketch[:600]) + _cues(cue, idea.problem[:400])

    able = [name for name, workload in WORKLOADS.items() if workload.cue and workload.metrics.keys() & claims]
    able = [name for name in able if _cues(WORKLOADS[name].doing, f"{idea.title} {idea.sketch}")]
    # Gzipped pickle against gzipped JSON is about formats: what both titles share is not what was rejected.
    own_words = " ".join(word for word in idea.title.split() if word.lower() not in idea.chosen[:40].lower())
    able = [name for name in able if _cues(WORKLOADS[name].cue, own_words)] or able
    best: dict[str, str] = {}
    for name in sorted((name for name in able if weight(name) >= 2), key=weight, reverse=True):
        best.setdefault(name.partition(":")[0], name)
    return dict(list(best.items())[:SHORTLIST])


def _cues(cue: str, text: str) -> int:
    return len({found[0].lower() for found in re.finditer(rf"(?<!\w)({cue})(?!\w)", text, re.IGNORECASE)})


def _can_be_a_contest(idea: Idea, claims: list[Claim]) -> bool:
    """Both designs are written from their descriptions, so a bare name will not do."""
    described = len(idea.sketch.split()) >= MIN_SKETCH_WORDS and idea.sketch not in idea.reasons
    return described and bool(idea.chosen) and not {"speed", "memory"}.isdisjoint(claims)


def _contest(idea: Idea, model: Model) -> tuple[str, str]:
    text = f"{idea.title} {idea.sketch} {idea.problem}"
    kind = next((kind for kind, cue in CONTEST_INPUTS.items() if _cues(cue, text)), "numbers")
    given = WORKLOADS[f"{CONTEST}:{kind}"].interface.partition("data is ")[2]
    prompt = f"{_describe(idea)}As a function whose only input is {given}, what does it return? One short line."
    opening = "It returns "
    answer = model.answer(
        Ask(stage="build", prompt=prompt, max_tokens=40, prefill=opening, grammar=r'root ::= [^\n.]{8,130} "."')
    )
    return f"{CONTEST}:{kind}", one_line(answer.rpartition("</think>")[2], 160).removeprefix(opening).rstrip(".")


def _pick(model: Model, idea: Idea, menu: Mapping[str, str], question: str) -> str:
    if len(menu) == 1:
        return next(iter(menu))
    listed = "\n".join(f"{name}: {about}" for name, about in menu.items())
    return choose(model, "build", f"{_describe(idea)}{listed}\n\n{question} Answer with one word.", list(menu))


def _describe(idea: Idea) -> str:
    return f"Problem: {one_line(idea.problem, 200)}\nDesign: {one_line(f'{idea.title}. {idea.sketch}', 220)}\n\n"
