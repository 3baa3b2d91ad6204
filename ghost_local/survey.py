"""Which instrument fits an idea, if any. When in doubt it declines: a wrong instrument makes a false memory.

Three readers must agree, since each alone finds an instrument for anything: the idea's own words call for it, it is
near the idea in meaning, and the model prefers it to subjects and objections that nothing here can test.
"""

import re
from functools import cache

from ghost_es.adapters.models.embedder import Vectors, embedder
from ghost_es.core.errors import Declined, Fault
from ghost_es.core.idea import Idea
from ghost_es.core.progress import Reporter
from ghost_es.ports.models import Embedder
from ghost_local import prompts
from ghost_local.catalogue.bench import Claim
from ghost_local.claims import OBJECTIONS, UNMEASURABLE, bar_in, claims_in
from ghost_local.instruments import WORKLOADS, Instrument
from ghost_local.products import product_in
from ghost_local.runtime import SmallModel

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
        r"passwords?|encrypt\w+|brute.force|salt\w*|secrets?|attack\w*",
    ),
    "similarity": ("fuzzy matching or vector search", r"fuzzy|edit distance|vectors?|embeddings?|cosine"),
    "product": ("which features or fields a product offers", r"features?|parameters?|schemas?|flags?|screens?|ui"),
}
SHORTLIST = 3
NEAREST, NEAR_FROM = 10, 0.25  # an instrument must be among so many nearest in meaning, and at least this similar
FAR_BEHIND = 0.15  # one that trails the closest by this much is not offered to the model
CLOSE_FROM = 0.36  # only one so close is trusted without the usual words, in the title or in the claim
NO_CLAIM = "Its rejection makes no claim that this seat can measure for its subject, such as speed, size or lost data."


def choose_instrument(idea: Idea, model: SmallModel, reporter: Reporter) -> Instrument:
    reasons = " ".join(idea.reasons) or idea.sketch
    claims, called_for = claims_in(reasons), _called_for(idea, reporter)
    if not called_for:
        raise Declined("This seat has no instrument for its subject.")
    able = [name for name in called_for if WORKLOADS[name].metrics.keys() & claims]
    if not (able := able or [name for name, nearness in called_for.items() if nearness >= CLOSE_FROM][:1]):
        raise Declined(NO_CLAIM)
    closest = max(called_for[name] for name in able)
    name = _subject(idea, [name for name in able if called_for[name] > closest - FAR_BEHIND], model)
    claim = next((claim for claim in claims if claim in WORKLOADS[name].metrics), None) or _objection(idea, name, model)
    instrument = Instrument(name, claim, bar_in(reasons, claim))
    if not instrument.is_conceptual and (product := product_in(idea.title, idea.sketch, model)):
        raise Declined(f"It needs {product}, and this seat has only Python's standard library.")
    return instrument


def _called_for(idea: Idea, reporter: Reporter) -> dict[str, float]:
    """With their nearness, the likeliest first. Of two variants that tie, the first is the narrower."""

    def weight(name: str) -> float:
        cue, needs = WORKLOADS[name].cue, WORKLOADS[name].doing
        found = 3 * _cues(cue, idea.title) + 2 * _cues(cue, idea.sketch[:600]) + _cues(cue, idea.problem[:400])
        if not _cues(needs or r"\w+", f"{idea.title} {idea.sketch} {idea.problem}"):
            return 0
        return found + 1 if needs else found

    able = [name for name in WORKLOADS if weight(name) >= 2 and not _cues(WORKLOADS[name].unless, idea.title)]
    nearness = _nearness(idea, reporter) if able else {}
    able = [name for name in able if name in nearness]
    able = [name for name in able if _cues(WORKLOADS[name].cue, idea.title) or not 0 < nearness[name] < CLOSE_FROM]
    # Gzipped pickle against gzipped JSON is about formats: what both titles share is not what was rejected.
    own_words = " ".join(word for word in idea.title.split() if word.lower() not in idea.chosen[:40].lower())
    able = [name for name in able if _cues(WORKLOADS[name].cue, own_words)] or able
    return {name: nearness[name] for name in sorted(able, key=lambda name: -weight(name) - 10 * nearness[name])}


def _nearness(idea: Idea, reporter: Reporter) -> dict[str, float]:
    """The instruments that are near it in meaning. Without the embedding model, all are."""
    try:
        model = embedder(reporter, may_download=True)
    except Fault:
        return dict.fromkeys(WORKLOADS, 0)
    wanted = model.embed([f"{idea.title}. {idea.sketch[:600]} {idea.problem[:400]}"])[0]
    similarity = {name: float((views @ wanted).max()) for name, views in _meanings(model).items()}
    nearest = sorted(similarity, key=similarity.__getitem__, reverse=True)[:NEAREST]
    return {name: similarity[name] for name in nearest if similarity[name] >= NEAR_FROM}


@cache
def _meanings(model: Embedder) -> dict[str, Vectors]:
    meanings = {}
    for name, workload in WORKLOADS.items():
        views = model.embed([f"{workload.about}. {workload.interface[:300]}", workload.about, *workload.uses])
        views[1] = views[:2].mean(axis=0)
        meanings[name] = views[1:]
    return meanings


def _subject(idea: Idea, able: list[str], model: SmallModel) -> str:
    by_module = {name.partition(":")[0]: name for name in reversed(able)}
    offered = sorted(by_module, key=lambda module: able.index(by_module[module]))[:SHORTLIST]
    text = " ".join([idea.title, idea.sketch, idea.problem, *idea.reasons])
    others = {name: about for name, (about, cue) in OUT_OF_REACH.items() if _cues(cue, text)}
    titled = [about for about, cue in OUT_OF_REACH.values() if _cues(cue, idea.title)]
    if titled and not any(_cues(WORKLOADS[name].cue, idea.title) for name in able):
        raise Declined(f"This seat has no instrument for its subject ({titled[0]}).")
    menu = {module: WORKLOADS[by_module[module]].about for module in offered} | others
    subject = model.choose(prompts.render("subject", idea=idea, menu=menu), [*menu]) if len(menu) > 1 else offered[0]
    if subject not in offered:
        raise Declined(f"This seat has no instrument for its subject ({others.get(subject, 'unclear')}).")
    return by_module[subject]


def _objection(idea: Idea, name: str, model: SmallModel) -> Claim:
    """For a reason that has none of the usual words."""
    testable = [claim for claim in WORKLOADS[name].metrics if claim in OBJECTIONS]
    menu = UNMEASURABLE | {str(claim): OBJECTIONS[claim] for claim in reversed(testable)}
    kind = model.choose(prompts.render("objection", idea=idea, menu=menu), [*menu]) if idea.reasons else ""
    if claim := next((claim for claim in testable if claim == kind), None):
        return claim
    raise Declined(NO_CLAIM)


def _cues(cue: str, text: str) -> int:
    return len({found[0].lower() for found in re.finditer(rf"(?<!\w)({cue})(?!\w)", text, re.IGNORECASE)})
