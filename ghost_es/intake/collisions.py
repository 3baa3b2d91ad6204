"""Documents with like names can reject the same words. Copies are one idea; different decisions get different keys."""

from collections.abc import Mapping

from msgspec.structs import replace

from ghost_es.core.idea import Idea
from ghost_es.intake.keys import essence, key_in_one_document


def with_keys_of_their_own(ideas: list[Idea], known: Mapping[str, Idea]) -> list[Idea]:
    """The plain key stays with the document that has it in the log, or else goes to the first."""
    holders = {idea.key: idea for idea in reversed(ideas)}
    holders |= {key: known[key] for key in holders.keys() & known.keys()}
    holders |= {idea.key: idea for idea in ideas if idea.source == holders[idea.key].source}  # as it reads today
    settled: dict[str, Idea] = {}
    for idea in ideas:
        if (holder := holders[idea.key]) is not idea:
            own_key = key_in_one_document(idea.key, idea.source)
            if own_key in known or _decision(idea) != _decision(holder):
                idea = replace(idea, key=own_key)
        settled.setdefault(idea.key, idea)
    return list(settled.values())


def _decision(idea: Idea) -> str:
    return essence(" ".join([*idea.reasons, idea.chosen, idea.problem]))
