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
