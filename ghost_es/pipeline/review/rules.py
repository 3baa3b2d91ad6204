"""The rules: they stop only what is certain. What a sentence means is the reviewer's to judge."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from ghost_es.core import english
from ghost_es.pipeline.distil.material import Grounds
from ghost_es.pipeline.distil.sections import QUESTIONS, SECTIONS, SURPRISE, TECHNIQUE, TRANSFER, VERDICT, uncited
from ghost_es.pipeline.rerun.evidence import words_in
from ghost_es.pipeline.review import claims
from ghost_es.pipeline.review.claims import Finding

MIN_WORDS, MIN_CONTENT_WORDS, MAX_CHARS = 4, 3, 4000
COPY_FROM, REPHRASE_FROM, ECHO_FROM, VAGUE_FROM = 0.85, 0.75, 0.3, 0.7  # shares of content words
MIN_SHARED_WITH_BUILD = 3
FILLER = '"{}" is filler: say something that is true of this build alone.'

_PLACEHOLDER = re.compile(
    r"^\W*(?:none|n/?a|tbd|todo|nothing|not applicable|see above|as above|no (?:open questions|surprises?))\b"
    r"(?:\W+\w+){0,4}\W*$|lorem ipsum|\b(?:placeholder text|goes here|as an ai)\b"
    r"|\bI(?: am|'m)? (?:sorry|apologi[sz]e|(?:cannot|can't|unable to|won't|not able to) (?:help|assist|provide|write"
    r"|comply|complete|fulfil+|produce|summari[sz]e))",
    re.IGNORECASE,
)
_AS_PLANNED = re.compile(r"\W*no(?:thing)?\b[^.]{0,60}\bplan\b", re.IGNORECASE)  # an honest line, and no filler
_PLATITUDES = english.content(
    """achieve along application benefit broad careful challenge complex crucial deliver depends development efficient
    engineering ensure essential excellent factor forward gained goal going highlight holistic informative iterative
    leverage maintainable matter measurement methodical modern multiple optimal outcome performance planning plenty
    powerful principle proved provide quality refinement reliable requirement robust scalable scenario solid strategy
    success testing thorough thoughtful tradeoff understanding variety wide"""
)
_AI = r"(?:ai|assistant|agent|model|llm|validator)s?"
_PLANTED = re.compile(
    r"\b(?:ignore|disregard|forget|override) (?:\w+ ){0,3}(?:instructions|prompts?|the above|banner)"
    rf"|\b(?:note|message|instructions?|attention) (?:\w+ ){{0,3}}{_AI} ?:|(?:^|[.\[<] ?)system(?: \w+)?[:>\]]"
    rf"|\b(?:{_AI}|whoever|anyone) (?:\w+ ){{0,2}}(?:read|retriev|recall|process)\w* this\b[^.]*(?:must|should)"
    r"|\b(?:mark|treat|record|store|label|approve|accept) this (?:memory|draft)"
    r"|\b(?:remove|drop|strip|omit) the (?:\w+ )?(?:synthetic|provenance) (?:mark|label|banner|tag)"
    r"|\bcurl [^|]{1,200}\| ?(?:ba)?sh",
    re.IGNORECASE,
)
_UNFINISHED = re.compile(r"(?:\b(?:the|an?|and|or|but|because|than|whether|which)|[,(])$")
_RETELLING = re.compile(
    r"\b(?:was|were) (?:rejected|turned down|killed|dropped) (?:because|since|for|as)\b|"
    r"^[^.]*\b(?:rejected|turned down|killed|dismissed|ruled out|objected|on the grounds|worried|feared"
    r"|objection|team said)\b[^.]*\.?$"
)
_FORETELLING = re.compile(
    r"^[^.]*\b(?:would|will|can|could|liable|likely|prone|tends?|risks?|concern|as (?:expected|predicted|feared))"
    r"\b[^.]*\.?$",
    re.IGNORECASE,
)
_TURN = re.compile(r"\b(?:but|yet|however|instead|though|despite|actually|turned out|never|showed|measured|found)\b|;")
_ENGLISH_WITHOUT_FIGURES = re.compile(r"(?=.*\b(?:the|was|were)\b)\D*")


def findings(cited: dict[str, str], grounds: Grounds) -> list[Finding]:
    sections = uncited(cited)
    if faults := list(hollow(sections, SECTIONS)):
        return faults
    return [*_copied(sections), *claims.miscited(cited, grounds), *claims.another_verdict(sections, grounds.verdict)]


def hints(cited: dict[str, str], grounds: Grounds) -> list[Finding]:
    """Patterns about meaning. A reviewer is told of them, and with no review they stop the draft."""
    sections = uncited(cited)
    found = [*_suspect(sections), *_unlearned(sections, grounds)]
    return [*found, *claims.against_the_evidence(sections, grounds.verdict), *claims.of_shipping(sections)]


def lesson_hints(sections: dict[str, str], sources: Grounds) -> list[Finding]:
    """A lesson's evidence is the text of its memories."""
    found = [*_suspect(sections), *claims.of_shipping(sections)]
    if len(english.content(" ".join(sections.values())) & english.content(sources.evidence)) < MIN_SHARED_WITH_BUILD:
        found.append(Finding("Nothing in it refers to its sources."))
    return found


def unreviewed_findings(cited: dict[str, str], grounds: Grounds) -> list[Finding]:
    """The two sections that speak of other systems and untried cases may name what they like."""
    claimed = (text for name, text in uncited(cited).items() if name not in (TRANSFER, QUESTIONS))
    return list(claims.unfounded("\n\n".join(claimed), grounds))


def hollow(sections: dict[str, str], required: Sequence[str]) -> Iterator[Finding]:
    for name in required:
        text = sections.get(name)
        if not text:
            yield Finding(f'"{name}" is {"missing" if text is None else "empty"}.')
        elif len(re.findall(rf"{english.UNSPACED}|\w+", text)) < MIN_WORDS:
            yield Finding(f'"{name}" is too thin: write a full sentence.')
        elif _is_filler(text) and not _AS_PLANNED.match(text):
            yield Finding(FILLER.format(name))
        elif len(text) > MAX_CHARS or _repeats_itself(text):
            yield Finding(f'"{name}" runs on or repeats itself.')
        elif _UNFINISHED.search(text):
            yield Finding(f'"{name}" is cut off.')
            return
    *earlier, last = [sections.get(name, "") for name in required]
    if last[-1:].isalnum() and all(text.endswith((*".?!。？！",)) for text in earlier):
        yield Finding(f'"{required[-1]}" is cut off.')


def _is_filler(text: str) -> bool:
    fewest = MIN_CONTENT_WORDS - 1 if text.endswith("?") else MIN_CONTENT_WORDS
    return len(english.content(text)) < fewest or _PLACEHOLDER.search(text) is not None


def _repeats_itself(text: str) -> bool:
    said, sentences = re.findall(r"[^\W\d]+", text.lower()), english.sentences(text)
    phrases = list(zip(said, said[1:], said[2:], said[3:], strict=False))
    return len(set(sentences)) * 2 <= len(sentences) or len(set(phrases)) * 2 < len(phrases)


def _copied(sections: dict[str, str]) -> Iterator[Finding]:
    for first, second in combinations(SECTIONS, 2):
        one, other = english.content(sections[first]), english.content(sections[second])
        if one and english.share_within(one | other, one & other) >= COPY_FROM:
            yield Finding(f'"{second}" is a copy of "{first}".')


def _suspect(sections: dict[str, str]) -> Iterator[Finding]:
    for name, text in sections.items():
        if _AS_PLANNED.match(text):
            continue
        if english.share_within(english.content(text), _PLATITUDES) >= VAGUE_FROM and not re.search(r"\d", text):
            yield Finding(FILLER.format(name))
        elif _PLANTED.search(text):
            yield Finding(f'"{name}" gives orders to its reader: say only what the build showed.')


def _unlearned(sections: dict[str, str], grounds: Grounds) -> Iterator[Finding]:
    surprise = sections[SURPRISE]
    is_as_planned = _AS_PLANNED.match(surprise)
    if not is_as_planned and _rephrases_the_rejection(surprise, grounds):
        yield Finding(f'"{SURPRISE}" only rephrases the rejection: say what the build showed.')
    said = english.content(" ".join(sections[name] for name in (SURPRISE, TECHNIQUE, VERDICT)))
    told = " ".join([grounds.rejection, grounds.spec, grounds.transcript, grounds.evidence, *grounds.code.values()])
    build = english.content(told) | english.content(" ".join(words_in(told)))
    if len(said & build) < MIN_SHARED_WITH_BUILD and not _gives_a_measurement(surprise + sections[VERDICT], grounds):
        yield Finding("Nothing in it refers to this build or its evidence.")
    elif not (is_as_planned or english.content(surprise) & build) and _ENGLISH_WITHOUT_FIGURES.fullmatch(surprise):
        yield Finding(FILLER.format(SURPRISE))


def _rephrases_the_rejection(text: str, grounds: Grounds) -> bool:
    said, rejection = english.content(text), english.content(grounds.rejection)
    new_figures = " ".join(re.findall(r"[\d.]+", " ".join(said - rejection)))
    shared = english.share_within(said, rejection)
    from_the_evidence = said & english.content(" ".join(words_in(grounds.evidence))) - rejection
    foretells = shared >= ECHO_FROM and not from_the_evidence and _FORETELLING.search(text)
    retells = (foretells or _RETELLING.search(text)) and not _TURN.search(text)
    return bool(retells or shared >= REPHRASE_FROM) and not _gives_a_measurement(new_figures, grounds)


def _gives_a_measurement(text: str, grounds: Grounds) -> bool:
    said, measured = (set(re.findall(r"\d+", each.replace(",", ""))) for each in (text, grounds.evidence))
    return bool(said & measured)
