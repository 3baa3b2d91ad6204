"""Reads the usage, and any error or refusal, out of an answer as it passes, streamed or whole."""

import json
import re
import time
from decimal import Decimal

from ghost_es.adapters.gateway.dialects import Body, Dialect, error_in
from ghost_es.money.prices import Tariff

_WORTH_DECODING = re.compile(rb'"(?:usage|error|refusal|content_filter|response\.failed)"')


class Tap:
    def __init__(self, dialect: Dialect, tariff: Tariff) -> None:
        self.micros: Decimal | None = None  # until the final usage, or an error, has been read
        self.error: Body | None = None
        self.is_refusal = False
        self.trouble = "cut its answer short"
        self.heard_at = 0.0
        self._dialect, self._tariff = dialect, tariff
        self._earlier: Body = {}
        self._micros_so_far = Decimal()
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
        if not _WORTH_DECODING.search(data):
            return
        try:
            message = json.loads(data)
            self.error = self.error or error_in(message)
            if report := self._dialect.report(message, self._earlier):
                self._micros_so_far = self._tariff.micros(report.usage.checked())
            if self.error or (report and report.is_final):
                self.micros = self._micros_so_far
            self.is_refusal |= self._dialect.is_refusal(message)
        except (ValueError, LookupError, TypeError, AttributeError):
            self.micros, self.trouble = None, "reported usage that cannot be read"
