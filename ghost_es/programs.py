"""Finding the program that a config names."""

import os
import shutil
from pathlib import Path

from ghost_es.errors import Fault
from ghost_es.home import Home


def find_program(name: str, home: Home) -> Path:
    """A name with a slash is relative to the home; any other is looked up on PATH."""
    found = shutil.which(str(home.path(name)) if "/" in name else name)
    if found:
        return Path(os.path.abspath(found))  # noqa: PTH100  (resolving links would leave a virtual environment)
    if home.path(name).is_file():
        fix = f"Run chmod +x on it, and name it as ./{name}" if "/" not in name else "Run chmod +x on it"
        raise Fault(f"The command {name} cannot be run.\n{fix}.")
    raise Fault(f"The command {name} was not found.\nInstall it, or give its full path in {home.config}.")
