"""Options in running text or on one line, where only the wording shows where one ends and the next begins."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ghost_es.intake.rules import cues, headings, options
from ghost_es.intake.rules.model import Option, Stance
from ghost_es.intake.text import masked, plain, sentences
from ghost_es.intake.tree import Node, unlisted

_GIVES_ONE = re.compile(r"\b(?:such as|including|included|like|for example,?|(?:is|be|was) to) \w", re.I)

_LETTER = re.compile(r"(?:^|(?<= ))\((?:[a-z]|\d)\) ", re.I)
_BREAK = re.compile(r"; |(?<=\)),? (?=or |and )|(?<=\)), |, (?=or \w+ing )|(?<!e\.g)(?<!i\.e)(?<!vs)\. |<br ?/?>", re.I)
_ONE_WORD_ASIDE = re.compile(r"(?P<name>[^():—]{1,80}) \((?P<aside>[\w-]+)\)\.?")
_CLAUSE = re.compile(r"^(?:\S+ ){1,3}(?:is|are|has|have|already|cannot|does) ", re.I)
_ACTS = re.compile(r"\w+ing [^.]+, or \w+ing ", re.I)
_BARE_NAMES = re.compile(r"(?:[^\s,;:]+(?: [^\s,;:]+){0,3}, )+[^\s,;:]+(?: [^\s,;:]+){0,4}")


def paragraphs(blocks: Sequence[Node], stance: Stance) -> list[Option]:
    """Each paragraph that proposes something is an option, and owns what follows it."""
    blocks = [part for node in blocks for part in _parted(node)]
    runs, strays = _runs(blocks, stance)
    if not runs and stance == "alternatives" and blocks and _is_answered(blocks[0]):
        return [options.proposed(blocks[0], blocks[1:])]
    leads = {item: plain(lead.text) for lead, node in pairwise(blocks) for item in node.children}
    counted = (node for node in blocks if len(node.children) > 1 and (stance == "options" or node.is_ordered))
    places = {item: n for node in counted for n, item in enumerate(node.children, start=1)}
    found = [replace(options.proposed(node), doubt="this paragraph proposes no design") for node in strays]
    for run in runs:
        if cues.ASKS_FOR_ALTERNATIVES.match(run[0].text):
            found += paragraphs(run[0].children, "alternatives")
        lead = leads.get(run[0], "")
        found.append(option := _option(run, stance == "mixed" and not cues.NAMES_ALTERNATIVES.search(lead)))
        option.position = places.get(run[0], 0 if stance == "options" else option.position)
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
        elif node.kind == "paragraph" and _is_bare_code(run) and cues.DEFENDS_THE_WINNER.search(plain(node.text)[:200]):
            runs.append([])
        elif run:
            run.append(node)
        elif node.kind == "paragraph":
            strays.append(node)
    return [run for run in runs if run], strays


def _is_answered(node: Node) -> bool:
    """With no word that proposes, "A sidecar does this today, but ..." is known only by its objection."""
    text = plain(node.text)
    is_about_the_winner = cues.DEFENDS_THE_WINNER.search(text) or cues.CONTINUES.match(text) or _introduces(text)
    return node.kind == "paragraph" and bool(cues.OBJECTS.search(text)) and not is_about_the_winner


def _parted(node: Node) -> list[Node]:
    """A paragraph may go on to another design without a break."""
    if node.kind != "paragraph" or headings.is_field(node.label):
        return [node]
    parts: list[str] = []
    for sentence in sentences(node.text):
        if parts and not cues.BRINGS_ANOTHER.match(plain(sentence)):
            parts[-1] += f" {sentence}"
        else:
            parts.append(sentence)
    return [Node("paragraph", node.line, part) for part in parts] if len(parts) > 1 else [node]


def _option(run: Sequence[Node], may_be_an_argument: bool) -> Option:
    first, *following = run
    if first.kind == "code":
        lines = first.text.strip().split("\n")
        option = Option(lines[0], first.line, description=[" ".join(lines)])
        options.read_body(option, following, "objections")
        return option
    if first.kind == "paragraph":
        return options.proposed(first, following)
    option = options.from_block(first, following)
    text = plain(first.text)
    if headings.is_field(first.label) or cues.DEFENDS_THE_WINNER.match(text):
        option.doubt = "it is an argument, not a design"
    elif cues.PLACEHOLDER.search(text):
        option.doubt = "it is a placeholder"
    elif may_be_an_argument and not _names_a_design(first):
        option.doubt = "it argues for the chosen design"
    return option


def _names_a_design(item: Node) -> bool:
    text = plain(item.text)
    if item.label or _proposes(text) or cues.COMMANDS.match(text) or _supposes(text):
        return True
    is_a_title = len(text.split()) <= options.MAX_TITLE_WORDS and not text.endswith((".", ":", "?"))
    return is_a_title and any(_proposes(plain(child.text)) for child in unlisted(item.children[:1]))


def _opens(node: Node, previous: Node | None, run: Sequence[Node], stance: Stance) -> bool:
    if node.kind == "code" and previous is not None:
        return _is_bare_code(run) and not previous.text.endswith(":") if run else _introduces(plain(previous.text))
    text = plain(node.text)
    if node.kind != "paragraph" or headings.is_field(node.label) or cues.PLACEHOLDER.search(text):
        return False
    if _introduces(text) or cues.DEFENDS_THE_WINNER.match(text) or cues.EXPLAINS.match(plain(node.label)):
        return False
    if run:
        resumes = previous is not None and previous.kind == "code" and not run[-2:][0].text.endswith((".", ":"))
        if resumes or cues.CONTINUES.match(text):
            return False
        return _proposes(text) or bool(cues.COMMANDS.match(text)) or _varies(text, run)
    if stance == "rejected" and text.endswith(":") and len(sentences(text)) > 1 and not _proposes(text):
        return False  # a preamble to the list
    if previous is None and stance != "mixed" and (stance == "rejected" or cues.NAMES_AN_ACT.match(text)):
        return True
    return _proposes(text) or bool(cues.COMMANDS.match(text)) or _supposes(text)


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
    said = sentences(text)
    if not said or len(said) > 2 or not cues.ANNOUNCES_A_LIST.search(said[0]):
        return False
    return bool(text.endswith(":") or cues.COUNTS_DESIGNS.search(said[0])) and not _GIVES_ONE.search(text)


def _proposes(text: str) -> bool:
    opening = [sentence for sentence in sentences(text)[:2] if not cues.CONTINUES.match(sentence)]
    return bool(cues.BRINGS_ANOTHER.match(text)) or any(map(cues.PROPOSES.search, opening))


def _varies(text: str, run: Sequence[Node]) -> bool:
    if not cues.VARIES.match(text):
        return False
    return bool(cues.VARIES.match(plain(run[0].text)) or cues.OBJECTS.search(run[-1].text))


def _supposes(text: str) -> bool:
    opening = " ".join(sentences(text)[:1])
    return bool(cues.SUPPOSES.search(opening)) and not cues.DEFENDS_THE_WINNER.search(opening)


def _is_bare_code(run: Sequence[Node]) -> bool:
    return bool(run) and run[0].kind == "code"


def options_on_a_line(text: str, line: int, *, is_single: bool = False) -> list[Option]:
    """Under a label in the singular, later sentences are about the one option, unless they plainly bring another."""
    if cues.PLACEHOLDER.search(plain(text)):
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
    name, remark = options.divide(piece)
    is_named = name and remark and not _CLAUSE.search(name)
    if previous.endswith(", ") or _LETTER.match(piece) or is_named or cues.PROPOSES.search(piece):
        return True
    # Neither has a remark, so they are alike in form: "polling; a webhook".
    is_parallel = not previous.endswith(". ") and not all(options.divide(previous.strip(" ;,")))
    return is_parallel and not cues.SAYS_IT_LOST.search(previous) and not cues.OBJECTS.match(piece)
