"""What a seat printed, as a distiller should read it: no control codes, no status chrome, no secrets."""

import re
from itertools import groupby

from ghost_es.core.text import keep_ends, printable, redact

MAX_TRANSCRIPT_CHARS = 1_000_000
MAX_LINE_CHARS = 4000
_REDRAW = re.compile(r".*(?:\r|\x1b\[[012]?G|\x1b\[[12]K)(?=.)")  # only what was drawn last stays on a screen
_RUBBED_OUT = re.compile(r"[^\x08]\x08")
_CHROME = re.compile(
    r"""
      ^\s*[\u2800-\u28ff✢✳✶✻✽◐◓◑◒⏳⌛]                                  # a spinner
    | ^[\s\u2500-\u259f]+$                                             # a box's edge
    | [\u2588-\u2593━]{4,} | \[[=\#>\-. ]{8,}\]\s*\d+%                  # a progress bar
    | \b(esc|ctrl[+-]c)\ to\ (interrupt|cancel|stop|exit) | \?\ for\ shortcuts
    | ^\W*(thinking|working|loading|waiting|processing|generating)\s*(\.\.\.|…)[\W\ds]*$
    | ^\W*(tokens?(\ used)?|context(\ left)?|total\ cost)\s*:\s*\$?\d | [↑↓]\s*[\d.,]+k?\ tokens
    | ^\s*\[(status|progress)\]
    | ^\s*\{.*"cost_usd"
    """,
    re.VERBOSE | re.IGNORECASE,
)


def clean(raw: str) -> str:
    lines = (_as_last_drawn(line) for line in keep_ends(raw, MAX_TRANSCRIPT_CHARS).split("\n"))
    kept = (line for line, _ in groupby(line for line in lines if not _CHROME.search(line)))
    return redact("\n".join(kept)).strip() + "\n"


def _as_last_drawn(line: str) -> str:
    line = line.rstrip("\r")
    if overwritten := _REDRAW.match(line):
        line = line[overwritten.end() :]
    return printable(_RUBBED_OUT.sub("", line[:MAX_LINE_CHARS])).rstrip()
