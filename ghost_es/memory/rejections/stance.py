"""What the plainest English says of a sentence's stance: whether it proposes, and what it says is not done."""

import re

from ghost_es.core import english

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
