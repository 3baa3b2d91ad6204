"""Stage 5: is there a true memory in this draft? Each finding tells the distiller what to mend."""

import re
from collections.abc import Iterator

from ghost_es import words
from ghost_es.pipeline.evidence import remarks
from ghost_es.pipeline.sections import QUESTIONS, SECTIONS, SHAPE, SURPRISE, TECHNIQUE, TRANSFER, VERDICT
from ghost_es.pipeline.validate.direction import Directions
from ghost_es.pipeline.validate.ending import against_the_evidence, claims_to_have_shipped
from ghost_es.pipeline.validate.figures import Figures
from ghost_es.pipeline.validate.grounds import Grounds, cited_in, without_citations
from ghost_es.pipeline.validate.names import Names
from ghost_es.pipeline.validate.substance import MIN_SHARED_WITH_BUILD, copied, hollow, unlearned

_NOT_A_CLAIM = re.compile(
    r"\?|\b(?:would|could|might|whether|if|untested|not (?:been )?(?:test|tri|measur)\w*)\b", re.I
)


def findings(cited: dict[str, str], grounds: Grounds) -> list[str]:
    sections = {name: without_citations(text) for name, text in cited.items()}
    if faults := [*hollow(sections, SECTIONS)]:
        return faults
    figures = Figures(
        evidence=grounds.evidence,
        elsewhere=f"{grounds.transcript} {grounds.computed}",
        rejection=grounds.rejection,
        code="\n".join(grounds.code.values()),
    )
    return [
        *copied(sections),
        *unlearned(sections, grounds, figures),
        *_invented(sections, figures),
        *_miscited(cited, grounds),
        *_ungrounded(sections, grounds, figures),
        *against_the_evidence(sections, grounds.verdict),
        *claims_to_have_shipped(sections),
    ]


def lesson_findings(sections: dict[str, str], sources: Grounds) -> list[str]:
    """A lesson's evidence is the text of its memories."""
    if faults := [*hollow(sections, list(sections))]:
        return faults
    faults = [
        *_invented(sections, Figures(evidence=sources.evidence, elsewhere="")),
        *claims_to_have_shipped(sections),
    ]
    names, directions = Names(sources), Directions(sources.evidence)
    for sentence in words.sentences("\n\n".join(sections.values())):
        faults += [
            f"It names {name}, which no source does." for name in names.missing_from(sentence, about_the_code=True)
        ]
        faults += [f"It says {clash}." for clash in directions.contradicted_in(sentence)]
    if len(words.content(" ".join(sections.values())) & words.content(sources.evidence)) < MIN_SHARED_WITH_BUILD:
        faults.append("Nothing in it refers to its sources.")
    return faults


def _invented(sections: dict[str, str], figures: Figures) -> Iterator[str]:
    for name, text in sections.items():
        claims = (s for s in words.sentences(text) if name not in (TRANSFER, QUESTIONS) or not _NOT_A_CLAIM.search(s))
        about_the_code = name in (TECHNIQUE, SHAPE, QUESTIONS)
        if invented := [n for sentence in claims for n in figures.invented_in(sentence, about_the_code=about_the_code)]:
            yield f'"{name}" gives {", ".join(invented[:3])}, which is not in the evidence.'


def _miscited(sections: dict[str, str], grounds: Grounds) -> Iterator[str]:
    facts = grounds.evidence_facts() | grounds.code_facts()
    for name, text in sections.items():
        for sentence in words.sentences(text):
            labels = cited_in(sentence)
            if unknown := [label for label in labels if label not in facts]:
                yield f'"{name}" cites {unknown[0]}, and there is no such fact.'
            elif labels:
                figures = Figures(evidence="\n".join(facts[label] for label in labels), elsewhere="")
                plain = without_citations(sentence)
                if (absent := [*figures.invented_in(plain)]) and len(absent) == len([*figures.claimed_in(plain)]):
                    yield f'"{name}" cites {", ".join(labels)} for {absent[0]}, which is not there.'


def _ungrounded(sections: dict[str, str], grounds: Grounds, figures: Figures) -> Iterator[str]:
    names, directions = Names(grounds), Directions(grounds.evidence)
    computed = " ".join([*remarks("because", grounds.evidence), *remarks("finding", grounds.evidence)]).lower()
    for name in (SURPRISE, TECHNIQUE, VERDICT, SHAPE):
        for sentence in words.sentences(sections[name]):
            if sentence.lower().split(": ", 1)[-1] in computed:
                continue  # the experiment's own words
            for missing in names.missing_from(sentence, about_the_code=name in (TECHNIQUE, SHAPE)):
                yield f'"{name}" names {missing}, which is not in the build.'
            if name in (SURPRISE, VERDICT):
                yield from (f'"{name}" says {clash}.' for clash in directions.contradicted_in(sentence))
                for figure, reading in figures.misattributed_in(sentence):
                    yield f'"{name}" gives {figure} for the wrong thing: it is {" ".join(sorted(reading.labels))}.'
