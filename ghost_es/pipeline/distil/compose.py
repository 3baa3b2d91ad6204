"""The memory file around a draft that has passed. Whatever can be computed is written here, not by the model."""

from ghost_es.core import english
from ghost_es.core.idea import BY_HAND
from ghost_es.core.text import count
from ghost_es.core.times import iso
from ghost_es.intake.keys import lineage_of
from ghost_es.pipeline.distil import measurements
from ghost_es.pipeline.distil.drafting import Attempt
from ghost_es.pipeline.run import Run
from ghost_es.pipeline.sections import SHAPE, VERDICT
from ghost_es.pipeline.validate.grounds import Grounds, cited_in, without_citations
from ghost_es.provenance.marking import render
from ghost_es.provenance.seal import sealed
from ghost_es.provenance.trust import trust_of
from ghost_es.storage import clock

OPENING = "This design was rejected, then built only as an experiment."
MAX_SOURCE_CHARS = 150  # a longer line could become a chunk with no mark


def compose(run: Run, attempt: Attempt, grounds: Grounds) -> str:
    history, idea, log, review = run.history, run.idea, run.workspace.log, attempt.review
    assert history.plan and history.build and history.evidence
    build, evidence, commit = history.build, history.evidence, history.inputs and history.inputs.commit
    ghost, source = build.path.removesuffix("/build"), idea.source or BY_HAND
    body = {name: without_citations(text) for name, text in attempt.sections.items()}
    measured = measurements.paragraphs(evidence, grounds, set(cited_in(attempt.text)))
    body[VERDICT] = "\n\n".join([f"Verdict: {evidence.verdict}.", body[VERDICT], *measured])
    body[SHAPE] += f"\n\nThe ghost has {count(build.files, 'file')} and {count(build.lines, 'line')}, in {build.path}."
    facts = {
        "key": run.key,
        "lineage": lineage_of(idea),
        "run": run.id,
        "source": source if len(source) <= MAX_SOURCE_CHARS else f"…{source[-MAX_SOURCE_CHARS:]}",
        **({"commit": commit} if commit else {}),
        "ghost": ghost,
        "seat": build.seat,
        "models": {"expand": history.plan.expander, "distil": run.workspace.config.distil.identity},
        "cost_usd": sum(map(log.state.spend.run_micros, {run.id, ghost.removeprefix("ghosts/")})) / 1e6,
        "verdict": evidence.verdict,
        "evidence_level": evidence.level_after(review),
        "reviewed": review is not None,
        **({"reviewer": review.reviewer, "control": review.control} if review else {}),
        "evidence_sha256": evidence.file.sha256,
        **log.stamp(),
        "created": iso(clock.now()),
    }
    lead = "\n\n".join([*attempt.opening.paragraphs, f"{OPENING} {trust_of(review)}"])
    return sealed(render(attempt.opening.title, facts, lead, body))


def citations_of(attempt: Attempt) -> dict[str, tuple[int, ...]]:
    cited = {sentence: cited_in(sentence) for sentence in english.sentences("\n\n".join(attempt.sections.values()))}
    return {english.tag_of(without_citations(sentence)): (*lines,) for sentence, lines in cited.items() if lines}
