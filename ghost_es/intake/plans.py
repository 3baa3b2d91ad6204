"""How plans are written: which of their lines can propose anything, and which documents were written with one."""

import re
from functools import lru_cache
from pathlib import PurePath

_HIDDEN = re.compile(r"(?s)\A---\n[\w-]+:.*?\n---$|^ {0,3}<!--.*?-->", re.MULTILINE)
_FENCE = re.compile(r"[\s>]*(?:[-*+] +|\d+[.)] +)?(`{3,}(?=[^`]*$)|~{3,}(?=\w*\s*$))")
_TREE = re.compile(r"[─│├└┌┐┘┬┴┼]")
_HEADING = re.compile(r"(#{1,6}|={1,6}) +(\S.*)")
_UNDERLINE = re.compile(r"([=~^-])\1{2,}\s*")
_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")
_SET_ASIDE = re.compile(
    r"(?i)(?:[^\w:]|\d)*(?:[\w-]+ (?:& |and |/ )?){0,2}?"
    r"(?:alternatives?|non[- ]?goals?|out[- ]of[- ]scope|not in scope|rejected|ruled out|discarded|exclusions"
    r"|(?:options|approaches) (?:considered|explored|evaluated)|considered (?:options|approaches)"
    r"|(?:not|won't|will not) (?:be )?(?:do|doing|build|building|included|changing)|scope boundaries)"
    r"(?: (?:considered|explored|rejected|alternatives?|approach(?:es)?|options?|ideas?|designs?|\w|\d+))*"
    r"[*_ ]*(?:$|[:.(—,/&]|- |and |for )"
)
_ROLES = """adr analysis brainstorm context contracts data model decisions design feat fix implementation index notes
plan prd proposal quickstart readme refactor requirements research review spec tasks"""
_DATE = re.compile(r"(\d{4}-\d\d)-\d\d(?:-\d{3,4}\b)?")


def proposing_lines(text: str) -> list[str]:
    """Every line, but blank if it is code, a comment, or under a heading or label such as "Alternatives"."""
    lines = _HIDDEN.sub(lambda hidden: "\n" * hidden[0].count("\n"), text.replace("\r", "")).split("\n")
    return _without_labelled(_without_sections(_without_code(lines)))


def _without_code(lines: list[str]) -> list[str]:
    kept: list[str] = []
    fence, previous, in_a_literal = "", "", False
    for line in lines:
        mark = _FENCE.match(line)
        if line.strip():  # indented code follows a blank line, and not a list's item
            opens = kept[-1:] == [""] and not (_ITEM.match(previous) or previous[:1].isspace())
            in_a_literal = line.startswith(("    ", "\t")) and (in_a_literal or opens) and not _ITEM.match(line)
        is_code = fence or in_a_literal or _TREE.search(line)
        if mark and fence:
            fence = "" if line.strip(" \t>").startswith(fence) and not line.strip(f" \t>{fence}") else fence
        elif mark and not (line.startswith("~") and kept and kept[-1]):  # tildes also underline a title
            fence, is_code = mark[1], True
        kept.append("" if is_code else line.rstrip())
        previous = line if line.strip() else previous
    return kept


def _without_sections(lines: list[str]) -> list[str]:
    kept: list[str] = []
    hidden_level = 0
    for line, below in zip(lines, [*lines[1:], ""], strict=True):
        level, title = 0, line
        if heading := _HEADING.match(line):
            level, title = len(heading[1]), heading[2]
        elif line and _UNDERLINE.fullmatch(below):
            level = "=-~^".index(below[0]) + 1
        if level and (level <= hidden_level or not hidden_level):
            is_the_title = level == 1 and not any(kept)
            hidden_level = level if _SET_ASIDE.match(title) and not is_the_title else 0
        kept.append("" if hidden_level else line)
    return kept


def _without_labelled(lines: list[str]) -> list[str]:
    """A label such as "**Non-goals:**" covers its own paragraph or item, and the list or table under it."""
    kept, depth, after_a_gap = [], None, False
    for line in lines:
        item, indent = _ITEM.match(line), len(line) - len(line.lstrip())
        if depth is not None and line:
            is_listed = item or line.startswith("|") or indent > 0
            if _HEADING.match(line) or (item and indent <= depth) or (after_a_gap and not is_listed):
                depth = None
        label = _SET_ASIDE.match(line) if depth is None and not _HEADING.match(line) else None
        if label and re.search(r"^[^:]{0,60}:|^\W*\*\*", line):
            depth = indent if item else -1
        kept.append(line if depth is None else "")
        after_a_gap = not line
    return kept


def written_together(one: PurePath, other: PurePath) -> bool:
    """Whether two documents are about one piece of work, as a plan is with its spec and its research note."""
    (month, number, subject), (other_month, other_number, other_subject) = _name_of(one), _name_of(other)
    if one.parent == other.parent:
        is_a_features_folder = re.match(r"\d[\d-]*-[^\W\d]", one.parent.name)
        if one == other or is_a_features_folder or not (subject or other_subject or number or other_number):
            return True
    if (month and other_month and month != other_month) or (number and other_number and number != other_number):
        return False
    shared = subject & other_subject
    if number and other_number:
        return bool(shared)
    return len(shared) > 1 and len(shared) >= 0.75 * len(subject | other_subject)


@lru_cache(maxsize=4096)
def _name_of(path: PurePath) -> tuple[str, str, set[str]]:
    """Its month, its number, and the words that say what it is about."""
    dated = _DATE.search(path.stem)
    words = [word for word in re.findall(r"[^\W_]+", _DATE.sub("", path.stem.lower())) if word not in _ROLES.split()]
    number = words.pop(0) if words and words[0].isdigit() else ""
    return dated[1] if dated else "", number, set(words)
