"""Values that are secret because of what they are called. Only literals count: code that fetches one is kept."""

import re
from collections.abc import Iterator
from typing import Literal

from ghost_es.core.secrets.shapes import BLANK, PLACEHOLDER, Span

JUDGED_CHARS = 300  # bounds the work for each name
Hint = Literal["secret", "perhaps", "key", "none"]

_NAME = r"""(?x)
    (?<![\w-])
    (?P<name> (?i:api|secret|access)[ ](?i:key|token)(?=\**:)
            | (?=[\w-]{0,80}?(?i:pass|pw|secret|key|token|webhook|credential|auth|salt))[\w-]{2,100}+ )
    (?: \\?["'`]?\]?\*{0,2}
        (?: (?::[ ]?&?[\w.\[\]]{1,30}+|[ ]string)(?=[ ]=[ ]["'`]) )?  # a type
        (?P<sign>[ \t]{0,40}+(?::=|=>|[?]=|=(?![=~])|:(?!:))(?:\*\*(?=[ ]))?[ \t]{0,40}+)
        (?: [|>]-?\n[ ]{1,40}+ )?
      | ["']?(?P<paired>\s{1,40}+value[:=][ ]?|>(?=[^<\n]{1,300}+</))
      | ["'`]?(?P<loose>[ ](?:is|was|to|\|)[ ]|,[ ]?(?=["'])|[ \t(]) )
"""
_VALUE = r"""(?x)
    (?:[bru@]|(?:SecretStr|Secret|\[\]byte|String::from)\()?
    (?P<quote>\\?["']|`|“)(?:(?P=quote){2})?+(?P<quoted>(?:(?!(?P=quote))(?:[^\n\\”]|\\.))++)(?:(?P=quote)|”|\Z)
  | (?P<bare>(?:(?!\\[nrt"]|</|[;&][\w ]{1,30}=|,\w{1,30}=)[^\s"'`])++)
"""

# These three are matched against a name's words, in lower case and joined by underscores.
_ABOUT_A_SECRET = (
    r"(?:^|_)(?:file|path|dir|env|var|name|id|ids|arn|ref|type|kind|count|len|length|size|hash|sha|digest|field|label"
    r"|header|prefix|pattern|regex|re|format|prompt|error|mode|method|policy|algorithm|endpoint|host|user|username)$"
    r"|(?:cache|public|pub|primary|foreign|sort|partition|idempotency|row|object|idea|dedup|routing|shard|page)_"
    r"(?:key|token)s?$"
)
_SECRET = (
    r"(?:password|passwd|passphrase|passcode|secret|(?:^|_)(?:credentials?|pwd|pw)"
    r"|(?:db|pg|sql|redis|smtp|mail|ftp|admin|root|user|auth|ssh|proxy)_?pass"
    r"|(?:api|secret|private|access|account|signing|encryption|master|license|auth)_?key"
    r"|(?:api|access|auth|refresh|bearer|session|bot|secret|private)_?token)"
    r"(?:_(?:value|base|prod|production|staging|dev))?$"
)
_PERHAPS = r"password|secret|(?:^|_)(?:pass|webhook|auth|authorization|salt)(?:_|$)|tokens?$|token_|._keys?(?:_|$)"

_NO_VALUE = (
    r"(?i:true|false|none|null|nil|undefined|required|optional|missing|string|bool(?:ean)?|bytes|unknown|include|omit"
    r"|same-origin|continue|options?|flags?|password|secret|token|enabled|disabled|(?:u?int|float|bytes)\d+)$"
    r"|[-+]?(?:\d{1,5}|[\d,]*\.\d+(?:e[-+]?\d+)?|\d+/\d+|\d+(?=\D))(?:[nuµm]?s|[kKMG]i?B?|[%xhd])?(?:/\w{1,3})?$"
    r"|(?:~|\.{0,2})/[a-z_.-]+(?:/|$)|/\^"
)
_IDENTIFIER = r"[A-Za-z_]\w*+"
_EXPRESSION = (
    rf"[&*!@:+-]{{0,2}}(?:[(\[]|{_IDENTIFIER}(?:(?:[?!]?\.|::|->|-){_IDENTIFIER})*+(?P<call>!?[(\[<{{])?+"
    r"(?(call)|[!?]?$))"
)
_NAMES_ONE = (
    r"(?:^|[_.])(?i:key|token|secret|password|credential|bytes|str)s?$"
    r"|[a-z\d](?:Key|Token|Secret|Password|Credential|Auth|Bytes|Str)(?:s|Types?)?$"
)
_MIXED = r"[A-Za-z]\d{1,40}[A-Za-z]{2}|\d[A-Za-z]{1,9}\d|[A-Za-z]{5}\d\d|[A-Za-z]{2}\d{4}|[A-Z]{5}[a-z]{8}"


def values(text: str) -> Iterator[Span]:
    value_at, done = re.compile(_VALUE).match, 0
    for name in re.finditer(_NAME, text):
        if name.end() < done or (hint := _hint(name["name"])) == "none":
            continue
        start = value_at(text, name.end(), name.end() + JUDGED_CHARS)
        if start and _is_secret(hint, name, start):
            whole = value_at(text, name.end()) or start
            if whole["quoted"]:
                yield whole.span("quoted")
            else:
                yield whole.start(), whole.start() + len(_without_closers(whole[0]))
            done = whole.end()


def _hint(name: str) -> Hint:
    words = "_".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)).lower()
    if re.search(_ABOUT_A_SECRET, words):
        return "none"
    if re.search(_SECRET, words) or (name.isupper() and words.endswith(("_pass", "_token"))):
        return "secret"
    if words == "key":
        return "key"
    return "perhaps" if re.search(_PERHAPS, words) else "none"


def _is_secret(hint: Hint, name: re.Match[str], found: re.Match[str]) -> bool:
    value = found["quoted"] or _without_closers(found["bare"])
    if len(value) < 4 or re.match(PLACEHOLDER, value) or re.match(_NO_VALUE, value) or BLANK in found[0]:
        return False
    if value.lower() == name["name"].lower():  # a member of an enum
        return False
    if "://" in value:
        return "webhook" in name["name"].lower() and bool(re.search(_MIXED, value.split("/", 3)[-1]))
    if not (_is_a_string(value) if found["quoted"] else _is_a_bare_literal(name, value, found["bare"])):
        return False
    if name["loose"] and not name["name"].startswith("--"):
        return hint == "secret" and len(value) >= 8 and " " not in value and bool(re.search(_MIXED, value))
    if name["name"].endswith("_KEY") and name["sign"] == "=":
        return len(value) >= 8
    if name["name"].lower() == "token" and found["quoted"] and re.fullmatch(r"[A-Za-z0-9-]{10,}", value):
        return True
    if hint == "key":
        return len(value) >= 20 and _is_opaque(value) and bool(re.fullmatch(r"(?![0-9a-f-]+$)[\w+/=-]+", value))
    return hint == "secret" or _is_opaque(value)


def _is_opaque(value: str) -> bool:
    return len(value) >= 8 and " " not in value and bool(re.search(rf"{_MIXED}|[A-Za-z]{{24}}", value))


def _is_a_string(value: str) -> bool:
    """Not the code between two strings, a message, a template, or the name of a setting."""
    return not re.search(
        r"^[\s,;)\]}+.]|\s$|^(?:[A-Z][a-z]* |(?:\S+ ){3}).*(?i:password|secret|token|key)|^(?:Password|Secret|Token) "
        r"|\{[\w.]*\}|^[A-Z_]*_(?:KEY|TOKEN|SECRET|PASSWORD)$|^[a-z]+(?:Key|Token|Secret|Password)$",
        value,
    )


def _is_a_bare_literal(name: re.Match[str], value: str, as_written: str) -> bool:
    """With no quotes, a word may as well be a variable or a type."""
    is_an_argument = as_written.endswith((",", ")"))
    is_a_setting = name["sign"] == "=" or bool(name["paired"]) or name["name"].startswith("--")
    is_in_capitals = name["name"].isupper()
    if is_a_setting and is_in_capitals and not is_an_argument and not as_written.endswith(("(", "[", "{")):
        return "." not in value or not re.search(_NAMES_ONE, value)  # as in a shell or a .env file
    code = re.match(_EXPRESSION, value)
    if not code:
        return bool(re.search(r"\w", value)) and not re.search(r"[a-z]{2}(?:[=|]|\.[a-z_]{3})[A-Za-z_(\[]", value)
    if re.search(_NAMES_ONE, value):
        return False
    if code["call"] or not value[0].isalpha() or re.search(r"\.|::|->", value):
        return not code["call"] and bool(re.search(r"(?:\d[A-Za-z]{1,9}){2}\d|[A-Za-z]\d{4}|[A-Z]{5}\d\d", value))
    if is_a_setting and (is_in_capitals or not is_an_argument):
        return True
    if re.search(r"\d", value):
        return len(value) >= 6 and ("_" not in value or _is_opaque(value))
    shortest = 12 if name["sign"] != ": " else 4 if is_in_capitals else 8  # YAML needs no quotes
    is_no_identifier = rf"[a-z]{{{shortest},}}|[A-Za-z]+(?:-[A-Za-z]+)+|[A-Z]{{4,}}_?[a-z][a-z_]+"
    return not is_an_argument and bool(re.fullmatch(is_no_identifier, value))


def _without_closers(bare: str) -> str:
    return bare.rstrip(",;.:)]}")
