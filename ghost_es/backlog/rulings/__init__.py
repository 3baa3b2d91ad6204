"""Brings the log and rulings/ into agreement. What counts depends on which files are there, never on when they came."""

from base64 import b64decode
from collections.abc import Iterator
from hashlib import sha256
from typing import NamedTuple

from msgspec.structs import replace

from ghost_es.backlog.rulings import outgoing, text
from ghost_es.backlog.rulings.outgoing import Subjects
from ghost_es.core import events as e
from ghost_es.core.config import fingerprint
from ghost_es.core.text import one_line
from ghost_es.decisions.rulings import in_order, tie_among
from ghost_es.decisions.strength import is_marked_wrong
from ghost_es.projections import State
from ghost_es.projections.appraisals import favour
from ghost_es.projections.rulings import Known
from ghost_es.storage.files import tree_sha256, write_atomically
from ghost_es.storage.scratch import remove_tree
from ghost_es.storage.workspace import Workspace


class Unused(NamedTuple):
    file: str
    why: str
    awaits_its_idea: bool = False


def exchange(workspace: Workspace) -> list[Unused]:
    log = workspace.log
    with log.transaction():
        just_made = outgoing.make_rulings(workspace)
    with log.transaction():
        just_made += outgoing.make_rulings(workspace)  # another process may have decided something in between
        unused = [*_take_in(workspace, just_made)]
        subjects = Subjects(log.state)
        log.append(*_new_appraisals(log.state, subjects))
        for id, known in subjects.rulings().items():
            unused += _apply(workspace, id, known)
    return unused


def _take_in(workspace: Workspace, just_made: list[str]) -> Iterator[Unused]:
    log, paths = workspace.log, {path.stem: path for path in sorted(workspace.home.rulings.glob("[!.]*.json"))}
    known = {each.ruling.name: each for each in log.state.rulings.all()}
    missing = [each.ruling for name, each in known.items() if each.is_own and each.counts and name not in paths]
    counting = outgoing.write_what_is_missing(workspace, missing, just_made=just_made)
    for name, path in paths.items():
        try:
            digest = sha256(content := text.read(path)).hexdigest()
            if not (name in known and known[name].counts and known[name].sha256 == digest):
                log.append(e.RulingTakenIn(ruling=text.decode(name, content), sha256=digest))
            counting.add(name)
        except text.Malformed as how:
            yield Unused(one_line(path.name), str(how))
        except OSError as error:
            yield Unused(one_line(path.name), f"cannot be read ({error.strerror})")
    log.append(*(e.RulingLeft(name=name) for name, each in known.items() if each.counts and name not in counting))


def _new_appraisals(state: State, subjects: Subjects) -> Iterator[e.IdeaAppraised]:
    """They stay though their file leaves, so nobody pays twice."""
    best = {key: each.appraisal for key, each in state.appraisals.by_key().items() if each.appraisal}
    decisions = (each.ruling.decision for each in state.rulings.all() if not each.is_as_made)
    for said in (said for each in decisions if isinstance(each, e.SharedAppraisals) for said in each.ideas):
        key = subjects.key(said.key, said.lineage)
        appraisal = e.IdeaAppraised(
            key=key,
            kind=said.kind,
            worth=said.worth,
            reason=said.reason,
            appraiser=said.appraiser,
            is_from_elsewhere=True,
        )
        if key not in best or favour(appraisal) > favour(best[key]):
            best[key] = appraisal
            yield appraisal


def _apply(workspace: Workspace, id: str, known: list[Known]) -> Iterator[Unused]:
    log, state = workspace.log, workspace.state
    before = state.rulings.applied.get(id)
    if not before and all(each.is_as_made for each in known):
        return  # the decisions themselves have had their effect
    ordered = in_order(each.ruling for each in known if each.counts)
    for ruling in ordered:
        if isinstance(ruling.decision, e.SharedBug) and workspace.config.share_bugs and not state.bugs.get(id):
            yield from _unpack(workspace, ruling.name, ruling.decision)
    is_recorded = any(isinstance(ruling.decision, e.RejectionRecorded) for ruling in ordered)
    usable = []
    for ruling in ordered:
        if _is_usable(state, id, ruling, is_recorded):
            usable.append(ruling)
        elif isinstance(ruling.decision, e.RejectionRecorded):
            yield Unused(f"{ruling.name}.json", "records a rejection under the key of an idea")
        elif not isinstance(ruling.decision, e.FeedbackGiven | e.BugEvent | e.SharedBug):  # those come and go
            yield Unused(f"{ruling.name}.json", "is about an idea that this home does not know", awaits_its_idea=True)
    applied = fingerprint(usable, bool(state.keys.get(id)))
    is_subject_here = usable or before or state.rejections.get(id) or state.memories.get(id) or state.bugs.get(id)
    if is_subject_here and not (before and before.fingerprint == applied):
        log.append(e.RulingsApplied(id=id, rulings=tuple(usable), tie=tie_among(usable), fingerprint=applied))
        log.append(*_after_feedback(state, id))


def _is_usable(state: State, id: str, ruling: e.Ruling, is_recorded: bool) -> bool:
    match ruling.decision:
        case e.SharedBug():
            return False  # it stays once it is unpacked
        case e.BugEvent():
            return state.bugs.get(id) is not None
        case e.FeedbackGiven():
            return bool((memory := state.memories.get(id)) and memory.draft.body_sha256[:16] == ruling.lineage)
        case e.RejectionRecorded():
            return not ((idea := state.ideas.get(id)) and idea.source)
    return is_recorded or state.rejections.get(id) is not None


def _after_feedback(state: State, run: str) -> Iterator[e.Event]:
    """Only the home that made a memory moves its file."""
    if not (memory := state.memories.get(run)) or memory.origin or not memory.file:
        return
    if is_marked_wrong(memory) and not memory.retired:
        yield e.MemoryRetired(run=run, why="wrong")
        yield from state.rejections.withdrawals(run, "Its memory was marked wrong.")
    elif memory.retired == "wrong" and not (is_marked_wrong(memory) or memory.sources):
        yield e.MemoryRestored(run=run)


def _unpack(workspace: Workspace, name: str, shared: e.SharedBug) -> Iterator[Unused]:
    if workspace.dry_run:
        return
    folder = workspace.home.kept_out_of_git(workspace.home.bugs) / shared.bug.id
    remove_tree(folder)  # what a crash left, which no event names
    try:
        for file in shared.folder:
            write_atomically(folder / file.path, b64decode(file.base64) if file.base64 else "\n".join(file.lines))
            (folder / file.path).chmod(0o755 if file.is_executable else 0o644)
    except (OSError, ValueError):
        yield Unused(f"{name}.json", "holds files that cannot be unpacked")
        return
    bug = replace(shared.bug, tree_sha256=tree_sha256(folder))
    workspace.log.append(e.BugFound(id=bug.id, run=shared.run, bug=bug, is_from_elsewhere=True))
