"""Options in running text or on one line, where only the wording shows where one ends and the next begins."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ghost_es.intake.rules import Option, Stance, cues, headings, options
from ghost_es.intake.text import first_sentence, masked, plain, sentences
from ghost_es.intake.tree import Node

_LETTER = re.compile(r"(?:^|(?<= ))\((?:[a-z]|\d)\) ", re.I)
_BREAK = re.compile(r"; |(?<=\)),? (?=or |and )|(?<=\)), |, (?=or \w+ing )|(?<!e\.g)(?<!i\.e)(?<!vs)\. |<br ?/?>", re.I)
_ONE_WORD_ASIDE = re.compile(r"(?P<name>[^():—]{1,80}) \((?P<aside>[\w-]+)\)\.?")
_CLAUSE = re.compile(r"^(?:\S+ ){1,3}(?:is|are|has|have|already|cannot|does) ", re.I)
_BARE_NAMES = re.compile(r"(?:[^\s,;:]+(?: [^\s,;:]+){0,3}, )+[^\s,;:]+(?: [^\s,;:]+){0,4}")


def paragraphs(blocks: Sequence[Node], stance: Stance) -> list[Option]:
    """Each paragraph that proposes something is an option, and owns what follows it."""
    runs, strays = _runs(blocks, stance)
    leads = {item: plain(lead.text) for lead, node in pairwise(blocks) for item in node.children}
    counted = (node for node in blocks if len(node.children) > 1 and (stance == "options" or node.is_ordered))
    places = {item: n for node in counted for n, item in enumerate(node.children, start=1)}
    found = [replace(options.proposed(node), doubt="this paragraph proposes no design") for node in strays]
    for first, *following in runs:
        found.append(option := _option(first, following))
        lead = leads.get(first, "")
        option.position = places.get(first, 0 if stance == "options" else option.position)
        option.is_called_alternative |= bool(cues.NAMES_ALTERNATIVES.search(lead)) and len(lead.split()) < 12
        if cues.REPORTS_AN_OUTCOME.match(lead) and stance != "rejected" and not option.verdict:
            option.doubt = "it says what was agreed"
    return found


def _runs(blocks: Sequence[Node], stance: Stance) -> tuple[list[list[Node]], list[Node]]:
    """The blocks of each option, and the paragraphs that belong to none."""
    runs: list[list[Node]] = []
    strays = []
    for previous, node in zip([None, *blocks], blocks, strict=False):
        run = runs[-1] if runs else []
        if node.kind == "list" and _lists_options(previous, run):
            if previous in run and (_introduces(plain(run[0].text)) if len(run) == 1 else run[-1].text.endswith(":")):
                run.pop()
            runs += [[item] for item in node.children]
        elif _opens(node, previous, run, stance):
            runs.append([node])
        elif run:
            run.append(node)
        elif node.kind == "paragraph":
            strays.append(node)
    return [run for run in runs if run], strays


def _option(first: Node, following: Sequence[Node]) -> Option:
    if first.kind == "paragraph":
        return options.proposed(first, following)
    option = options.from_block(first, following)
    if headings.is_field(first.label) or cues.DEFENDS_THE_WINNER.match(plain(first.text)):
        option.doubt = "it is an argument, not a design"
    elif cues.PLACEHOLDER.search(plain(first.text)):
        option.doubt = "it is a placeholder"
    return option


def _opens(node: Node, previous: Node | None, run: Sequence[Node], stance: Stance) -> bool:
    text = plain(node.text)
    if node.kind != "paragraph" or headings.is_field(node.label) or cues.PLACEHOLDER.search(text):
        return False
    if _introduces(text) or cues.DEFENDS_THE_WINNER.match(text) or cues.EXPLAINS.match(plain(node.label)):
        return False
    resumes = previous is not None and previous.kind == "code" and run and not run[-2:][0].text.endswith((".", ":"))
    if resumes or (run and cues.CONTINUES.match(text)):
        return False
    if previous is None and stance == "rejected" and not (text.endswith(":") and len(sentences(text)) > 1):
        return True
    return _proposes(text) or bool(cues.COMMANDS.match(text))


def _lists_options(previous: Node | None, run: Sequence[Node]) -> bool:
    """A list after a proposal gives its reasons or details, unless it was announced as a list of options."""
    lead = (sentences(plain(previous.text)) or [""])[-1] if previous and previous.kind == "paragraph" else ""
    if previous and previous.kind == "paragraph" and headings.is_field(previous.label):
        return False
    if cues.ANNOUNCES_REASONS.search(lead) and (run or lead.endswith(":")):
        return False
    if not run and lead and cues.DEFENDS_THE_WINNER.search(lead) and not cues.ANNOUNCES_A_LIST.search(lead):
        return not lead.endswith(":")
    return not run or run[0].kind == "item" or bool(cues.ANNOUNCES_A_LIST.search(lead))


def _introduces(text: str) -> bool:
    """A line such as "Several alternatives were considered:" is not one of them."""
    return len(sentences(text)) <= 2 and bool(cues.ANNOUNCES_A_LIST.search(first_sentence(text)))


def _proposes(text: str) -> bool:
    opening = [sentence for sentence in sentences(text)[:2] if not cues.CONTINUES.match(sentence)]
    return any(map(cues.PROPOSES.search, opening))


def options_on_a_line(text: str, line: int, *, is_single: bool = False) -> list[Option]:
    """Under a label in the singular, later sentences are about the one option."""
    if cues.PLACEHOLDER.search(plain(text)):
        return [Option(plain(text), line)]
    found: list[Option] = []
    pieces = _pieces(text)
    is_past_first_sentence = False
    for previous, piece in zip(["", *pieces], pieces, strict=False):
        words = re.sub(r"^(?:and|or) |<br ?/?>", "", piece.strip(" ;,"))
        is_past_first_sentence |= previous.endswith(". ")
        if found and ((is_single and is_past_first_sentence) or not _is_another(words, previous)):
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
    return [text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]


def _is_another(piece: str, previous: str) -> bool:
    """Whether this is one more option, and not one more objection to the last."""
    if not piece or cues.CONTINUES.match(piece) or re.match(r"(?:both|all|neither|rejected)\b", piece, re.I):
        return False
    if previous.endswith(("); ", "), ", ") ")) and not cues.OBJECTS.match(piece):
        return True
    name, remark = options.divide(piece)
    is_named = name and remark and not _CLAUSE.search(name)
    if previous.endswith(", ") or _LETTER.match(piece) or is_named or cues.PROPOSES.search(piece):
        return True
    # Neither has a remark, so they are alike in form: "polling; a webhook".
    is_parallel = not previous.endswith(". ") and not all(options.divide(previous.strip(" ;,")))
    return is_parallel and not cues.SAYS_IT_LOST.search(previous) and not cues.OBJECTS.match(piece)
