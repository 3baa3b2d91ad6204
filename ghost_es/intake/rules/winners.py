"""Finds a contest's winner. When in doubt an option is held back, since it may be the one that shipped."""

import re
from collections.abc import Iterable

from ghost_es.intake.rules import cues, headings, matching, titles, verdicts
from ghost_es.intake.rules.decisions import Decision
from ghost_es.intake.rules.header import Header
from ghost_es.intake.rules.likeness import words
from ghost_es.intake.rules.matching import Match
from ghost_es.intake.rules.model import Contest, Option
from ghost_es.intake.text import plain, sentences
from ghost_es.intake.tree import Node, walk


def find_winner(contest: Contest, stated: list[Decision], header: Header, *, trust_numbers: bool) -> Match:
    real = [option for option in contest.options if not option.doubt]
    marked = [option for option in real if option.verdict == "won"]
    unmarked = [option for option in real if option.verdict not in ("lost", "salvage")]
    if contest.stance == "rejected":
        return Match(marked, [])
    stated = [decision for decision in stated if not cues.UNDECIDED.search(decision.said[0])]
    clauses = [clause for decision in stated for clause in matching.choices(decision.said)]
    holds_winner = contest.stance == "options" or any(decision.names_an_option for decision in stated)

    named = [option for decision in stated for option in matching.exactly(real, decision.said)]
    if not unmarked:  # a column of "Why rejected" marks even the winner's row
        return Match(marked or named, [])
    beside = _in_passing(node for node in contest.blocks if node.kind == "paragraph")
    numbered = matching.by_number(real, clauses, positional=holds_winner) or matching.by_number(
        real, _in_passing(walk(contest.blocks)) or ([] if stated else _elsewhere(header)), positional=holds_winner
    )
    if sure := list(dict.fromkeys(marked + named + (numbered if trust_numbers else []))):
        if len(sure) == 1 and any(cues.TAKES_BOTH.search(decision.said[0]) for decision in stated):
            return Match(sure, unmarked)
        unnumbered = [option for option in unmarked if not option.id]
        return Match(sure, [] if named else numbered + matching.restating(unnumbered, clauses[:1]))
    if holds_winner:
        return matching.by_name(unmarked, clauses or beside)
    is_numbered = any(option.id or option.position for option in real)
    if not is_numbered and any(map(titles.mentions_a_number, clauses[:1])) and stated[0].node.line > real[0].line:
        return Match([], unmarked)  # the number is from another list, which may name these in other words
    poses_the_question = re.search(r"\b(?:vs|versus|or)\b", header.title, re.IGNORECASE)
    if any(decision.node.kind == "section" for decision in stated) and not poses_the_question:
        clauses += matching.choices([header.title])  # a decision record's title names its choice
    suspects = matching.restating(unmarked, clauses + beside)
    suspects += matching.opening(unmarked, stated[0].text) if stated else []
    if stated and len(unmarked) == 1 and len(real) > 2 and not unmarked[0].objections:
        suspects += unmarked  # all the others were rejected in so many words
    if header.is_rejected:
        suspects += matching.closest(unmarked, header.preferred) + matching.restating(unmarked, header.preferred)
    if stated and len(real) > 1:
        suspects += _unopposed(real) + _described(real, stated, contest)
    if contest.stance == "mixed":  # a bare name that the summary uses too
        proposal = words(header.proposal)
        suspects += [o for o in unmarked if not o.description and words(o.title) <= proposal]
    return Match([], suspects)


def _unopposed(options: list[Option]) -> list[Option]:
    """Praised, with nothing said against it."""
    return [o for o in options if not o.objections and any(map(cues.PRAISES.search, o.description))]


def _described(options: list[Option], stated: list[Decision], contest: Contest) -> list[Option]:
    """Alternatives that lead up to the decision usually hold it, whatever it is called by then."""
    if stated[0].node.line < contest.path[-1].line:
        return []
    return matching.closest(options, [clause for decision in stated for clause in matching.choices(decision.said)])


def _elsewhere(header: Header) -> list[str]:
    """With no Decision to say so, the choice may be made under "Why this approach" or "Proposal"."""
    sections = (*header.sections(headings.RATIONALE), *header.sections(headings.PROPOSAL))
    return _in_passing(node for section in sections for node in section.skim(titles.mentions_a_number))


def _in_passing(nodes: Iterable[Node]) -> list[str]:
    """What is chosen amid the options: a closing "We went with the second" falls under the last one's heading."""
    choosing = []
    for node in nodes:
        if headings.means(headings.DECISION, node.label):
            choosing += [] if verdicts.is_bare(node.rest) else [plain(node.rest)]
        elif node.kind != "code" and cues.CHOOSES.search(node.text):
            choosing += filter(cues.HAS_CHOSEN.search, sentences(plain(node.text)))
    return [clause for passage in choosing for clause in matching.choices([passage])]
