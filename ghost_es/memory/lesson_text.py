"""A lesson's text. The model writes what its sources share; the rest is computed, and all of it is held to them."""

import re

from msgspec.structs import replace

from ghost_es import prompts
from ghost_es.core import english
from ghost_es.core.errors import AttemptFailed
from ghost_es.core.events import Review
from ghost_es.core.text import iso, keep_ends, one_line, printable, quoted
from ghost_es.decisions.strength import dissenters, strength_of
from ghost_es.money.budget import budget_for
from ghost_es.pipeline.distil import sections
from ghost_es.pipeline.distil.grounds import Finding, Grounds
from ghost_es.pipeline.distil.sections import SURPRISE, TECHNIQUE, TRANSFER, VERDICT
from ghost_es.pipeline.review import rules
from ghost_es.pipeline.review.reviewer import reviewer_for
from ghost_es.ports.models import Models, without_reasoning
from ghost_es.projections.memories import Memory
from ghost_es.provenance.marking import render, sections_of
from ghost_es.provenance.placement import read_memory, whereabouts
from ghost_es.provenance.reading import sealed
from ghost_es.provenance.trust import trust_of
from ghost_es.storage import clock
from ghost_es.storage.files import write_atomically
from ghost_es.storage.workspace import Workspace

TRIES = 3
SUMMARY, GENERALISATION = "Summary", "Generalisation"


def write_lesson(
    workspace: Workspace, models: Models, id: str, sources: list[Memory]
) -> tuple[str, str, Review | None]:
    """Its title, its file and its review. Raises AttemptFailed if no draft passes."""
    reviewer = reviewer_for(workspace, models, budget_for(workspace, id, "review"), id)
    model = models.get(workspace.config.distil, budget_for(workspace, id, "consolidate"))
    model.prepare()
    texts = [sections_of(read_memory(workspace, source)) for source in sources]
    shown = (SURPRISE, TECHNIQUE, TRANSFER, VERDICT)
    room = model.prompt_chars // 2 // len(sources)
    memories = "\n\n".join(
        f"{source.title} (rejection {source.verdict}): {one_line(' '.join(text.get(name, '') for name in shown), room)}"
        for source, text in zip(sources, texts, strict=True)
    )
    everything = "\n".join(part for text in texts for pair in text.items() for part in pair).replace("`", "\n")
    grounds = Grounds(rejection="", spec="", transcript="", evidence=everything, verdict="mixed")
    findings: list[Finding] = []
    draft, faulted = "", dict[str, list[Finding]]()
    for _ in range(TRIES):
        ask = prompts.ask("consolidate", "lesson", memories=memories, draft=draft, findings=findings)
        ask = replace(ask, temperature=0.7 if findings else 0.0)
        draft = printable(without_reasoning(model.answer(ask)))[:20_000]
        written = _parse(draft)
        text = "\n\n".join(f"## {name}\n{part}" for name, part in written.items())
        review, hints = None, rules.lesson_hints(written, grounds)
        findings = rules.lesson_findings(written) or faulted.get(text, [])
        if reviewer and not findings:
            review, findings = reviewer.check(
                "review-lesson", text, lambda room: quoted(keep_ends(everything, room)), hints
            )
            faulted[text] = findings
        if not (review or findings):
            findings = hints or rules.unreviewed_findings(written, grounds)
        if not findings:
            return *_compose(workspace, id, sources, written, review), review
        number = len(list(workspace.home.lessons.glob(f"{id}-draft-*.txt"))) + 1
        write_atomically(
            workspace.home.lessons / f"{id}-draft-{number}.txt", "\n".join([draft, "", *map(str, findings), ""])
        )
    raise AttemptFailed(*map(str, findings))


def _parse(draft: str) -> dict[str, str]:
    """Six plain sections are a valid answer from any distiller, whatever it was asked."""
    _, *parts = re.split(r"(?im)^[\W\d]*(summary|generali[sz]ation)\b[*_: ]*", draft)
    if six := not parts and sections.parse(draft):
        return {
            SUMMARY: six.get(SURPRISE, ""),
            GENERALISATION: f"{six.get(TECHNIQUE, '')} {six.get(TRANSFER, '')}".strip(),
        }
    found = {
        name[0].upper(): re.sub(",$", ".", text.strip()) for name, text in zip(parts[::2], parts[1::2], strict=True)
    }
    return {name: found.get(name[0], "") for name in (SUMMARY, GENERALISATION)}


def _compose(
    workspace: Workspace, id: str, sources: list[Memory], written: dict[str, str], review: Review | None
) -> tuple[str, str]:
    gist = english.sentences(written[SUMMARY])[0].rstrip(".")
    title, against = f"Lesson: {one_line(gist, 80)}", dissenters(sources)
    disagreement = "No source's verdict goes against the others'."
    if against:
        named = ", ".join(f'"{source.title}"' for source in against)
        disagreement = f"The sources disagree: the rejection was {against[0].verdict} for {named}, unlike the rest."
    listed = "\n".join(
        f"- {s.title}: {s.verdict}, on {s.level} evidence, in {whereabouts(workspace, s).name}" for s in sources
    )
    unwritten = Memory(run=id, sources=tuple(s.run for s in sources), draft=sources[0].draft, fresh_at=clock.now())
    scores = strength_of(unwritten, workspace.log.state, clock.now())
    facts = {
        "run": id,
        "kind": "lesson",
        "sources": unwritten.sources,
        "models": {"consolidate": workspace.config.distil.identity},
        "reviewed": review is not None,
        **{name: getattr(scores, name) for name in ("importance", "stability", "contradiction")},
        **workspace.log.stamp(),
        "created": iso(clock.now()),
    }
    lead = f"This lesson is drawn from {len(sources)} rejected designs, each built only as an experiment."
    lead += f" {trust_of(review, is_a_lesson=True)}"
    return title, sealed(render(title, facts, lead, written | {"Disagreement": disagreement, "Sources": listed}))
