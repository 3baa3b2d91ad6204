"""The English that proposes a design, objects to one, gives a verdict, or stands where a design would."""

import re

from ghost_es.intake.rules import Verdict
from ghost_es.intake.text import any_of, plain

_A_DESIGN = r"(?:alternative|option|approach|possibility|idea|proposal|design|solution|suggestion|way|variant|syntax)"
_DESIGNS = (
    r"(?:alternatives|options|approaches|possibilities|ideas|designs|solutions|ways|syntaxes|names|proposals|variants"
    r"|choices|spellings|suggestions)"
)
_AIRED = (
    r"(?:considered|proposed|suggested|discussed|explored|evaluated|tried|investigated|rejected|raised|floated"
    r"|talked about|debated|prototyped|toyed with)"
)
_THE_WINNER = r"(?:rfc|pep|kep|adr|proposal)"

# Plainly brings in a design of its own.
PROPOSES = any_of(
    rf"\b(?:an?|another|one|the other|other|second|third|final|last|main|obvious|simplest|easiest)"
    rf" (?:\w+ ){{0,2}}{_A_DESIGN}\b"
    r"[^.]{0,90}?\b(?:is|was|would|could|might|involves?|considered)\b",
    r"\bthe (?:\w+ )?alternative\b|^(?:alternatively|alternately|instead of|rather than|why not|what about|or,? )",
    rf"\b(?:we|i|authors?|team|people|some|reviewers?|\w+ (?:has|have|had)) (?:\w+ ){{0,2}}{_AIRED}\b",
    rf"\b(?:was|were|been) (?:\w+ )?{_AIRED}\b|\bthought (?:about|of)\b|\blooked (?:at|into)\b|^considered\b",
    r"\b(?:we|one|you) (?:could|might)\b(?! not\b)|\b(?:could|can|might) (?:also|instead|alternatively)\b",
    r"\bit(?: is| would be| might be| may be|'s)(?: also)? possible to\b|\bcould have\b",
    r"\b(?:earlier|previous|original|initial|first|early|prior) (?:\w+ )?(?:version|draft|revision|pitch|iteration"
    r"|proposal|design)s?\b|^(?:originally|initially)\b",
    r"\b(?:chose|decided|opted|elected) (?:not to|to not|against)\b|^\w+ considered (?:includ|were|are)",
    r"^an? (?:related|similar|simpler|different|more|less) [^.,]{1,60} (?:would|could) be\b",
    r"\b(?:is|are|was|be) (?:also |still )?(?:an?|another) (?:\w+ )?(?:possibility|alternative|option)\b",
)
ACT = (
    r"(?:accept|add|adopt|allow|apply|avoid|ban|build|call|change|continue|create|define|deprecate|disallow|do|drop"
    r"|embed|emit|enforce|expose|extend|forbid|generate|have|implement|include|introduce|keep|leave|let|limit|make"
    r"|merge|modify|move|offer|omit|pass|permit|provide|put|raise|rely|remove|rename|replace|require|restrict|return"
    r"|reuse|run|specify|split|stabilize|stick|store|support|switch|treat|use|wait|wrap|write|using|adding|making"
    r"|having|allowing)"
)
COMMANDS = any_of(rf"^(?:just |simply |only |always |also |don't |do not |not )?{ACT} ", r"^no [^,.]+, but ")
# Goes on about the design before it.
CONTINUES = any_of(
    r"^(?:however|but|unfortunately|yet|though|although|thus|therefore|so|hence|because|since|moreover|furthermore"
    r"|for (?:example|instance|these|this|that)|in (?:the end|addition|practice|this|that|short)|ultimately|overall"
    r"|on the other hand|that said|as (?:a result|such)|doing (?:so|this)|note|see|such|these|those|they|that"
    r"|while (?:this|that|it)|with (?:this|that)"
    r"|(?:the|an?|one|another) (?:\w+ )?(?:downside|drawback|problem|concern|(?:dis)?advantage|benefit|reason)s?)\b",
    r"^(?:this|it)\b(?! (?:\w+ )?(?:could|can|might) (?:also|instead|alternatively|have)\b| (?:is|would be|might be)"
    rf"(?: also)? possible| (?:was|has been) (?:\w+ )?(?:proposed|suggested)| {_THE_WINNER} (?:could|originally"
    rf"|initially))",
    r"^we (?:\w+ )?(?:rejected|discarded|dismissed|decided against) (?:this|that|it)\b",
    r"^(?:(?:we )?(?:decided|settled|opted|chose|went) (?:on|for|with)|decided against)\b",
)
ANNOUNCES_A_LIST = any_of(
    rf"\b{_DESIGNS}\b", r"\b(?:considered|rejected|could|include|against)(?: the following| these)?:$"
)
NAMES_ALTERNATIVES = any_of(rf"\b(?:alternatives|(?:other|alternative) {_DESIGNS})\b[^.]*[:.]?$")
ANNOUNCES_REASONS = any_of(
    r"\b(?:reasons?|drawbacks?|downsides?|disadvantages?|problems?|issues?|concerns?|benefits?|advantages?|because"
    r"|fronts|cons|pros|limitations?)\b[^.]{0,60}[:.]?$"
)
DEFENDS_THE_WINNER = any_of(
    r"\bthe (?:chosen|selected|accepted|adopted) \w+",
    rf"^(?:in (?:comparison|contrast),? )?(?:the (?:proposed|current) {_A_DESIGN}|this {_THE_WINNER})\b(?! (?:could"
    rf"|originally|initially))",
    r"\b(?:is|seems|has|are) (?:\w+ )?the (?:best|most|simplest|only)\b|^we (?:chose|choose|believe|went with"
    r"|decided (?:to|on))\b(?! not\b)",
    rf"^here(?: is|'s) (?:how|where|why|what) this {_THE_WINNER}\b",
)
OBJECTS = any_of(
    r"\b(?:but|however|unfortunately|reject\w+|ruled out|dismissed|discarded|abandoned|decided (?:against|not)"
    r"|downsides?"
    r"|drawbacks?|disadvantages?|problem(?:s|atic)?|too \w+|overkill|unnecessar\w+|unsuitable|confus\w+|fragile|brittle"
    r"|harder|slower|worse|error-prone|complicates|not worth|violates|defeats|(?:would|does|do|did)(?: not|n['’]t))\b"
)
# These are too common to show where a description ends, but a passage with no fault in it gives no reason.
HARMS = any_of(
    r"\b(?:over-?(?:engineer|complicat|kill)\w*|overly|needless\w*|premature|clutters?|overhead|friction"
    r"|cannot|slow\w*|hard|difficult|poor\w*|costly|expensive|complex\w*|complicat\w+|break\w*|broke\w*|fail\w*"
    r"|lack\w*|los[et]s?|leak\w*|risk\w*|bad|requir\w+|needs? an?|^need|force[sd]?|duplicat\w+|burden"
    r"|awkward|tedious|unsafe|impossible|stale|ha(?:ve|s|d) to"
    r"|ambigu\w+|surpris\w+|wast\w+|in(?:consistent|compatible|efficient|flexible))\b"
)
FAULTS = any_of(
    OBJECTS.pattern,
    HARMS.pattern,
    r"\b(?:not|no|never|only|more|less|extra|because|(?:al)?though|costs?|needs?|over-?\w{4,}|scope|twice)\b|n['’]t\b",
)
# Opens the tale of a design that was given up: it has an earlier time, its maker or its kind, and a verb in the past.
RECALLS = any_of(
    r"^(?=(?:\S+ ){0,4}(?:first|second|third|next|then|later|initial\w*|original\w*|earl\w+|previous\w*|once|before"
    r"|prototype\w*|at one point|considered|tried|explored|experimented|started|began)\b)"
    rf"(?=(?:\S+ ){{0,6}}(?:we|i|our|team|attempt|draft|prototype|version|revision|iteration|plan|{_A_DESIGN})s?\b)"
    r"(?:(?!(?:is|are|has|will|can)\b)\S+ ){1,10}(?:\w\w+ed|was|were|had|kept|built|ran|wrote|put|began|sent|held)\b",
    r"^(?:an|one|another|a \w+|the \w+) (?:\w+ )?alternative\b|^another (?:\w+ )?(?:option|approach|idea) would\b",
)
# Ends the sentence before a list, and says that its items were weighed against each other.
SHORTLISTS = any_of(
    r"\b(?:trial+(?:ed)?|evaluated|compared|considered|explored|short-?list\w*|weighed|looked at|narrowed|came down to"
    r"|candidates|contenders|finalists)(?: \S+){0,4}[:.]$",
    r"\b(?:two|three|four|five|several|few|couple of|the) (?:\w+ ){0,2}(?:options|approaches|solutions|(?P<ways>ways))"
    r"\b[^.:]{0,60}:$",
)
DISMISSES_ALL = any_of(
    r"^(?:\w+, |but )?(?:(?:both|all|each|either|neither|none)\b.*\b(?:instead|so we|better|simpler|rejected|too \w+)"
    r"|(?:neither|none)\b[^.]*\b(?:enough|works?|scales?|good|acceptable|satisf\w+|appeal\w*|worth|fits?|solves?)"
    r"|we (?:\w+ )?(?:rejected|ruled out|decided against) (?:both|all))\b"
)
PRAISES = any_of(r"\b(?:best|right) (?:fit|balance|choice|option|trade)|\b(?:meets|satisfies|solves) (?:all|every)\b")
SAYS_IT_LOST = any_of(
    r"\b(?:this|it|that|which|approach|option|idea|alternative) (?:was|is|has been) (?:\w+ly )?(?:rejected|ruled out"
    r"|discarded|dismissed|not (?:chosen|selected))\b",
    r"(?:^|[.;—–(-] ?)(?:rejected|ruled out|discarded|dismissed|not (?:chosen|selected))\b",
    r"\bwe (?:\w+ly )?(?:rejected|discarded|decided against|ruled out)\b",
)
SAYS_IT_WON = any_of(
    rf"\bthis (?:is|was) (?:the|our) (?:chosen|selected|recommended|preferred|proposed|accepted|adopted) {_A_DESIGN}",
    rf"\bthis is (?:what|the {_A_DESIGN}(?: that)?) (?:we|this \w+) (?:\w+ )?(?:chose|picked|went with|do|does"
    rf"|propose|adopt)",
    rf"\bthis (?:{_A_DESIGN} )?(?:was|is|has been) (?:\w+ly |later )?(?:chosen|selected|adopted"
    rf"|accepted)\b(?! by (?!the))",
    r"\bwe (?:\w+ly |have |will )?(?:chose|choose|chosen|selected|adopted|picked|(?:went|go|are going) with) this\b",
    r"(?:^|[.;—–] )(?:chosen|selected|adopted|accepted)(?:[.!:]|$| because| for| [—–-]| by the| after)",
    r"\b(?:we|the team) (?:\w+ )?(?:went (?:ahead|forward) with|settled on|agreed (?:on|to)|accepted) this\b",
    r"\b(?:is|was) (?:what|the one) we(?:['’]re|['’]ll| are| will| have)? (?:go|went|chos|pick|ship|buil)",
    r"\bso we (?:kept|adopted|chose) (?:it|this)\.",
    rf"(?:^|[.;—–] )this (?:{_THE_WINNER}|decision)\.?$",
)
_NUMBER_WINS = rf"\b{_A_DESIGN} \w\b (?:was|is|has been) (?:accepted|approved|agreed|implemented)\b"
CHOOSES = any_of(
    r"\b(?:cho(?:se|ose|sen)|select(?:ed)?|adopt(?:ed|s)?|recommend(?:ed|s)?|prefer(?:red)?|pick(?:ed)?|wins|winner"
    r"|(?:go|goes|going|went|proceed\w*)(?: ahead| forward)? with|decided (?:on|to|for)|settled on|opted|we will)\b",
    _NUMBER_WINS,
)
HAS_CHOSEN = any_of(
    r"\b(?:we|i|team) (?:\w+ )?(?:cho(?:se|ose|sen)|selected|adopted|recommend|prefer|picked"
    r"|(?:go|going|went|proceed\w*)(?: ahead| forward)? with"
    r"|decided (?:on|to|for)|settled on|opted)\b",
    r"\b(?:is|was) (?:the |our )?(?:chosen|selected|recommended|preferred|adopted|winner)\b",
    rf"^the (?:chosen|selected|recommended) \w+ is\b|{_NUMBER_WINS}",
)
# Heads a list of what was agreed.
REPORTS_AN_OUTCOME = any_of(
    rf"^(?!.*\b(?:{_DESIGNS}|{_AIRED}|not|against|ruled|dropped|discarded)\b).*\b(?:agreed?|agreement|consensus|outcome"
    r"|conclu\w+|decided|resolved|settled|upshot"
    r"|(?:after|following) [^.]*(?:discussion|thread|debate|meeting|review|vote|call)s?)\b[^.]*:$"
)
TAKES_BOTH = any_of(r"\bboth (?:options|approaches|variants|alternatives)\b")
# A remark that starts so keeps its option on offer.
CONDITION = any_of(
    r"^(?:(?:only|viable|useful|possible|use|consider|try)(?: this| it)? )?(?:if|when|in case)\b|^consider "
)
UNDECIDED = any_of(
    r"^\W*(?:tbd|tbc|todo|pending|undecided|open|none(?: yet)?|n/a)\W*(?:$|[.:—–(-])",
    r"\b(?:to be (?:decided|determined)|not (?:yet )?(?:been )?decided|no decision|yet to (?:decide|choose)|tbd)\b",
)

PLACEHOLDER = any_of(
    r"^\W*(?:none|n/?a|tbd|tbc|todo|nothing|no|not applicable|unknown|etc)?\W*$",
    r"^(?:none|n/a|tbd)(?:[.,:;]| (?:[—–-]|at|so|yet|that|were|was|considered|known|really|needed|identified|worth))",
    r"^(?:there (?:are|were|is) )?(?:no|not any|not many) (?:\w+ ){0,2}(?:alternatives?|options|approaches)\b",
    r"^\{.*\}$|^\[.*\]$|^<.*>$|^(?:title|name) of (?:\w+ )?option",
    r"^(?:describe|list|what) (?:any |the )?(?:alternative|other) (?:approaches|designs|options)\b",
    r"^(?:why is this design|what is the impact of not|if this is a language proposal)\b",
    r"^(?:[\w-]+ ){0,5}alternatives (?:[\w-]+ ){0,5}(?:is|are|were|be|been) (?:\w+ )?(?:listed|included|found|covered"
    r"|described|discussed|documented|mentioned) (?:in|at|above|inline|throughout|elsewhere)\b",
    r"^(?:name|title|(?:option|alternative|approach) \w)$",
    r"^\W*to be (?:written|added|filled|determined|completed)\b",
    r"^see (?:above|below|the|also)\b",
)
NO_DESIGN = any_of(
    r"^\W*(?:this|that|these|those|they|there|here|we|however|also|both|yes|\w[.)])(?: (?:one|idea|option))?\W*$",
    r"^(?:when|whenever|if|while|although|because|in (?:this|that) case|for example)(?: [^\s,]+){0,3}$",
    r"^(?:the|an?|one|another|our) (?:\w+ )?(?:downside|drawback|(?:dis)?advantage|benefit|objective)s? (?:is|are)\b",
    r"^the alternatives\b|\bthere (?:seems?|appears?) to be (?:no|few)\b",
)
ONLY_A_LINK = any_of(r"^\W*(?:(?:see|link|cf)\W+)?(?:(?:https?://|www\.)\S+|(?:issue|pr|pull request)? ?#\d+)\W*$")
AGREED = any_of(
    r"^there (?:is|was) (?:\w+ )?(?:support|interest|consensus|agreement)\b|^(?:the )?consensus (?:is|was)\b",
    r"^(?:instead,? )?(?:we|everyone|the \w+|it (?:was|is)) (?:\w+ )?(?:agreed|resolved|decided|will|shall)\b"
    r"(?! (?:not|to not|against|be|have|need)\b)",
    r"^(?:[^\s,]+ ){1,5}(?:will|shall) (?:stay|remain|be kept)\b",
)
EXPLAINS = any_of(
    r"^(?:why|how|what)\b(?! not\b| about\b| if\b)(?!.*(?:\bnot|n['’]t)\b)", r"^(?:rationale|impact of not)\b"
)
DOES_NOTHING = any_of(
    r"^(?:\w+ ){0,4}(?:do(?:ing)? nothing|status quo)\b|\((?:status quo|do nothing)\)",
    r"^(?:no changes?|(?:do not|don['’]t|not) do(?:ing)? (?:this|it|anything))\W*$",
    r"^(?:leave|keep) (?:it |things )?as[ -]is\W*$|^not (?:doing|providing|adding|implementing) (?:this|it)\b",
    r"^(?:keep|leave|retain)(?:ing)? the (?:current|existing) (?:behaviou?r|semantics|rules)$",
    r"\b(?:impact|cost) of not doing\b|^(?:\w+ ){0,5}(?:not|don['’]t) (?:do|add|implement)(?:ing)? (?:this|these|it)$",
)

_WORDS: dict[Verdict, str] = {  # the first that matches holds
    "salvage": r"(?:kill(?:ed)?|reject(?:ed)?)\W+(?:with|but|and)\W+salvage\w*|salvaged?",
    "lost": r"kill(?:ed)?|reject(?:ed)?|discard(?:ed)?|dismissed|declined|dropped|abandoned|withdrawn|eliminated"
    r"|ruled out|not (?:chosen|selected|recommended|adopted|preferred|viable|suitable|pursued|accepted)",
    "won": r"chosen|selected|accept(?:ed)?|adopt(?:ed)?|recommended|preferred|winner|approved|implemented|picked"
    r"|this (?:adr|rfc|kep|pep|proposal|decision|design)|current proposal|proposed|decided|our choice",
    "open": r"defer(?:red)?|postponed|future|later|tbd|pending|undecided|open|maybe|fallback"
    r"|under (?:review|discussion)|current(?: approach| state)?",
}
_ANY = "|".join(f"(?P<{verdict}>{words})" for verdict, words in _WORDS.items())
# "Rejected after a trial" is a verdict. "Reject empty input" and "Open source only" are not.
_ENDS = r"(?= ?[^\w\s'-]| -|$| (?:because|as|for|due|since)\b)|(?<=rejected)|(?<=deferred)|(?<=chosen)|(?<=selected)"
_OPENING = re.compile(rf"\W*(?:{_ANY})(?: (?:approach|option|solution)(?=\W*$))?(?:{_ENDS})[\s.,:;!—–-]*", re.I)
_NOTES = [
    re.compile(rf"[(\[]\W*(?:the |our )?(?:{_ANY})(?: (?:option|approach|solution)|{_ENDS})[^()\[\]]*[)\]]", re.I),
    re.compile(rf"(?: [—–-]+ |: |, | ?[←✅✔✓⭐❌]\W*)(?:{_ANY})\W*$", re.I),
    re.compile(rf"^\W*(?:{_ANY})(?: (?:option|approach|alternative|idea|solution))?(?::| [—–-]) ", re.I),
]
_TICK = re.compile("[✅✔✓☑⭐★🏆👍]\ufe0f?|:white_check_mark:|:heavy_check_mark:|:star:")
_CROSS = re.compile("[❌✗✘✖🚫⛔👎]\ufe0f?|:x:")


def opening_verdict(text: str) -> tuple[Verdict | None, str]:
    """The verdict that opens a field or a cell, and what is said after it."""
    if found := _OPENING.match(text):
        rest = text[found.end() :]
        is_mid_sentence = rest and found[0].rstrip()[-1].isalpha()
        return _verdict(found), text if is_mid_sentence else rest
    if re.fullmatch(r"\W*(yes|no|keep|use|go)\W*", text, re.I):
        return "lost" if "no" in text.lower() else "won", ""
    return marked_verdict(text)


def is_a_verdict(markdown: str) -> bool:
    """A bare "Rejected: too slow" rules on the option above it, whereas "Selected: option B" names one."""
    text = plain(markdown)
    return bool(_OPENING.match(text)) and not re.search(r"\b(?:option|approach|alternative) \w\b", text[:30], re.I)


def marked_verdict(markdown: str) -> tuple[Verdict | None, str]:
    """The verdict that a title is marked with, and the title in plain words without it."""
    title = plain(markdown)
    verdict: Verdict | None = None
    for note in _NOTES:
        if found := note.search(title):
            verdict, title = _verdict(found), title[: found.start()] + title[found.end() :]
            break
    if verdict is None and (_CROSS.search(title) or markdown.lstrip("*").startswith("~~")):
        verdict = "lost"
    elif verdict is None and _TICK.search(title):
        verdict = "won"
    return verdict, " ".join(_TICK.sub("", _CROSS.sub("", title)).split())


def _verdict(found: re.Match[str]) -> Verdict:
    return next(verdict for verdict in _WORDS if found[verdict])
