"""Stage 6: the memory goes to the sink, once."""

from ghost_es.core import events as e
from ghost_es.core.errors import Fault
from ghost_es.pipeline import Run
from ghost_es.provenance.marking import file_name
from ghost_es.provenance.placement import holds, place_in_sink
from ghost_es.provenance.sink import require_sound_sink
from ghost_es.provenance.vouching import trust_of
from ghost_es.storage.files import write_atomically


def emit(run: Run) -> None:
    require_sound_sink(run.workspace)  # a link may have been swapped in since the run began
    target = run.home.path(_destination(run))
    if not (target.exists() or target.is_symlink()):
        write_atomically(target, run.home.read(run.state.memories[run.id].draft.file))
    if not record_if_in_the_sink(run):
        raise Fault(f"{target} exists, and is not this run's memory.\nMove it out of the sink, then: ghost-es run")


def record_if_in_the_sink(run: Run) -> bool:
    """Records the memory as emitted if it is in the sink, whether it got there just now or before a crash."""
    if run.history.state != "distilled":
        return False
    evidence, draft = run.evidence, run.state.memories[run.id].draft
    if not holds(run.home.path(_destination(run)), draft):
        return False
    memory, level = e.File(_destination(run), draft.file.sha256), evidence.level_after(draft.review)
    emitted = e.MemoryEmitted(
        key=run.key, run=run.id, memory=memory, verdict=evidence.verdict, level=level, files=evidence.files
    )
    with run.log.transaction():
        run.log.append(emitted)
        appeal_if_refuted(run)
    return True


def appeal_if_refuted(run: Run) -> None:
    """Only a reviewed refutation of a reason that the team really gave is worth a person's time."""
    review, evidence = run.state.memories[run.id].draft.review, run.evidence
    standing = run.state.rejections[run.key]
    is_refuted = evidence.verdict == "refuted" and "reason" not in run.plan.account.unstated
    is_sound = review and review.follows_the_plan is not False and not review.is_true_by_construction
    if not (review and review.tests_the_reason and is_sound and is_refuted):
        if standing.appeal and standing.appeal.run == run.id:
            run.log.append(e.AppealWithdrawn(id=run.key, reason="Its memory was written again, and is unreviewed."))
    elif standing.ruled_as == "standing":
        reason = f"Its ghost refuted the team's reason, on {evidence.level_after(review)} evidence. {trust_of(review)}"
        run.log.append(e.RejectionAppealed(id=run.key, reason=reason, by="ghost", run=run.id, evidence=evidence.file))


def _destination(run: Run) -> str:
    return place_in_sink(run.workspace, file_name(run.idea.title, run.id))
