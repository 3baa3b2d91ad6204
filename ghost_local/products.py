"""Whether a design rests on a named product. A stand-in for Redis would measure only the stand-in."""

import re

from ghost_local import prompts
from ghost_local.mechanisms import is_built_in
from ghost_local.runtime import SmallModel

MAX_ASKED = 3
_INSIDE_A_SENTENCE = re.compile(r"(?<=[\w,] )[A-Z][a-z]\w+|\b[A-Z]?[a-z]+[A-Z]\w*|\w+(?= (?:library|package|crate)\b)")


def product_in(title: str, sketch: str, model: SmallModel) -> str | None:
    """The model is asked only about words that are written as names are."""
    text = f"{title}. {sketch[:400]}"
    names: list[str] = _INSIDE_A_SENTENCE.findall(text)
    if title.isalnum():  # in a longer title, the capital may only be its first word's
        names.insert(0, title)
    unknown = (name for name in dict.fromkeys(names) if not is_built_in(name) and not _is_also_a_word(name, text))
    for name in list(unknown)[:MAX_ASKED]:
        if model.choose(prompts.render("brand", title=title, sketch=sketch, name=name), ["brand", "term"]) == "brand":
            return name
    return None


def _is_also_a_word(name: str, text: str) -> bool:
    return not name.islower() and re.search(rf"\b{re.escape(name.lower())}", text) is not None
