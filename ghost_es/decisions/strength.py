"""How strong a memory or a lesson is at some time. Pure, and computed on reading, so decay needs no event."""

import math
from collections import Counter
from collections.abc import Iterable
from statistics import fmean

from msgspec import Struct

from ghost_es.core.config import fingerprint
from ghost_es.projections import State
from ghost_es.projections.memories import Memory

BY_LEVEL = {"measured": 0.7, "simulated": 0.55, "weak": 0.3}
BY_VERDICT = {"refuted": 0.2, "mixed": 0.1, "confirmed": 0.0, "inconclusive": -0.2}  # a surprise is worth more
BY_CONTROL = {"real": 0.1, "partly real": 0.07, "stand-in": 0.05, "none": -0.1}  # known only of a reviewed memory
OFF_THE_PLAN, BY_CONSTRUCTION = -0.15, -0.25
BY_RETEST = {"holds": 1.0, "broken": 0.6, "changed": 0.1}  # a broken one is never strong, and a changed one has faded
NO_OPINION = 0.5
HALF_LIFE_DAYS = 300  # at a stability of 1, with no use and no contradiction
FADED_UNDER = 0.2
WORDS = ((0.6, "strong"), (0.35, "fair"), (0, "fading"))
DAY_S = 86_400


class Strength(Struct, frozen=True, kw_only=True):
    importance: float
    reward: float
    stability: float
    contradiction: float
    uses: int
    idle_days: float
    half_life_days: float
    strength: float
    faded: bool


def strength_of(memory: Memory, state: State, now: int) -> Strength:
    sources = state.memories.sources_of(memory)
    importance = fmean(map(_importance, sources or [memory]))
    reward = _reward([memory, *sources])
    stability = (importance + reward) / 2
    contradiction = 1.0 if is_marked_wrong(memory) else len(dissenters(sources)) / max(len(sources), 1)
    doubted = 1 - 0.85 * contradiction
    half_life_days = HALF_LIFE_DAYS * stability * doubted * (1 + math.log1p(memory.uses) / 2)
    idle_days = max(now - memory.fresh_at, 0) / DAY_S
    strength = (1 + stability) / 2 * doubted * 0.5 ** (idle_days / half_life_days)
    strength *= BY_RETEST[memory.retest.result] if memory.retest else 1
    return Strength(
        importance=round(importance, 3),
        reward=round(reward, 3),
        stability=round(stability, 3),
        contradiction=round(contradiction, 3),
        uses=memory.uses,
        idle_days=round(idle_days, 1),
        half_life_days=round(half_life_days, 1),
        strength=round(strength, 3),
        faded=strength < FADED_UNDER or any(map(is_marked_wrong, sources)),
    )


def in_a_word(strength: Strength) -> str:
    return next(word for least, word in WORDS if strength.strength >= least) if not strength.faded else "faded"


def is_marked_wrong(memory: Memory) -> bool:
    return memory.feedback[-1:] == (False,)


def dissenters(sources: list[Memory]) -> list[Memory]:
    """Those marked wrong, and the fewer of the confirmed and the refuted. A failed design is no dissent."""
    sides = Counter(s.verdict for s in sources if s.verdict in ("confirmed", "refuted") and not is_marked_wrong(s))
    minority = sides.most_common()[-1][0] if len(sides) == 2 else None
    return [source for source in sources if is_marked_wrong(source) or source.verdict == minority]


def _importance(memory: Memory) -> float:
    importance = BY_LEVEL[memory.level] + BY_VERDICT[memory.verdict or "confirmed"]
    if not (review := memory.draft.review):
        return importance
    flaws = [(review.follows_the_plan is False, OFF_THE_PLAN), (review.is_true_by_construction, BY_CONSTRUCTION)]
    return max(importance + BY_CONTROL[review.control] + sum(cost for has_it, cost in flaws if has_it), 0.01)


def _reward(memories: list[Memory]) -> float:
    opinions = [(fmean(memory.scores) - 1) / 4 for memory in memories if memory.scores]
    opinions += [float(useful) for memory in memories for useful in memory.feedback]
    return fmean(opinions) if opinions else NO_OPINION


def lesson_id(sources: Iterable[Memory]) -> str:
    return f"lesson-{fingerprint([source.draft.body_sha256 for source in sources])[:8]}"


def wrong_among(runs: Iterable[str], state: State) -> list[str]:
    """Another home's lesson may name runs that this one never saw."""
    return [run for run in runs if (source := state.memories.get(run)) and is_marked_wrong(source)]


def is_outdated(lesson: Memory, state: State) -> bool:
    """One of its sources is wrong, or has been written again since."""
    sources = state.memories.sources_of(lesson)
    return any(map(is_marked_wrong, sources)) or lesson_id(sources) != lesson.run
