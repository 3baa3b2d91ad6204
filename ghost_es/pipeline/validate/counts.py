"""Whether what a clause says did or did not go wrong agrees with what was counted."""

import re

from ghost_es.pipeline.evidence import Reading, words_in
from ghost_es.pipeline.validate.clauses import is_denied
from ghost_es.pipeline.validate.labels import at_the_scale_of, closest

# Each is one kind of failure, in the words of both prose and evidence.
FAILURES = (
    r"los[st]\w*|los(?:e|es|ing)|drop(?:s|ped)?(?! (?:to|from|by|below|off)\b)|miss(?:ed|es|ing)?|skip\w*|vanish\w+"
    r"|disappear\w+",
    r"duplicat\w+|dup(?:e?s)?|repeated|double\b(?! the)|twice(?! (?:as|the)\b)",
    r"colli\w+|clash\w*",
    r"stale|outdated|out of date",
    r"denied|denials?|refused|throttled|turned away",
    r"g[ai]ve up|abandon\w*|exhausted",
    r"timeouts|timed out",
    r"false \w+|wrongly|confused",
    r"violat\w+|out of order|inversions?|reordered",
    r"deadlock\w*|hung",
    r"fail(?:ed|s|ures?)?|errors?|corrupt\w*|mismatch\w*|disagree\w*|broke|wrong|incorrect\w*"
    r"|mangled|garbled|torn|crash\w*",
)
_NOT_SUFFERED = re.compile(  # but looked for, or cured
    r"\b(?:count(?:s|ed|ing|er)|check\w*|test(?:ed|ing|s? for)|detect(?:s|ed)?|catch\w*|caught|found|inject\w*"
    r"|surviv\w+|recover\w*|handled|fixe[ds] (?:the|all|every)|cure[sd]|(?:re)?solve[sd]|rid|stop\w*|ended|cleared"
    r"|immune|free|gone|cut|against|(?:errors|failures|\w+ions|duplicates) (?:\w+ )?(?:vanish|disappear|went)\w*"
    r"|lost (?:to|on|by|out)|(?:was|were|is) wrong|fail\w* to|budget|deadline|target)\b",
    re.IGNORECASE,
)
_NONE = r"(?:no|zero|never|without|not (?:a single|one)|none of the|\w+n't|did not)"
_SOME = (
    r"(?:a few|some|several|occasional\w*|a (?:handful|couple) of|still|dozens of|hundreds of|many|most|frequent\w*)"
)
_FLAWLESS = re.compile(
    r"\b(?:flawless\w*|exactly once|got every \w+ right|(?:every|all) [\w ]{1,30} (?:correctly|intact))\b", re.I
)


def against_the_counts(measured: list[Reading], clause: str, opening: str) -> list[Reading]:
    counts = [reading for reading in measured if reading.kind in ("failures", "other")]
    failures = [reading for reading in counts if reading.kind == "failures"]
    # What the evidence itself counts can be said to have happened or not, whatever it is called.
    names = sorted({word.removesuffix("s") for r in counts for word in words_in(r.name) if len(word) >= 5})
    is_quantified = re.search(rf"\b(?:{_NONE}|{_SOME})\b", clause, re.IGNORECASE)
    own = [rf"{name}\w*" for name in names if is_quantified]
    for kind in (*FAILURES, *own):
        if not (said := re.search(rf"\b(?:{kind})\b", clause, re.IGNORECASE)):
            continue
        named = [r for r in counts if re.search(rf"\b(?:{kind})\b", " ".join(words_in(r.name)))]
        about = opening + " " + clause[: said.end()] + re.split(r" (?:that|which|than) ", clause[said.end() :])[0]
        meant = at_the_scale_of(closest(named or failures, about) or named or failures, about)
        if not is_denied(clause):
            is_certain = named or re.match(r"fail|miss|lost|corrupt|wrong|confused|mangled|garbled", said[0], re.I)
            if is_certain and not _NOT_SUFFERED.search(clause) and not any(reading.value for reading in meant):
                return meant[:1]
        elif re.search(rf"\b{_NONE}( \w+){{0,2}} {said[0]}|{said[0]} no(ne|thing)?\b", clause, re.IGNORECASE):
            is_a_count = kind in FAILURES or not all(reading.value for reading in named)
            return meant[:1] if named and is_a_count and all(reading.value for reading in meant) else []
    meant = closest(failures, f"{opening} {clause}") if _FLAWLESS.search(clause) and not is_denied(clause) else []
    return meant[:1] if all(reading.value for reading in meant) else []
