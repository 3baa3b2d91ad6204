"""Which ruling replaces which, and the one order that every home puts them in. Pure."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from ghost_es.core import events as e

_QUEUE = (e.KeySkipped, e.KeyUnskipped, e.KeyPinned)
_STANDING = (e.RejectionAppealed, e.AppealWithdrawn, e.RejectionUpheld, e.RejectionLifted, e.RejectionSuperseded)
_QUESTIONS: list[tuple[tuple[type, ...], tuple[type, ...]]] = [
    (_QUEUE, _QUEUE),
    (_STANDING, _STANDING),
    ((e.IdeaDismissed,), (e.IdeaDismissed, e.IdeaUndismissed, e.KeyPinned, e.RejectionUpheld, e.RejectionAppealed)),
    ((e.FeedbackGiven,), (e.FeedbackGiven,)),
    ((e.BugRetested,), (e.BugRetested,)),
]


def subject_of(decision: e.Shared) -> str:
    """The key, rejection, memory or bug that it is about."""
    match decision:
        case e.RejectionRecorded():
            return decision.rejection.id
        case e.FeedbackGiven():
            return decision.run
        case e.RejectionEvent() | e.BugEvent():
            return decision.id
        case e.SharedBug():
            return decision.bug.id
        case e.SharedAppraisals():
            return ""
    return decision.key


def are_rivals(one: e.Shared, other: e.Shared) -> bool:
    """Whether two decisions about one subject answer the same question."""
    both_ways = ((one, other), (other, one))
    return any(isinstance(a, these) and isinstance(b, those) for these, those in _QUESTIONS for a, b in both_ways)


def in_order(rulings: Iterable[e.Ruling]) -> tuple[e.Ruling, ...]:
    """The last has the last word. Each follows those that it replaces; otherwise they go by time, then by name."""
    left, backwards = sorted(rulings, key=lambda ruling: (ruling.at, ruling.name), reverse=True), []
    while left:
        last = next(iter(unreplaced(left)), left[0])  # files that were edited by hand may replace each other
        left.remove(last)
        backwards.append(last)
    return tuple(reversed(backwards))


def tie_among(ordered: Iterable[e.Ruling]) -> tuple[str, ...]:
    """Two that disagree and did not know of each other, the one that counts first."""
    for later, earlier in combinations(reversed(unreplaced([*ordered])), 2):
        if are_rivals(later.decision, earlier.decision) and verb(later.decision) != verb(earlier.decision):
            return later.name, earlier.name
    return ()


def unreplaced(rulings: Sequence[e.Ruling]) -> list[e.Ruling]:
    replaced = {name for ruling in rulings for name in ruling.replaces}
    return [ruling for ruling in rulings if ruling.name not in replaced]


_VERBS: dict[type, str] = {
    e.KeySkipped: "skip",
    e.KeyUnskipped: "unskip",
    e.KeyPinned: "pin",
    e.IdeaDismissed: "dismiss",
    e.IdeaUndismissed: "undismiss",
    e.SharedAppraisals: "appraise",
    e.RejectionRecorded: "reject",
    e.RejectionAppealed: "appeal",
    e.AppealWithdrawn: "withdraw",
    e.RejectionUpheld: "uphold",
    e.RejectionLifted: "lift",
    e.RejectionSuperseded: "supersede",
    e.SharedBug: "bug",
    e.BugReviewed: "review",
    e.BugDismissed: "dismiss",
}


def verb(decision: e.Shared) -> str:
    match decision:
        case e.FeedbackGiven():
            return "useful" if decision.useful else "wrong"
        case e.BugRetested():
            return decision.status
    return _VERBS[type(decision)]
