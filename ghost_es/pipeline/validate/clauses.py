"""Which parts of a sentence assert something about the build, as against suppose, expect or ask it."""

import re

_BREAK = re.compile(r"[;:—]|, (?!\d)| (?=(?:but|while|whereas|although|though|yet|because|so|despite|until) )", re.I)
_SUPPOSED = re.compile(
    r"\?|\b(?:would|could|might|may|should|will|can|whether|if|unless|untested|not (?:been )?(?:test|tri|measur)\w*"
    r"|expect\w*|predict\w*|fear\w*|claim\w*|assum\w*|worr\w*|suppos\w*|thought|said"
    r"|reject(?:ion|ed (?:because|for|as))|bet|guess\w*|\w+'d have|objection|concern\w*|risk\w*)\b",
    re.IGNORECASE,
)
_DENIAL = re.compile(
    r"\b(?:no|not|never|none|nobody|nothing|neither|nor|zero|0|without|instead of|rather than|unlike"
    r"|avoid\w*|prevent\w*|replac\w+|remov\w+|eliminat\w+)\b(?!\.\d)|n't|-free",
    re.IGNORECASE,
)


def asserted(sentence: str) -> list[str]:
    if sentence.endswith("?"):
        return []
    return [clause for clause in _BREAK.split(sentence) if clause.strip() and not is_supposed(clause)]


def is_supposed(text: str) -> bool:
    return _SUPPOSED.search(text) is not None


def is_denied(clause: str) -> bool:
    return _DENIAL.search(clause) is not None
