"""What headings and lead-ins mean. Each pattern must match a whole name: "Keep rejected ADRs" rejects nothing."""

import re
from functools import lru_cache

from ghost_es.intake.rules import Stance
from ghost_es.intake.text import any_of, plain

_ONE = r"(?:idea|alternative|option|approach|proposal|design|solution|suggestion|candidate|variant|choice|direction)"
_MANY = rf"(?:{_ONE}e?s|strategies|patterns|features|possibilities|names|spellings|syntaxes|paths|ways)"
_WEIGHED = r"(?:(?:that )?(?:we |were )?(?:considered|explored|evaluated|examined|discussed|investigated|compared))"
_DROPPED = (
    r"(?:rejected|discarded|dismissed|abandoned|declined|killed|ruled out"
    r"|not (?:chosen|taken|selected|adopted|pursued))"
)
_ABOUT = r"(?: (?:to|for|of|on|in|from) .+)?"

_STANCES: dict[Stance, re.Pattern[str]] = {
    "rejected": any_of(
        rf"(?:\w+ (?:and |or |but )?){{0,2}}{_DROPPED}(?: \w+){{0,3}} (?:{_MANY}|{_ONE}|syntax){_ABOUT}",
        rf"(?:\w+ ){{0,2}}(?:{_MANY}|alternative|roads?)(?: {_WEIGHED})?(?: and| but| we)?(?: why)? {_DROPPED}",
        rf"(?:(?:{_WEIGHED} (?:and|but)|what (?:we|was)|explicitly) )?{_DROPPED}",
        rf"(?:\w+ ){{1,3}}{_WEIGHED} (?:and|but) {_DROPPED}|(?:failed|unsuccessful) (?:{_MANY}|attempts)|dead ends",
        rf"why not (?:the )?(?:other {_MANY}|alternatives)",
    ),
    "alternatives": any_of(
        rf"(?!no |missing )(?:\w+ ){{0,2}}alternatives(?: {_WEIGHED})?{_ABOUT}",
        rf"(?:(?:an|considered) )?alternative(?: {_WEIGHED})?|also considered",
        rf"(?:\w+ )?alternat(?:e|ive) (?:(?:\w+ )?{_MANY}|{_ONE}|syntax|implementations?|apis?)"
        rf"(?: {_WEIGHED})?{_ABOUT}",
        r"what other designs have been considered.*",
        rf"other (?:\w+ )?{_MANY} {_WEIGHED}|other (?:approaches|designs|proposals|solutions)",
        rf"(?:alternat(?:e|ive)|other|earlier|previous) attempts|alternates {_WEIGHED}(?: \w+)?",
    ),
    "options": any_of(
        rf"(?!chosen|selected)(?:\w+ ){{0,2}}(?:options|approaches|solutions|candidates)"
        rf"(?: {_WEIGHED}| analysis| comparison)?{_ABOUT}",
        rf"(?:\w+ )?{_MANY} {_WEIGHED}|{_WEIGHED}(?: {_MANY})?|pros (?:and )?cons of .+",
        r"(?:we (?:have|had|considered)|there (?:are|were)) (?:\w+ ){1,2}(?:options|approaches)",
    ),
}

DECISION = re.compile(
    r"(?:(?:the|our|key|final|design|architecture|architectural) )?"
    r"(?:decision(?: outcome| made| and rationale)?|recommendation|conclusion|outcome|choice|winner"
    rf"|(?:chosen|selected|recommended|preferred)(?: {_ONE}e?s?)?)"
)
# Heeded only where nothing is plainly called the decision.
SETTLEMENT = any_of(
    r"(?!open|pending|deferred|related|future|prior|previous|earlier|past|other|unresolved)(?:\w+ ){0,2}"
    r"(?:decisions?|verdict|recommendations?|conclusions?|agreement|consensus)"
    r"(?: (?:made|taken|reached|summary|record|log|and \w+|we \w+))?|(?:outcome|result|decision)s? (?:of|from) .+",
    rf"(?:agreed|adopted|accepted|approved|final|chosen|selected) (?:{_ONE}|plan|path|outcome)",
    r"what (?:we|was) (?:\w+ )?(?:decided|chose|chosen|agreed|picked)(?: on)?|(?:the )?(?:way|path) forward"
    r"|(?:final )?resolution|decided|agreed|where we landed",
)
PLAN = any_of(
    rf"(?:the|our|new|final) (?:{_ONE}|plan|change|fix)s?|(?:the )?(?:proposed|suggested|planned|intended) \w+",
    r"solution|proposal|plan|approach|design|fix|(?:what|how) we (?:will|ll|are|re|propose|plan)(?: \w+){0,3}",
)
PROPOSAL = re.compile(
    r"proposal|propos(?:ed|al) \w+|(?:the )?solution|detailed design|design(?: details)?|specification|decisions"
    r"|summary|abstract|introduction|what we re building|guide level explanation|approach"
)
PROBLEM = re.compile(
    r"(?:the )?problem(?: \w+)?|context(?: and .+)?|(?:\w+ and )?motivation(?: and .+)?|background"
    r"|(?:research )?question|intent"
)
SUMMARY = re.compile(r"summary|abstract|proposed solution|what we re building")
OVERVIEW = re.compile(r"summary|abstract|introduction|overview|what we re building|goals?|purpose|description")
RATIONALE = re.compile(r"rationale|reasoning|justification|why|why this (?:approach|option)")
AFTERWORD = any_of(
    r"(?:(?:positive|negative|open|unresolved|additional|decision|evaluation|comparison|revision|implementation) )?"
    r"(?:consequences|references|links|notes?|sources|summary|matrix|trade ?offs?|risks?|questions|criteria|drivers)",
    r"(?:\w+ )?comparison(?: \w+)*|(?:summary|evaluation|analysis)(?: of .+| table)?|implementation(?: details?"
    r"| plan)?",
    r"future (?:\w+ )?\w+|prior art|non goals|next steps|impact|evidence|see also|related(?: \w+)?|more information",
    r"(?:accepted )?amendments?(?: .+)?|acknowledge?ments?|infrastructure needed|(?:\w+ )?history|conclusions?"
    r"|updates?",
)
NOTICE = re.compile(
    r"(?:\w+ )?(?:rejection|withdrawal|pronouncements?|resolution)(?: \w+)?|status|withdrawn|rejected|decision notes"
    r"|(?:reasons?|rationale) for (?:rejection|withdrawal)|why (?:\w+ ){0,3}(?:rejected|withdrawn)|this \w+ .*withdrawn"
)
STORY = re.compile(
    r"(?:\w+ ){0,2}(?:rationale|reasoning|justification|discussion|evolution|(?<!revision )history)(?: (?:and|of) .+)?"
    r"|why this \w+|how we got here|what we tried(?: \w+)?|design (?:decisions|notes|choices)"
)
NEXT_STEPS = re.compile(
    r"(?:\w+ ){0,3}next(?: (?:step|action|move|command)s?)?|follow ups?|how to (?:proceed|continue)"
)
NOT_AN_OPTION = re.compile(r"(?:\w+ )?(?:risk|mitigation|observation|note|limitation|caveat|concern|question)(?: \w)?")
ONE_ALTERNATIVE = re.compile(r"(?:\w+ )?alternative(?: \w+ed)?")
MANUAL = re.compile(r"install(?:ation|ing)?|usage|getting started|quick ?start|contributing")
WEIGHED = re.compile(rf".*(?:{_WEIGHED}|{_DROPPED}).*")
IN_A_PROPOSAL = re.compile(r"(?:\w+ (?:and )?)?alternatives(?: and .+)?|(?:alternat|other)\w*(?: \w+){0,2}")
THE_WINNER = re.compile(
    rf"(?:the |our )?(?:proposed|current|chosen|selected|this) (?:{_ONE}|rfc|kep|pep)|the chosen .+"
)

# The fields of one option.
AGAINST = re.compile(
    r"(?:(?:key|main) )?(?:cons?|disadvantages?|drawbacks?|downsides?|weakness(?:es)?|problems?|issues?|concerns?"
    r"|risks?|limitations?|negatives?|against|objections?|refutations?|bad|trade ?offs?|challenges)"
)
WHY_IT_LOST = re.compile(
    rf"(?:(?:why|reasons?)(?: for| it was| was it| it s| it is| we| this was)? )?(?:{_DROPPED}|rejection|rejecting)"
    r"(?: because| reasons?| rationale| as| for)?|why not|why it lost|reasons? (?:for )?not \w+|kill reasons?"
)
REASON = re.compile(r"reasons?|rationale|why|reasoning|justification|because")
VERDICT = re.compile(
    r"(?:final )?(?:verdicts?|decision|status|outcome|result|conclusion|recommendation|assessment|evaluation"
    r"|disposition)"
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
# Headings that weigh the option before them, though they stand beside it.
ITS_CONS = re.compile(
    r"(?:(?:the|its|key|main|known) )?(?:cons|disadvantages|drawbacks?|downsides?|weaknesses|problems|limitations"
    rf"|objections|shortcomings|issues|concerns)(?: (?:of|with|to) .+)?|why (?:\w+ ){{1,4}}(?:{_DROPPED}|fails|lost)"
    rf"|{WHY_IT_LOST.pattern}"
)
ITS_PROS = re.compile(r"(?:(?:the|its|key|main) )?(?:pros|advantages|benefits|strengths|upsides)(?: (?:of|to) .+)?")
_FIELDS = (AGAINST, WHY_IT_LOST, REASON, VERDICT, IN_FAVOUR, DESCRIPTION, SALVAGE, PARTICULARS)
_FIELD = any_of(*(field.pattern for field in _FIELDS))

# Most labels are about something else, and a glance for these spares parsing them.
_PROMISING = re.compile(
    "alternat|option|approach|reject|discard|dismiss|abandon|declin|kill|ruled|not (?:cho|tak|sel|ado|pur)|why not"
    r"|consider|explor|evaluat|examin|discuss|investigat|compar|solution|candidate|proposal|designs|pros|verdict"
    r"|(?:idea|design|variant|plan|alt)s? #?\w{1,3}\b"
)
_MAY_BE_A_LABEL = re.compile(r"^[ \t>]*+(?:(?:[-*+]|\d+[.)]) +)?+(?:[^:\n]{1,70}+:|.{0,4}[*_~].*|[^|\n]*+\|.*)", re.M)
_ASIDE = re.compile(r"\([^()]*\)")
_JOINS = re.compile(r" and | ?[&/+,] ?", re.I)
_ARGUMENT = re.compile(r"(?:\w+ )?(?:rationale|drawbacks|art|discussion)|why .+")
_NUMBERING = re.compile(r"^(?:appendix(?: [a-z](?= ))? |\d+ |[a-z] (?=\d)|[ivx]+ )+| optional$")


@lru_cache(maxsize=4096)
def name_of(label: str) -> str:
    """A heading or lead-in in lower case, without markup, numbering, emoji and punctuation."""
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"^\W*[a-zA-Z][.)] |\{#.*\}", "", plain(label)).lower()))
    return _NUMBERING.sub("", words)


@lru_cache(maxsize=4096)
def stance_of(label: str) -> Stance | None:
    """A heading may join alternatives to another subject, and then holds things that are not options."""
    subjects = [name_of(part) for part in _JOINS.split(_ASIDE.sub("", plain(label)))]
    others = [subject for subject in subjects if not _stance_of_one(subject)]
    if others and any(name not in others and "alternat" in name for name in subjects) and len(label) < 70:
        return "mixed" if all(map(_ARGUMENT.fullmatch, others)) else "shared"
    return _stance_of_one(label)


def _stance_of_one(label: str) -> Stance | None:
    for name in dict.fromkeys((name_of(label), name_of(_ASIDE.sub("", label)))):
        for stance, pattern in _STANCES.items():
            if pattern.fullmatch(name):
                return stance
    return None


def is_promising(label: str) -> bool:
    return bool(_PROMISING.search(label.lower()))


def has_promising_label(markdown: str) -> bool:
    return is_promising("\n".join(_MAY_BE_A_LABEL.findall(markdown)))


def means(pattern: re.Pattern[str], label: str) -> bool:
    return bool(label and pattern.fullmatch(name_of(label)))


def is_field(label: str) -> bool:
    return means(_FIELD, label)
