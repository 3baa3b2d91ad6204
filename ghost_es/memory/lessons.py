"""Memories of one class of problem become a lesson, which is as synthetic as they are and is never itself a source."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from ghost_es import prompts
from ghost_es.core import english
from ghost_es.core import events as e
from ghost_es.core.config import fingerprint
from ghost_es.core.errors import AttemptFailed, GhostError
from ghost_es.core.text import iso, keep_ends, one_line, quoted
from ghost_es.decisions.strength import dissenters, is_marked_wrong, lesson_id, strength_of
from ghost_es.memory.vectors import VectorFile
from ghost_es.money.budget import budget_for
from ghost_es.pipeline import StageModel
from ghost_es.pipeline.distil import TRIES, sections
from ghost_es.pipeline.distil.material import Grounds
from ghost_es.pipeline.distil.sections import SURPRISE, TECHNIQUE, TRANSFER, VERDICT
from ghost_es.pipeline.review import rules
from ghost_es.pipeline.review.claims import Finding
from ghost_es.pipeline.review.compose import keep_sealed
from ghost_es.pipeline.review.reviewer import reviewer_for
from ghost_es.ports.models import Models
from ghost_es.projections import State
from ghost_es.projections.memories import Memory
from ghost_es.provenance import placement
from ghost_es.provenance.marking import file_name, render, sections_of
from ghost_es.provenance.vouching import read_memory, trust_of
from ghost_es.storage import clock
from ghost_es.storage.files import write_atomically
from ghost_es.storage.workspace import Workspace

SAME_CLASS_FROM = 0.55  # the least similarity between any two sources of a lesson
MAX_SOURCES = 8
SUMMARY, GENERALISATION = "Summary", "Generalisation"


def consolidate(workspace: Workspace, models: Models, *, most: int | None = None) -> Iterator[Memory | AttemptFailed]:
    """Yields each new lesson, or why one could not be written. A lesson that a new one covers is retired."""
    state = workspace.state
    for sources in [group for group in _classes(workspace, models) if _lacks_a_lesson(state, group)][:most]:
        id, runs = lesson_id(sources), {source.run for source in sources}
        older = [m for m in state.memories.with_lessons() if not m.retired and not runs.isdisjoint(m.sources)]
        replacements = [e.MemoryRetired(run=lesson.run, why="replaced") for lesson in older if not lesson.origin]
        try:
            event = e.MemoryRestored(run=id) if state.memories.get(id) else _write(workspace, models, id, sources)
        except AttemptFailed as failure:
            yield failure
            continue
        workspace.log.append(event, *replacements)
        placement.tidy(workspace)
        yield state.memories[id]


def consolidate_in_passing(workspace: Workspace, models: Models) -> None:
    """After a run. A lesson can wait, so nothing here may spoil the run's outcome."""
    try:
        if not workspace.state.spend.pause():
            list(consolidate(workspace, models, most=1))
    except GhostError as fault:
        workspace.reporter.warn(f"No lesson was written. {one_line(str(fault))}")


def _classes(workspace: Workspace, models: Models) -> list[list[Memory]]:
    """In the order of emission, so that a new memory joins a class without reshuffling the others."""
    state, now = workspace.state, clock.now()
    fit = [m for m in state.memories.emitted() if not is_marked_wrong(m) and not strength_of(m, state, now).faded]
    fit = [memory for memory in fit if placement.holds(placement.whereabouts(workspace, memory), memory.draft)]
    if len(fit) < 2:
        return []
    gists = [sections_of(read_memory(workspace, memory)) for memory in fit]
    texts = [f"{gist.get(TRANSFER, '')} {gist.get(TECHNIQUE, '')}" for gist in gists]
    kept = VectorFile(workspace.home.cache / "lesson-vectors", models.embedder(may_download=True), workspace.reporter)
    vectors = kept.rows(fingerprint(texts), lambda: (("", text) for text in texts))["vector"]
    classes: list[list[int]] = []
    for new, similarity in enumerate(vectors @ vectors.T):
        best = max((c for c in classes if len(c) < MAX_SOURCES), key=lambda c: similarity[c].min(), default=None)
        if best and similarity[best].min() >= SAME_CLASS_FROM:
            best.append(new)
        else:
            classes.append([new])
    return [[fit[n] for n in members] for members in sorted(classes, key=max, reverse=True) if len(members) > 1]


def _lacks_a_lesson(state: State, sources: list[Memory]) -> bool:
    """One that left through no fault of its own can come back, and is not paid for again."""
    lesson = state.memories.get(lesson_id(sources))
    return not lesson or (lesson.retired in ("wrong", "replaced") and not is_marked_wrong(lesson))


def _write(workspace: Workspace, models: Models, id: str, sources: list[Memory]) -> e.LessonConsolidated:
    with workspace.reporter.step(f"Consolidating {len(sources)} memories into a lesson"):
        written, review = _draft(workspace, models, id, sources)
    gist = one_line(english.sentences(written[SUMMARY])[0].rstrip("."), 80)
    title, runs = f"Lesson: {gist}", tuple(source.run for source in sources)
    unwritten = Memory(run=id, sources=runs, draft=sources[0].draft, fresh_at=clock.now())
    scores = strength_of(unwritten, workspace.state, clock.now())
    facts = {
        "run": id,
        "kind": "lesson",
        "sources": runs,
        "models": {"consolidate": workspace.config.distil.identity},
        "reviewed": review is not None,
        **{name: getattr(scores, name) for name in ("importance", "stability", "contradiction")},
        **workspace.log.stamp(),
        "created": iso(clock.now()),
    }
    lead = f"This lesson is drawn from {len(sources)} rejected designs, each built only as an experiment."
    lead += f" {trust_of(review, is_a_lesson=True)}"
    memory = render(title, facts, lead, written | _about_the_sources(workspace, sources))
    draft = keep_sealed(workspace, workspace.home.lessons / f"{id}.md", memory, review)
    file = e.File(placement.place_in_sink(workspace, file_name(gist, id)), draft.file.sha256)
    seqs = tuple(source.emitted_seq for source in sources)
    return e.LessonConsolidated(run=id, title=title, sources=runs, source_seqs=seqs, draft=draft, memory=file)


def _about_the_sources(workspace: Workspace, sources: list[Memory]) -> dict[str, str]:
    disagreement = "No source's verdict goes against the others'."
    if against := dissenters(sources):
        named = ", ".join(f'"{source.title}"' for source in against)
        disagreement = f"The sources disagree: the rejection was {against[0].verdict} for {named}, unlike the rest."
    listed = (
        f"- {each.title}: {each.verdict}, on {each.level} evidence, in {placement.whereabouts(workspace, each).name}"
        for each in sources
    )
    return {"Disagreement": disagreement, "Sources": "\n".join(listed)}


def _draft(
    workspace: Workspace, models: Models, id: str, sources: list[Memory]
) -> tuple[dict[str, str], e.Review | None]:
    """Its sections and its review. Raises AttemptFailed if no draft passes."""
    reviewer = reviewer_for(workspace, models, budget_for(workspace, id, "review"), id)
    writer = StageModel(workspace, models, workspace.config.distil, budget_for(workspace, id, "consolidate"))
    texts = [sections_of(read_memory(workspace, source)) for source in sources]
    shown = (SURPRISE, TECHNIQUE, TRANSFER, VERDICT)
    room = writer.model.prompt_chars // 2 // len(sources)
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
        draft = writer.say(replace(ask, temperature=0.7 if findings else 0.0))[:20_000]
        written = _parse(draft)
        text = sections.as_markdown(written)
        review, hints = None, rules.lesson_hints(written, grounds)
        findings = list(rules.hollow(written, list(written))) or faulted.get(text, [])
        if reviewer and not findings:
            review, findings = reviewer.check("review-lesson", text, lambda n: quoted(keep_ends(everything, n)), hints)
            faulted[text] = findings
        if not (review or findings):
            findings = hints or rules.unreviewed_findings(written, grounds)
        if not findings:
            return written, review
        number = len(list(workspace.home.lessons.glob(f"{id}-draft-*.txt"))) + 1
        turned_down = "\n".join([draft, "", *map(str, findings), ""])
        write_atomically(workspace.home.lessons / f"{id}-draft-{number}.txt", turned_down)
    raise AttemptFailed(*map(str, findings))


def _parse(draft: str) -> dict[str, str]:
    """Six plain sections are a valid answer from any distiller, whatever it was asked."""
    _, *parts = re.split(r"(?im)^[\W\d]*(summary|generali[sz]ation)\b[*_: ]*", draft)
    if not parts and (six := sections.parse(draft)):
        generalisation = f"{six.get(TECHNIQUE, '')} {six.get(TRANSFER, '')}".strip()
        return {SUMMARY: six.get(SURPRISE, ""), GENERALISATION: generalisation}
    written = {SUMMARY: "", GENERALISATION: ""}
    for name, text in zip(parts[::2], parts[1::2], strict=True):
        written[SUMMARY if name[0].upper() == "S" else GENERALISATION] = re.sub(",$", ".", text.strip())
    return written
