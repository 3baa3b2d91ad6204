"""Times as text. Nothing here reads the clock."""

import time


def iso(at: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(at))


def span(seconds: int) -> str:
    unit, length_s = next(
        (pair for pair in (("days", 86_400), ("h", 3600), ("min", 60)) if seconds >= 2 * pair[1]), ("s", 1)
    )
    return f"{seconds // length_s} {unit}"
