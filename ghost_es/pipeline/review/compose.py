"""The memory file around a draft that has passed. Whatever can be computed is written here, not by the model."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ghost_es.core import english
from ghost_es.core import events as e
from ghost_es.core.idea import BY_HAND
from ghost_es.core.marks import body_of, without_marks
from ghost_es.core.text import as_sentences, count, iso
from ghost_es.intake.keys import lineage_of
from ghost_es.pipeline import Run
from ghost_es.pipeline.distil import sections
from ghost_es.pipeline.distil.material import Grounds, numbered
from ghost_es.pipeline.distil.sections import MAX_TAKEAWAY_WORDS, SHAPE, SURPRISE, TAKEAWAY, VERDICT, cited_in, uncited
from ghost_es.pipeline.rerun.evidence import measured_lines, measurements, remarks
from ghost_es.pipeline.review import claims
from ghost_es.pipeline.review.submission import Submission
from ghost_es.projections.spend import Spend, unmeasured_stages
from ghost_es.provenance import marking
from ghost_es.provenance.vouching import trust_of
from ghost_es.storage import clock
from ghost_es.storage.files import write_atomically
from ghost_es.storage.workspace import Workspace

MAX_WORDS = 500
MAX_FACT_CHARS = 150  # a longer line could become a chunk with no mark
MAX_LINE_CHARS = 1000
NOISE = 0.2  # of the larger of two runs' values


class Detail(NamedTuple):
    """How much is shown of what the ghost keeps in full."""

    rows: int
    assumptions: int
    background: tuple[str, ...]


FROM_MOST_TO_LEAST = (
    Detail(8, 6, ("problem", "design", "reason", "chosen")),
    Detail(6, 3, ("problem", "design", "reason", "chosen")),
    Detail(4, 2, ("design", "reason", "chosen")),
    Detail(3, 1, ("design", "reason")),
    Detail(2, 0, ("design", "reason")),
    Detail(1, 0, ()),
)


def keep_memory(run: Run, submission: Submission, path: Path) -> e.Draft:
    facts = _facts(run, submission.review)
    for detail in FROM_MOST_TO_LEAST:
        memory = marking.render(submission.opening.title, facts, *_text(run, submission, detail))
        if len(without_marks(body_of(memory)).split()) <= MAX_WORDS:
            break
    citations = {}
    for sentence in english.sentences("\n\n".join(submission.sections.values())):
        if lines := cited_in(sentence):
            citations[english.tag_of(sections.without_citations(sentence))] = tuple(lines)
    return replace(keep_sealed(run.workspace, path, memory, submission.review), citations=citations)


def keep_sealed(workspace: Workspace, path: Path, memory: str, review: e.Review | None) -> e.Draft:
    memory = marking.sealed(memory)
    write_atomically(path, memory)
    return e.Draft(
        file=workspace.home.file(path),
        body_sha256=marking.body_sha256(memory),
        makers=workspace.settings.gates["score"],
        distiller=workspace.config.distil.identity,
        review=review,
    )


def _facts(run: Run, review: e.Review | None) -> dict[str, object]:
    build, evidence = run.build, run.evidence
    commit = run.history.inputs and run.history.inputs.commit
    ghost, source = build.path.removesuffix("/build"), run.idea.source or BY_HAND
    files = [file for file in evidence.files if len(file) <= MAX_FACT_CHARS]
    return {
        "key": run.key,
        "lineage": lineage_of(run.idea),
        "run": run.id,
        "source": source if len(source) <= MAX_FACT_CHARS else f"…{source[-MAX_FACT_CHARS:]}",
        **({"commit": commit, "files": files} if commit else {}),
        "ghost": ghost,
        "seat": build.seat,
        "models": {"expand": run.plan.expander, "distil": run.config.distil.identity},
        **_cost(run.state.spend, {run.id, ghost.removeprefix("ghosts/")}),
        "verdict": evidence.verdict,
        "evidence_level": evidence.level_after(review),
        "reviewed": review is not None,
        **({"reviewer": review.reviewer, "control": review.control} if review else {}),
        "evidence_sha256": evidence.file.sha256,
        **run.log.stamp(),
        "created": iso(clock.now()),
    }


def _cost(spend: Spend, runs: set[str]) -> dict[str, object]:
    usd = sum(map(spend.run_micros, runs)) / 1e6
    if stages := unmeasured_stages(charge for charge in spend.unmeasured() if charge.run in runs):
        return {"cost_usd": usd or None, "cost_not_measured": stages}
    return {"cost_usd": usd}


def _text(run: Run, submission: Submission, detail: Detail) -> tuple[str, dict[str, str]]:
    """What stands under the title, and the six sections."""
    build, evidence, grounds = run.build, run.evidence, submission.material.grounds
    body = uncited(submission.sections)
    takeaway = english.opening_words(body.pop(TAKEAWAY, "") or body[SURPRISE], MAX_TAKEAWAY_WORDS)
    lead = [
        f"{marking.TAKEAWAY} {takeaway}",
        f"This design was rejected, then built only as an experiment, and {e.MEANING[evidence.verdict]}.",
        *(text for part, text in submission.opening.paragraphs.items() if part in detail.background),
        trust_of(submission.review),
    ]
    caveats = _caveats(evidence, grounds, detail.assumptions)
    table = _table(evidence, grounds, cited_in(submission.text), detail.rows)
    body[VERDICT] = "\n\n".join([f"Verdict: {evidence.verdict}.", body[VERDICT], *caveats, *table])
    body[SHAPE] += f"\n\nThe ghost has {count(build.files, 'file')} and {count(build.lines, 'line')}, in {build.path}."
    return "\n\n".join(lead), body


def _caveats(evidence: e.Evidence, grounds: Grounds, most: int) -> Iterator[str]:
    if evidence.doubts:
        yield f"The evidence is weak. {' '.join(evidence.doubts)}"
    if simulated := remarks("simulates", grounds.evidence):
        yield f"The experiment simulates: {english.opening_words(as_sentences(simulated), 30)}"
    assumed = [*dict.fromkeys(remarks("assumes", grounds.evidence))]
    # These are the builder's words, and no rule has seen them yet.
    shown = [as_sentences([what]) for what in assumed if not any(claims.of_shipping({"": what}))][:most]
    if shown:
        yield "\n- ".join(["The experiment assumes:", *shown])
    if unshown := len(assumed) - len(shown):
        yield f"The evidence states {count(unshown, 'more assumption' if shown else 'assumption')}."
    yield from remarks("scope", grounds.evidence)[-1:]


def _table(evidence: e.Evidence, grounds: Grounds, cited: list[int], most: int) -> Iterator[str]:
    """The lines that were cited first, or the last ones if none was."""
    lines, again = numbered(grounds.evidence), numbered(grounds.second_run)
    measured = [number for number, line in lines.items() if measured_lines(line) and len(line) <= MAX_LINE_CHARS]
    shown = sorted([number for number in dict.fromkeys(cited) if number in measured][:most]) or measured[-most:]
    noise = 0 if evidence.runs_disagree else NOISE
    rows = [
        f"| `{re.sub('[`|]', ' ', lines[n])}`{_second_run(lines[n], again.get(n, ''), noise)} | E{n} |" for n in shown
    ]
    yield "\n".join([f"| Measured on {evidence.platform} | Line |", "|---|---|", *rows])
    if unshown := len(measured) - len(shown):
        yield f"{evidence.file.path} has {count(unshown, 'more line')}."


def _second_run(first: str, second: str, noise: float) -> str:
    ours, theirs = measurements(first), measurements(second)
    if re.sub(r"[-\d.e+]", "", first) != re.sub(r"[-\d.e+]", "", second) or len(ours) != len(theirs):
        return ""  # the runs printed different things here, so the two lines are not one measurement
    moved = [
        f"{again.name}={again.written}"
        for once, again in zip(ours, theirs, strict=True)
        if abs(once.value - again.value) > noise * max(abs(once.value), abs(again.value))
    ]
    return f" (second run: `{' '.join(moved)}`)" if moved else ""
