"""Secrets that their surroundings give away, however plain they look. Patterns are compiled when first used."""

import re
from collections.abc import Iterator

BLANK = "[redacted]"
Span = tuple[int, int]

_KEY_LABEL = r"[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
_KEY_BLOCK = rf"(?s)-{{4,5}} ?BEGIN {_KEY_LABEL}(?P<body>(?:(?!----).)*+)(?P<end>-{{4,5}} ?END {_KEY_LABEL})?"
_KEY_MATERIAL = r"[A-Za-z0-9+/]{40}|\A(?:\s|\\[nr])++[\w+/=]{6}[\w+/=\s\\.]*+\Z"
_KEY_WITH_NO_END = r"""(?:(?:[\s"'+,>#]|\\[nr]|[\w-]{4,12}: \S{1,60}){1,40}+[A-Za-z0-9+/=]{16,}+)++"""
_KEY_WITH_NO_START = rf"(?m)(?:^[A-Za-z0-9+/=]{{4,80}}+\r?\n){{1,100}}+-{{4,5}} ?END {_KEY_LABEL}"

# The scanner wants a token's exact length, so it misses one that was cut short. Some it finds only by a name nearby.
_TOKEN_STARTS = (
    *("sk-", "sk_live_", "sk_test_", "rk_live_", "whsec_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
    *("glpat-", "xox", "xapp-", "hf_", "npm_", "pypi-", "AIza", "AKIA", "SG.", "eyJ", "GOCSPX-", "ya29."),
)
_TOKEN_BODY = r"(?=[\w-]{0,99}?(?:[A-Za-z]\d{1,9}[A-Za-z]{1,9}\d|[^\W_]{20}|[A-Z\d]{12}))[\w-]{16,}+(?:\.[\w-]{6,}+)*+"

_IN_PROTOCOLS = (
    # A URL's password may hold a bare @ or /. Digits and then a / are a port.
    r"""://[^\s/:"'<>\[]{0,200}+:(?!//|\d{1,5}[/?#,])(?P<secret>(?:(?!://)[^\s"`]){1,500}?)@"""
    r"""(?![^\s@"',?]{0,99}+(?<!/)@)""",
    r"""://(?P<secret>(?=[\w-]{0,200}\d)[\w-]{20,}+)@""",
    r"""(?<![\w:/.-])\w{1,64}+:(?P<secret>[^\s"]{1,200}?)@(?:tcp|unix)\(""",
    r"""jdbc:oracle:\w{1,9}:\w{1,64}/(?P<secret>[^\s"@]{1,200}+)@""",
    r"""(?i:authorization)\\?["'\]]{0,2}[ ]?[:=,][ ]{0,9}\\?["'`]?(?i:bearer|basic|token|bot|api-?key|negotiate)[ ]"""
    r"""(?P<secret>[\w.~+/=:-]{8,}+)""",
    r"""(?i:cookie):[ ](?P<secret>[\w.-]{1,99}+=[\w%.+/=:-]{8,}+(?:;[ ][\w.-]{1,99}+=[\w%.+/=:-]++)*+)""",
    r"""https?://(?:(?:web)?hooks?\.[\w.-]{1,99}+|[\w.-]{1,99}+(?:/api(?:/v\d+)?)?/(?:web)?hook(?:s|b2)?(?=/))/"""
    r"""(?P<secret>(?=[\w/@.-]{0,200}?(?:[A-Za-z]\d\d|\d[A-Za-z]|[A-Z]{4}))[\w/@%.=-]{16,}+(?<!\.))""",
    r"""(?<![\w-])(?P<secret>key-[0-9a-f]{32}|[0-9a-f]{32}-(?:us\d\d?|[0-9a-f]{8}-[0-9a-f]{8}))\b""",  # mail services'
    r"""[Bb]earer[ ](?P<secret>(?=[\w-]{0,99}\d)[\w.~+/=-]{16,}+)""",
    r"""[?&;](?i:sig|signature|x-amz-signature|key|code)=(?P<secret>[\w%+/=-]{20,}+)""",
    r"""curl[ ][^\n]{0,200}?(?<=[ ])(?:-u|--user)[ =]?["']?[\w.@-]{0,99}+:(?P<secret>[^\s"']++)""",
    r"""(?:mysql\w{0,9}[ ][^\n]{0,200}?(?<=[ ])-p|(?:sshpass|docker[ ]login[^\n]{0,99}?)[ ]-p[ ]?"""
    r"""|redis-cli[^\n]{0,99}?[ ]-a[ ])["']?(?P<secret>[^\s"']{4,}+)""",
    r"""(?i:(?:'|user[ ]\w{1,64}+)[ ]identified[ ]by|(?:with|encrypted|login)[ ]password)"""
    r"""[ ]'(?P<secret>[^'\s]{4,200}+)'""",
)
PLACEHOLDER = (
    r"""\$[{(]|\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+|[a-z]+(?:[A-Z][a-z]+)+|\d)(?![\w$!@#%])|[#]?\{|<[\w <-]*(?:>|$)|%[({]"""
    r"""|%[a-z]\b|%\w+%|\[(?i:redacted)\]|\\x|:?[*xX.…•]+$"""
)


def private_keys(text: str) -> Iterator[Span]:
    """Not the labels alone, which any code that reads keys has."""
    if "PRIVATE KEY" not in text:
        return
    for block in re.finditer(_KEY_BLOCK, text):
        if block["end"] and re.search(_KEY_MATERIAL, block["body"]):
            yield block.span()
        elif start := re.match(_KEY_WITH_NO_END, block["body"]):
            yield block.start(), block.start("body") + start.end()
    yield from (end.span() for end in re.finditer(_KEY_WITH_NO_START, text))


def tokens(text: str) -> Iterator[Span]:
    for start in map(re.escape, filter(text.__contains__, _TOKEN_STARTS)):  # several times as fast as one pattern
        starts_a_word = rf"{start}(?:(?<![^\W_]{start})(?<!\w-{start})|(?<=\\[nrt]{start})|(?<=%\w\w{start}))"
        yield from (token.span() for token in re.finditer(starts_a_word + _TOKEN_BODY, text))


def in_protocols(text: str) -> Iterator[Span]:
    """In URLs, connection strings, HTTP headers and command lines."""
    for pattern in _IN_PROTOCOLS:
        for found in re.finditer(pattern, text):
            if not re.match(PLACEHOLDER, found["secret"]):
                yield found.span("secret")
