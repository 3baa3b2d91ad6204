"""What the appraiser is shown of an idea, and what is taken from its answer."""

import json
import re
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from pathlib import PurePosixPath
from typing import cast

from ghost_es.core.events import IdeaAppraised, IdeaKind
from ghost_es.core.idea import Idea
from ghost_es.core.text import one_line, redact
from ghost_es.intake.reading import Unreadable
from ghost_es.intake.source import Source, as_text
from ghost_es.ports.models import without_reasoning
from ghost_es.storage import git
from ghost_es.storage.workspace import Workspace

# What a field leaves unused goes to the next, so the two that tell most come last.
FIELD_CHARS = {"file": 35, "problem": 50, "chosen": 55, "title": 65, "design": 115, "against": 150}
SHOWN_IN_ORDER = ("file", "title", "design", "against", "chosen", "problem")
REASON_CHARS = 160
PROSE = (".md", ".mdx", ".rst", ".adoc", ".txt")
_KEY = "[0-9a-f]{16}"
_ANSWER = re.compile(
    rf"[\W\d]{{0,8}}?\b(?P<key>{_KEY})[^\w{{]{{1,8}}"
    r"(?:rejected[\s|:,*`]+(?:worth[\s:=]*)?(?P<worth>[0-9])(?:/9)?(?![\w/]|[.,-]\d)|(?P<kind>winner|other)\b)"
    r"(?P<reason>.*)",
    re.IGNORECASE,
)


def line_for(idea: Idea, code: str = "") -> str:
    """One line, in which the document's text can neither close its quotes nor name a key."""
    texts = {
        "file": idea.source[-FIELD_CHARS["file"] :],
        "title": idea.title,
        "design": idea.sketch.removeprefix(idea.title).lstrip(".: "),
        "against": " ".join(idea.reasons),
        "chosen": idea.chosen,
        "problem": idea.problem,
    }
    room = 0
    for name, chars in FIELD_CHARS.items():
        texts[name] = one_line(re.sub(_KEY, "…", one_line(texts[name], 2000), flags=re.IGNORECASE), room + chars)
        room += chars - len(texts[name])
    shown = {name: texts[name] for name in SHOWN_IN_ORDER if texts[name]} | ({"code": code} if code else {})
    return f"{idea.key} {json.dumps(shown, ensure_ascii=False, separators=(',', ':'))}"


def appraisals_in(answer: str, keys: Collection[str], appraiser: str) -> dict[str, IdeaAppraised]:
    """An idea that is given two different answers has none."""
    said: dict[str, list[IdeaAppraised]] = defaultdict(list)
    for line in without_reasoning(answer).split("\n"):
        if (found := _ANSWER.match(line.strip())) and (key := found["key"].lower()) in keys:
            kind, worth = cast(IdeaKind, (found["kind"] or "rejected").lower()), int(found["worth"] or 0)
            reason = one_line(redact(found["reason"]), REASON_CHARS).strip(" |:,.*`-–—")
            said[key].append(IdeaAppraised(key=key, kind=kind, worth=worth, reason=reason, appraiser=appraiser))
    return {key: given[0] for key, given in said.items() if len({(each.kind, each.worth) for each in given}) == 1}


class LivingCode:
    """Whether the files that a document names are in the source's HEAD."""

    def __init__(self, workspace: Workspace) -> None:
        self._home, paths = workspace.home, []
        if source := workspace.config.build.source:
            with suppress(git.GitFailed):  # the run says what is wrong with the source
                listed = git.ask(self._home.path(source), "ls-tree", "-r", "--name-only", "-z", "HEAD")
                paths = listed.decode(errors="replace").split("\0")
        self._names = {PurePosixPath(path).name for path in paths}
        self._suffixes = {PurePosixPath(path).suffix for path in paths}

    def named_in(self, document: str) -> str:
        """Empty if it names none. A file that has only moved still exists."""
        if not (self._names and document):
            return ""
        try:
            text = as_text(Source.load(self._home.path(document)).content)
        except Unreadable:
            return ""
        words = re.findall(r"([`/])([\w.-]{1,100}\.[a-z]{1,5})(?![\w(/-]|\.\w)", re.sub(r"https?://\S+", "", text))
        # In backticks alone, `order.total` is no file, so its suffix must be one that the source has.
        files = {name for before, name in words if before == "/" or PurePosixPath(name).suffix in self._suffixes}
        code = {name for name in files if not name.endswith(PROSE)}
        return f"{len(code & self._names)} of {len(code)} files exist" if code else ""
