"""Reads the usage out of an answer as it passes, streamed or whole."""

import json
import time
from decimal import Decimal

from ghost_es.adapters.gateway.dialects import Body, Dialect
from ghost_es.money.prices import Tariff


class Tap:
    def __init__(self, dialect: Dialect, tariff: Tariff) -> None:
        self.micros: Decimal | None = None  # until the final usage has been read
        self.trouble = "cut its answer short"
        self.heard_at = 0.0
        self._dialect, self._tariff = dialect, tariff
        self._reported: Body = {}
        self._unread = bytearray()

    def feed(self, piece: bytes) -> None:
        self.heard_at = time.monotonic()
        self._unread += piece
        if b"\n" in piece and not self._unread.lstrip().startswith(b"{"):
            *lines, self._unread = self._unread.split(b"\n")
            for line in lines:
                if line.startswith(b"data:"):
                    self._read(line[5:])

    def finish(self) -> None:
        self._read(self._unread.removeprefix(b"data:"))

    def _read(self, data: bytes | bytearray) -> None:
        if b'"usage"' not in data:
            return
        try:
            if usage := self._dialect.final_usage(json.loads(data), self._reported):
                self.micros = self._tariff.micros(usage.checked())
        except (ValueError, LookupError, TypeError, AttributeError):
            self.micros, self.trouble = None, "reported usage that cannot be read"
