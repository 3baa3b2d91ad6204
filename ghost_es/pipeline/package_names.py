"""What a plan may ask to have installed: a registry's name and a version, and nothing else."""

import re
from collections.abc import Sequence

from ghost_es.core.text import one_line

MAX_PACKAGES = 30
_VERSION = r"\d[\w.*+!-]*"
_WELL_FORMED = re.compile(
    r"(?!.*\.(?:whl|zip|tar|t[gbxl]z|gz|bz2|xz|lz|lzma)\b)"  # pip and npm take such a name for a file
    rf"(?:pypi:[a-z\d][\w.-]*(?:\[[\w,-]+\])?(?:(?:[=~!<>]=|[<>]){_VERSION}(?:,(?:[!<>]=|[<>]){_VERSION})*)?"
    rf"|npm:(?:@[a-z\d][\w.-]*/)?[a-z\d][\w.-]*(?:@(?:latest|(?:[~^]|[<>]=?)?{_VERSION}))?)",
    re.IGNORECASE | re.ASCII,
)


def faults_in(wanted: Sequence[str], registries: Sequence[str]) -> list[str]:
    faults = [f"It asks for more than {MAX_PACKAGES} packages."] * (len(wanted) > MAX_PACKAGES)
    return faults + [
        f'"{one_line(package, 80)}" is not written as {" or ".join(f"{name}:NAME" for name in registries)}. '
        "A URL, a path or an option is never installed."
        for package in wanted[:MAX_PACKAGES]
        if not (_WELL_FORMED.fullmatch(package) and package.partition(":")[0] in registries)
    ]
