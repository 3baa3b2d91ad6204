"""What `try` works on when it is given no documents."""

import shutil
from pathlib import Path

from ghost_es.storage import git

EXAMPLES = (Path(__file__).parents[2] / "examples").resolve()
_AS_NOBODY = ("-c", "user.name=ghost-es", "-c", "user.email=", "-c", "commit.gpgsign=false", "-c", "core.hooksPath=")


def without_code() -> list[str]:
    return sorted(str(path) for path in EXAMPLES.iterdir() if path.is_file())


def with_code(folder: Path) -> Path:
    """As a repository of its own, since ghosts read only what is committed, and so that its bugs can be mended."""
    if not (folder / ".git").exists():
        shutil.copytree(EXAMPLES / "limiter", folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))
        for step in (("init",), ("add", "--force", "."), ("commit", "--message", "Limit each customer's requests")):
            git.ask(folder, *_AS_NOBODY, *step)
    return folder
