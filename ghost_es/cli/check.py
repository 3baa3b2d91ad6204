"""check: a text, some files or a range of commits, against a home's rejections or straight against documents."""

import argparse
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import msgspec

from ghost_es.backlog.sync import sync
from ghost_es.cli.opening import open_workspace
from ghost_es.cli.output import inert, print_json, reporter, say
from ghost_es.core.errors import UsageError
from ghost_es.core.text import count, one_line
from ghost_es.intake import proposals
from ghost_es.intake.proposals import Proposal
from ghost_es.memory.rejections import check as checks
from ghost_es.memory.rejections import corpus
from ghost_es.memory.rejections.check import Action, Checked, Match
from ghost_es.memory.rejections.wording import in_words
from ghost_es.storage.workspace import Workspace, without_a_home
from ghost_es.wiring import Wiring

EXIT_CODES = {"allow": 0, "warn": 0, "escalate": 3, "block": 4}


class Finding(NamedTuple):
    proposal: Proposal
    checked: Checked

    def place(self, match: Match) -> dict[str, object]:
        file, commit = self.proposal.file, self.proposal.commit
        if file:
            return {"file": file, "line": self.proposal.line_of(match.passage)}
        return {"commit": commit} if commit else {}


def check(args: argparse.Namespace) -> int:
    if bool(args.text) == bool(args.git):
        raise UsageError("Give a proposal to check, or --git RANGE, but not both.\nFor examples: ghost-es check --help")
    args.quiet = args.format == "github"  # a runner reads commands from stderr too
    given, workspace = _proposals(args), _rejections(args)
    is_one_text, models = not (args.git or args.files), Wiring(workspace).models
    sources = {idea.source for idea in workspace.log.state.ideas.all()} if not is_one_text else set()
    source_at = {workspace.home.path(source).resolve(): source for source in sources}
    found = []
    for proposal in (each for each in given if is_one_text or each.text.strip()):
        own = {source_at[path] for path in proposal.own_documents if path in source_at}
        for text in [proposal.text] if is_one_text else _in_parts(proposal.text):
            checked = checks.check(workspace, models, text, with_judge=not (args.no_judge or args.docs), ignoring=own)
            found.append(Finding(proposal, checked))
    action = max((each.checked.action for each in found), key=checks.SEVERITY.index, default="allow")
    notes = list(dict.fromkeys(note for each in found for note in each.checked.notes))
    if args.json:
        print_json({"action": action, "notes": notes, "checked": len(found), **_records(found)})
    elif args.format == "github":
        for finding in found:
            for match in finding.checked.matches:
                print(of(match, finding.place(match), finding.checked.action))
        for note in notes:
            print(command("notice", {}, note))
    else:
        say(in_words(found[0].checked) if is_one_text else _summary(found, notes))
    return EXIT_CODES[action]


def _proposals(args: argparse.Namespace) -> list[Proposal]:
    if args.git:
        return list(proposals.in_commits(args.git))
    if args.files:
        return [*map(proposals.in_file, args.text)]
    text = " ".join(args.text)
    if text == "-":
        text = sys.stdin.buffer.read(4 * checks.MAX_CHARS + 1).decode(errors="replace")
    return [proposals.in_text(text)]


def _rejections(args: argparse.Namespace) -> Workspace:
    if not args.docs:
        corpus.refresh_or_pretend(workspace := open_workspace(args))
        return workspace
    workspace = without_a_home(Path.cwd(), args.docs, reporter(args))
    if not sync(workspace).documents:
        raise UsageError(f"{one_line(' and '.join(args.docs))} holds no document that can be read.\nCheck --docs.")
    return workspace


def _in_parts(text: str) -> list[str]:
    parts = (text[at : at + checks.MAX_CHARS] for at in range(0, len(text), checks.MAX_CHARS))
    return [part for part in parts if part.strip()]


def _records(found: list[Finding]) -> dict[str, list[dict[str, object]]]:
    def rows(pairs: list[tuple[Finding, Match]]) -> list[dict[str, object]]:
        return [msgspec.structs.asdict(match) | finding.place(match) for finding, match in pairs]

    matches = [(finding, match) for finding in found for match in finding.checked.matches]
    nearest = [(finding, match) for finding in found for match in finding.checked.nearest]
    if len(found) > 1:
        for pairs in (matches, nearest):
            pairs.sort(key=lambda pair: (not pair[1].confirmed, -pair[1].similarity))
    return {"matches": rows(matches), "nearest": rows(nearest[: checks.NEAREST])}


def _summary(found: list[Finding], notes: list[str]) -> str:
    lines = []
    for finding in (warned := [finding for finding in found if finding.checked.matches]):
        place = finding.place(finding.checked.matches[0])
        where = f"{place['file']}:{place['line']}" if "file" in place else f"commit {finding.proposal.commit[:10]}"
        lines += [f"In {one_line(where)}", in_words(msgspec.structs.replace(finding.checked, notes=[])), ""]
    outcome = f"{len(warned)} of them may bring back a rejected idea" if warned else "no rejected idea was found"
    return "\n".join([*lines, *notes, f"Checked {count(len(found), 'text')}: {outcome}."])


def of(match: Match, place: Mapping[str, object], action: Action) -> str:
    is_grave = match.confirmed and action in ("escalate", "block")
    said = in_words(Checked(action if is_grave else "warn", [match], []))
    lead = f"In commit {str(place['commit'])[:10]}\n" if "commit" in place else ""
    title = f"{'Rejected' if match.confirmed else 'Related decision'}: {one_line(match.title, 100)}"
    properties = {name: place[name] for name in ("file", "line") if name in place} | {"title": title}
    return command("error" if is_grave else "warning", properties, lead + said)


def command(name: str, properties: Mapping[str, object], message: str) -> str:
    values = (_escaped(str(value)).replace(":", "%3A").replace(",", "%2C") for value in properties.values())
    listed = ",".join(f"{key}={value}" for key, value in zip(properties, values, strict=True))
    return f"::{name}{' ' if listed else ''}{inert(listed)}::{inert(_escaped(message))}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\n", "%0A")
