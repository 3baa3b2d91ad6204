"""The one place that reads the time."""

import time
from datetime import UTC, datetime

from ghost_es.core.errors import UsageError


def now() -> int:
    return int(time.time())


def moment(text: str) -> int:
    """A date means its end. With no zone, the time is UTC."""
    try:
        parsed = datetime.fromisoformat(f"{text}T23:59:59" if len(text) <= len("YYYY-MM-DD") else text)
    except ValueError:
        raise UsageError(f'"{text}" is not a date or a time.\nWrite it as 2026-03-01 or 2026-03-01T09:00.') from None
    return int((parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)).timestamp())
