"""What an API's error means: whose fault it is, whether to ask again, and what a person should do."""

import re
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import NamedTuple

from ghost_es.core.errors import Fault, ModelRefused
from ghost_es.core.text import one_line
from ghost_es.storage import clock

BUSY = (429, 500, 502, 503, 529)
BACKOFF_S, MAX_WAIT_S = (0.5, 1.0), 120
# By code where there is one. Anthropic gives an empty account and a long prompt the type of any bad request.
_NO_CREDIT = re.compile(r"insufficient_quota|billing_error|billing_hard_limit|credit balance|usage limits", re.I)
_TOO_LONG = re.compile(r"too long|context.?(?:length|size|window)|max(?:imum)?.model.len", re.I)
_REFUSED = re.compile(r'"(?:content_filter|content_policy_violation|invalid_prompt|(?:cyber|bio)_policy)"')


class ApiError(NamedTuple):
    url: str
    status: int  # 200 for an error inside an answer
    said: str

    @property
    def is_too_long(self) -> bool:
        return self.status == 413 or (self.status in (200, 400) and bool(_TOO_LONG.search(self.said)))

    @property
    def has_no_credit(self) -> bool:
        return self.status == 402 or bool(_NO_CREDIT.search(self.said))

    @property
    def is_refusal(self) -> bool:
        return bool(_REFUSED.search(self.said))

    @property
    def may_pass(self) -> bool:
        return self.status in (200, *BUSY) and not (self.has_no_credit or self.is_too_long or self.is_refusal)

    def explained(self) -> Fault | ModelRefused:
        if self.is_refusal:
            return ModelRefused()
        how = "ended its answer with an error" if self.status == 200 else f"answered {self.status}"
        return Fault(f"{self.url} {how}: {one_line(self.said, 200)}\n{self._advice()}")

    def _advice(self) -> str:
        if self.has_no_credit:
            return "The account is out of credit, or at its spending limit. Add credit, or raise that limit."
        if self.is_too_long or _TOO_LONG.search(self.said):  # llama.cpp says so with a 500
            return "Set context_tokens to what this server allows."
        if self.status in (401, 403):
            return "Check the key."
        return "Try again later." if self.may_pass or self.status >= 500 else "Check model and base_url."


def wait_s(headers: Mapping[str, str], tries: int) -> float | None:
    """How long to wait after so many tries that were turned away; None if it is time to give up."""
    if tries > len(BACKOFF_S) or headers.get("x-should-retry") == "false":
        return None
    asked = _retry_after_s(headers)
    return None if asked > MAX_WAIT_S else asked or BACKOFF_S[tries - 1]


def _retry_after_s(headers: Mapping[str, str]) -> float:
    for name, unit_s in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", headers.get(name, "")):
            return float(headers[name]) * unit_s
    with suppress(ValueError):
        return max(parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - clock.now(), 0)
    return 0
