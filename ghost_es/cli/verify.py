"""verify."""

import argparse
from pathlib import Path

from ghost_es.audit.verify import Stamp, leaks, stamps
from ghost_es.cli.opening import open_workspace
from ghost_es.cli.output import result
from ghost_es.core.errors import UsageError
from ghost_es.core.text import count
from ghost_es.provenance.adoption import adopt_if_possible


def verify(args: argparse.Namespace) -> int:
    adopt_if_possible(workspace := open_workspace(args))
    if missing := [name for name in args.files if not Path(name).is_file()]:
        raise UsageError(f"{missing[0]} is not a file.\nGive memory files, or none to check them all.")
    checked = stamps(workspace, [Path(name).absolute() for name in args.files])
    copied = list(leaks(workspace, {stamp.run for stamp in checked if stamp.run}))
    ok = all(stamp.ok for stamp in checked) and not copied
    lines = [line for stamp in checked for line in _describe(stamp)]
    for leak in copied:
        lines += [
            f'COPIED  {leak.file}:{leak.line}, in the layer "{leak.layer}", from {leak.run}',
            f"        {leak.text}",
        ]
    sound = sum(stamp.ok for stamp in checked)
    lines.append(
        f"{sound} of {count(len(checked), 'file')} as logged; {count(len(copied), 'unmarked passage')} in other layers."
    )
    if copied:
        lines.append("Nothing was changed. To mend a copy, put (synthetic) at the start of each of its lines.")
    return result(args, {"ok": ok, "files": checked, "leaks": copied}, "\n".join(lines), 0 if ok else 1)


def _describe(stamp: Stamp) -> list[str]:
    made = {"built by": stamp.seat, "written by": stamp.distiller, "from": stamp.evidence}
    story = ", ".join(f"{label} {value}" for label, value in made.items() if value)
    story = (
        f"made elsewhere, so its evidence cannot be checked; {story}".rstrip("; ") if stamp.made_elsewhere else story
    )
    return [
        f"{'ok' if stamp.ok else 'FAULT':<7} {stamp.file}",
        *(f"        {line}" for line in (story, *stamp.problems) if line),
    ]
