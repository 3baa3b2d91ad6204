"""How a seat or the expander says that it will not test an idea."""

import re

from ghost_es.core.errors import Declined
from ghost_es.core.text import one_line, redact

DECLINED_FILE = "DECLINED"  # how any seat declines: it leaves this, with its reason
MAX_REASON_CHARS = 600
_SHIPPED = re.compile(r"^\W*shipped\b|(?<!nothing )\b(?:ha(?:s|ve|d)(?: been)?|was|already|since) shipped\b", re.I)
_DECLINED = re.compile(r"^[ #]{0,8}[*_`]{0,3}declined[*_`]{0,2}(?:[:.]| [-–—]|$)[*_`]{0,2}", re.I | re.M)
_PLANS = re.compile(r"^[ *_]{0,8}(?:#|\||[-*+] |\d+[.)] |(?:claim|experiment|\w+ if)[*_]{0,2}:)", re.I | re.M)


def decline_for(reason: str, *, by_expander: bool = False) -> Declined:
    """A model is asked to start with "Shipped:" if that is why."""
    reason = one_line(redact(reason), MAX_REASON_CHARS) or "No reason was given."
    return Declined(reason, by_expander=by_expander, may_have_shipped=bool(_SHIPPED.search(reason)))


def decline_in(answer: str, *, by_expander: bool = False) -> Declined | None:
    """A plan may have a line that starts with the word, so it must open the answer, or close one that has no plan."""
    for said in _DECLINED.finditer(answer):
        before, is_last = answer[: said.start()], "\n\n" not in answer[said.end() :].strip()
        if not before.strip("` \n") or (is_last and not _PLANS.search(before)):
            return decline_for(answer[said.end() :], by_expander=by_expander)
    return None
