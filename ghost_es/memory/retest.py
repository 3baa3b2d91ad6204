"""Runs the scripts behind bugs and memories again, as the team's code moves. No model is asked, so it costs nothing."""

import random
from collections.abc import Collection, Iterator
from functools import cache

from msgspec.structs import replace

from ghost_es.core import events as e
from ghost_es.core.config import seconds
from ghost_es.core.errors import AttemptFailed, GhostError
from ghost_es.core.text import one_line
from ghost_es.decisions.strength import DAY_S, is_marked_wrong
from ghost_es.pipeline.bugs import sighting
from ghost_es.pipeline.build import build_is_as_logged
from ghost_es.pipeline.rerun import Experiment
from ghost_es.ports import Adapters
from ghost_es.ports.sandbox import Sandbox, Supplier
from ghost_es.projections import State
from ghost_es.projections.bugs import BugState
from ghost_es.projections.memories import Memory
from ghost_es.storage import clock
from ghost_es.storage.files import tree_sha256
from ghost_es.storage.workspace import Workspace

MAX_IN_A_TICK = 10
Subject = BugState | Memory


def subjects(state: State) -> list[Subject]:
    """Whatever has a script in this home that ran the team's code, and a result that could hold."""

    def can_be_retested(memory: Memory) -> bool:
        ghost = state.keys.behind(memory)
        if not (ghost and ghost.inputs and ghost.inputs.commit and ghost.evidence):
            return False
        return not (is_marked_wrong(memory) or ghost.evidence.runs_disagree)

    return [*state.bugs.listed("open", "broken", "fixed"), *filter(can_be_retested, state.memories.emitted())]


def retest_what_has_moved(workspace: Workspace, adapters: Adapters) -> bool:
    """For a tick. Returns whether nothing is left to do at this HEAD."""
    state, supplier = workspace.state, adapters.supplier
    head = supplier.head() or ""
    changed_since = cache(lambda commit: supplier.changed(commit, head))
    moved = []
    for subject in subjects(state):
        if _why_held(workspace, subject):
            continue
        tested_at, rests_on = _last_test(state, subject)
        changed = set() if tested_at == head else changed_since(tested_at)
        if changed is None or (changed if rests_on is None else changed.intersection(rests_on)):
            moved.append(subject)
    due = [subject for subject in moved if not 0 <= clock.now() - subject.retested < DAY_S]
    due = random.sample(due, min(len(due), MAX_IN_A_TICK))  # so that some which keep failing hold up no others
    failures = [error for _, error in retest(workspace, adapters, due) if error]
    return len(due) == len(moved) and not failures


def _last_test(state: State, subject: Subject) -> tuple[str, Collection[str] | None]:
    """Its commit, and the files that a change must touch to matter; None if any may."""
    if isinstance(subject, BugState):
        return subject.tested_at, None if subject.opened is None else {*subject.bug.files, *subject.opened}
    ghost = state.keys.behind(subject)
    assert ghost and ghost.inputs and ghost.inputs.commit and ghost.evidence
    if subject.retest:
        return subject.retest.commit, subject.retest.opened
    return ghost.inputs.commit, ghost.evidence.opened


def retest(workspace: Workspace, adapters: Adapters, chosen: list[Subject]) -> Iterator[tuple[Subject, str]]:
    """Yields each as it now stands, with why it could not be tried, if the surroundings failed."""
    state = workspace.state
    for subject in chosen:
        try:
            if why := _why_held(workspace, subject):
                yield subject, why
            elif isinstance(subject, BugState):
                with workspace.reporter.step(f"Retesting bug {subject.bug.id}"):
                    workspace.log.append(_retest_a_bug(workspace, adapters.sandbox, adapters.supplier, subject))
                yield state.bugs[subject.bug.id], ""
            else:
                with workspace.reporter.step(f"Retesting memory {subject.run}"):
                    _record(workspace, _retest_a_memory(workspace, adapters.sandbox, adapters.supplier, subject))
                yield state.memories[subject.run], ""
        except GhostError as fault:
            yield subject, one_line(str(fault))


def _why_held(workspace: Workspace, subject: Subject) -> str:
    build = workspace.config.build
    if isinstance(subject, BugState) and subject.is_from_elsewhere:
        if build.sandbox == "none":
            return 'Another home found it, and its script is never run with sandbox = "none".'
        registries = {pin.partition(":")[0] for pin in subject.bug.inputs.packages}
        if not (workspace.config.share_bugs and registries <= set(build.packages)):
            return "Another home found it. Its script runs only with share_bugs = true, and its registries in packages."
    if build.sandbox != "none":
        return ""
    events, ideas = (record.event for record in workspace.log.about(subject.run)), workspace.state.ideas
    if any(ideas[event.key].proposed_by == "stranger" for event in events if isinstance(event, e.RunStarted)):
        return 'It came of a stranger\'s pull request, which is never run with sandbox = "none".'
    return ""


def _retest_a_bug(workspace: Workspace, sandbox: Sandbox, supplier: Supplier, state: BugState) -> e.BugRetested:
    bug, source, folder = state.bug, supplier.source(), workspace.home.bugs / state.bug.id
    assert source
    result = e.BugRetested(id=bug.id, commit=source.commit, status="broken", reason="")
    if tree_sha256(folder) != bug.tree_sha256:
        return replace(result, reason=f"bugs/{bug.id} is gone, or was changed after it was logged.")
    supplies = supplier.supplies(replace(bug.inputs, commit=source.commit), None)
    script = Experiment(sandbox, folder, supplies, seconds(workspace.config.build.timeout))
    try:
        with supplier.watching(supplies) as opened:
            is_present = any(sighting(script) for _ in range(2))
    except AttemptFailed as why:
        return replace(result, reason=one_line(str(why)))
    if is_present:
        return replace(result, status="open", opened=opened.files)
    if gone := [file for file in bug.files if not (source.tree / file).exists()]:
        return replace(result, reason=f"{gone[0]} has gone, so its script may no longer reach the code.")
    return replace(result, status="fixed", opened=opened.files)


def _retest_a_memory(workspace: Workspace, sandbox: Sandbox, supplier: Supplier, memory: Memory) -> e.MemoryRetested:
    ghost, head = workspace.state.keys.behind(memory), supplier.head()
    assert ghost and ghost.build and ghost.inputs and ghost.plan and head
    result = e.MemoryRetested(run=memory.run, commit=head, result="broken", reason="")
    if not build_is_as_logged(workspace.home, ghost):
        return replace(result, reason=f"{ghost.build.path} is gone, or was changed after it was logged.")
    supplies = supplier.supplies(replace(ghost.inputs, commit=head), ghost.plan.document)
    build, verdicts = workspace.home.path(ghost.build.path), []
    experiment = Experiment(sandbox, build, supplies, seconds(workspace.config.build.timeout))
    for _ in range(2):
        try:
            with experiment.on_a_copy() as copy, supplier.watching(supplies) as opened:
                verdicts.append(copy.run(copy.directory.with_name("evidence.txt")))
        except AttemptFailed as why:
            return replace(result, reason=one_line(str(why)))
        if verdicts[-1] == memory.verdict:
            return replace(result, result="holds", opened=opened.files)
    if verdicts[0] != verdicts[1]:
        return replace(result, reason=f"Two runs came out {verdicts[0]} and {verdicts[1]}.")
    return replace(result, result="changed", reason=f"Its experiment now comes out {verdicts[0]}.", opened=opened.files)


def _record(workspace: Workspace, retested: e.MemoryRetested) -> None:
    with workspace.log.transaction() as state:
        workspace.log.append(retested)
        if retested.result == "changed":
            workspace.log.append(*state.rejections.withdrawals(retested.run, retested.reason))
