"""What an API's error means: whose fault it is, whether to ask again, and what a person should do."""

import re
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from ghost_es.adapters.gateway.dialects import Body
from ghost_es.adapters.gateway.upstream import Upstream
from ghost_es.core.errors import Fault, ModelRefused
from ghost_es.core.text import one_line
from ghost_es.storage import clock

BUSY = (429, 500, 502, 503, 504, 529)
BACKOFF_S, MAX_WAIT_S = (0.5, 1.0), 120
# By code where there is one. Anthropic gives an empty account and a long prompt the type of any bad request.
_NO_CREDIT = re.compile(r"insufficient_quota|billing_error|billing_hard_limit|credit balance|usage limits", re.I)
_TOO_LONG = re.compile(r"too long|context.?(?:length|size|window)|max(?:imum)?.model.len", re.I)
_REFUSED = re.compile(r'"(?:content_filter|content_policy_violation|invalid_prompt|(?:cyber|bio)_policy)"')
_NO_MODEL = re.compile(r"not_found|\bmodel.{0,120}(?:deprecated|retired|decommissioned)", re.I)


class ApiError(Fault):
    def __init__(self, upstream: Upstream, status: int, said: str, headers: Mapping[str, str]) -> None:
        """The status is 200 for an error inside an answer."""
        self.headers, self.may_pass = headers, False
        self.is_too_long = status == 413 or (status in (200, 400) and bool(_TOO_LONG.search(said)))
        if status == 402 or _NO_CREDIT.search(said):
            advice = "The account is out of credit, or at its spending limit. Add credit, or raise that limit."
        elif self.is_too_long or _TOO_LONG.search(said):  # llama.cpp says so with a 500
            advice = "Set context_tokens to what this server allows."
        elif status == 404 or (status not in BUSY and _NO_MODEL.search(said)):
            advice = f"The model is retired or unknown there, unless base_url is wrong. {upstream.how_to_change_model}"
        elif status in (401, 403):
            advice = "Check the key."
        else:
            self.may_pass = status in (200, *BUSY)
            advice = "Try again later." if self.may_pass or status >= 500 else "Check model and base_url."
        how = "ended its answer with an error" if status == 200 else f"answered {status}"
        super().__init__(f"{upstream.url} {how}: {one_line(upstream.without_the_key(said), 200)}\n{advice}")


def error_in(message: Body) -> Body | None:
    """An answer that began with 200 can still end in one. The three APIs put it in nearly the same place."""
    error = message.get("error") or (message.get("response") or {}).get("error")
    if error:
        return error if isinstance(error, dict) else {"message": error}
    return message if message.get("type") in ("error", "response.failed") else None


def explained(upstream: Upstream, status: int, said: str, headers: Mapping[str, str]) -> ApiError | ModelRefused:
    return ModelRefused() if _REFUSED.search(said) else ApiError(upstream, status, said, headers)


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
