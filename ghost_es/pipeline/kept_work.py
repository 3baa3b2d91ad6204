"""A run goes on from files that earlier work left. People delete and edit those, so each is checked first."""

from collections.abc import Iterator

from ghost_es.core import events as e
from ghost_es.projections import State
from ghost_es.projections.keys import Key
from ghost_es.storage.files import tree_sha256
from ghost_es.storage.home import Home


def lost_work(home: Home, state: State, key: str) -> e.WorkLost | None:
    """The earliest, since all that followed from it is made again too."""
    for what, path in _lost(home, state, state.keys[key]):
        return e.WorkLost(key=key, what=what, reason=f"{path} is gone or was changed, so the {what} is made again.")
    return None


def build_is_as_logged(home: Home, history: Key) -> bool:
    """Until it has been measured, run.sh may have changed it, so it need only be there."""
    assert history.build
    build = home.path(history.build.path)
    return build.is_dir() and (not history.evidence or tree_sha256(build) == history.evidence.tree_sha256)


def _lost(home: Home, state: State, history: Key) -> Iterator[tuple[e.Work, str]]:
    if history.state == "specified" and history.spec and not home.is_as_logged(history.spec):
        yield "spec", history.spec.path
    if history.build and not build_is_as_logged(home, history):
        yield "build", history.build.path
    for file in filter(None, (history.evidence.file, history.evidence.second_run) if history.evidence else ()):
        if not home.is_as_logged(file):
            yield "evidence", file.path
    if history.state == "drafted" and history.draft and not home.is_as_logged(history.draft.file):
        yield "draft", history.draft.file.path
    if history.state == "distilled" and not home.is_as_logged(draft := state.memories[history.run].draft.file):
        yield "draft", draft.path
