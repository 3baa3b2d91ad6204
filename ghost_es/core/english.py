"""Just enough language to compare two passages by what they say."""

import hashlib
import re

_GRAMMAR = """a about after all also an and any are as at be because been before being between both but by can could
did do does each even for from had has have how i if in into is it its just may me might more most much my no nor not of
on once one only or other our out over per same should since so some still such than that the their them then there
these they this those though through to too under up us very was we were what when where whether which while who why
will with would yet you your actually became become get getting got indeed"""
# Words that would fit any memory of any build.
_EMPTY = """applicable applied applies apply approach area aspect best better build built case certain code consider
considerations context design different domain emerged effective expected experiment explore finding further future
general good great helpful idea implementation importance important improve insight interesting investigation kill
kind learn learned lesson lot many need needed nothing noted observed open overall particular point possible potential
practice problem project question really rejected rejection remain research result several shape significant similar
situation software solution something successful successfully surprise surprised surprising system technique thing
transfer unexpected use used useful valuable various verdict way well work worked"""
UNSPACED = r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]"  # Thai, Lao, Burmese, Khmer, Japanese, Chinese
MIN_QUOTE_CHARS = 3
CODE_SPAN = re.compile(r"`[^`]+`")
_SENTENCE_END = re.compile(
    r"(?<=[^\d\s][.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)(?<!\bcf\.)(?<!approx\.)(?!(?<=etc\.) [^A-Z]) "
    r"|(?:(?<=[\w ]\d[.!?])|(?<=[.!?][\"”)])) (?=[A-Z])|(?<=[。！？])"
)


def _stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(?:ing|ed|es|ly|s|e)$", "", word)[:7]


_IGNORED = {_stem(word) for word in f"{_GRAMMAR} {_EMPTY}".split()}


def content(text: str) -> set[str]:
    """The stems that carry meaning. In scripts written without spaces, each character counts as one."""
    return {_stem(word) for word in re.findall(rf"{UNSPACED}|[^\W_]+", text.lower())} - _IGNORED


def share_within(part: set[str], whole: set[str]) -> float:
    return len(part & whole) / len(part) if part else 1.0


def sentences(text: str) -> list[str]:
    """A list item or a table row stands alone; other lines of a paragraph run together."""
    blocks = re.split(r"\n\s*\n|\n(?=\s*(?:[-*+]\s|\d+[.)]\s|[|#>]))", text)
    whole = (CODE_SPAN.sub(lambda span: span[0].replace(" ", "\0"), " ".join(block.split())) for block in blocks)
    return [part.replace("\0", " ") for block in whole for part in _SENTENCE_END.split(block) if part]


def letters(text: str) -> str:
    """What is left without case, spacing, punctuation, markup or the targets of links."""
    return re.sub(r"\]\([^\s)]{0,500}\)|<https?://[^\s>]{0,500}>|[\W_]", "", text.casefold())


def tag_of(sentence: str) -> str:
    """A short name for a sentence, however it was wrapped or escaped."""
    return hashlib.sha256(letters(sentence).encode(errors="replace")).hexdigest()[:8]


def holds_quote(text: str, quote: str) -> bool:
    """Case, spacing, punctuation and markup do not count, and an ellipsis may stand for a gap."""
    whole, pieces = letters(text), [letters(piece) for piece in re.split(r"\.\.\.|…", quote)]
    at = 0
    for piece in pieces:
        if (at := whole.find(piece, at)) < 0:
            return False
    return max(map(len, pieces)) >= MIN_QUOTE_CHARS


def opening_words(text: str, most: int) -> str:
    """Whole sentences, unless the first alone is too long."""
    kept: list[str] = []
    for sentence in sentences(text):
        if len(kept + (words := sentence.split())) > most:
            return " ".join(kept) or f"{' '.join(words[:most])}…"
        kept += words
    return " ".join(kept)
