"""Inline Markdown as plain words and sentences. Nothing here depends on letter case or on where lines wrap."""

import re
from collections.abc import Iterable
from functools import lru_cache

from markdown_it import MarkdownIt

MAX_PARAGRAPH_CHARS = 10_000

_INLINE = MarkdownIt("commonmark").enable("strikethrough")
_MARKUP = re.compile(r"[*`\[<\\&~]|(?<!\w)_")
_WORDS = r"([^\s*`\[\]<\\&~_](?:[^*`\[\]<\\&~_]*[^\s*`\[\]<\\&~_])?)"
_SIMPLE_MARKUP = re.compile(rf"``([^`]+)``|`([^`]+)`|\*\*{_WORDS}\*\*|\*{_WORDS}\*|\[{_WORDS}\]\([^()\s]*\)")
_TAG = re.compile(r"</?(a|b|i|p|s|u|br|em|del|div|img|kbd|sub|sup|code|span|strong|details|summary)\b", re.I)
_REFERENCE_LINK = re.compile(r"(?<![\w\]`])\[([^\[\]]+)\]\[[^\[\]]*\]|\[\^\w+\]")
_LITERAL = re.compile(r"(`+)[^`]+\1|\]\([^()\s]*\)")
_STRUCK = re.compile(r"~~.+?~~|<(del|s|strike)>.+?</\1>", re.I)
_BRACKETED = re.compile(r"(?<=\()[^()]*(?=\))")
_SENTENCE_END = re.compile(
    r"[.!?](?<!\be\.g.)(?<!\bi\.e.)(?<!\bvs.)(?<!\bcf.)(?<!\betc.)(?<!\.\..)(?<!^\d.)(?<!\s.)[\"”)]?(?= )", re.I
)


def any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns), re.I)


@lru_cache(maxsize=4096)
def plain(markdown: str) -> str:
    text = " ".join(markdown.split())[:MAX_PARAGRAPH_CHARS]
    if not _MARKUP.search(_SIMPLE_MARKUP.sub("x", text)):  # the usual case, and ten times as quick as the parser
        return " ".join(_SIMPLE_MARKUP.sub(lambda found: found[found.lastindex or 0], text).split())
    tokens = _INLINE.parseInline(_REFERENCE_LINK.sub(r"\1", text))[0].children or []
    # Angle brackets that are not a known tag are words, as in Vec<T>.
    pieces = (" " if token.type == "html_inline" and _TAG.match(token.content) else token.content for token in tokens)
    return " ".join("".join(pieces).split())


def standing(markdown: str) -> str:
    """In plain words, without what has been struck through."""
    return plain(_STRUCK.sub("", markdown))


def masked(markdown: str) -> str:
    """The same length, with code, addresses and asides blotted out, so that punctuation in them divides nothing."""
    for hidden in (_LITERAL, _BRACKETED):
        markdown = hidden.sub(lambda match: "x" * len(match[0]), markdown)
    return markdown


def sentences(text: str) -> list[str]:
    ends = [match.end() for match in _SENTENCE_END.finditer(text)]
    pieces = (text[start:end].strip() for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return [piece for piece in pieces if piece]


def first_sentence(text: str) -> str:
    end = _SENTENCE_END.search(text)
    return text[: end.end()] if end else text


def shortened(text: str, max_words: int) -> str:
    """Cut at the end of a sentence if there is one in reach, else at a word."""
    words = text.split(maxsplit=max_words)
    if len(words) <= max_words:
        return text
    cut = " ".join(words[:max_words])
    whole = sentences(cut)[:-1]
    return " ".join(whole) if whole else f"{cut}…"


def joined(passages: Iterable[str]) -> str:
    """Bullets and headings often have no full stop, and would run into each other."""
    passages = [passage for passage in passages if passage]
    stopped = [passage + "." if passage[-1].isalnum() or passage[-1] in ")]}" else passage for passage in passages[:-1]]
    return " ".join(stopped + passages[-1:])
