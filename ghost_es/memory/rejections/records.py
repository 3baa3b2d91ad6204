"""Recording a rejection, and ruling on one. Each step is an event, so the log is the audit trail."""

import re
from collections.abc import Sequence
from typing import Literal

import msgspec

from ghost_es.core import english
from ghost_es.core import events as e
from ghost_es.core.config import fingerprint, seconds
from ghost_es.core.errors import UsageError
from ghost_es.core.idea import Authority, Idea, Kind, Rejection
from ghost_es.core.text import count, iso, one_line, printable, redact
from ghost_es.decisions import lookup
from ghost_es.projections.rejections import RejectionState
from ghost_es.storage import clock
from ghost_es.storage.git import who
from ghost_es.storage.log import Log

MAX_FIELD_CHARS = 20_000
MIN_TELLING_WORDS = 2
_VAGUE = english.content(
    "bad badly complex complicated complexity hard difficult risky risk ugly messy wrong poor worse worth fit like "
    "want right feel feels seem seems simple simpler overkill unnecessary team prefer decided agreed scale scalable "
    "don doesn didn won isn now today time hacky nice clean reason reasons"
)
_MAY_FOLLOW = {
    "appeal": ("standing",),
    "uphold": ("standing", "appealed", "lifted", "dismissed"),
    "lift": ("standing", "appealed", "dismissed"),
    "supersede": ("standing", "appealed", "expired", "lifted"),
}


class Recorded(msgspec.Struct):
    id: str
    warnings: list[str]


def reject(
    log: Log,
    *,
    title: str,
    sketch: str,
    reason: str,
    chosen: str = "",
    kind: Kind = "idea",
    authority: Authority,
    context: str = "",
    related: Sequence[str] = (),
    expires: str | None = None,
    by: str,
    build: bool = False,
) -> Recorded:
    title_line = one_line(redact(title), 300)
    texts = {"title": title_line, "sketch": sketch, "reason": reason, "chosen": chosen, "context": context}
    texts = {name: redact(printable(text)).strip() for name, text in texts.items()}
    if not texts["title"] or not texts["reason"] or max(map(len, texts.values())) > MAX_FIELD_CHARS:
        raise UsageError(
            f"A rejection needs a title and a reason, and no part may pass {MAX_FIELD_CHARS:,} characters."
        )
    if build and not texts["sketch"]:
        raise UsageError("A builder needs to know what the design is.\nDescribe it with --sketch.")
    person = who()
    with log.transaction() as state:
        links = [lookup.rejection(state, prefix).rejection.id for prefix in related]
        id = fingerprint(texts, kind, authority)
        while (earlier := state.rejections.get(id)) and not earlier.holds(clock.now()):
            id = fingerprint(id)  # rejected anew, after it was lifted or had expired
        fields = {"id": id, "kind": kind, "authority": authority, "source": by, "date": iso(clock.now())[:10]}
        try:
            rejection = msgspec.convert(texts | fields | {"related": links, "expires_at": _expiry(expires)}, Rejection)
        except msgspec.ValidationError as error:
            raise UsageError(f"That cannot be recorded: {error}.") from None
        if not earlier:
            log.append(e.RejectionRecorded(rejection=rejection, who=person))
        if build and not state.keys.get(id):
            log.append(e.IdeaSeen(key=id, idea=_as_an_idea(rejection)))
    warnings = ["It was on record already."] if earlier else []
    if len(english.content(reason) - _VAGUE - english.content(title)) < MIN_TELLING_WORDS:
        warnings.append(
            "That reason is vague: it would fit this idea's neighbours too. Say what would go wrong, and when; then "
            "supersede this record with that one."
        )
    return Recorded(id, warnings)


def _as_an_idea(rejection: Rejection) -> Idea:
    return Idea(
        key=rejection.id,
        source="",
        line=1,
        approach=rejection.title,
        title=rejection.title,
        sketch=rejection.sketch,
        reasons=(rejection.reason,),
        chosen=rejection.chosen,
        problem=rejection.context,
        verdict="kill",
        date=rejection.date,
    )


def rule(
    log: Log, action: Literal["appeal", "uphold", "lift", "supersede"], prefix: str, reason: str, by: str
) -> RejectionState:
    """`by` is who appeals, or for supersede the rejection that takes its place."""
    reason, person = one_line(redact(printable(reason)), 2000), who()
    with log.transaction() as state:
        standing = lookup.rejection(state, prefix)
        id, status = standing.rejection.id, standing.status(clock.now())
        settles_a_tie = action != "appeal" and state.rulings.is_tied(id)
        if status not in _MAY_FOLLOW[action] and not settles_a_tie:
            raise UsageError(
                f"Rejection {id} is {status}, so there is nothing to {action}.\nSee: ghost-es rejections show {id}"
            )
        if action == "appeal":
            if not reason:
                raise UsageError("An appeal needs a reason: what has changed, or what the rejection got wrong.")
            log.append(e.RejectionAppealed(id=id, reason=reason, by=by, who=person))
        elif action == "supersede":
            heir = lookup.rejection(state, by)
            if heir.rejection.id == id or not heir.holds(clock.now()):
                raise UsageError(
                    "It can only be superseded by another rejection that holds.\nRecord one: ghost-es reject"
                )
            log.append(e.RejectionSuperseded(id=id, reason=reason, heir=heir.rejection.id, who=person))
        else:
            ruled = e.RejectionUpheld if action == "uphold" else e.RejectionLifted
            log.append(ruled(id=id, reason=reason, who=person))
        return state.rejections[id]


def age_of(rejection: Rejection, now: int) -> str:
    if not rejection.date:  # its document is older than a shallow clone's history
        return "of unknown age"
    days = max(now - clock.moment(f"{rejection.date}T00:00"), 0) // 86_400
    if days >= 730:
        return f"{days // 365} years old"
    return f"{days // 30} months old" if days >= 60 else f"{count(days, 'day')} old"


def _expiry(expires: str | None) -> int | None:
    if not expires:
        return None
    at = clock.now() + seconds(expires) if re.fullmatch(r"\d{1,5}[smhdw]", expires) else clock.moment(expires)
    if at <= clock.now():
        raise UsageError(f"{expires} is not in the future.\nGive a later date, or a duration such as 90d.")
    return at
