"""Finds the shell block that a model means to have run: not one that it only thought about, and never a part of one."""

import re
from typing import NamedTuple

_BLOCK = re.compile(r"^ {0,3}(`{3,})(?:sh|bash|shell)[ \t]*\n(.*?)(?:^ {0,3}(\1`*)[ \t]*$|\Z)", re.DOTALL | re.M | re.I)
_HERE_DOCUMENT = re.compile(r"""<<-?[ \t]*['"\\]?(\w+)[^\n]*\n.*?^\t*\1$""", re.DOTALL | re.MULTILINE)
_NAME = "(?:think|thinking|thought|reasoning|scratchpad)"
_TAG = re.compile(rf"[<\[](/?){_NAME}[>\]]", re.IGNORECASE)
_CLOSING_TAG = re.compile(rf"[<\[]/{_NAME}[>\]]", re.IGNORECASE)


class Block(NamedTuple):
    script: str
    is_closed: bool
    may_be_cut: bool  # a later fence could be the one that was meant to close it


def blocks_in(answer: str) -> list[Block]:
    return [Block(found[2], bool(found[3]), found[1] in answer[found.end() :]) for found in _BLOCK.finditer(answer)]


def as_one_command(script: str) -> str:
    """A shell parses all of a group before it runs any, so a script that stops inside a here-document does nothing."""
    return f"{{ :; {script}\n}}\n"


def without_thoughts(answer: str) -> str:
    """Some servers swallow the opening tag, so a closing one takes with it all that came before."""
    while tag := next((tag for tag in _TAG.finditer(answer) if not _is_script(tag)), None):
        if tag[1]:
            answer = answer[tag.end() :]
        else:
            closing = _CLOSING_TAG.search(answer, tag.end())
            answer = answer[: tag.start()] + (answer[closing.end() :] if closing else "")
    return answer


def _is_script(tag: re.Match[str]) -> bool:
    """A script may write or print such a tag. One that stands bare in a block is where the thoughts broke off."""
    answer, at = tag.string, tag.start()
    block = next((block for block in _BLOCK.finditer(answer) if block.start(2) <= at < block.end(2)), None)
    if not block:
        return answer[at - 1 : at] == "`"
    if any(text.start() <= at < text.end() for text in _HERE_DOCUMENT.finditer(answer, block.start(2))):
        return True
    before = answer[block.start(2) : at]
    return not tag[1] or any(before.count(quote) % 2 for quote in "'\"")
