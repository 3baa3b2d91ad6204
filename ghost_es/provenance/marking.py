"""A memory's file: written with a mark on every line and a seal, and read back."""

import hashlib
import json
import re
import textwrap
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress

from ghost_es.core.config import fingerprint
from ghost_es.core.english import CODE_SPAN, opening_words, sentences
from ghost_es.core.marks import BANNER, MARK, body_of, is_marked, without_marks
from ghost_es.core.secrets import redact_json
from ghost_es.core.text import one_line, printable, redact

WIDTH, MIN_LAST_LINE_CHARS = 120, 20
PROBLEM = "The problem:"  # opens a paragraph under the title
TAKEAWAY = "Takeaway:"  # and so does this, the first
TABLE_ROW = re.compile(r"\| (.*) \| (E\d+|Line) \|")  # a measurement and its line of evidence, or the table's head
MOCK_TITLE = "Provenance gate mock"
SEALED_FACTS = ("key", "run", "sources", "verdict", "evidence_level", "reviewed", "control", "body_sha256")
# Rendered, these would hide a mark or fetch something.
_ACTIVE_MARKUP = re.compile(r"(`[^`]*`)|\\*(<(?=[A-Za-z/!?])|(?<=!)\[)")
_FRONT_MATTER = re.compile(r"\ufeff?---\n(.*?\n)---\n\s*", re.DOTALL)


def file_name(title: str, run: str) -> str:
    ascii_title = unicodedata.normalize("NFKD", _safe(title)).encode("ascii", "ignore").decode()
    slug = "-".join(re.findall(r"[a-z0-9]+", ascii_title.lower()))[:48].strip("-")
    return f"ghost--{slug or 'idea'}-{run}.md"


def render(title: str, facts: Mapping[str, object], lead: str, sections: Mapping[str, str]) -> str:
    header = {
        "title": _heading("", title).strip(),
        "layer": "synthetic",
        "counterfactual": True,
        "shipped": False,
        **redact_json(dict(facts)),
    }
    blocks = [_heading("#", title), *_paragraphs(lead)]
    for name, text in sections.items():
        blocks += [_heading("##", name), *_paragraphs(text)]
    front = "".join(f"{line}  # {MARK}\n" for key, value in header.items() for line in _as_yaml(key, value))
    return f"---\n{printable(front)}---\n" + "\n\n".join([BANNER, *blocks, BANNER]) + "\n"


def sealed(memory: str) -> str:
    hashes = {"body_sha256": body_sha256(memory)}
    hashes["seal"] = _seal_of(front_matter(memory) | hashes)
    lines = "".join(f'\n{name}: "{value}"  # {MARK}' for name, value in hashes.items())
    return memory.replace("\n---\n", f"{lines}\n---\n", 1)


def front_matter(memory: str) -> dict[str, object]:
    """A store may requote it, add to it, or put a block of its own in front."""
    import yaml

    facts: dict[str, object] = {}
    at = 0
    while block := _FRONT_MATTER.match(memory, at):
        at = block.end()
        with suppress(yaml.YAMLError, TypeError, ValueError, RecursionError):
            facts |= yaml.safe_load(block[1])
    return facts


def sections_of(memory: str) -> dict[str, str]:
    """By heading, as plain text. The title's heading comes first."""
    parts = re.split(r"^#{1,2} +(.*)\n?", without_marks(body_of(memory)), flags=re.MULTILINE)
    return {heading.strip(): " ".join(text.split()) for heading, text in zip(parts[1::2], parts[2::2], strict=True)}


def takeaway_of(memory: str) -> str:
    """As plain text. An older memory, or a lesson, has none, and the start of its first section stands in."""
    if found := re.search(rf"(?m)^ ?{TAKEAWAY}(.*?)\n\s*\n", without_marks(body_of(memory)), re.DOTALL):
        return " ".join(found[1].split())
    return opening_words("".join([*sections_of(memory).values()][1:2]), 50)


def body_sha256(memory: str) -> str:
    return hashlib.sha256(body_of(memory).encode(errors="replace")).hexdigest()


def lost_marks(memory: str) -> Iterator[str]:
    lines = [line for line in body_of(memory).splitlines() if line.strip()]
    if lines[:1] != [BANNER] or lines[-1:] != [BANNER]:
        yield "it has lost a banner"
    if bare := [line for line in lines if line != BANNER and not is_marked(line)]:
        yield f"it has lost the marks of {len(bare)} of its lines"


def is_broken(facts: Mapping[str, object]) -> bool:
    """An earlier release wrote neither hash."""
    return ("seal" in facts or "body_sha256" in facts) and facts.get("seal") != _seal_of(facts)


def _seal_of(facts: Mapping[str, object]) -> str:
    return fingerprint([str(facts.get(name)) for name in SEALED_FACTS])


def _as_yaml(key: str, value: object) -> list[str]:
    """JSON is valid YAML, and leaves no way for a value to become a key. A list's lines stay short."""
    if value and isinstance(value, list):
        return [f"{key}:", *(f"  - {json.dumps(item, ensure_ascii=False)}" for item in value)]
    return [f"{key}: {json.dumps(value, ensure_ascii=False)}"]


def _safe(text: str) -> str:
    """Before the text is cut or wrapped, which would part a secret from what gives it away."""
    return redact(printable(text))


def _heading(level: str, text: str) -> str:
    first, *rest = _wrapped(one_line(_safe(text)), WIDTH - 4) or [""]
    return f"{level} {MARK} {first}{'…' if rest else ''}".rstrip()


def _paragraphs(text: str) -> Iterator[str]:
    for paragraph in re.split(r"\n\s*\n", _safe(without_marks(printable(text)))):
        if lines := [f"{MARK} {line}" for sentence in sentences(paragraph) for line in _evenly_wrapped(sentence)]:
            yield "\n".join(lines)


def _evenly_wrapped(sentence: str) -> list[str]:
    """In as few lines as it takes, and with no stub of a last line."""
    lines = _wrapped(sentence, WIDTH)
    for width in range(WIDTH - 5, WIDTH - 31, -5):
        narrower = _wrapped(sentence, width) if len(lines) > 1 and len(lines[-1]) < MIN_LAST_LINE_CHARS else []
        if len(narrower) != len(lines) or " ".join(narrower) != " ".join(lines):
            break
        lines = narrower
    return lines


def _wrapped(sentence: str, width: int) -> list[str]:
    """Never inside a code span: one that is too long for a line is made into several."""
    inert = _ACTIVE_MARKUP.sub(lambda found: found[1] or f"\\{found[2]}", sentence)
    # Narrower in scripts that take more bytes, and so more of a splitter's tokens, for each character.
    room = max((width - len(MARK) - 1) * len(inert) // max(len(inert.encode(errors="replace")), 1), 12)

    def unbreakable(span: re.Match[str]) -> str:
        pieces = textwrap.wrap(span[0][1:-1], room - 6, break_on_hyphens=False)
        return " ".join(f"`{piece}`".replace(" ", "\0") for piece in pieces)

    lines = textwrap.wrap(CODE_SPAN.sub(unbreakable, inert), room, break_on_hyphens=False)
    return [line.replace("\0", " ") for line in lines]
