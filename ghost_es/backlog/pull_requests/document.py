"""A pull request as a digest of one idea. Its own words are only ever one line of YAML, or inside a fence."""

import hashlib
import re
import sys
from collections.abc import Iterator, Sequence
from datetime import datetime

import yaml

from ghost_es.core.text import count, keep_ends, one_line, printable, quoted, redact, size
from ghost_es.intake.imported import MAX_DIFF_BYTES, NAME_FIELD, TRUST_FIELD
from ghost_es.intake.rules.digest import SCHEMA
from ghost_es.ports.forge import PullRequest, Remark

MAX_REMARKS, MAX_REMARK_CHARS, MAX_DESCRIPTION_CHARS = 100, 8000, 30_000  # so it is never too large to be read
MAX_REASONS, MAX_REASON_CHARS, MAX_SKETCH_CHARS = 5, 1200, 2500

_CHECKSUM = re.compile(r"^checksum: (\w+)\n", re.MULTILINE)
# A template's hidden advice, headings and tick boxes, quotes of what somebody else said, and pictures.
_NOT_PROSE = re.compile(
    r"<!--(?s:.*?)(?:-->|\Z)|^[ \t]*(?:#{1,6} |[-*] \[[ xX]\]|>).*|!\[[^\[\]]*\]\([^()]*\)", re.MULTILINE
)


def reasons_in(remarks: Sequence[Remark], rejected_at: datetime) -> list[str]:
    """What was said nearest to the closing comes first, and remarks on single lines last."""
    likeliest = sorted(remarks, key=lambda remark: (bool(remark.path), abs(remark.at - rejected_at)))
    said = (_prose(remark.text, MAX_REASON_CHARS) for remark in likeliest)
    return [words for words in said if re.search(r"\w", words)][:MAX_REASONS]


def compose(repository: str, pull: PullRequest, remarks: Sequence[Remark], reasons: list[str], diff: str) -> str:
    assert pull.rejected_at
    title = one_line(_safe(pull.title))
    idea = {
        "id": f"#{pull.number}",
        "title": title,
        "verdict": "kill",
        "sketch": _prose(pull.description, MAX_SKETCH_CHARS) or title,
        "refutations": reasons,
    }
    fields = {
        "schema": SCHEMA,
        NAME_FIELD: f"{repository}#{pull.number}",
        TRUST_FIELD: "stranger" if pull.is_a_strangers else "maintainer",
        "link": one_line(_safe(pull.link)),
        "date": pull.rejected_at.date(),
        "approaches": [idea],
    }
    front_matter = yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=sys.maxsize)
    body = "\n\n".join(_body(pull, remarks, has_diff=bool(diff)))
    checksum = _checksum(f"---\n{front_matter}---\n\n{body}\n", diff)
    return f"---\n{front_matter}checksum: {checksum}\n---\n\n{body}\n"


def is_as_imported(text: str, diff: str) -> bool:
    stated = _CHECKSUM.search(text)
    return stated is not None and stated[1] == _checksum(_CHECKSUM.sub("", text, count=1), diff)


def _checksum(text: str, diff: str) -> str:
    """Whatever git has made of the line ends."""
    return hashlib.sha256("\n".join(f"{text}\0{diff}".splitlines()).encode()).hexdigest()[:16]


def _body(pull: PullRequest, remarks: Sequence[Remark], *, has_diff: bool) -> Iterator[str]:
    yield f"# Pull request {pull.number}: {_inline(pull.title)}"
    yield f"## What {_inline(pull.author)} proposed"
    yield quoted(keep_ends(_safe(pull.description), MAX_DESCRIPTION_CHARS).strip() or "(no description)")
    yield "## What the maintainers said"
    if earlier := remarks[:-MAX_REMARKS]:
        yield f"Left out: {count(len(earlier), 'earlier remark')}."
    for remark in remarks[-MAX_REMARKS:]:
        about = f", about {_inline(remark.path)}" if remark.path else ""
        yield f"{_inline(remark.author)}, on {remark.at.date()}{about}:"
        yield quoted(keep_ends(_safe(remark.text), MAX_REMARK_CHARS))
    yield "## What came of it"
    no_diff = f"Its diff is not kept: it is empty, over {size(MAX_DIFF_BYTES)}, or could not be had."
    yield f"It was closed without being merged. {'Its diff is beside this file.' if has_diff else no_diff}"


def _safe(text: str) -> str:
    """Intake drops byte order marks, so one could hide a secret or a fence until then."""
    return redact(printable(text.replace("\ufeff", "")))


def _prose(text: str, limit: int) -> str:
    return one_line(_NOT_PROSE.sub("", _safe(text)), limit)


def _inline(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&~#]", r"\\\g<0>", one_line(_safe(text)))
