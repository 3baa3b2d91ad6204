"""Values that look like words or hashes, and are secret by their name. Code that fetches one is kept."""

import re
from collections.abc import Iterator

from ghost_es.core.secrets.shapes import BLANK, PLACEHOLDER, Span

JUDGED_CHARS = 300  # bounds the work for each name

_NAME = r"""(?xm)
    (?<![\w-])
    (?P<name> (?i:api|secret|access)[ ](?i:key|token)(?=\**:)
            | (?=[\w-]{0,80}?(?i:pass|pw|secret|key|token|webhook|credential|auth|salt))[\w-]{2,100}+ )
    (?: \\?["'`]?\]?\*{0,2}
        (?: (?::[ ]?&?[\w.\[\]]{1,30}+|[ ]string)(?=[ ]=[ ]["'`]) )?  # a type
        (?P<sign>[ \t]{0,40}+(?::[=-]|=>|[?]=|=(?![=~])|:(?!:))(?:\*\*(?=[ ]))?[ \t]{0,40}+)
        (?: [|>]-?\n[ #]{1,40}+ | (?:\n[ #-]{1,40}+(?=\S{1,300}+(?<!:)$) | \[(?=["'])) )?
      | ["']?(?P<paired>,?[\s#]{1,40}+"?value"?[:=][ ]?|>(?=[^<\n]{1,300}+</))
      | ["'`]?(?P<loose>[ ](?:is|was|to|\|)[ ]|,[ ]?(?=["'])|[ \t(]) )
"""
_VALUE = r"""(?x)
    (?:[bru@]|(?:SecretStr|Secret|\[\]byte|String::from)\()?
    (?P<quote>\\?["']|`|“)(?:(?P=quote){2})?+(?P<quoted>(?:(?!(?P=quote))(?:[^\n\\”]|\\.))++)(?:(?P=quote)|”|\Z)
  | (?P<bare>(?:(?!\\[nrt"]|</|[;&][\w ]{1,30}=|,\w{1,30}=)[^\s"'`])++)
"""

# These two are matched against a name's words, in lower case and joined by underscores.
_PERHAPS = (
    r"^(?!.*(?:cache|pub|public|primary|foreign|sort|partition|idempotency|row|object|idea|dedup|routing|shard|page)_)"
    r".*(?:password|secret|(?:^|_)(?:pass|auth|salt|token)|._key)s?$"
)
_SECRET = (
    r"(?:password|passwd|passphrase|passcode|secret|(?:^|_)(?:credentials?|pwd|pw)"
    r"|(?:db|pg|sql|redis|smtp|mail|ftp|admin|root|user|auth|ssh|proxy)_?pass"
    r"|(?:api|secret|private|access|account|signing|encryption|master|license|auth)_?key"
    r"|(?:api|access|auth|refresh|bearer|session|bot|secret|private)_?token)"
    r"(?:_(?:value|base|prod|production|staging|dev))?$"
)

_NO_VALUE = (
    r"(?i:true|false|none|null|nil|undefined|required|optional|missing|string|bool(?:ean)?|bytes|unknown|include|omit"
    r"|same-origin|continue|options?|flags?|password|secret|token|enabled|disabled|(?:u?int|float|bytes)\d+)$"
    r"|[-+]?(?:\d{1,5}|[\d,]*\.\d+(?:e[-+]?\d+)?|\d+/\d+|\d+(?=\D))(?:[nuµm]?s|[kKMG]i?B?|[%xhd])?(?:/\w{1,3})?$"
    r"|(?:~|\.{0,2})/[a-z_.-]+(?:/|$)|/\^"
)
_CODE = r"[&*!@:+-]{0,2}(?:[(\[]|[A-Za-z_]\w*+(?:[?!]?[.(\[<{=|]|::|->))|[&*!@:+-]{1,2}[A-Za-z_]+$|\W+$"
_NAMES_ONE = r"(?:(?:^|[_.])(?i:key|token|secret|password|credential|str)|[a-z\d](?:Key|Token|Secret|Password|Str))s?$"
_NO_STRING = (  # the code between two strings, a message, a template, or the name of a setting
    r"^[\s,;)\]}+.]|\s$|^(?:[A-Z][a-z]* |(?:\S+ ){3}).*(?i:password|secret|token|key)|^(?:Password|Secret|Token) "
    r"|\{[\w.]*\}|^[A-Z_]*_(?:KEY|TOKEN|SECRET|PASSWORD)$|^[a-z]+(?:Key|Token|Secret|Password)$"
)
_OPAQUE = r"(?=\S{8,}$).*(?:[A-Za-z]\d{1,40}[a-z]{2}|\d[A-Za-z]{1,9}\d|[A-Za-z]{5}\d\d|[A-Za-z]{2}\d{4})"


def values(text: str) -> Iterator[Span]:
    value_at, done = re.compile(_VALUE).match, 0
    for name in re.finditer(_NAME, text):
        start = value_at(text, name.end(), name.end() + JUDGED_CHARS)
        if start and name.end() >= done and _is_secret(name, start):
            whole = value_at(text, name.end()) or start
            done = whole.end()
            yield whole.span("quoted") if whole["quoted"] else (whole.start(), whole.start() + len(_value(whole)))


def _is_secret(name: re.Match[str], found: re.Match[str]) -> bool:
    words = "_".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name["name"])).lower()
    value = _value(found)
    if len(value) < 4 or re.match(PLACEHOLDER, value) or re.match(_NO_VALUE, value) or BLANK in found[0]:
        return False
    if value.lower() == name["name"].lower():  # as a member of an enum is
        return False
    if "://" in value:
        return "webhook" in words and bool(re.match(_OPAQUE, value.split("/", 3)[-1]))
    if re.search(_NO_STRING, value) if found["quoted"] else not _is_a_bare_literal(name, value, found["bare"]):
        return False
    is_certain = re.search(_SECRET, words) or re.search(r"(?<!PAGE)_(?:PASS|TOKEN)$", name["name"])
    is_loose = name["loose"] and not name["name"].startswith("--")
    if is_certain and not is_loose:
        return True
    return bool((is_certain or (not is_loose and re.search(_PERHAPS, words))) and re.match(_OPAQUE, value))


def _is_a_bare_literal(name: re.Match[str], value: str, as_written: str) -> bool:
    """With no quotes, a word may as well be a variable or a type."""
    is_an_argument = as_written.endswith((",", ")"))
    is_a_setting = name["sign"] in ("=", ":-") or bool(name["paired"]) or name["name"].startswith("--")
    is_in_capitals = name["name"].isupper()
    if is_a_setting and is_in_capitals and not is_an_argument and not as_written.endswith(("(", "[", "{")):
        return "." not in value or not re.search(_NAMES_ONE, value)  # as in a shell or a .env file
    if re.match(_CODE, value) or re.search(_NAMES_ONE, value):
        return False
    if (is_a_setting and (is_in_capitals or not is_an_argument)) or re.search(r"^[^_]*(?:\d|\w[^\w?!-])[^_]*$", value):
        return True
    shortest = 12 if name["sign"] != ": " else 4 if is_in_capitals else 8  # YAML needs no quotes
    return not is_an_argument and bool(re.fullmatch(rf"[a-z]{{{shortest},}}|[A-Za-z]+(?:-[A-Za-z]+)+", value))


def _value(found: re.Match[str]) -> str:
    return found["quoted"] or found["bare"].rstrip(",;.:)]}")
