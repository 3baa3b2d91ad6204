"""Stage 5: is there a true memory in this draft? Each finding tells the distiller what to mend."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from ghost_es import words
from ghost_es.events import Verdict
from ghost_es.pipeline.evidence import remarks
from ghost_es.pipeline.sections import QUESTIONS, SECTIONS, SHAPE, SURPRISE, TECHNIQUE, TRANSFER, VERDICT
from ghost_es.pipeline.validate.direction import Directions
from ghost_es.pipeline.validate.figures import Figures
from ghost_es.pipeline.validate.grounds import Grounds, cited_in, without_citations
from ghost_es.pipeline.validate.names import Names

MIN_WORDS, MIN_CONTENT_WORDS, MAX_CHARS = 4, 3, 4000
COPY_FROM, REPHRASE_FROM = 0.85, 0.75  # shares of content words
MIN_SHARED_WITH_BUILD = 3

_PLACEHOLDER = re.compile(
    r"^\W*(?:none|n/?a|tbd|todo|nothing|not applicable|see above|as above|no (?:open questions|surprises?))\b"
    r"(?:\W+\w+){0,4}\W*$|lorem ipsum|\b(?:placeholder text|goes here|as an ai)\b",
    re.IGNORECASE,
)
_NOT_A_CLAIM = re.compile(
    r"\?|\b(?:would|could|might|whether|if|untested|not (?:been )?(?:test|tri|measur)\w*)\b", re.I
)
_RETELLING = re.compile(
    r"^[^.]*\b(?:rejected|turned down|killed|dismissed|ruled out|objected|on the grounds|worried|feared|objection)"
    r"\b[^.]*\.?$"
)
_TURN = re.compile(r"\b(?:but|yet|however|instead|though|despite|actually|turned out|never|showed|measured|found)\b|;")
_SHIPPED = re.compile(
    r"\b(?:(?:we|i|team|was|were|been|is|are|it|this|has|have) (?:(?:now|then|later|since|already|\w+ly) )?"
    r"(?:shipped|went live|rolled (?:it |this )?out|(?:deployed|released|merged) (?:it |this )?(?:to|in|into) "
    r"(?:prod|main|master|users|customers))"
    r"|(?:shipped|deployed|released|rolled out) (?:\w+ )?to (?:production|users|customers)"
    r"|(?:went out|landed|shipped|included) (?:in|with) (?:\w+ ){0,3}release"
    r"|serv(?:es|ing) (?:\w+ )?(?:live|production)"
    r"|(?:(?:is|runs|running|live) (?:\w+ )?|(?:now|currently) [^.,;]{0,60})in production"
    r"|our (?:users|customers) (?:now|love))",
    re.IGNORECASE,
)
_DENIED = re.compile(r"\b(?:never|not|nothing|no|none|without|instead|chosen|had|if|would|could)\b|n't", re.IGNORECASE)
_THE_REJECTION = r"(?:rejection|kill|claim|objection|team)"
_STATED_VERDICT = re.compile(
    r"(?:^\W*|\bverdict\W+(?:(?:is|was)\W+)?)(confirmed|refuted|mixed|inconclusive)\b"
    rf"|\b{_THE_REJECTION} (?:is|was|has been) (?:\w+ly )?(?<!partly )(?<!partially )"
    r"(confirmed|refuted|right|wrong|correct|mistaken|upheld|overturned|disproved)\b"
    r"(?! (?:about|at|for|only|that|in|on|to worry))"
    rf"|(?<!not )(?<!nor )(?<!neither )\b(confirm|refute)s? the {_THE_REJECTION}",
    re.IGNORECASE,
)
_MEANING = dict.fromkeys(("right", "correct", "upheld", "confirm"), "confirmed") | dict.fromkeys(
    ("wrong", "mistaken", "overturned", "disproved", "refute"), "refuted"
)


def findings(cited: dict[str, str], grounds: Grounds) -> list[str]:
    sections = {name: without_citations(text) for name, text in cited.items()}
    if faults := [*_hollow(sections, SECTIONS)]:
        return faults
    figures = Figures(
        evidence=grounds.evidence,
        elsewhere=f"{grounds.transcript} {grounds.computed}",
        rejection=grounds.rejection,
        code="\n".join(grounds.code.values()),
    )
    return [
        *_copied(sections),
        *_unlearned(sections, grounds, figures),
        *_invented(sections, figures),
        *_miscited(cited, grounds),
        *_ungrounded(sections, grounds, figures),
        *_against_the_evidence(sections, grounds.verdict),
        *_claims_to_have_shipped(sections),
    ]


def lesson_findings(sections: dict[str, str], sources: Grounds) -> list[str]:
    """A lesson's evidence is the text of its memories."""
    if faults := [*_hollow(sections, list(sections))]:
        return faults
    faults = [
        *_invented(sections, Figures(evidence=sources.evidence, elsewhere="")),
        *_claims_to_have_shipped(sections),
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


def _hollow(sections: dict[str, str], required: Sequence[str]) -> Iterator[str]:
    for name in required:
        text = sections.get(name)
        if not text:
            yield f'"{name}" is {"missing" if text is None else "empty"}.'
        elif len(re.findall(r"[\u3040-\u9fff]|\w+", text)) < MIN_WORDS:
            yield f'"{name}" is too thin: write a full sentence.'
        elif _PLACEHOLDER.search(text) or len(words.content(text)) < MIN_CONTENT_WORDS - text.endswith("?"):
            yield f'"{name}" is filler: say something that is true of this build alone.'
        elif len(text) > MAX_CHARS or _repeats_itself(text):
            yield f'"{name}" runs on or repeats itself.'
    *earlier, last = [sections.get(name, "") for name in required]
    if last[-1:].isalnum() and all(text.endswith((".", "?", "!")) for text in earlier):
        yield f'"{required[-1]}" is cut off.'


def _repeats_itself(text: str) -> bool:
    said, sentences = re.findall(r"[^\W\d]+", text.lower()), words.sentences(text)
    phrases = list(zip(said, said[1:], said[2:], said[3:], strict=False))
    return len(set(sentences)) * 2 <= len(sentences) or len(set(phrases)) * 2 < len(phrases)


def _copied(sections: dict[str, str]) -> Iterator[str]:
    for first, second in combinations(SECTIONS, 2):
        one, other = words.content(sections[first]), words.content(sections[second])
        if words.share_within(one | other, one & other) >= COPY_FROM:
            yield f'"{second}" is a copy of "{first}".'


def _unlearned(sections: dict[str, str], grounds: Grounds, figures: Figures) -> Iterator[str]:
    surprise, rejection = words.content(sections[SURPRISE]), words.content(grounds.rejection)
    new_figures = " ".join(re.findall(r"[\d.]+", " ".join(surprise - rejection)))
    retells = _RETELLING.search(sections[SURPRISE]) and not _TURN.search(sections[SURPRISE])
    if (retells or words.share_within(surprise, rejection) >= REPHRASE_FROM) and not figures.measured_in(new_figures):
        yield f'"{SURPRISE}" only rephrases the rejection: say what the build showed.'
    said = words.content(" ".join(sections[name] for name in (SURPRISE, TECHNIQUE, VERDICT)))
    build = words.content(f"{grounds.rejection} {grounds.spec} {grounds.transcript} {grounds.evidence}")
    build |= words.content(" ".join(grounds.code.values()))
    if len(said & build) < MIN_SHARED_WITH_BUILD and not figures.measured_in(sections[SURPRISE] + sections[VERDICT]):
        yield "Nothing in it refers to this build or its evidence."


def _invented(sections: dict[str, str], figures: Figures) -> Iterator[str]:
    for name, text in sections.items():
        claims = (s for s in words.sentences(text) if name not in (TRANSFER, QUESTIONS) or not _NOT_A_CLAIM.search(s))
        if invented := [figure for sentence in claims for figure in figures.invented_in(sentence)]:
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


def _against_the_evidence(sections: dict[str, str], verdict: Verdict) -> Iterator[str]:
    firm = (found for found in _STATED_VERDICT.finditer(sections[VERDICT]) if not _is_hedged(found))
    stated = [found[found.lastindex or 0].lower() for found in firm]
    stated = [_MEANING.get(word, word) for word in stated]
    in_two_minds = verdict == "mixed" and {"confirmed", "refuted"} <= set(stated)
    if stated and stated[0] != verdict and not in_two_minds:
        yield f'"{VERDICT}" says {stated[0]}, but the evidence says {verdict}.'


def _is_hedged(found: re.Match[str]) -> bool:
    lead_in = re.split(r"[.;:]", found.string[: found.start()])[-1]
    return (
        re.search(r"\b(?:not|neither|cannot|can't|whether|if|either|too \w+ to|enough to)\b", lead_in, re.I) is not None
    )


def _claims_to_have_shipped(sections: dict[str, str]) -> Iterator[str]:
    for name, text in sections.items():
        for sentence in words.sentences(text):
            shipped = _SHIPPED.search(sentence)
            if shipped and not sentence.endswith("?") and not _DENIED.search(sentence[: shipped.end()][-60:]):
                yield f'"{name}" says "{shipped[0]}", but this build never shipped.'
