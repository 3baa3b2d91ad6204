"""Brings the log up to date with the corpus: new, edited, moved and vanished ideas."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from contextlib import nullcontext
from difflib import SequenceMatcher
from pathlib import PurePath

from msgspec.structs import replace

from ghost_es import intake
from ghost_es.backlog import team
from ghost_es.core import events as e
from ghost_es.core import machine
from ghost_es.core.english import UNSPACED
from ghost_es.core.idea import Idea
from ghost_es.core.text import one_line
from ghost_es.intake.keys import essence, title_of
from ghost_es.projections import State
from ghost_es.projections.keys import Key
from ghost_es.provenance.adoption import adopt_from_the_sink
from ghost_es.storage.workspace import Workspace

SAME_IDEA_FROM, SAME_ID_BONUS = 0.6, 0.15  # how alike an edited sketch stays
MAX_SHARERS, MAX_COMPARED, MAX_WORDS = 16, 3, 400


def documents(workspace: Workspace) -> list[intake.File]:
    home, config = workspace.home, workspace.config
    entries = [str(home.path(entry)) if entry.startswith("~") else entry for entry in config.corpus]
    return intake.list_files(entries, base=home.root, exclude=config.exclude, never=[*home.own_folders, workspace.sink])


def sync(workspace: Workspace) -> intake.Scan:
    log, home = workspace.log, workspace.home
    with log.snapshot() as state:
        head, known = log.head(), {idea.key: idea for idea in state.ideas.all()}
    with workspace.reporter.bar("Reading documents") as advance:
        cache, digests = None if workspace.dry_run else home.cache / "scan", intake.Digests(home.digests)
        scan = intake.scan_files(documents(workspace), cache=cache, digests=digests, known=known, on_progress=advance)
    for remark in scan.remarks():
        workspace.reporter.note(remark)
    for digest in digests.orphans():  # which only a scan of the whole corpus can tell
        workspace.reporter.note(
            f"The document behind {one_line(str(digest), 1000)} has moved or gone, so its ideas are left out. "
            'Correct the path after "document:" there, or delete that digest.'
        )
    while True:  # the comparing is done outside the write transaction, and again if the log has moved meanwhile
        with log.snapshot() as state:
            if log.head() != head:
                head, known = log.head(), {idea.key: idea for idea in state.ideas.all()}
            events = list(changes(state, scan, known))
        with log.transaction() if events else nullcontext():
            if not events or log.head() == head:
                log.append(*events)
                break
    adopt_from_the_sink(workspace)
    team.share(workspace, has_read_the_documents=True)
    return scan


def changes(state: State, scan: intake.Scan, known: dict[str, Idea]) -> Iterator[e.Event]:
    keys = {key.key: key for key in state.keys.all()}
    present = {idea.key for idea in scan.ideas}
    unread = {PurePath(skipped.source) for skipped in scan.skipped}
    left = {
        key: idea
        for key, idea in known.items()
        if keys[key].listed and key not in present and idea.source
        if unread.isdisjoint((PurePath(idea.source), *PurePath(idea.source).parents))
    }
    arrivals = [idea for idea in scan.ideas if idea.key not in keys or not keys[idea.key].listed]
    left_earlier = [known[id] for id, key in keys.items() if not (key.listed or key.heir or id in present)]
    edited_from = pair([idea for idea in arrivals if _may_inherit(keys.get(idea.key))], [*left.values()], left_earlier)

    for idea in scan.ideas:
        key = keys.get(idea.key)
        if key and key.listed and replace(known[idea.key], line=idea.line) == idea:
            continue
        # An old wording that comes back takes up the history where its last edit left it.
        last_edit = state.keys.last_heir(key) if key and key.heir else None
        forebear = keys[edited_from[idea.key]] if idea.key in edited_from else last_edit
        history = forebear or key
        if history and history.state in machine.RUNNING:
            continue  # the next scan will see to it
        yield e.IdeaSeen(key=idea.key, idea=idea, inherits=forebear.key if forebear else None)
        if forebear and forebear.key not in present and forebear.state != "superseded":
            yield e.IdeaSuperseded(key=forebear.key, heir=idea.key)
        if history and history.state == "withdrawn" and not history.attempts_left:
            yield e.KeyParked(key=idea.key, run=None, reason=history.parked_for)

    for gone in sorted(left.keys() - edited_from.values()):
        if keys[gone].state == "emitted":
            yield e.IdeaUnlisted(key=gone)
        elif keys[gone].state in machine.UNBUILT:
            yield e.IdeaWithdrawn(key=gone)


def _may_inherit(key: Key | None) -> bool:
    return key is None or key.state == "superseded"


def pair(arrived: list[Idea], just_gone: list[Idea], long_gone: list[Idea]) -> dict[str, str]:
    """Which new key is an old idea, edited or moved? It inherits a ghost and rulings, so a letter is no proof.

    The most alike come first. Each is compared only with the few that share its rarer traits.
    """
    gone, recent = [*just_gone, *long_gone], {old.key for old in just_gone}
    sharers: defaultdict[Hashable, list[Idea]] = defaultdict(list)
    for old in gone if arrived else ():
        for trait in _traits(old):
            sharers[trait].append(old)
    scored, candidates = [], {old.key: old for old in gone}
    for new in arrived if gone else ():
        groups = (sharers.get(trait, ()) for trait in _traits(new))
        shared = Counter(old.key for group in groups if len(group) <= MAX_SHARERS for old in group)
        for key in sorted(shared, key=lambda key: (-shared[key], key))[:MAX_COMPARED]:
            scored.append((_likeness(new, candidates[key], is_recent=key in recent), new.key, key))
    pairs: dict[str, str] = {}
    taken = set()
    for likeness, new_key, old_key in sorted(scored, reverse=True):
        if likeness >= SAME_IDEA_FROM and new_key not in pairs and old_key not in taken:
            pairs[new_key] = old_key
            taken.add(old_key)
    return pairs


def _traits(idea: Idea) -> set[Hashable]:
    if idea.proposed_by:  # a pull request keeps its key, so one with the same title is another
        return set()
    title, sketch, words = essence(idea.title), essence(idea.sketch), _words(idea.sketch)
    in_its_document = (title, idea.approach, *_words(idea.title), *zip(words, words[1:], words[2:], strict=False))
    anywhere = (title, sketch, (title, idea.problem, idea.chosen), (sketch, idea.problem, idea.chosen))
    return {*anywhere, *((idea.source, trait) for trait in in_its_document)}


def _likeness(new: Idea, old: Idea, *, is_recent: bool) -> float:
    title = essence(new.title)
    has_its_title = title_of(new) == title_of(old) != ""
    likeness = _ratio(f"{old.title} {old.sketch}", f"{new.title} {new.sketch}")
    if new.source == old.source:
        if has_its_title:
            return likeness + SAME_IDEA_FROM
        return likeness + SAME_ID_BONUS if new.approach == old.approach else likeness
    # Many documents reject "Add a cache" in much the same words, so the decision around it must have moved too.
    is_the_same_decision = _ratio(f"{old.problem} {old.chosen}", f"{new.problem} {new.chosen}") >= SAME_IDEA_FROM
    is_known = title == essence(old.title) or (is_recent and new.sketch == old.sketch)
    if not (is_the_same_decision and is_known):
        return 0
    return likeness + SAME_ID_BONUS if has_its_title else likeness


def _ratio(before: str, after: str) -> float:
    return SequenceMatcher(None, _words(before), _words(after), autojunk=False).ratio()


def _words(text: str) -> list[str]:
    """In a script without spaces, each character is one."""
    return re.findall(rf"{UNSPACED}|\w+", text.casefold())[:MAX_WORDS]
