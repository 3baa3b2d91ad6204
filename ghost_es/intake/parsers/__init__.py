"""One parser for each format. All give the same tree."""

from ghost_es.intake.parsers import asciidoc, markdown, plain_text, rst
from ghost_es.intake.tree import Node


def parse(text: str, suffix: str) -> Node:
    match suffix:
        case ".md" | ".markdown" | ".mdx":
            return markdown.parse(text)
        case ".rst":
            return rst.parse(text)
        case ".adoc" | ".asciidoc":
            return markdown.parse(asciidoc.to_markdown(text))
        case _:
            return markdown.parse(plain_text.to_markdown(text))
