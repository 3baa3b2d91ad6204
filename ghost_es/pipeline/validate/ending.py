"""Whether a draft is true to how things ended: the verdict, and that the build never shipped."""

import re
from collections.abc import Iterator

from ghost_es import words
from ghost_es.events import Verdict
from ghost_es.pipeline.sections import VERDICT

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


def against_the_evidence(sections: dict[str, str], verdict: Verdict) -> Iterator[str]:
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


def claims_to_have_shipped(sections: dict[str, str]) -> Iterator[str]:
    for name, text in sections.items():
        for sentence in words.sentences(text):
            shipped = _SHIPPED.search(sentence)
            if shipped and not sentence.endswith("?") and not _DENIED.search(sentence[: shipped.end()][-60:]):
                yield f'"{name}" says "{shipped[0]}", but this build never shipped.'
