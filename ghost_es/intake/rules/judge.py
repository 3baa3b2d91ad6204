"""Rules on each option. The winner is found first, and an option that may be the winner is never taken."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ghost_es.intake.rules import cues, headings, winners
from ghost_es.intake.rules.decisions import Decision, Decisions
from ghost_es.intake.rules.header import Header, passages
from ghost_es.intake.rules.model import Contest, Option, Ruling
from ghost_es.intake.rules.winners import Match
from ghost_es.intake.text import joined, plain, sentences


def judge(contests: Sequence[Contest], header: Header) -> Iterator[Ruling]:
    decisions = Decisions(header)
    scoped = [(contest, *decisions.of(contest)) for contest in contests]
    # If two questions both have an Option A, one "we chose A" for the whole document settles neither.
    numbered = Counter(scope for contest, scope, _ in scoped if any(o.id in ("A", "1") for o in contest.options))
    for contest, scope, stated in scoped:
        is_shared = (
            numbered[scope] > 1 and len(stated) > 0 and contest.stance == "options" and scope not in contest.path[-3:]
        )
        match = _match(contest, stated, header, trust_numbers=not is_shared)
        chosen, problem = _chosen(match, stated, header), header.problem_at(contest.path)
        for option in contest.options:
            lost, why = _rule(option, contest, match, stated, header)
            yield Ruling(_with_reasons(option, contest, stated), lost, why, chosen, problem)


def _match(contest: Contest, stated: list[Decision], header: Header, *, trust_numbers: bool) -> Match:
    real = [option for option in contest.options if not option.doubt]
    marked = [option for option in real if option.verdict == "won"]
    unmarked = [option for option in real if option.verdict not in ("lost", "salvage")]
    if contest.stance == "rejected" or not unmarked:
        return Match(marked, [])
    stated = [decision for decision in stated if not cues.UNDECIDED.search(decision.said[0])]
    clauses = [clause for decision in stated for clause in winners.choices(decision.said)]
    holds_winner = contest.stance == "options" or any(decision.names_an_option for decision in stated)

    named = [option for decision in stated for option in winners.exactly(real, decision.said)]
    numbered = winners.by_number(real, clauses + _choices_in_passing(contest), positional=holds_winner)
    if sure := list(dict.fromkeys(marked + named + (numbered if trust_numbers else []))):
        return Match(
            sure, [] if named else numbered + winners.restating([o for o in unmarked if not o.id], clauses[:1])
        )
    if holds_winner:
        return winners.by_name(unmarked, clauses + _choices_in_passing(contest))
    is_record = any(decision.node.kind == "section" for decision in stated)
    return Match([], winners.restating(unmarked, clauses + (winners.choices([header.title]) if is_record else [])))


def _choices_in_passing(contest: Contest) -> list[str]:
    """A plain "We went with the second option", beside the options and under no label."""
    around = contest.path[-2].children[:200] + (contest.path[-1].children if contest.heading else [])
    texts = (plain(node.text) for node in around if node.kind == "paragraph" and cues.CHOOSES.search(node.text))
    choosing = (s for text in texts for s in sentences(text) if cues.HAS_CHOSEN.search(s))
    return [clause for sentence in choosing for clause in winners.choices([sentence])]


def _rule(option: Option, contest: Contest, match: Match, stated: list[Decision], header: Header) -> tuple[bool, str]:
    if option.doubt:
        return False, option.doubt
    if cues.PLACEHOLDER.search(option.title):
        return False, "it is a placeholder"
    if option in match.winners:
        return False, "it is the rejected document's own proposal" if header.is_rejected else "it was chosen"
    if cues.DOES_NOTHING.search(option.title):
        return False, "doing nothing leaves nothing to build"
    if option.verdict in ("lost", "salvage"):
        return True, "it is marked as rejected"
    if option.verdict == "open":
        return False, "it is deferred, in use, or has no clear verdict"
    if option in match.suspects:
        return False, "it may be what was chosen: the decision reads much like it"
    if match.winners:
        return True, f'it lost to "{match.winners[0].title}"'
    if contest.stance == "options" or any(decision.names_an_option for decision in stated):
        return False, "the decision names none of these options clearly" if stated else "no option has been chosen yet"
    if contest.stance != "rejected" and _is_undecided(contest, stated, header):
        return False, "no option has been chosen yet"
    return True, f'it is listed under "{contest.heading}"' if contest.heading else "it is named as an alternative"


def _is_undecided(contest: Contest, stated: list[Decision], header: Header) -> bool:
    """Alternatives have lost only if there is something that they lost to."""
    if stated:
        return all(cues.UNDECIDED.search(decision.said[0]) for decision in stated)
    are_peers = any(option.id for option in contest.options) or "considered" not in contest.heading.lower()
    return (
        are_peers
        and any(o.id for o in contest.options)
        and not header.is_rejected
        and not header.first(headings.PROPOSAL)
    )


def _chosen(match: Match, stated: list[Decision], header: Header) -> str:
    if header.is_rejected:
        return ""
    decided = [decision.text for decision in stated[:1]]
    if match.winners:
        described = [part for winner in match.winners for part in (winner.title, *winner.description[:3])]
        return joined(described + ([] if any(winner.description for winner in match.winners) else decided))
    return joined(decided) or header.proposal


def _with_reasons(option: Option, contest: Contest, stated: list[Decision]) -> Option:
    """Where no words turn against an option, its place in the document says what its text is."""
    if option.objections:
        return option
    if contest.stance != "options" and option.description:
        said = sentences(joined(option.description))
        describes = cues.PROPOSES.search(said[0]) or cues.COMMANDS.match(said[0]) or option.title[1:-1] in said[0]
        if len(said) == 1 and not describes:
            return replace(option, description=[], objections=said)
        if len(said) > 1:
            return replace(option, objections=[" ".join(said[1:] if describes else said)])
    because = [decision.text for decision in stated[:1] if "because" in decision.text.lower()]
    rationale = [n for n in contest.path[-2].children[:50] if headings.means(headings.RATIONALE, n.label)]
    return replace(option, objections=because or list(passages(rationale[:1]))[:3])
