"""One file for each scheduler, and what they share."""

import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from ghost_es.core.errors import Fault
from ghost_es.core.text import one_line

TOOL_TIMEOUT_S = 30


def best_timer() -> str:
    if sys.platform == "darwin":
        return "launchd"
    if Path("/run/systemd/system").is_dir() and not call(["systemctl", "--user", "show-environment"], check=False)[0]:
        return "systemd"
    cron_is_running = any(Path("/run", name).exists() for name in ("crond.pid", "cron.pid"))
    return "cron" if cron_is_running and shutil.which("crontab") else "external"


def call(argv: Sequence[str], *, stdin: str = "", check: bool = True) -> tuple[int, str, str]:
    """Runs the scheduler's own tool, for its exit code, output and errors."""
    advice = 'Mend that, or set another runner under [timer]; "external" works anywhere.'
    try:
        ran = subprocess.run(
            argv, input=stdin.encode(errors="surrogateescape"), capture_output=True, timeout=TOOL_TIMEOUT_S
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        if check:
            raise Fault(f"{argv[0]} cannot be run ({error}).\n{advice}") from None
        return 127, "", str(error)
    errors = ran.stderr.decode(errors="replace")
    if check and ran.returncode:
        raise Fault(f"{' '.join(argv[:3])} failed: {one_line(errors)}\n{advice}")
    return ran.returncode, ran.stdout.decode(errors="surrogateescape"), errors
