"""What became of each option, and of a document that was rejected whole. What may be the winner is never taken."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ghost_es.intake.rules import Contest, Fate, Option, cues, headings
from ghost_es.intake.rules.contests import find_contests
from ghost_es.intake.rules.header import Header
from ghost_es.intake.rules.headings import means
from ghost_es.intake.rules.likeness import words
from ghost_es.intake.rules.matching import Decision, Decisions, Match, find_winner
from ghost_es.intake.text import joined, sentences
from ghost_es.intake.tree import passages

APPROACH = "document"  # its ID, so that a new title makes no new key

_KEEPS = re.compile(r"\b(?:continue (?:using|with)|(?:keep|stay with) the (?:existing|current)|status quo)\b", re.I)


def fates_in(header: Header) -> list[Fate]:
    """Of every candidate, in the order of the document."""
    whole = [_of_the_whole(header)] if header.is_rejected else []
    return sorted([*whole, *_of_options(find_contests(header), header)], key=lambda fate: fate.option.line)


def _of_options(contests: Sequence[Contest], header: Header) -> Iterator[Fate]:
    decisions = Decisions(header)
    scoped = [(contest, *decisions.of(contest)) for contest in contests]
    # If two questions both have an Option A, one "we chose A" for the whole document settles neither.
    numbered = Counter(scope for contest, scope, _ in scoped if any(o.id in ("A", "1") for o in contest.options))
    for contest, scope, stated in scoped:
        is_shared = numbered[scope] > 1 and stated and contest.stance == "options" and scope not in contest.path[-3:]
        match = find_winner(contest, stated, header, trust_numbers=not is_shared)
        # What a whole document decides does not answer a question that is asked in one part of it.
        is_narrower = bool(header.topics(contest.path[contest.path.index(scope) + 1 : -1]))
        chosen = "" if header.is_rejected or (is_narrower and not match.winners) else _chosen(match, stated, header)
        undecided = _why_undecided(contest, stated, header, is_narrower=is_narrower)
        for option in contest.options:
            lost, why = _has_lost(option, contest, match, header, undecided)
            won = option in match.winners and not header.is_rejected
            yield Fate(_with_reasons(option, contest, stated), lost, why, chosen, header.problem_at(contest.path), won)


def _has_lost(option: Option, contest: Contest, match: Match, header: Header, undecided: str) -> tuple[bool, str]:
    if option.doubt:
        return False, option.doubt
    if cues.PLACEHOLDER.search(option.title):
        return False, "it is a placeholder"
    is_bare = all(map(cues.ONLY_A_LINK.match, (option.title, *option.description, *option.objections)))
    if is_bare or cues.NO_DESIGN.search(option.title):
        return False, "it names no design"
    if option in match.winners or option.verdict == "won" or means(headings.THE_WINNER, option.title):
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
    proposes = cues.COMMANDS.match(option.title) or cues.PROPOSES.search(joined(option.description[:1]))
    stands_among_others = contest.stance == "shared" or (contest.stance == "mixed" and not proposes)
    if stands_among_others and not option.is_called_alternative:
        return False, "it stands among other things, and does not say that it was rejected"
    if option in match.suspects:
        return False, "it may be what was chosen: the decision reads much like it"
    if match.winners:
        return True, f'it lost to "{match.winners[0].title}"'
    if undecided and contest.stance != "rejected":
        return False, undecided
    return True, f'it is listed under "{contest.heading}"' if contest.heading else "it is named as an alternative"


def _why_undecided(contest: Contest, stated: list[Decision], header: Header, *, is_narrower: bool) -> str:
    """With no winner among them, options have lost only if there is something else that they lost to."""
    if contest.heading and not means(headings.WEIGHED, contest.heading) and (is_narrower or not stated):
        is_lone = contest.path[-1].kind != "section" and means(headings.ONE_ALTERNATIVE, contest.heading.split("(")[0])
        lists_commands = any(re.match(r"/[\w:-]+(?: |$)", option.title) for option in contest.options)
        if is_lone or lists_commands or header.is_a_manual or not means(headings.IN_A_PROPOSAL, contest.heading):
            return "nothing beside it was chosen, so it may still be on offer"
    if header.is_rejected and not stated:
        return ""
    if all(cues.UNDECIDED.search(decision.said[0]) for decision in stated):
        are_peers = any(option.id for option in contest.options) and not header.first(headings.PROPOSAL)
        return "no option has been chosen yet" if stated or are_peers or contest.stance == "options" else ""
    if contest.stance == "options" or any(decision.names_an_option for decision in stated):
        return "the decision names none of these options clearly"
    return ""


def _chosen(match: Match, stated: list[Decision], header: Header) -> str:
    decided = [decision.text for decision in stated[:1]]
    if match.winners:
        described = [part for winner in match.winners for part in (winner.title, *winner.description[:3])]
        if any(winner.description for winner in match.winners):
            return joined(dict.fromkeys(described))
        return joined(decided if words(joined(described)) <= words(joined(decided)) else described + decided)
    return joined(decided) or header.proposal


def _with_reasons(option: Option, contest: Contest, stated: list[Decision]) -> Option:
    """A remark on a named option is the reason, unless it describes the design. Only a fault is a reason otherwise."""
    first, *rest = sentences(joined(option.description)) or [""]
    describes = words(option.title) <= words(first) or cues.PROPOSES.search(first) or cues.COMMANDS.match(first)
    condemns = cues.HARMS.match(re.sub(r"^(?:would|adds) (?:be )?", "", first, flags=re.I))
    is_all = contest.stance != "options" and not option.objections and (not rest or cues.FAULTS.search(first))
    if first and not describes and (condemns or is_all):
        return replace(option, description=[], objections=option.description + option.objections)
    faults = [sentence for sentence in rest if contest.stance != "options" and cues.HARMS.search(sentence)]
    because = [decision.text for decision in stated[:1] if "because" in decision.text.lower()]
    return replace(option, objections=option.objections or faults or because)


def _of_the_whole(header: Header) -> Fate:
    decision = header.first(headings.DECISION)
    upheld = decision if _KEEPS.search(decision[:80]) else ""  # what was kept is not the dead design
    sketch = [header.first(headings.SUMMARY), ("" if upheld else decision) or header.first(headings.PROPOSAL)]
    option = Option(header.title, header.title_line, id=APPROACH, verdict="lost", objections=_reasons_for_whole(header))
    option.description = list(dict.fromkeys(filter(None, sketch)))
    if cues.PLACEHOLDER.search(option.title):
        return Fate(option, False, "it is a placeholder")
    return Fate(option, True, "the document itself was rejected or withdrawn", upheld, header.problem_at(()))


def _reasons_for_whole(header: Header) -> list[str]:
    """A notice of rejection, or else whatever the header offers, if only an address."""
    notices = (text for node in header.sections(headings.NOTICE) for text in passages(node.children, most=6))
    fields = (value for name, value in header.fields.items() if headings.NOTICE.fullmatch(name))
    for found in (notices, fields):
        if reasons := [text for text in found if len(text.split()) > 3 or "://" in text]:
            return reasons
    return []
