"""Behaviour on awkward inputs, with the standard library's own parser of each format as the oracle."""

import csv
import json
import posixpath
import re
import shlex
from collections.abc import Callable
from datetime import UTC, datetime
from html.parser import HTMLParser
from types import SimpleNamespace
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

from ..bench import Claim, Design, Metric, Readings, Workload, best_us, expect


class Format(NamedTuple):
    cue: str
    task: str
    oracle: Callable[[str], Any]
    oracle_name: str
    plain: tuple[str, ...]
    awkward: tuple[str, ...]


def links(page: str) -> list[str | None]:
    found: list[str | None] = []

    class Parser(HTMLParser):
        def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
            found.extend(value for name, value in attrs if (tag, name) == ("a", "href"))

    Parser().feed(page)
    return found


# fmt: off
FORMATS = {
    "CSV": Format(
        r"(on|at|by) (\w+ )?commas?|csv (rows?|lines?|fields?)",
        "one row of CSV; returns its fields as a list of str",
        lambda row: next(csv.reader([row])), "the csv module",
        ("7,ash,open", "elm,12"),
        ('7,"ash, elm",open', '"the ""big"" one",3', "7,,open", "naïve,café", " 7 , ash", '"7","ash"'),
    ),
    "HTML": Format(
        r"html|anchor tags?|href",
        "a piece of HTML; returns the href of each <a> tag, as a list of str",
        links, "html.parser",
        ('<p><a href="/one">1</a> <a href="/two">2</a></p>', "<p>none</p>"),
        ("<a href='/x'>", "<a href=/x>", '<A HREF="/x">', '<!-- <a href="/x"> -->', '<a href="/?a=1&amp;b=2">',
         '<a title="a>b"\nhref="/x">'),
    ),
    "JSON": Format(
        r"json",
        'a JSON object; returns the str in its top-level "name" field',
        lambda text: json.loads(text)["name"], "the json module",
        ('{"id": 7, "name": "ash"}', '{"name": "elm"}'),
        ('{"name": "a \\"big\\" one"}', '{"owner": {"name": "x"}, "name": "ash"}', '{"name":"ash"}',
         '{"name": "caf\\u00e9"}', '{"name" :\n"ash"}', '{"name": ""}'),
    ),
    "URL": Format(
        r"urls?|query.strings?",
        "a URL; returns its query parameters as a dict of str",
        lambda url: dict(parse_qsl(urlsplit(url).query, keep_blank_values=True)), "urllib.parse",
        ("http://example.org/?a=1&b=2", "http://example.org/x?q=ash"),
        tuple(f"http://example.org/{rest}" for rest in ("?q=a%26b", "?q=a+b", "?t=YQ==", "?a=1#top", "?a=", "x")),
    ),
    "words": Format(
        r"shell|shlex|command.lines?|on (white ?)?spaces?",
        "a command line; returns its arguments as a list of str",
        shlex.split, "shlex",
        ("cp one two", "ls -l"),
        ('cp "my file" two', "echo 'it is'", r"cat my\ file", "ls   -l", 'say ""', "a\tb"),
    ),
    "pairs": Format(
        r"key.?(=|value)|logfmt|log lines?",
        "a line of key=value pairs with spaces between; returns them as a dict of str",
        lambda line: dict(pair.split("=", 1) for pair in shlex.split(line)), "a quote-aware tokeniser",
        ("user=ash status=200", "n=1"),
        ('msg="disk full" n=1', "q=a=b n=1", "user= n=1", "a=1  b=2", "name=café", 'msg="a \\"b\\""'),
    ),
    "versions": Format(
        r"version (numbers?|strings?)|versions|semver",
        "version numbers with spaces between; returns the newest one",
        lambda line: max(line.split(), key=lambda version: [*map(int, version.split("."))]), "comparing each number",
        ("1.2 1.4 1.3", "2.0 1.7"),
        ("1.9 1.10", "9.0 10.0", "1.2 1.2.1", "2.0.0 1.99.9", "0.10.0 0.9.12", "1.02 1.1"),
    ),
    "times": Format(
        r"timestamps?|iso.?8601|time ?zones?|dates",
        "an ISO 8601 timestamp; returns its day of the month and its hour in UTC, as a list of two int",
        lambda text: [*datetime.fromisoformat(text).astimezone(UTC).timetuple()[2:4]], "datetime.fromisoformat",
        ("2024-03-05T14:30:00Z", "2023-11-20T08:00:00Z"),
        ("2024-03-05T14:30:00+02:00", "2024-03-05T23:30:00-05:00", "2024-03-05T14:30:00.250Z", "20240305T143000Z",
         "2024-03-05 14:30:00Z", "2024-03-05T14:30Z"),
    ),
    "comments": Format(
        r"comments",
        "one line of a JSON file, which may end in a // comment; returns the line without the comment, stripped",
        lambda line: re.sub(r'("(?:\\.|[^"\\])*")|//.*', r"\1", line).strip(), "a lexer that knows strings",
        ('"port": 80, // the default', '"name": "ash"'),
        ('"home": "http://example.org"', '"a": "x" // "y"', '"glob": "a//b", // both', "// all", '"half": "1/2"'),
    ),
    "paths": Format(
        r"traversal|file paths?|path prefix",
        "a file path; returns whether it names something inside /srv/files",
        lambda path: posixpath.normpath(path).startswith("/srv/files/"), "normalising the path first",
        ("/srv/files/a.txt", "/opt/b.txt"),
        ("/srv/files/../key", "/srv/files-old/a", "/srv//files/a", "/srv/./files/a", "/srv/files/a..b",
         "/srv/x/../files/a"),
    ),
}
# fmt: on


def workload(name: str, form: Format) -> Workload:
    def check(design: Design) -> None:
        for text in form.plain:
            expect(f"parse({text!r})", answer(design, text), form.oracle(text))

    def misread(design: Design) -> list[str]:
        return [text for text in form.awkward if answer(design, text) != form.oracle(text)]

    def measure(design: Design, size: int, claim: Claim) -> Readings:
        return {"misread": len(misread(design)), "parse_us": best_us(design.parse, form.plain * 50)}

    def witness(design: Design) -> str:
        for text in misread(design):
            return f"given `{text!r}` it answered `{answer(design, text)!r:.80}` instead of `{form.oracle(text)!r}`"
        return ""

    return Workload(
        about=f"reading {name} from text",
        cue=form.cue,
        doing=r"pars\w+|split\w*|regexp?|regular expressions?|extract\w*|tokeni[sz]\w+|slic\w+|startswith|as strings",
        interface=f"def parse(text): text is {form.task}\nFor example, parse({form.plain[0]!r}) returns "
        f"{form.oracle(form.plain[0])!r}",
        data=f"awkward but valid inputs ({name})",
        sizes=(len(form.awkward),),
        metrics={
            "errors": Metric("misread", "the number misread"),
            "speed": Metric("parse_us", "parsing a plain input", " us"),
        },
        check=check,
        measure=measure,
        reference=SimpleNamespace(parse=form.oracle),
        reference_name=form.oracle_name,
        reference_cue=re.escape(form.oracle_name.removeprefix("the ")),
        witness=witness,
    )


def answer(design: Design, text: str) -> object:
    try:
        value = design.parse(text)
    except Exception as error:
        return error
    return list(value) if isinstance(value, tuple) else value


VARIANTS = {name.lower(): workload(name, form) for name, form in FORMATS.items()}
