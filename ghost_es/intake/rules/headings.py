"""What headings and lead-ins mean. Each pattern must match a whole name: "Keep rejected ADRs" rejects nothing."""

import re
from functools import lru_cache

from ghost_es.intake.rules.model import Stance
from ghost_es.intake.text import any_of, plain

_ONE = r"(?:idea|alternative|option|approach|proposal|design|solution|suggestion|candidate|variant|choice|direction)"
_MANY = rf"(?:{_ONE}e?s|strategies|patterns|features|possibilities|names|spellings|syntaxes|paths|ways)"
_WEIGHED = r"(?:(?:that )?(?:we |were )?(?:considered|explored|evaluated|examined|discussed|investigated|compared))"
_DROPPED = r"(?:rejected|discarded|dismissed|abandoned|declined|killed|ruled out|not (?:chosen|taken|selected|adopted|pursued))"
_ABOUT = r"(?: (?:to|for|of|on|in|from) .+)?"

_STANCES: dict[Stance, re.Pattern[str]] = {
    "rejected": any_of(
        rf"(?:\w+ (?:and |or |but )?){{0,2}}{_DROPPED}(?: \w+){{0,3}} (?:{_MANY}|{_ONE}|syntax){_ABOUT}",
        rf"(?:\w+ ){{0,2}}(?:{_MANY}|alternative|roads?)(?: {_WEIGHED})?(?: and| but| we)?(?: why)? {_DROPPED}",
        rf"(?:(?:{_WEIGHED} (?:and|but)|what (?:we|was)|explicitly) )?{_DROPPED}",
        rf"why not (?:the )?(?:other {_MANY}|alternatives|others)",
    ),
    "mixed": any_of(
        r"(?:\w+ ){0,2}(?:rationale|drawbacks|trade ?offs|risks|art|discussion) (?:and )?alternatives(?: considered)?",
        r"alternatives and (?:\w+ )?\w+",
    ),
    "alternatives": any_of(
        rf"(?!no )(?:\w+ ){{0,2}}alternatives(?: {_WEIGHED})?{_ABOUT}",
        rf"(?:(?:an|considered) )?alternative(?: {_WEIGHED})?|also considered",
        rf"(?:\w+ )?alternat(?:e|ive) (?:(?:\w+ )?{_MANY}|{_ONE}|syntax|implementations?|apis?)(?: {_WEIGHED})?{_ABOUT}",
        rf"other (?:\w+ )?{_MANY} {_WEIGHED}|other (?:approaches|designs|proposals|solutions)",
    ),
    "options": any_of(
        rf"(?:\w+ ){{0,2}}(?:options|approaches|solutions|candidates)(?: {_WEIGHED}| analysis| comparison)?{_ABOUT}",
        rf"(?:\w+ )?{_MANY} {_WEIGHED}|{_WEIGHED}(?: {_MANY})?|pros (?:and )?cons of .+",
    ),
}

DECISION = re.compile(
    r"(?:(?:the|our|final|design|architecture|architectural) )?"
    r"(?:decision(?: outcome| made| and rationale)?|recommendation|conclusion|outcome|choice|winner|resolution"
    rf"|(?:chosen|selected|recommended|preferred)(?: {_ONE})?)"
)
PROPOSAL = re.compile(
    r"proposal|propos(?:ed|al) \w+|(?:the )?solution|detailed design|design(?: details)?|specification|decisions"
    r"|summary|abstract|introduction|what we re building|guide level explanation|approach"
)
PROBLEM = re.compile(
    r"(?:the )?problem(?: \w+)?|context(?: and .+)?|(?:\w+ and )?motivation(?: and .+)?|background|(?:research )?question"
)
SUMMARY = re.compile(r"summary|abstract|proposed solution|what we re building")
OVERVIEW = re.compile(r"summary|abstract|introduction|overview|what we re building|goals?|purpose|description")
RATIONALE = re.compile(r"rationale|reasoning|justification|why|why this (?:approach|option)")
AFTERWORD = re.compile(
    r"(?:\w+ )?(?:consequences|references|links|notes?|sources?|summary|comparison(?: \w+)*|matrix|trade ?offs?|risks?"
    r"|questions|acknowledge?ments?|criteria|drivers|history|conclusions?)|implementation(?: (?:notes?|details?|plan))?"
    r"|future (?:\w+ )?\w+|prior art|non goals|next steps|impact|evidence|see also|related(?: \w+)?|more information"
    r"|(?:accepted )?amendments?(?: .+)?|(?:evaluation|analysis)(?: of .+)?|infrastructure needed|updates?|migration"
)

# The fields of one option.
AGAINST = re.compile(
    r"(?:(?:key|main) )?(?:cons?|disadvantages?|drawbacks?|downsides?|weakness(?:es)?|problems?|issues?|concerns?|risks?"
    r"|limitations?|negatives?|against|objections?|refutations?|bad|trade ?offs?|challenges)"
)
WHY_IT_LOST = re.compile(
    rf"(?:(?:why|reasons?)(?: for| it was| was it| it s| it is| we| this was)? )?(?:{_DROPPED}|rejection|rejecting)"
    r"(?: because| reasons?| rationale| as| for)?|why not|why it lost|reasons? (?:for )?not \w+|kill reasons?"
)
REASON = re.compile(r"reasons?|rationale|why|reasoning|justification|because")
VERDICT = re.compile(
    r"(?:final )?(?:verdict|decision|status|outcome|result|conclusion|recommendation|assessment|evaluation|disposition)"
    r"|chosen|selected|why (?:chosen|selected) (?:or )?(?:rejected|not)"
)
IN_FAVOUR = re.compile(r"(?:key )?(?:pros?|advantages?|benefits?|strengths?|upsides?|positives?|good|neutral|for)")
DESCRIPTION = re.compile(
    r"description|sketch|summary|how(?: it works| it would work)?|what|approach|idea|overview|details"
)
SALVAGE = re.compile(r"salvaged?|salvageable|what to (?:salvage|keep)")
PARTICULARS = re.compile(
    r"(?:(?:estimated|implementation) )?(?:effort|complexity|cost)|examples?|best (?:when|for)|libraries(?: tools)?"
    r"|existing code to reuse|risk level|(?:rejection )?date|pros (?:and )?cons|notes?"
)
_FIELDS = (AGAINST, WHY_IT_LOST, REASON, VERDICT, IN_FAVOUR, DESCRIPTION, SALVAGE, PARTICULARS)

_NUMBERING = re.compile(r"^(?:appendix(?: [a-z](?= ))? |\d+ |[a-z] (?=\d)|[ivx]+ )+| optional$")


@lru_cache(maxsize=4096)
def name_of(label: str) -> str:
    """A heading or lead-in in lower case, without markup, numbering, emoji and punctuation."""
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"^\W*[a-zA-Z][.)] |\{#.*\}", "", plain(label)).lower()))
    return _NUMBERING.sub("", words)


@lru_cache(maxsize=4096)
def stance_of(label: str) -> Stance | None:
    for name in dict.fromkeys((name_of(label), name_of(re.sub(r"\([^()]*\)", "", label)))):
        for stance, pattern in _STANCES.items():
            if pattern.fullmatch(name):
                return stance
    return None


def means(pattern: re.Pattern[str], label: str) -> bool:
    return bool(label and pattern.fullmatch(name_of(label)))


def is_field(label: str) -> bool:
    return any(means(pattern, label) for pattern in _FIELDS)
