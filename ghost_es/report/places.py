"""A report gets passed around, so it calls each folder by its name and never says where that is."""

import re
from collections.abc import Callable
from itertools import takewhile
from pathlib import Path

from ghost_es.storage.workspace import Workspace

_SCRATCH = re.compile(r"(?<![\w./-])/[\w./-]{0,200}ghost-es-tmp-\w+")  # a sandbox's, which scripts print


def shortener(workspace: Workspace) -> Callable[[str], str]:
    config, home = workspace.config, workspace.home
    named = [*config.corpus, config.sink, *config.layers, *filter(None, [config.build.source])]
    documents = (Path(idea.source).parent for idea in workspace.log.state.ideas.all())  # perhaps of an earlier corpus
    folders = {home.root, *(_before_any_glob(home.path(name)) for name in named)}
    folders |= {folder.resolve() for folder in folders} | {folder for folder in documents if folder.is_absolute()}
    names = {str(folder): folder.name for folder in folders if len(folder.parts) > 2}
    # The outermost folder wins, so that a document keeps its place in its repository.
    places = sorted(names, key=len)
    if (user := Path.home()).name:
        names[str(user)] = "~"
        places.append(str(user))
    pattern = re.compile(rf"(?<![\w.~-])(?:{'|'.join(map(re.escape, places)) or '(?!)'})(?![\w-])")
    return lambda text: pattern.sub(lambda found: names[found[0]], _SCRATCH.sub("$TMPDIR", text))


def _before_any_glob(path: Path) -> Path:
    return Path(*takewhile(lambda part: not re.search(r"[*?\[]", part), path.parts))
