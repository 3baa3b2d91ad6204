"""Rules on each option, and on a document that was rejected whole. What may be the winner is never taken."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, islice

from ghost_es.intake.rules import cues, headings
from ghost_es.intake.rules.header import Header, passages
from ghost_es.intake.rules.likeness import words
from ghost_es.intake.rules.matching import Decision, Decisions, Match, find_winner
from ghost_es.intake.rules.model import Contest, Option, Ruling
from ghost_es.intake.rules.options import MAX_TITLE_WORDS
from ghost_es.intake.text import joined, sentences, shortened

APPROACH = "document"  # its ID, so that a new title makes no new key

_KEEPS = re.compile(r"\b(?:continue (?:using|with)|(?:keep|stay with) the (?:existing|current)|status quo)\b", re.I)
_TELLS_OF_REJECTION = re.compile(
    r"\b(?:this|the) (?:proposal|pep|rfc|adr|kep)\b[^.]{0,60}\b(?:rejected|withdrawn|declined)\b"
    r"|\b(?:reject|withdraw|declin)\w* (?:this|the) (?:proposal|pep|rfc|adr|kep)\b",
    re.I,
)


def judge(contests: Sequence[Contest], header: Header) -> Iterator[Ruling]:
    decisions = Decisions(header)
    scoped = [(contest, *decisions.of(contest)) for contest in contests]
    # If two questions both have an Option A, one "we chose A" for the whole document settles neither.
    numbered = Counter(scope for contest, scope, _ in scoped if any(o.id in ("A", "1") for o in contest.options))
    for contest, scope, stated in scoped:
        is_shared = numbered[scope] > 1 and stated and contest.stance == "options" and scope not in contest.path[-3:]
        match = find_winner(contest, stated, header, trust_numbers=not is_shared)
        chosen, problem = _chosen(match, stated, header), header.problem_at(contest.path)
        for option in contest.options:
            lost, why = _rule(option, contest, match, stated, header)
            won = option in match.winners and not header.is_rejected
            yield Ruling(_with_reasons(_set_apart(option, header), contest, stated), lost, why, chosen, problem, won)


def _rule(option: Option, contest: Contest, match: Match, stated: list[Decision], header: Header) -> tuple[bool, str]:
    if option.doubt:
        return False, option.doubt
    if cues.PLACEHOLDER.search(option.title):
        return False, "it is a placeholder"
    is_bare = all(map(cues.ONLY_A_LINK.match, (option.title, *option.description, *option.objections)))
    if is_bare or cues.NO_DESIGN.search(option.title):
        return False, "it names no design"
    if option in match.winners or headings.means(headings.THE_WINNER, option.title):
        return False, "it is the rejected document's own proposal" if header.is_rejected else "it was chosen"
    if cues.DOES_NOTHING.search(option.title):
        return False, "doing nothing leaves nothing to build"
    if header.is_superseded:
        return False, "the document is superseded, and what lost in it may since have won"
    if option.verdict in ("lost", "salvage"):
        return True, "it is marked as rejected"
    if option.verdict == "open":
        return False, "it is deferred, in use, or has no clear verdict"
    if contest.stance in ("alternatives", "mixed") and cues.AGREED.search(option.title):
        return False, "it says what was agreed"
    if option in match.suspects:
        return False, "it may be what was chosen: the decision reads much like it"
    if match.winners:
        return True, f'it lost to "{match.winners[0].title}"'
    if contest.stance != "rejected" and (doubt := _why_undecided(contest, stated, header)):
        return False, doubt
    return True, f'it is listed under "{contest.heading}"' if contest.heading else "it is named as an alternative"


def _why_undecided(contest: Contest, stated: list[Decision], header: Header) -> str:
    """With no winner among them, options have lost only if there is something else that they lost to."""
    if not stated and headings.means(headings.RIVALS, contest.heading) and header.is_a_manual:
        return "in a manual, alternatives are rival products"
    if header.is_rejected and not stated:
        return ""
    if all(cues.UNDECIDED.search(decision.said[0]) for decision in stated):
        are_peers = any(option.id for option in contest.options) and not header.first(headings.PROPOSAL)
        return "no option has been chosen yet" if stated or are_peers or contest.stance == "options" else ""
    if contest.stance == "options" or any(decision.names_an_option for decision in stated):
        return "the decision names none of these options clearly"
    return ""


def _chosen(match: Match, stated: list[Decision], header: Header) -> str:
    if header.is_rejected:
        return ""
    decided = [decision.text for decision in stated[:1]]
    if match.winners:
        described = [part for winner in match.winners for part in (winner.title, *winner.description[:3])]
        if any(winner.description for winner in match.winners):
            return joined(described)
        return joined(decided if words(joined(described)) <= words(joined(decided)) else described + decided)
    return joined(decided) or header.proposal


def _set_apart(option: Option, header: Header) -> Option:
    """Cut at "but", the title of a variation on the proposal would name the proposal."""
    rest = "".join(option.aliases[:1]).replace(", but ", " but ").partition(f"{option.title[1:]} but ")[2]
    if rest and not cues.FAULTS.search(rest) and words(option.title) <= words(header.proposal):
        return replace(option, title=shortened(f"{option.title} but {rest}", MAX_TITLE_WORDS).rstrip("."))
    return option


def _with_reasons(option: Option, contest: Contest, stated: list[Decision]) -> Option:
    """Where no words turn against an option, its place in the document says what its text is."""
    said = sentences(joined(option.description))
    restates = bool(said) and words(option.title) <= words(said[0])
    if said and cues.CONDEMNS.match(said[0]) and not restates:
        return replace(option, description=[], objections=option.description + option.objections)
    if option.objections:
        return option
    if contest.stance != "options" and said:
        describes = cues.PROPOSES.search(said[0]) or cues.COMMANDS.match(said[0]) or restates
        if len(said) == 1 and not describes:
            return replace(option, description=[], objections=said)
        if faults := list(
            dropwhile(lambda sentence: not cues.FAULTS.search(sentence), said[1:] if describes else said)
        ):
            return replace(option, objections=[" ".join(faults)])
    because = [decision.text for decision in stated[:1] if "because" in decision.text.lower()]
    rationale = [n for n in contest.path[-2].children[:50] if headings.means(headings.RATIONALE, n.label)]
    return replace(option, objections=because or list(passages(rationale[:1]))[:3])


def judge_whole(header: Header) -> list[Ruling]:
    if not header.is_rejected:
        return []
    decision = header.first(headings.DECISION)
    upheld = decision if _KEEPS.search(decision[:80]) else ""  # what was kept is not the dead design
    sketch = [header.first(headings.SUMMARY), ("" if upheld else decision) or header.first(headings.PROPOSAL)]
    option = Option(header.title, header.title_line, id=APPROACH, verdict="lost", objections=_reasons_for_whole(header))
    option.description = list(dict.fromkeys(filter(None, sketch)))
    if cues.PLACEHOLDER.search(option.title):
        return [Ruling(option, False, "it is a placeholder")]
    return [Ruling(option, True, "the document itself was rejected or withdrawn", upheld, header.problem_at(()))]


def _reasons_for_whole(header: Header) -> list[str]:
    """A notice of rejection; else a passage that tells of it; else whatever the header offers, if only an address."""
    notices = (text for node in header.sections(headings.NOTICE) for text in islice(passages(node.children), 6))
    told = (text for text in passages([header.root]) if _TELLS_OF_REJECTION.search(text))
    fields = (value for name, value in header.fields.items() if headings.NOTICE.fullmatch(name))
    for found in (notices, islice(told, 2), fields):
        if reasons := [text for text in found if len(text.split()) > 3 or "://" in text]:
            return reasons
    return []
