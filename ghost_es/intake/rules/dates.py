"""Dates as people spell them."""

import re
from datetime import datetime

from dateutil import parser

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_DATE = re.compile(
    r"(?<!\d)(?:\d{4}[-/. ]\d{1,2}[-/. ]\d{1,2}|(?:19|20)\d{6}"
    r"|(?P<first>\d{1,2})(?P<mark>[-/.])(?P<second>\d{1,2})[-/.](?:\d{4}|\d\d)"
    rf"|{_DAY}\.?[- ](?:of )?{_MONTH},?[- ](?:\d{{4}}|\d\d)"
    rf"|{_MONTH}[- ](?:{_DAY},?[- ])?\d{{4}}|\d{{4}}[- ]{_MONTH}[- ]{_DAY})(?!\d)",
    re.I,
)


def find(text: str) -> str:
    """The first date in the text as YYYY-MM-DD. Empty if there is none, or if it reads two ways, as 01/02/2024 does."""
    found = _DATE.search(text)
    if not found:
        return ""
    is_dotted = found["mark"] == "."  # nobody who writes dots puts the month first
    if found["first"] and not is_dotted:
        first, second = int(found["first"]), int(found["second"])
        if first != second and max(first, second) <= 12:
            return ""
    try:
        return parser.parse(found[0], default=datetime(2000, 1, 1), dayfirst=is_dotted).date().isoformat()
    except (ValueError, OverflowError):
        return ""
