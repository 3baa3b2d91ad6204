"""How many requests each customer of the API may make. An example for ghosts to read, so do not use it."""

from dataclasses import dataclass


@dataclass
class Counts:
    window: int
    current: int = 0
    previous: int = 0


class Limiter:
    """Allows about `limit` requests in any `seconds`. What is older than two windows never counts."""

    def __init__(self, limit: int, seconds: float) -> None:
        self.limit, self.seconds = limit, seconds
        self.customers: dict[str, Counts] = {}

    def allow(self, customer: str, now: float) -> bool:
        window, into = divmod(now, self.seconds)
        counts = self.customers.setdefault(customer, Counts(int(window)))
        if window > counts.window:
            counts.window, counts.previous, counts.current = int(window), counts.current, 0
        if counts.previous * (1 - into / self.seconds) + counts.current >= self.limit:
            return False
        counts.current += 1
        return True
