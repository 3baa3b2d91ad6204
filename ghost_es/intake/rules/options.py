"""Reads one option: its own name, what it is, what was said against it, and any verdict of its own."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from ghost_es.intake.rules import Option, cues, headings
from ghost_es.intake.rules.headings import means
from ghost_es.intake.text import any_of, first_sentence, masked, plain, sentences, shortened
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

MAX_TITLE_WORDS = 16

KIND = r"(?:option|approach|alternative|alt|solution|proposal|idea|design|variant|candidate|plan)"
ID = r"(?:\d{1,2}[a-z]?|[a-z]\d?|i{2,3}|iv)"

_DECORATION = re.compile(r"^(?:[^\w\s\x21-\x7e“‘]+ ?|\d+(?:\.\d+)+\.? |\[[ x]\] )+", re.I)
_NUMBERED = re.compile(
    rf"(?:\d+[.)] )?(?:rejected )?(?P<kind>{KIND})s? #?(?P<id>{ID})(?: ?[:.)—–]+ ?| -+ |$| (?=[(\"“])|(?<=\d) )", re.I
)
_NUMBERED_LAST = re.compile(rf" \({KIND} (?P<id>{ID})\)\W*$", re.I)
_LETTERED = re.compile(r"\(?(?P<id>[a-z]\d?|\d{1,2})(?:[:.)]| [—–-]+) ", re.I)
_ALTERNATIVE = r"(?:rejected |considered )?alternative(?: \w+ed| approach)?(?: (?:and|but) \w+ed)?(?: ?\([^()]*\))?"
_UNNUMBERED = re.compile(rf"(?:{_ALTERNATIVE}|option|approach) ?(?::|[—–]| -) |why not:? ", re.I)
_CALLED_ALTERNATIVE = re.compile(
    rf"\W*(?:[\d.]+ )?(?:why not\b.|(?:{_ALTERNATIVE}|alt)(?: {ID})?(?:[:.]| [—–-]|$))", re.I
)
_ANSWER = re.compile(r"(?:yes|no)\. (?=\w)", re.I)
_DIVIDER = re.compile(r" [—–-]{1,2} |—|: | → (?![^*]*\*\*$)|[,;.]? (?=(?:was |is )?rejected\b)", re.I)
_ASIDE = re.compile(r"(?P<name>.+?) \((?P<aside>x+)\)\.?")
_ILLUSTRATES = re.compile(r"e\.g\.|i\.e\.|like |such as ", re.I)
_PREAMBLE = any_of(
    r"^(?:instead of|rather than) [^,]+, (?:(?:we|one|you|it) (?:could|might|can) (?:also |have )?)?",
    r"^.{0,120}?\bfor example,? we could ",
    r"^.{0,60}?\b(?:alternatives?|option|approach|possibility|idea|proposal|solution|suggestion)\b.{0,60}?"
    r"\b(?:is|was|would be|could be|would have been) (?:to|that) ",
    r"^.{0,40}?\b(?:we|one|i|you|authors?) (?:\w+ )?(?:could|might|considered|explored|tried|(?:thought|talked) about)"
    r" (?:also |instead |just |simply |have )*",
    r"^.{0,20}?\bit (?:would be|is|was|has been) (?:also )?(?:possible to|(?:suggested|proposed) (?:that|to)) ",
    r"^alternatively,? |^we (?:chose|decided|opted) (?:not to|against) ",
)
_AFTERTHOUGHT = re.compile(
    # In "Return a list but also ship a pager", what follows "but" is all that sets the design apart.
    rf"(?:, but\b| but(?= (?:it|this|that|the|they|we|is|was|has)\b|.*(?:{cues.FAULTS.pattern})))"
    rf"(?! (?:also|instead|with(?:out)?|only (?:for|in|on|when|if)|(?!have|do|continue){cues.ACT})\b)"
    r"|,? (?:because|however|since|instead of|rather than)\b|, (?:which|as|so|similar)|; "
    r"| (?:(?:was|were|has been) (?:\w+ )?(?:considered|proposed|rejected))\b",
    re.I,
)


def titled(title: str, line: int, remark: str = "", body: Sequence[Node] = ()) -> Option:
    option = named(title, line)
    if remark and is_unnamed(option):  # **Option B**: Sorted list - too slow
        name, remark = divide(remark)
        real = named(name, line) if name else Option(title_in(first_sentence(plain(remark))), line)
        option.id = option.id or (option.title.strip("()").upper() if len(option.title) <= 3 else "")
        option.title, option.verdict = real.title, option.verdict or real.verdict
    verdict, rest = cues.opening_verdict(plain(remark))
    # Where the objections have a label, a "but" elsewhere is no objection.
    part: Part = "description" if any(map(_lists_objections, unlisted(body))) else "prose"
    if verdict:
        option.verdict = option.verdict or verdict
        add(option, "objections" if verdict in ("lost", "salvage") else "description", rest)
    else:
        add(option, part, plain(remark))
    read_body(option, body, part)
    if is_unnamed(option) and (said := option.description + option.objections):
        option.title = title_in(first_sentence(said[0]))
    if cues.EXPLAINS.match(plain(title)):
        option.doubt = "it explains the chosen design"
    if means(headings.NOT_AN_OPTION, re.split(r"[:(—–]| - ", plain(title))[0]):
        option.doubt = "it calls itself a risk or a note"
    if cues.CONDITION.match(plain(remark)):
        option.verdict = option.verdict or "open"
    return option


def proposed(node: Node, body: Sequence[Node] = ()) -> Option:
    """An option with no title but the sentence that proposes it."""
    said = sentences(plain(node.text)) or [""]
    at = next((n for n, sentence in enumerate(said[:3]) if cues.PROPOSES.search(sentence)), 0)
    at = 0 if cues.CONTINUES.match(said[at]) else at
    option = Option(title_in(said[at]), node.line, description=[" ".join(said[: at + 1])])
    option.verdict = cues.marked_verdict(said[0])[0]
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
    name, remark = divide(node.text)
    if name and not cues.PROPOSES.search(plain(name)) and not _TURN.search(name):
        return titled(name, node.line, remark, body)
    return proposed(node, body)


def read_body(option: Option, body: Sequence[Node], part: Part = "prose") -> None:
    current = part
    for node in body:
        if chooses(node) and mentions_a_number(node.text):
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
    return means(headings.DECISION, label) and not cues.is_a_verdict(f"{said} {node.rest}".strip())


def _lists_objections(node: Node) -> bool:
    return part_named(node.label) == "objections" or bool(_BAD.match(node.text))


@lru_cache(maxsize=4096)
def part_named(label: str) -> Part | None:
    return next((part for pattern, part in _PARTS if means(pattern, label)), None)


def add_field(option: Option, label: str, text: str) -> None:
    part = part_named(label) or "ignored"
    if part == "verdict" or means(headings.WHY_IT_LOST, label):
        verdict, text = cues.opening_verdict(text)
        if part == "verdict" and not text and not verdict and headings.name_of(label) in ("chosen", "selected"):
            verdict = "won"
        elif part != "verdict" and verdict is None:
            verdict = "won" if re.search(r"\bn/a\b.*\b(chosen|selected)\b", text, re.I) else "lost"
        option.verdict = "won" if option.verdict == "won" else verdict or option.verdict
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


def named(markdown: str, line: int) -> Option:
    """An option that has only a title so far."""
    verdict, title = cues.marked_verdict(markdown)
    title = _DECORATION.sub("", title)
    prefix = _NUMBERED.match(title) or _LETTERED.match(title) or _UNNUMBERED.match(title)
    own_id = prefix.groupdict().get("id", "") if prefix else ""
    bare = re.sub(r"^\([^()]*\): ", "", _DECORATION.sub("", title[prefix.end() :])) if prefix else title
    if re.match(r"rejected alternative|alternative (?:\w+ \w+ )?rejected", title, re.I):
        verdict = "lost"
    if not own_id and (suffix := _NUMBERED_LAST.search(bare)):
        bare, own_id = bare[: suffix.start()], suffix["id"]
    option = Option(_trimmed(re.sub(r"^\(([^()]+)\)\W*$", r"\1", bare) or title), line, verdict=verdict)
    option.is_called_alternative = bool(_CALLED_ALTERNATIVE.match(plain(markdown)))
    if own_id.isdigit() and prefix and prefix.re is _LETTERED:  # mere numbering, which must not reach the key
        option.position = int(own_id)
    else:
        option.id = own_id.upper()
    return option


def numbered_kind(label: str) -> str:
    """The "option" of "Option B: Sorted list"."""
    found = _NUMBERED.match(_DECORATION.sub("", plain(label)))
    return found["kind"].lower() if found else ""


def mentions_a_number(text: str) -> bool:
    return bool(re.search(rf"\b{KIND} {ID}\b", text, re.I))


def is_only_a_number(title: str) -> bool:
    return bool(_NUMBERED.fullmatch(title) or re.fullmatch(rf"\(?{ID}\)?|{KIND}|{_ALTERNATIVE}", title, re.I))


def is_unnamed(option: Option) -> bool:
    """The "k6" of "B. k6" looks like a number, but the option has one already."""
    return is_only_a_number(option.title) and (option.id in option.title.upper() or len(option.title) > 3)


def divide(markdown: str) -> tuple[str, str]:
    """`name - remark` or `name (remark)` as its two parts. The name is empty if the text does not start with one."""
    hidden = masked(markdown)
    start = prefix.end() if (prefix := _NUMBERED.match(hidden) or _LETTERED.match(hidden)) else 0
    start += len(answer[0]) if (answer := _ANSWER.match(hidden, start)) else 0
    opening = start + len(first_sentence(hidden[start:]))
    if (divider := _DIVIDER.search(hidden, start, opening + 1)) and _is_short(hidden[: divider.start()]):
        return markdown[: divider.start()], markdown[divider.end() :]
    if (found := _ASIDE.fullmatch(hidden[:opening])) and _is_short(found["name"]):
        aside = markdown[found.start("aside") : found.end("aside")]
        if " " in aside and not _ILLUSTRATES.match(aside) and cues.marked_verdict(f"({aside})")[0] != "won":
            return markdown[: found.end("name")], aside + markdown[found.end("aside") + 1 :]
    return (markdown[:opening], markdown[opening:]) if _is_short(hidden[:opening]) else ("", markdown)


def title_in(sentence: str) -> str:
    """The title of "We could cache the index, but..." is "Cache the index"."""
    gist = _PREAMBLE.sub("", sentence, count=1)
    if (afterthought := _AFTERTHOUGHT.search(gist)) and afterthought.start() > 2:
        is_a_bare_verb = gist == sentence and afterthought[0] == ", but" and " " not in gist[: afterthought.start()]
        gist = gist if is_a_bare_verb else gist[: afterthought.start()]  # "Warn, but go on"
    title = _trimmed(shortened(gist or sentence, MAX_TITLE_WORDS))
    return title[0].upper() + title[1:] if re.match(r"[a-z]+(?: |$)", title) else title


def _is_short(text: str) -> bool:
    return len(text.split()) <= MAX_TITLE_WORDS


def _trimmed(title: str) -> str:
    return shortened(title, 2 * MAX_TITLE_WORDS).rstrip(" .:;,?—–").strip()
