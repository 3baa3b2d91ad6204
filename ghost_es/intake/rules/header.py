"""What a document says about itself: its title, status, date, problem and proposal."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cached_property
from itertools import takewhile
from typing import Any

from dateutil import parser

from ghost_es.intake.rules import headings, options
from ghost_es.intake.rules.headings import means, name_of
from ghost_es.intake.text import joined, plain, standing
from ghost_es.intake.tree import Node, passages, unlisted

_SERIAL = re.compile(
    r"^\W*(?:(?:adr|kep|rfc|pep|se)[ -]?\d+\W+|\d+[.:] |(?:design|brainstorm|research|synthesis): )", re.I
)
_TOPIC_NUMBER = re.compile(r"^(?:(?:[a-z]+ ){0,2}[a-z]{0,2}-?\d[\d.]*(?:[.:)]| [—–-])|\d[\d.]*|decision:) ", re.I)
_DEAD = re.compile(
    r"\W*(?:closed\W+)?(?:rejected|withdrawn|declined|abandoned|dropped|cancell?ed|discarded|dismissed|retracted|denied"
    r"|refused|scrapped|killed|vetoed|turned down|won['’]?t ?(?:do|fix|implement)"
    r"|not (?:accepted|approved|adopted|pursued|planned|proceeding)(?! yet))\b(?! alternative| idea| option)",
    re.I,
)
_REPLACED = re.compile(
    r"^\W*(?:\w+\W+)?(?:super[sc]eded|replaced|reversed)\b|(?:super[sc]ed|obsolet|replac)ed by\b", re.I
)
_UNFILLED = re.compile(r"\|.*\||by\W+(?:none|n/a)\b", re.I)
_ALIVE = re.compile(
    r"(?:[|/,;>→]|\b(?:or|then|now|later)\b)\W*(?:accepted|proposed|draft|approved|superseded|deprecated)\b", re.I
)
_STATUS_PREFIX = re.compile(r"^(?:status\W+|[\d/.-]{8,}\W+)(?=[a-z])", re.I)
_ONE_STATUS = re.compile(r"\W*(proposed|accepted|rejected|declined|withdrawn|dropped)\W*(on )?[\d/.() -]*", re.I)
_DIED_LATER = re.compile(r"this (?:rfc|proposal|pep|adr|kep) (?:was|has been|is) (?:.* )?(?:withdrawn|rejected)")
_ONLY_IN_PROPOSALS = re.compile(r"proposal|proposed \w+|detailed design|drawbacks|non goals|consequences|abstract")
_DATE_FIELDS = ("date", "created", "creation date", "start date", "decision date", "date created", "decided")
_REVISION_FIELD = re.compile(r"(?:last |date )?(?:updated?|modified|revised|edited|changed)(?: on| at| date)?")

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_DATE = re.compile(
    r"(?<!\d)(?:\d{4}[-/. ]\d{1,2}[-/. ]\d{1,2}|(?:19|20)\d{6}"
    r"|(?P<first>\d{1,2})(?P<mark>[-/.])(?P<second>\d{1,2})[-/.](?:\d{4}|\d\d)"
    rf"|{_DAY}\.?[- ](?:of )?{_MONTH},?[- ](?:\d{{4}}|\d\d)"
    rf"|{_MONTH}[- ](?:{_DAY},?[- ])?\d{{4}}|\d{{4}}[- ]{_MONTH}[- ]{_DAY})(?!\d)",
    re.I,
)


class Header:
    def __init__(self, root: Node, metadata: dict[str, Any], name: str) -> None:
        self.root, self.metadata, self._name = root, metadata, name
        sections = root.subsections
        is_titled = len(sections) == 1 or (sections and "title" not in metadata)
        self._title = sections[0] if is_titled and _could_be_title(sections[0].label) else None
        self.title_line = self._title.line if self._title else 1
        self._top = [inner for node in root.children for inner in (node.children if node is self._title else [node])]
        self._sections = [node for node in self._top if node.kind == "section"]

    @cached_property
    def fields(self) -> dict[str, str]:
        """From front matter, from the lines or the table above the first section, and from short sections."""
        found = [(name_of(key), standing(value)) for key, value in self.metadata.items() if isinstance(value, str)]
        for node in unlisted(takewhile(lambda node: node.kind != "section", self._top)):
            found += _table_fields(node) if node.kind == "table" else _line_fields(node)
        for node in self._sections:
            if name_of(node.label) in ("status", *_DATE_FIELDS):
                found.append((name_of(node.label), _section_value(node)))
            elif name_of(node.label) in ("metadata", "meta"):
                found += [f for child in unlisted(node.children) for f in _table_fields(child) or _line_fields(child)]
            elif (label := standing(node.label)).lower().startswith("status:"):
                found.append(("status", label[7:]))
        return {name: value for name, value in reversed(found) if value}

    @cached_property
    def title(self) -> str:
        heading = plain(self._title.label) if self._title else ""
        stated = self.metadata.get("title")
        title = plain(stated) if isinstance(stated, str) else heading or self.fields.get("feature name") or self._name
        return _SERIAL.sub("", title) or title

    @cached_property
    def is_rejected(self) -> bool:
        if _DEAD.fullmatch(re.split(r"[.(,:]| on ", self.fields.get("resolution", ""))[0].strip()):  # under "Final"
            return True
        if status := self.fields.get("status") or self.fields.get("state"):  # a template lists every status on one line
            return bool(_DEAD.match(status)) and not _ALIVE.search(status[:60])
        if re.search(r"^\[(rejected|withdrawn)\]|[(\[](rejected|withdrawn)[)\]]$", self.title, re.I):
            return True
        return any(means(_DIED_LATER, node.label) for node in self._top[:6])

    @cached_property
    def is_superseded(self) -> bool:
        notes = passages((node for node in self._top if name_of(node.label) == "status"), most=6)
        successors = (name for name, value in self.fields.items() if re.search(r"\d|\.md", value))
        stated = (self.fields.get("status", ""), *notes, *successors)
        return any(_REPLACED.search(text) and not _UNFILLED.search(text) for text in stated)

    @cached_property
    def preferred(self) -> list[str]:
        """What a rejected document gave way to, which may be one of its own alternatives."""
        notices = (node for node in self._top if node.kind != "section" or means(headings.NOTICE, node.label))
        return re.findall(r"(?:in favou?r of|[Ii]nstead,? we) ([^.;]+)", joined(passages(notices)))

    @cached_property
    def is_a_manual(self) -> bool:
        proposes = "status" in self.fields or any(self.sections(_ONLY_IN_PROPOSALS))
        return any(self.sections(headings.MANUAL)) and not proposes

    @cached_property
    def date(self) -> str:
        stated = [self.fields.get(name, "") for name in (*_DATE_FIELDS, "status")]
        changes = [node for node in self._sections if name_of(node.label) in ("changelog", "change log")]
        logged = sorted(filter(None, map(_date_in, passages(changes))))
        revised = [value for name, value in self.fields.items() if _REVISION_FIELD.fullmatch(name)]
        return next(filter(None, map(_date_in, (*stated, *logged, *revised))), "")

    @cached_property
    def proposal(self) -> str:
        """What the document as a whole puts forward. A title alone may name only the question."""
        said = self.first(headings.SUMMARY) or self._named_plan() or self.first(headings.PROPOSAL)
        return said and joined(["" if self.title == self._name else self.title, said])

    def _named_plan(self) -> str:
        """As in "Proposed approach: a queue", which may be a heading or a lead-in."""
        leads = (child for node in self._top[:12] for child in node.skim(lambda text: ":" in text))
        for node in (*self._outline, *self._top, *leads):
            kind, *name = re.split(r": | [—–-] ", plain(node.label), maxsplit=1)
            if means(headings.PLAN, kind):
                return joined([*name, plain(node.rest), *passages(node.children, most=3)])
        return ""

    def problem_at(self, path: Sequence[Node]) -> str:
        """The question that the innermost heading asks, then the document's own problem."""
        return joined([*self.topics(path[:-1])[-1:], self._problem])

    def topics(self, path: Sequence[Node]) -> list[str]:
        """The headings that narrow the document's question."""
        around = [plain(node.label) for node in path if node.kind == "section" and node is not self._title]
        generic = (headings.DECISION, headings.VERDICT, headings.PROPOSAL, headings.RATIONALE, headings.PROBLEM)
        topics = [x for x in around if x and not headings.stance_of(x) and not any(means(g, x) for g in generic)]
        return [_TOPIC_NUMBER.sub("", topic) for topic in topics]

    @cached_property
    def _problem(self) -> str:
        stated = self.fields.get("problem") or self.first(headings.PROBLEM) or self.first(headings.OVERVIEW)
        opening = takewhile(lambda node: node.kind != "section" and not options.numbered_kind(node.label), self._top)
        prose = (node for node in opening if node.kind == "paragraph" and not node.label)
        return stated or joined(passages(prose, most=2)) or self.title

    def first(self, meaning: re.Pattern[str]) -> str:
        """The opening of the first section, at one of the top two levels, whose heading has this meaning."""
        openings = (joined(passages(node.children, most=4)) for node in self.sections(meaning))
        return next(filter(None, openings), "")

    def sections(self, meaning: re.Pattern[str]) -> Iterator[Node]:
        return (node for node in self._outline if means(meaning, node.label))

    @cached_property
    def _outline(self) -> list[Node]:
        return self._sections + [child for node in self._sections for child in node.subsections]


def _line_fields(node: Node) -> list[tuple[str, str]]:
    """`Status: Rejected` in any markup, alone or with other fields on its line."""
    if node.kind == "code":
        return []
    parts = (part.partition(":") for part in re.split(r" [|·•] (?=[\w ]+:)", standing(node.text)))
    return [(name_of(name), value.strip()) for name, _, value in parts if len(name) < 30]


def _table_fields(table: Node) -> list[tuple[str, str]]:
    rows = [[standing(cell.text) for cell in row.children] for row in table.children if row.kind == "row"]
    across = zip(*rows, strict=False) if len(rows) == 2 else ()
    return [(name_of(cells[0]), cells[1]) for cells in (*across, *rows) if len(cells) == 2]


def _section_value(section: Node) -> str:
    """The first line, unless the section logs one status after another: then the last that is one."""
    lines = [_STATUS_PREFIX.sub("", text) for text in passages(section.children, most=6)]
    statuses = list(filter(_ONE_STATUS.fullmatch, lines))
    if len(statuses) > 2 and not any(map(_date_in, passages(section.children))):
        return ""  # a template's menu
    return statuses[-1] if len(statuses) > 1 else "".join(lines[:1])


def _could_be_title(label: str) -> bool:
    known = (headings.PROBLEM, headings.OVERVIEW, headings.DECISION, headings.PROPOSAL, headings.VERDICT, _DIED_LATER)
    return name_of(label) != "alternatives" and not any(means(pattern, label) for pattern in known)


def _date_in(text: str) -> str:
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
