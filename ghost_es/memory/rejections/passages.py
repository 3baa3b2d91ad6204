"""A text, cut into the passages that are scored, and what the plainest English says of each one's stance."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ghost_es.core import english
from ghost_es.intake.plans import proposing_lines

PASSAGE_CHARS = 500
LONG_FROM_CHARS = 1500
_URL = re.compile(r"https?://\S+")
_TRAILER = re.compile(r"(?im)^[\w-]{1,40}-(?:by|id):.*$|\(#\d+\)")
_BLOCK_END = re.compile(r"\n[ \t]*\n|\n(?=[ \t]*(?:[-*+]\s|\d+[.)]\s|[|#]))")
_MARKER = re.compile(r"^(?:[#*+>-]+|\d+[.)])\s+(?:\[[ xX]\] )?")
_PATH = re.compile(
    r"(?<![\w./@~*-])(?:[\w.@~*-]*/[\w./@*-]*(?:/|\.[a-z]{1,4})|[\w.*-]+\.(?:md|py|tsx?|jsx?|go|rs|java|sh|json|ya?ml))"
    r"(?::[\d-]+)?(?![\w/])"
)

_CLAUSE_END = re.compile(r"[;:] |\s[—–|-]+\s|, (?=(?:but|so|and|just|then|which|we|let's)\b)")
# From one of these to the end of its clause, a sentence tells of what is not done.
_NOT_DONE = re.compile(
    r"(?i)\b(?:instead of|rather than|(?:do|does|did|will|would|must|should|shall|is|are|am|was|were|let's|to) not"
    r"|(?:do|does|did|wo|is|are|should|must)n['’]t|never|no longer|no need|decided against)\b.*"
    r"|\bavoid(?:s|ing)?\b.*?(?= by |$)"
    r"|(?:^\W*|, )(?:no|not|neither|nor)\b(?!-).*"
)
_ASIDE = re.compile(r"\([^()]*\)")
_PURPOSE = re.compile(r"(?i)(?<=\w),? (?:because|so that|in order to|which (?:is|gives|makes|keeps|lets))\b.*")
_CONSEQUENCE = re.compile(r"(?i),? so \b.*|, (?:which|with|\w+ing)\b.*")
_FILLED_IN = re.compile(r"^\|| \| |^\*\*[^*]+(?:\*\*:|:\*\*)")
_DECLINED = re.compile(
    r"(?i)\b(?:(?:was|were|we|been|and|but|stays?|remains?) (?:\w+ly )?(?:rejected|ruled out|deferred)"
    r"|(?:is|are) (?:\w+ly )?(?:out[- ]of[- ]scope|ruled out|not (?:needed|used|added|planned|an option))"
    r"|(?:not|n't) (?:be )?(?:use|used|add|added|adding|do|doing|adopt)(?: (?:it|them|that|this))?\s*(?:[.;]|$))"
    r"|^\W*(?:this )?reverts? (?!to\b|back\b|\"revert)|\brejected\W*[:)]"
)
_VERBS = """accept add adopt allow always apply bind build bump bundle cache call change check compute convert copy
create define delegate deploy derive drop embed emit enable enforce expose extend extract fetch generate give go have
hold implement inject inline install introduce just keep let load maintain make merge migrate move offer parse pass
persist pin poll provide publish pull put query read rely remove render replace require return reuse rewrite route run
save send serve set ship show simply split start stop store support switch track treat turn use vendor wrap write"""
_ORDER = re.compile(
    r"(?i)(?:^|[:;,] |\b(?:then|also|now|first|next|finally) )\W*"
    rf"(?:(?:{'|'.join(_VERBS.split())}) |(?!(?:and|but|for|with|when|if|in|on|after|before|so|or|as|once)\b)"
    r"[a-z-]+(?<!s)(?<!ed)(?<!ing) (?:the|an?|each|every|all|our) )"
)
_INTENT = re.compile(
    r"(?i)\b(?:we|i|let['’]?s|will|should|shall|propos\w+|going to"
    r"|(?:the (?:plan|idea|approach|fix) is)|this (?:plan|phase|step|change|pr))\b"
)


class Passage(NamedTuple):
    text: str
    paragraph: str  # what a judge reads: the next sentence may be the one that says no
    said: str  # what is scored
    words: set[str]
    proposed: set[str]  # its words, but for those that say what is not done


def is_long(proposal: str, document: Path | None) -> bool:
    """A few lines that are added to a long document are read as the rest of it would be."""
    with suppress(OSError):
        if document and document.stat().st_size >= LONG_FROM_CHARS:
            return True
    return len(proposal) >= LONG_FROM_CHARS


def without_urls(text: str) -> str:
    return " ".join(_URL.sub("", text).split())


def passages_of(proposal: str, *, long: bool) -> list[Passage]:
    """Each sentence that can propose anything. In a long text its main clause too, and in a short one its paragraph."""
    found: dict[str, Passage] = {}
    prose = "\n".join(proposing_lines(proposal.encode(errors="replace").decode()))  # a passage goes into JSON
    for block in _BLOCK_END.split(re.sub(r"(?m)^(#+ .*)$", r"\1\n", _TRAILER.sub("", prose))):
        for sentences in _runs(english.sentences(_MARKER.sub("", without_urls(block)))):
            paragraph = " ".join(sentences)
            for text in sentences if long else (paragraph, *sentences):
                whole = _PATH.sub("", text) if long else text
                for said in (whole, main_clause(whole)) if long else (whole,):
                    if said not in found and (words := english.content(said)):
                        found[said] = Passage(text, paragraph, said, words, english.content(what_is_done(said)))
    return list(found.values())


def _runs(sentences: list[str]) -> Iterator[list[str]]:
    """As many at a time as fit in a passage."""
    run: list[str] = []
    for part in (each[at : at + PASSAGE_CHARS] for each in sentences for at in range(0, len(each), PASSAGE_CHARS)):
        if run and sum(map(len, run)) + len(run) + len(part) > PASSAGE_CHARS:
            yield run
            run = []
        run.append(part)
    if run:
        yield run


def what_is_done(text: str) -> str:
    sentences = (each for each in english.sentences(text.replace("*", "")) if not _DECLINED.search(each))
    with_asides_done = (_ASIDE.sub(lambda aside: _NOT_DONE.sub("", aside[0]), each) for each in sentences)
    clauses = (clause for sentence in with_asides_done for clause in _CLAUSE_END.split(sentence))
    return " ".join(_NOT_DONE.sub("", _PURPOSE.sub("", clause)) for clause in clauses)


def proposes(sentence: str) -> bool:
    """An order or an intention, as against a description, a heading, a form's field or a row of a table."""
    plain = sentence.replace("*", "")
    return not _FILLED_IN.search(sentence) and bool(_ORDER.search(plain) or _INTENT.search(plain))


def main_clause(sentence: str) -> str:
    """Without the consequences that follow it, which make it less like the idea that it proposes."""
    return _CONSEQUENCE.sub("", sentence)


def is_to_refrain(title: str) -> bool:
    """An idea such as "No retries" is proposed by saying what is not done."""
    return not english.content(what_is_done(title))
