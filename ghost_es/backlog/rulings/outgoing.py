"""This home's decisions become rulings: each is logged, and then written."""

import re
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

from msgspec.structs import replace

from ghost_es.backlog.rulings import text
from ghost_es.core import events as e
from ghost_es.core.config import fingerprint
from ghost_es.core.text import count, iso, redact
from ghost_es.decisions.rulings import are_rivals, in_order, subject_of, unreplaced, verb
from ghost_es.intake.keys import lineage_of
from ghost_es.projections import State
from ghost_es.projections.rulings import Known, Unshared
from ghost_es.provenance.adoption import Lineages
from ghost_es.storage import git
from ghost_es.storage.files import plain_files, tree_sha256, write_atomically
from ghost_es.storage.workspace import Workspace


class Subjects(Lineages):
    def of(self, ruling: e.Ruling) -> str:
        id = subject_of(ruling.decision)
        return id if isinstance(ruling.decision, e.FeedbackGiven) else self.key(id, ruling.lineage)

    def rulings(self) -> dict[str, list[Known]]:
        found = defaultdict(list)
        for known in self._state.rulings.all():
            if not isinstance(known.ruling.decision, e.SharedAppraisals):
                found[self.of(known.ruling)].append(known)
        return found


APPRAISALS_IN_A_FILE, EARLIER_NAMED = 200, 10


def make_rulings(workspace: Workspace) -> list[str]:
    """Call it before taking in others' files, so that a ruling replaces only what its maker knew of."""
    log, state, made = workspace.log, workspace.state, []
    if not (waiting := [*_to_share(workspace)]):
        return []
    subjects = Subjects(state)
    known = subjects.rulings()
    for seqs, ruling in waiting:
        others = known[subjects.of(ruling)]
        ruling = text.for_sharing(replace(ruling, replaces=_replaced_by(ruling, others)), workspace.home.root)
        words = re.findall(r"[a-z0-9]{1,12}", ruling.about.lower())[:4]
        unique = fingerprint(log.hash_at(ruling.seq).hex(), ruling)[:10]
        ruling = replace(ruling, name="-".join([ruling.at[:10], verb(ruling.decision), *words, unique]))
        log.append(e.RulingMade(ruling=ruling, sha256=sha256(text.encode(ruling)).hexdigest(), seqs=seqs))
        others.append(state.rulings[ruling.name])
        made.append(ruling.name)
    return made


def _replaced_by(ruling: e.Ruling, others: list[Known]) -> tuple[str, ...]:
    """Earlier ones are named too, in case a ruling in between is reverted."""
    rivals = in_order(
        each.ruling for each in others if each.counts and are_rivals(each.ruling.decision, ruling.decision)
    )
    return tuple(sorted({each.name for each in (*rivals[-EARLIER_NAMED:], *unreplaced(rivals))}))


def _to_share(workspace: Workspace) -> Iterator[tuple[tuple[int, ...], e.Ruling]]:
    state, appraisals = workspace.state, []
    unshared = sorted(state.rulings.unshared.all(), key=lambda each: each.seq)
    private = {each.event.id for each in unshared if isinstance(each.event, e.BugFound)}
    for each in unshared:
        if isinstance(each.event, e.IdeaAppraised):
            appraisals.append((each, _appraisal(state, each.event)))
            continue
        if isinstance(each.event, e.BugEvent):
            review = state.bugs[each.event.id].review
            if not workspace.config.share_bugs or (review and review.is_real is False and each.event.id in private):
                continue
        if decision := _with_its_folder(workspace, each.event) if isinstance(each.event, e.BugFound) else each.event:
            yield (each.seq,), _ruling(state, each, decision)
    for start in range(0, len(appraisals), APPRAISALS_IN_A_FILE):
        made, ideas = zip(*appraisals[start : start + APPRAISALS_IN_A_FILE], strict=True)
        about, at, seqs = count(len(ideas), "idea"), iso(made[-1].at), tuple(each.seq for each in made)
        yield seqs, e.Ruling(about=about, decision=e.SharedAppraisals(ideas), at=at, seq=seqs[-1])


def _appraisal(state: State, said: e.IdeaAppraised) -> e.SharedAppraisal:
    idea = state.ideas.get(said.key)
    return e.SharedAppraisal(
        about=idea.title if idea else "",
        kind=said.kind,
        worth=said.worth,
        reason=said.reason,
        appraiser=said.appraiser,
        key=said.key,
        lineage=lineage_of(idea) if idea else "",
    )


def _ruling(state: State, made: Unshared, decision: e.Shared) -> e.Ruling:
    id, lineage = subject_of(decision), made.lineage
    if isinstance(decision, e.FeedbackGiven):
        about = f"Memory {id}"  # its title would be a memory's words without their mark
    elif isinstance(decision, e.BugEvent | e.SharedBug):
        about = state.bugs[id].bug.title
    else:
        about, lineage = state.rejections[id].rejection.title, lineage_of(idea) if (idea := state.ideas.get(id)) else ""
    return e.Ruling(about=about, decision=decision, at=iso(made.at), lineage=lineage, seq=made.seq)


def _with_its_folder(workspace: Workspace, found: e.BugFound) -> e.SharedBug | None:
    folder = workspace.home.bugs / found.id
    if tree_sha256(folder) != found.bug.tree_sha256:
        return None
    files = tuple(_as_shared(path, folder) for path in plain_files(folder))
    bug = replace(found.bug, name=found.id, inputs=replace(found.bug.inputs, diff=None))
    return e.SharedBug(run=found.run, bug=bug, folder=files)


def _as_shared(path: Path, folder: Path) -> e.SharedFile:
    file = e.SharedFile(path=path.relative_to(folder).as_posix(), is_executable=bool(path.stat().st_mode & 0o100))
    try:
        return replace(file, lines=tuple(redact(path.read_bytes().decode()).split("\n")))
    except UnicodeDecodeError:
        return replace(file, base64=b64encode(path.read_bytes()).decode())


def write_what_is_missing(workspace: Workspace, missing: list[e.Ruling], *, just_made: list[str]) -> set[str]:
    """Returns the names of those that count. One that was once committed has left on purpose, and is not written."""
    folder, committed, stashed = workspace.home.rulings, set[str](), set[str]()
    if any(ruling.name not in just_made for ruling in missing):
        committed = git.ever_added(folder, "--exclude=refs/stash", "--all") | git.ever_added(folder, "-g", "HEAD")
        stashed = git.ever_added(folder, "--reflog")
    kept = [ruling for ruling in missing if f"{ruling.name}.json" not in committed]
    for ruling in kept:
        if f"{ruling.name}.json" not in stashed and not workspace.dry_run:  # `git stash pop` would not overwrite it
            write_atomically(folder / f"{ruling.name}.json", text.encode(ruling))
    return {ruling.name for ruling in kept}
