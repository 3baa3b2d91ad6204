"""How far a memory can be trusted, in the same words wherever it is shown."""

from ghost_es.core.events import Control, Review

REVIEWED = "It was reviewed by a second reader"
CONTROLS: dict[Control, str] = {
    "real": "its control ran real code: the team's own, or a product that they chose",
    "stand-in": "its control was a stand-in for what the team chose",
    "none": "it had no control",
}


def trust_of(review: Review | None, *, is_a_lesson: bool = False) -> str:
    if review is None:
        return "It is unreviewed: no second reader has checked it" + ("." if is_a_lesson else " or its control.")
    return REVIEWED + ("." if is_a_lesson else f", and {CONTROLS[review.control]}.")
