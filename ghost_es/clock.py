"""The one place that reads the time."""

import time


def now() -> int:
    return int(time.time())


def iso(at: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(at))
