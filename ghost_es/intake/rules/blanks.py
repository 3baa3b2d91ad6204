"""Words that stand where an option would, and name no design."""

from ghost_es.intake.text import any_of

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
ASKS_FOR_ALTERNATIVES = any_of(r"^\W*what other (?:designs|approaches)\b")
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
