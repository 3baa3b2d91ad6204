"""Which instrument fits an idea, if any. When in doubt it declines: a wrong instrument makes a false memory."""

import re

from ghost_es.errors import Declined
from ghost_es.idea import Idea
from ghost_es.models import Ask, Model
from ghost_es.seats.local.claims import claims_in, is_about_growth
from ghost_es.seats.local.instruments import WORKLOADS, Instrument
from ghost_es.seats.local.mechanisms import is_built_in
from ghost_es.seats.local.rig.bench import TIMINGS
from ghost_es.text import one_line

# A small model avoids "none of these", but readily picks a subject that it recognises.
OUT_OF_REACH = {
    "language": "programming language syntax or types",
    "tooling": "build tools, frameworks or deployment",
    "api": "what an API, protocol or user interface offers",
    "network": "servers, networking, threads or polling",
    "security": "passwords, hashing, encryption or permissions",
    "people": "a team's process or policy",
    "other": "anything else",
}


def choose_instrument(idea: Idea, model: Model) -> Instrument:
    reasons = " ".join(idea.reasons) or idea.sketch
    claims = claims_in(reasons)
    if not claims:
        raise Declined("Its rejection makes no claim about speed, size, lost data or wrong results.")
    if product := product_needed(f"{idea.title}. {idea.sketch}", model):
        raise Declined(f"It needs {product}, and this seat has only Python's standard library.")
    subject = _subject_of(idea, model)
    if subject not in WORKLOADS:
        raise Declined(f"This seat has no instrument for its subject ({OUT_OF_REACH[subject]}).")
    for claim in claims:
        if claim in WORKLOADS[subject].metrics:
            return Instrument(subject, claim, claim in TIMINGS and is_about_growth(reasons))
    raise Declined(f"This seat's {subject} instrument does not measure what the rejection claims.")


def product_needed(design: str, model: Model) -> str | None:
    """A stand-in for Redis would measure the stand-in."""
    text = one_line(design, 200)
    prompt = f'Design: "{text}"\nWhich named product, library or server does it use? Give the name only, or "none".'
    answer = model.answer(Ask(stage="build", prompt=prompt, max_tokens=6, grammar="root ::= [A-Za-z] [A-Za-z0-9]*"))
    name = "".join(re.findall(r"\w+", answer.rpartition("</think>")[2])[:1])
    written = re.search(rf"\b{name}\b", text, re.IGNORECASE)
    return written[0] if name and written and name.lower() != "none" and not is_built_in(name) else None


def _subject_of(idea: Idea, model: Model) -> str:
    subjects = {name: workload.about for name, workload in WORKLOADS.items()} | OUT_OF_REACH
    menu = "\n".join(f"{name}: {about}" for name, about in subjects.items())
    prompt = (
        f"Subjects:\n{menu}\n\n"
        f"Problem: {one_line(idea.problem, 160)}\n"
        f"Design: {one_line(f'{idea.title}. {idea.sketch}', 220)}\n\n"
        "Which subject is this design about? Answer with one word."
    )
    grammar = "root ::= " + " | ".join(f'"{name}"' for name in subjects)
    answer = model.answer(Ask(stage="build", prompt=prompt, max_tokens=6, grammar=grammar))
    said = re.findall(r"[a-z]+", answer.rpartition("</think>")[2].lower())
    return next((word for word in said if word in subjects), "other")
