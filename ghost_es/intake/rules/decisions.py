"""Finds what a document says that it chose, as near to a contest as it says so."""

import re
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, takewhile

from ghost_es.intake.rules import cues, headings, verdicts
from ghost_es.intake.rules.header import Header, passages
from ghost_es.intake.rules.headings import means
from ghost_es.intake.rules.model import Contest
from ghost_es.intake.text import joined, plain
from ghost_es.intake.tree import Node, unlisted

MAX_STATEMENTS = 4

_DECIDES = re.compile("decision|recommend|conclusion|outcome|choice|winner|chosen|selected|preferred", re.I)
_PREFIXED = re.compile(r"(?P<label>[^:—–]{1,40}?)(?::| [—–-]) (?P<rest>.+)")
_NUMBERED = re.compile(r"\W*(?:[\d.]+ )?(?:decision|d)[ -]?\d+\b\W*(?P<rest>.*)", re.I)


@dataclass(frozen=True)
class Decision:
    node: Node
    said: list[str]  # its passages, the choice first
    names_an_option: bool  # "Chosen option: ..." promises that the winner is in the list

    @property
    def text(self) -> str:
        return joined(self.said)


class Decisions:
    def __init__(self, header: Header) -> None:
        self._header = header
        self._within: dict[Node, list[Decision]] = {}
        loosely = islice(header.sections(headings.SETTLEMENT), MAX_STATEMENTS)
        self._settlements = {node: list(islice(passages(node.children), 8)) for node in loosely}

    def of(self, contest: Contest) -> tuple[Node, list[Decision]]:
        """The innermost part of the document around the contest that states a decision, and what it states."""
        opener = contest.path[-1]
        for scope in reversed(contest.path):
            if scope is opener and not contest.heading:  # that is the first option, and not a heading over them
                continue
            if found := self._nearest(self._stated_in(scope), opener):
                return scope, found
            if scope is not opener and (own := _as_decision(scope, ())) is not None:
                return scope, [own]
            numbered = _NUMBERED.match(plain(scope.label))
            if numbered and scope is not opener and contest.stance != "options":
                return scope, [Decision(scope, [numbered["rest"], *passages(_unlabelled(scope.children))], False)]
        stated = [(key, value) for key, value in self._header.metadata.items() if isinstance(value, str)]
        root = contest.path[0]
        named = [Decision(root, [value], True) for key, value in stated if re.match("chosen|selected|recommended", key)]
        return root, named or self._settled(contest)

    def _settled(self, contest: Contest) -> list[Decision]:
        """Alternatives need no decision to have lost, so for them a looser heading counts only if its text chooses."""
        beside = (node for node in self._settlements if node not in contest.path and node not in contest.blocks)
        found = (Decision(node, said, False) for node in beside if (said := self._settlements[node]))
        return [d for d in found if contest.stance == "options" or cues.HAS_CHOSEN.search(d.said[0])][:1]

    def _stated_in(self, scope: Node) -> list[Decision]:
        if scope not in self._within:
            blocks = list(unlisted(scope.children))
            found = (_as_decision(node, blocks[at + 1 : at + 6]) for at, node in enumerate(blocks) if node.label)
            self._within[scope] = [decision for decision in found if decision]
        return self._within[scope]

    @staticmethod
    def _nearest(found: list[Decision], opener: Node) -> list[Decision]:
        """Where a label repeats, each is about its own question. Alternatives follow theirs; options precede it."""
        labels = {headings.name_of(re.split(r"[:\d]", d.node.label)[0]) for d in found[: MAX_STATEMENTS + 1]}
        if len(labels) == len(found):
            return found
        before = bisect(found, opener.line, key=lambda decision: decision.node.line)
        follows = headings.stance_of(opener.label) in ("options", None)
        return found[before : before + 1] if follows or not before else found[before - 1 : before]


def _as_decision(node: Node, following: Sequence[Node]) -> Decision | None:
    label, said = node.label, node.rest
    if not _DECIDES.search(label):
        return None
    if not means(headings.DECISION, label):
        prefixed = _PREFIXED.fullmatch(plain(label))
        if not prefixed or not _is_decision_label(prefixed["label"], node):
            return None
        label, said = prefixed["label"], f"{prefixed['rest']} {said}"
    if node.kind != "section" and said and verdicts.is_bare(said):
        return None
    body = node.children if node.kind != "paragraph" else _unlabelled(following) if said[-1:] in ("", ":") else []
    weighs = [child for child in body if child.kind != "table" and not headings.stance_of(child.label)]
    own = [child for child in weighs if child.kind != "section"] or weighs[:1]
    text = [passage for passage in (plain(said), *islice(passages(own), 8)) if passage]
    explicit = re.search(r"\b(chosen|selected|recommended) (option|alternative)\b", f"{label} {text[:1]}", re.I)
    return Decision(node, text, bool(explicit)) if text else None


def _is_decision_label(label: str, node: Node) -> bool:
    """A numbered heading is about its own section only, but a numbered lead-in heads the lines after it."""
    return means(headings.DECISION, label) or (node.kind == "paragraph" and bool(_NUMBERED.match(label)))


def _unlabelled(nodes: Sequence[Node]) -> list[Node]:
    first = list(takewhile(lambda node: node.kind != "section", nodes[:4]))
    return list(takewhile(lambda node: not headings.is_field(node.label) and not headings.stance_of(node.label), first))
