"""An option's own name: without its number and verdict, or drawn from the sentence that proposes it."""

import re

from ghost_es.intake.rules import cues, verdicts
from ghost_es.intake.rules.model import Option
from ghost_es.intake.text import any_of, first_sentence, masked, plain, shortened

MAX_TITLE_WORDS = 16

KIND = r"(?:option|approach|alternative|alt|solution|proposal|idea|design|variant|candidate|plan)"
ID = r"(?:\d{1,2}[a-z]?|[a-z]\d?|i{2,3}|iv)"

_DECORATION = re.compile(r"^(?:[^\w\s\x21-\x7e“‘]+ ?|\d+(?:\.\d+)+\.? |\[[ x]\] )+", re.I)
_NUMBERED = re.compile(
    rf"(?:\d+[.)] )?(?:rejected )?(?P<kind>{KIND})s? #?(?P<id>{ID})(?: ?[:.)—–]+ ?| -+ |$| (?=[(\"“])|(?<=\d) )", re.I
)
_NUMBERED_LAST = re.compile(rf" \({KIND} (?P<id>{ID})\)\W*$", re.I)
_LETTERED = re.compile(r"\(?(?P<id>[a-z]\d?|\d{1,2})(?:[:.)]| [—–-]+) ", re.I)
_UNNUMBERED = re.compile(r"(?:alternative(?: considered| approach)?|option|approach)(?::| [—–-]) |why not:? ", re.I)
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
    rf",? but\b(?! (?:also|instead|with(?:out)?|only (?:for|in|on|when|if)|(?!have|do|continue){cues.ACT})\b)"
    r"|,? (?:because|however|since|instead of|rather than)\b|, (?:which|as|so|similar)|; "
    r"| (?:(?:was|were|has been) (?:\w+ )?(?:considered|proposed|rejected))\b",
    re.I,
)


def named(markdown: str, line: int) -> Option:
    """An option that has only a title so far."""
    verdict, title = verdicts.marked(markdown)
    title = _DECORATION.sub("", title)
    prefix = _NUMBERED.match(title) or _LETTERED.match(title) or _UNNUMBERED.match(title)
    own_id = prefix.groupdict().get("id", "") if prefix else ""
    bare = _DECORATION.sub("", title[prefix.end() :]) if prefix else title
    if not own_id and (suffix := _NUMBERED_LAST.search(bare)):
        bare, own_id = bare[: suffix.start()], suffix["id"]
    option = Option(_trimmed(re.sub(r"^\(([^()]+)\)\W*$", r"\1", bare) or title), line, verdict=verdict)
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
    return bool(_NUMBERED.fullmatch(title) or re.fullmatch(rf"\(?{ID}\)?|{KIND}", title, re.I))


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
        if " " in aside and not _ILLUSTRATES.match(aside) and verdicts.marked(f"({aside})")[0] != "won":
            return markdown[: found.end("name")], aside + markdown[found.end("aside") + 1 :]
    return (markdown[:opening], markdown[opening:]) if _is_short(hidden[:opening]) else ("", markdown)


def from_sentence(sentence: str) -> str:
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
