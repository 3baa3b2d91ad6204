"""Options on one line after a label: `status only (too terse); full schema (too large)`."""

import re

from ghost_es.intake.rules import blanks, cues, options, titles
from ghost_es.intake.rules.model import Option
from ghost_es.intake.text import masked, plain
from ghost_es.intake.tree import Node

_LETTER = re.compile(r"(?:^|(?<= ))\((?:[a-z]|\d)\) ", re.I)
_BREAK = re.compile(r"; |(?<=\)),? (?=or |and )|(?<=\)), |, (?=or \w+ing )|(?<!e\.g)(?<!i\.e)(?<!vs)\. |<br ?/?>", re.I)
_ONE_WORD_ASIDE = re.compile(r"(?P<name>[^():—]{1,80}) \((?P<aside>[\w-]+)\)\.?")
_CLAUSE = re.compile(r"^(?:\S+ ){1,3}(?:is|are|has|have|already|cannot|does) ", re.I)
_ACTS = re.compile(r"\w+ing [^.]+, or \w+ing ", re.I)
_BARE_NAMES = re.compile(r"(?:[^\s,;:]+(?: [^\s,;:]+){0,3}, )+[^\s,;:]+(?: [^\s,;:]+){0,4}")


def options_in(text: str, line: int, *, is_single: bool = False) -> list[Option]:
    """Under a label in the singular, later sentences are about the one option, unless they plainly bring another."""
    if blanks.PLACEHOLDER.search(plain(text)):
        return [Option(plain(text), line)]
    found: list[Option] = []
    pieces = _pieces(text)
    is_past_first_sentence = False
    for previous, piece in zip(["", *pieces], pieces, strict=False):
        words = re.sub(r"^(?:and|or) |<br ?/?>", "", piece.strip(" ;,"))
        is_past_first_sentence |= previous.endswith(". ")
        goes_on = is_single and is_past_first_sentence and not cues.BRINGS_ANOTHER.match(words)
        if found and (goes_on or not _is_another(words, previous)):
            options.add(found[-1], "objections", plain(words))
        elif terse := _ONE_WORD_ASIDE.fullmatch(words):
            found.append(options.titled(terse["name"], line, terse["aside"]))
        elif words:
            found.append(options.from_block(Node("item", line, words)))
    return found


def _pieces(text: str) -> list[str]:
    hidden = masked(text)
    cuts = [found.start() for found in _LETTER.finditer(text)]
    if len(cuts) < 2:
        cuts = [found.end() for found in _BREAK.finditer(hidden)]
    first = hidden[: cuts[0]].rstrip(". ") if cuts else hidden
    if _BARE_NAMES.fullmatch(first) and not cues.OBJECTS.search(first) and not re.search(" [—–-] |which", first):
        cuts = [found.end() for found in re.finditer(", ", first)] + cuts
    if _ACTS.match(first := hidden.partition(";")[0]):
        cuts = sorted({*cuts, *(found.end() for found in re.finditer(r", (?=\w+ing )", first))})
    return [text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]


def _is_another(piece: str, previous: str) -> bool:
    """Whether this is one more option, and not one more objection to the last."""
    if not piece or cues.CONTINUES.match(piece) or re.match(r"(?:both|all|neither|rejected)\b", piece, re.I):
        return False
    if previous.endswith(("); ", "), ", ") ")) and not cues.OBJECTS.match(piece):
        return True
    name, remark = titles.divide(piece)
    is_named = name and remark and not _CLAUSE.search(name)
    if previous.endswith(", ") or _LETTER.match(piece) or is_named or cues.PROPOSES.search(piece):
        return True
    # Neither has a remark, so they are alike in form: "polling; a webhook".
    is_parallel = not previous.endswith(". ") and not all(titles.divide(previous.strip(" ;,")))
    return is_parallel and not cues.SAYS_IT_LOST.search(previous) and not cues.OBJECTS.match(piece)
