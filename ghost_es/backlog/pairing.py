"""Which new key is an old idea, edited or moved? It inherits a ghost and rulings, so a letter is no proof."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable
from difflib import SequenceMatcher

from ghost_es.core.english import UNSPACED
from ghost_es.core.idea import Idea
from ghost_es.intake.keys import essence, title_of

SAME_IDEA_FROM, SAME_ID_BONUS = 0.6, 0.15  # how alike an edited sketch stays
MAX_SHARERS, MAX_COMPARED, MAX_WORDS = 16, 3, 400


def pair(arrived: list[Idea], just_gone: list[Idea], long_gone: list[Idea]) -> dict[str, str]:
    """New key to old key, the most alike first. Each is compared only with the few that share its rarer traits."""
    gone, recent = [*just_gone, *long_gone], {old.key for old in just_gone}
    sharers: defaultdict[Hashable, list[Idea]] = defaultdict(list)
    for old in gone if arrived else ():
        for trait in _traits(old):
            sharers[trait].append(old)
    scored, candidates = [], {old.key: old for old in gone}
    for new in arrived if gone else ():
        groups = (sharers.get(trait, ()) for trait in _traits(new))
        shared = Counter(old.key for group in groups if len(group) <= MAX_SHARERS for old in group)
        for key in sorted(shared, key=lambda key: (-shared[key], key))[:MAX_COMPARED]:
            scored.append((_likeness(new, candidates[key], is_recent=key in recent), new.key, key))
    pairs: dict[str, str] = {}
    taken = set()
    for likeness, new_key, old_key in sorted(scored, reverse=True):
        if likeness >= SAME_IDEA_FROM and new_key not in pairs and old_key not in taken:
            pairs[new_key] = old_key
            taken.add(old_key)
    return pairs


def _traits(idea: Idea) -> set[Hashable]:
    if idea.proposed_by:  # a pull request keeps its key, so one with the same title is another
        return set()
    title, sketch, words = essence(idea.title), essence(idea.sketch), _words(idea.sketch)
    in_its_document = (title, idea.approach, *_words(idea.title), *zip(words, words[1:], words[2:], strict=False))
    anywhere = (title, sketch, (title, idea.problem, idea.chosen), (sketch, idea.problem, idea.chosen))
    return {*anywhere, *((idea.source, trait) for trait in in_its_document)}


def _likeness(new: Idea, old: Idea, *, is_recent: bool) -> float:
    title = essence(new.title)
    has_its_title = title_of(new) == title_of(old) != ""
    likeness = _ratio(f"{old.title} {old.sketch}", f"{new.title} {new.sketch}")
    if new.source == old.source:
        if has_its_title:
            return likeness + SAME_IDEA_FROM
        return likeness + SAME_ID_BONUS if new.approach == old.approach else likeness
    # Many documents reject "Add a cache" in much the same words, so the decision around it must have moved too.
    is_the_same_decision = _ratio(f"{old.problem} {old.chosen}", f"{new.problem} {new.chosen}") >= SAME_IDEA_FROM
    is_known = title == essence(old.title) or (is_recent and new.sketch == old.sketch)
    if not (is_the_same_decision and is_known):
        return 0
    return likeness + SAME_ID_BONUS if has_its_title else likeness


def _ratio(before: str, after: str) -> float:
    return SequenceMatcher(None, _words(before), _words(after), autojunk=False).ratio()


def _words(text: str) -> list[str]:
    """In a script without spaces, each character is one."""
    return re.findall(rf"{UNSPACED}|\w+", text.casefold())[:MAX_WORDS]
