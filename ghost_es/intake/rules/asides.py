"""Options weighed under a heading that does not announce them: earlier attempts, and short lists."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

from ghost_es.intake.rules import cues, headings, options, prose
from ghost_es.intake.rules.headings import means
from ghost_es.intake.rules.likeness import overlap, words
from ghost_es.intake.rules.model import Contest
from ghost_es.intake.text import plain, sentences
from ghost_es.intake.tree import Node

_BEFORE_A_LIST = re.compile(r":\s*\n\s*(?:[-*+]|\d+[.)]) ")
_POINTS_BACK = re.compile(r"\bthe (?:first|second|third|last|former|latter)\b|\boption \w\b|\(\w\)", re.I)


def contests(root: Node, listed: Sequence[Contest]) -> list[Contest]:
    """Those that the listed ones neither hold nor repeat."""
    read = {node for contest in listed for node in (contest.path[-1], *contest.blocks)}
    names = [name for contest in listed for option in contest.options[:60] if (name := words(option.title))][:200]
    found = _search((root,), read, is_a_story=False)
    return [c for c in found if not any(overlap(name, words(o.title)) > 0.5 for o in c.options for name in names)]


def _search(path: tuple[Node, ...], read: set[Node], *, is_a_story: bool) -> Iterator[Contest]:
    decides = means(headings.DECISION, path[-1].label)
    blocks = path[-1].skim(lambda text: is_a_story or decides or _may_hold_a_shortlist(text))
    for at, node in enumerate(blocks):
        after = blocks[at + 1 : at + 4]
        if node in read or (means(headings.AFTERWORD, node.label) and not means(headings.STORY, node.label)):
            continue
        if node.kind == "section":
            yield from _search((*path, node), read, is_a_story=is_a_story or means(headings.STORY, node.label))
        elif node.kind == "paragraph" and (found := _shortlist(node, after, path)):
            yield found
        elif node.kind == "paragraph" and (is_a_story or decides) and cues.RECALLS.match(plain(node.text)):
            answer = takewhile(lambda n: n.kind in ("list", "code") or cues.CONTINUES.match(plain(n.rest)), after)
            tried = options.proposed(node, list(answer))
            if tried.objections or (not decides and cues.HARMS.search(" ".join(tried.description[1:]))):
                yield Contest("alternatives", "", [tried], (*path, node))


def _may_hold_a_shortlist(text: str) -> bool:
    leads = (text[max(0, found.start() - 120) : found.start() + 1] for found in _BEFORE_A_LIST.finditer(text))
    return any(cues.SHORTLISTS.search(" ".join(lead.split())) for lead in leads)


def _shortlist(lead: Node, after: Sequence[Node], path: tuple[Node, ...]) -> Contest | None:
    cue = cues.SHORTLISTS.search(plain(lead.text)) if lead.text.endswith(":") else None
    if not cue or not after or after[0].kind != "list" or any(means(headings.DECISION, node.label) for node in path):
        return None
    found = prose.paragraphs(after[:1], "options")
    closing = [node for node in after[1:2] if node.kind == "paragraph"]
    text = "".join(plain(node.text) for node in closing)
    choice = words(re.split(r"\b(?:but|so|[Ii]nstead)\b", text)[-1])
    shared = Counter(word for option in found for word in words(option.title))
    holds_it = _POINTS_BACK.search(text) or any(shared[word] == 1 for word in choice)
    is_dismissed = cues.DISMISSES_ALL.match(text) and not holds_it
    for option in found:
        about = [s for s in sentences(text) if words(option.title) <= words(s) and cues.OBJECTS.search(s)]
        option.objections += [text] if is_dismissed else about
    if len(found) < 2 or (cue["ways"] and not is_dismissed and not cues.HAS_CHOSEN.search(text)):
        return None  # "two ways to log in" may both be on offer
    return Contest("alternatives" if is_dismissed else "options", "", found, (*path, lead), [after[0], *closing])
