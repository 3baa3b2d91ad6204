"""Reads one option: what it is, what was said against it, and any verdict of its own."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from ghost_es.intake.rules import blanks, cues, headings, titles, verdicts
from ghost_es.intake.rules.headings import means
from ghost_es.intake.rules.model import Option
from ghost_es.intake.text import any_of, first_sentence, plain, sentences, shortened
from ghost_es.intake.tree import Node, unlisted

MAX_CODE_WORDS = 60

# Where text belongs. Prose is description until it turns against the option, and objection from there on.
Part = Literal["prose", "description", "objections", "salvage", "verdict", "ignored"]

_PARTS: list[tuple[re.Pattern[str], Part]] = [
    (headings.VERDICT, "verdict"),
    (headings.WHY_IT_LOST, "objections"),
    (headings.AGAINST, "objections"),
    (headings.REASON, "objections"),
    (headings.SALVAGE, "salvage"),
    (headings.DESCRIPTION, "description"),
    (headings.IN_FAVOUR, "ignored"),
    (headings.PARTICULARS, "ignored"),
]
_BAD = any_of(r"bad\b[,:]", r"[❌✗✘👎➖⚠]", r"\(-\)")
_GOOD = any_of(r"(?:good|neutral)\b[,:]", r"[✅✔✓👍➕]", r"\(\+\)")
_TURN = re.compile(r"[,;]? (?:but|however,?) ", re.I)


def titled(title: str, line: int, remark: str = "", body: Sequence[Node] = ()) -> Option:
    option = titles.named(title, line)
    if remark and titles.is_unnamed(option):  # **Option B**: Sorted list - too slow
        name, remark = titles.divide(remark)
        real = titles.named(name, line) if name else Option(titles.from_sentence(first_sentence(plain(remark))), line)
        option.id = option.id or (option.title.strip("()").upper() if len(option.title) <= 3 else "")
        option.title, option.verdict = real.title, option.verdict or real.verdict
    verdict, rest = verdicts.stated(plain(remark))
    # Where the objections have a label, a "but" elsewhere is no objection.
    part: Part = "description" if any(map(_lists_objections, unlisted(body))) else "prose"
    if verdict:
        option.verdict = option.verdict or verdict
        add(option, "objections" if verdict in ("lost", "salvage") else "description", rest)
    else:
        add(option, part, plain(remark))
    read_body(option, body, part)
    if titles.is_unnamed(option) and (said := option.description + option.objections):
        option.title = titles.from_sentence(first_sentence(said[0]))
    if blanks.EXPLAINS.match(plain(title)):
        option.doubt = "it explains the chosen design"
    return option


def proposed(node: Node, body: Sequence[Node] = ()) -> Option:
    """An option with no title but the sentence that proposes it."""
    said = sentences(plain(node.text)) or [""]
    at = next((n for n, sentence in enumerate(said[:3]) if cues.PROPOSES.search(sentence)), 0)
    at = 0 if cues.CONTINUES.match(said[at]) else at
    option = Option(titles.from_sentence(said[at]), node.line, description=[" ".join(said[: at + 1])])
    option.verdict = verdicts.marked(said[0])[0]
    option.aliases.append(said[at])  # a decision may quote all of it
    if cues.OBJECTS.search(said[at]):
        option.objections.append(said[at])
    add(option, "prose", " ".join(said[at + 1 :]))
    read_body(option, body)
    return option


def from_block(node: Node, following: Sequence[Node] = ()) -> Option:
    """A heading, a list item or a paragraph, with the blocks that belong to it."""
    body = [*node.children, *following]
    if node.kind == "section":
        return titled(node.label, node.line, body=body)
    if node.label and not (node.label[-1].isalnum() and cues.PROPOSES.search(node.label)):
        return titled(node.label, node.line, node.rest, body)
    name, remark = titles.divide(node.text)
    if name and not cues.PROPOSES.search(plain(name)) and not _TURN.search(name):
        return titled(name, node.line, remark, body)
    return proposed(node, body)


def read_body(option: Option, body: Sequence[Node], part: Part = "prose") -> None:
    current = part
    for node in body:
        if chooses(node) and titles.mentions_a_number(node.text):
            break
        if field := part_named(node.label):
            add_field(option, node.label, plain(node.rest))
            field = "objections" if field == "verdict" else field
            read_body(option, node.children, field)
            current = field if node.kind == "paragraph" and node.rest[-1:] in ("", ":") else part
        elif node.kind == "code":
            if current in ("prose", "description") and not option.objections:
                option.description.append(shortened(" ".join(node.text.split()), MAX_CODE_WORDS))
        elif node.kind != "table":
            text = plain(node.text)
            own: Part = "objections" if _BAD.match(text) else "ignored" if _GOOD.match(text) else current
            add(option, own, text)
            read_body(option, node.children, own)
            current = part if node.kind == "list" else current


def chooses(node: Node) -> bool:
    """After the last option, "Decision: Option A" is about all of them, unlike "Decision: rejected"."""
    label, _, said = plain(node.label).partition(":")
    return means(headings.DECISION, label) and not verdicts.is_bare(f"{said} {node.rest}".strip())


def _lists_objections(node: Node) -> bool:
    return part_named(node.label) == "objections" or bool(_BAD.match(node.text))


@lru_cache(maxsize=4096)
def part_named(label: str) -> Part | None:
    return next((part for pattern, part in _PARTS if means(pattern, label)), None)


def add_field(option: Option, label: str, text: str) -> None:
    part = part_named(label) or "ignored"
    if part == "verdict" or means(headings.WHY_IT_LOST, label):
        verdict, text = verdicts.stated(text)
        if part == "verdict" and not text and not verdict and headings.name_of(label) in ("chosen", "selected"):
            verdict = "won"
        elif part != "verdict" and verdict is None:
            verdict = "won" if re.search(r"\bn/a\b.*\b(chosen|selected)\b", text, re.I) else "lost"
        option.verdict = verdict or option.verdict
        part = "objections"
    add(option, part, text)


def add(option: Option, part: Part, text: str) -> None:
    if not text or part == "ignored":
        return
    if option.verdict in (None, "lost") and cues.SAYS_IT_WON.search(text):
        option.verdict = "open" if option.verdict else "won"
    elif option.verdict is None and cues.SAYS_IT_LOST.search(text):
        option.verdict = "lost"
    if part == "prose":
        description, objection = ("", text) if option.objections and option.description else _turn(text)
        option.description += filter(None, [description])
        option.objections += filter(None, [objection])
    else:
        {"description": option.description, "salvage": option.salvage}.get(part, option.objections).append(text)


def _turn(text: str) -> tuple[str, str]:
    """The text before and after it turns against its subject. The sentence that turns midway belongs to both."""
    said = sentences(text)
    at = next((n for n, sentence in enumerate(said) if cues.OBJECTS.search(sentence)), len(said))
    turning = "".join(said[at : at + 1])
    proposes = cues.PROPOSES.search(turning) or cues.COMMANDS.match(turning)
    end = at + 1 if proposes and not cues.SAYS_IT_LOST.search(turning) else at
    return " ".join(said[:end]), " ".join(said[at:])
