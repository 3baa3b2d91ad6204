"""The one place that reads the time."""

import time
from datetime import UTC, datetime

from ghost_es.errors import UsageError


def now() -> int:
    return int(time.time())


def iso(at: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(at))


def span(seconds: int) -> str:
    unit, length_s = next(
        (pair for pair in (("days", 86_400), ("h", 3600), ("min", 60)) if seconds >= 2 * pair[1]), ("s", 1)
    )
    return f"{seconds // length_s} {unit}"


def moment(text: str) -> int:
    """A date means its end. With no zone, the time is UTC."""
    try:
        parsed = datetime.fromisoformat(f"{text}T23:59:59" if len(text) <= len("YYYY-MM-DD") else text)
    except ValueError:
        raise UsageError(f'"{text}" is not a date or a time.\nWrite it as 2026-03-01 or 2026-03-01T09:00.') from None
    return int((parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)).timestamp())
