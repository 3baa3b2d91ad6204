"""The rules: they stop only what is certain. What a sentence means is the reviewer's to judge."""

from collections.abc import Iterator

from ghost_es.core import english
from ghost_es.pipeline.sections import QUESTIONS, SECTIONS, TRANSFER
from ghost_es.pipeline.validate.ending import against_the_evidence, another_verdict, claims_to_have_shipped
from ghost_es.pipeline.validate.figures import unfounded
from ghost_es.pipeline.validate.grounds import Finding, Grounds, cited_in, numbered, without_citations
from ghost_es.pipeline.validate.substance import MIN_SHARED_WITH_BUILD, copied, hollow, suspect, unlearned


def findings(cited: dict[str, str], grounds: Grounds) -> list[Finding]:
    sections = {name: without_citations(text) for name, text in cited.items()}
    if faults := [*map(Finding, hollow(sections, SECTIONS))]:
        return faults
    return [*map(Finding, copied(sections)), *_miscited(cited, grounds), *another_verdict(sections, grounds.verdict)]


def hints(cited: dict[str, str], grounds: Grounds) -> list[Finding]:
    """Patterns about meaning. A reviewer is told of them, and with no review they stop the draft."""
    sections = {name: without_citations(text) for name, text in cited.items()}
    return [
        *map(Finding, [*suspect(sections), *unlearned(sections, grounds)]),
        *against_the_evidence(sections, grounds.verdict),
        *claims_to_have_shipped(sections),
    ]


def lesson_findings(sections: dict[str, str]) -> list[Finding]:
    return [*map(Finding, hollow(sections, list(sections)))]


def lesson_hints(sections: dict[str, str], sources: Grounds) -> list[Finding]:
    """A lesson's evidence is the text of its memories."""
    found = [*map(Finding, suspect(sections)), *claims_to_have_shipped(sections)]
    if len(english.content(" ".join(sections.values())) & english.content(sources.evidence)) < MIN_SHARED_WITH_BUILD:
        found.append(Finding("Nothing in it refers to its sources."))
    return found


def unreviewed_findings(sections: dict[str, str], grounds: Grounds) -> list[Finding]:
    """The two sections that speak of other systems and untried cases may name what they like."""
    claims = (without_citations(text) for name, text in sections.items() if name not in (TRANSFER, QUESTIONS))
    return [*unfounded("\n\n".join(claims), grounds)]


def _miscited(sections: dict[str, str], grounds: Grounds) -> Iterator[Finding]:
    facts = {"E": len(numbered(grounds.evidence)), "C": len(grounds.code)}
    for sentence in english.sentences("\n\n".join(sections.values())):
        for label in [f"{kind}{n}" for kind in facts for n in cited_in(sentence, kind) if not 1 <= n <= facts[kind]][
            :1
        ]:
            yield Finding(f"It cites {label}, and there is no such fact.", sentence)
