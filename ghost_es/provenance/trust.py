"""How far a memory can be trusted, in the same words wherever it is shown, and the appeals that rest on that."""

from ghost_es.core.events import Control, Review
from ghost_es.storage.workspace import Workspace

REVIEWED = "It was reviewed by a second reader"
CONTROLS: dict[Control, str] = {
    "real": "its control ran real code: the team's own, or a product that they chose",
    "partly real": "its control was partly real code and partly a stand-in",
    "stand-in": "its control was a stand-in for what the team chose",
    "none": "it had no control",
}
FOLLOWS = {True: "its verdict follows the plan's rule", False: "its verdict departs from the plan's rule", None: ""}
BY_CONSTRUCTION = {True: "its result was true by construction", False: "it could have come out otherwise", None: ""}


def trust_of(review: Review | None, *, is_a_lesson: bool = False) -> str:
    if review is None:
        return "It is unreviewed: no second reader has checked it" + ("." if is_a_lesson else " or its control.")
    if is_a_lesson:
        return f"{REVIEWED}."
    found = (FOLLOWS[review.follows_the_plan], BY_CONSTRUCTION[review.is_true_by_construction])
    return "; ".join([f"{REVIEWED}, and {CONTROLS[review.control]}", *filter(None, found)]) + "."


def edited_under_appeal(workspace: Workspace) -> set[str]:
    """The runs that an appeal rests on, and whose memory is no longer the one that was reviewed."""
    appeals = (standing.appeal for standing in workspace.log.state.rejections.appealed())
    if not (runs := [appeal.run for appeal in appeals if appeal and appeal.run]):
        return set()
    from ghost_es.provenance.placement import edited_among  # which tick and status seldom need

    return edited_among(workspace, runs)
