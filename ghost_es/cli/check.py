"""check: a text, some files or a range of commits, against a home's rejections or straight against documents."""

import argparse
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import msgspec

from ghost_es.backlog.sync import sync
from ghost_es.cli.opening import open_workspace
from ghost_es.cli.output import inert, print_json, reporter, say
from ghost_es.core.config import MAX_USD, ModelConfig
from ghost_es.core.errors import UsageError
from ghost_es.core.text import count, one_line
from ghost_es.intake import proposals
from ghost_es.intake.proposals import Proposal
from ghost_es.memory.rejections import check as checks
from ghost_es.memory.rejections import corpus
from ghost_es.memory.rejections.check import ADVICE, Action, Checked, Match, in_a_line, in_detail, in_words
from ghost_es.storage.home import default_home, find_home
from ghost_es.storage.workspace import Workspace, without_a_home
from ghost_es.wiring import Wiring

EXIT_CODES = {"allow": 0, "warn": 0, "escalate": 3, "block": 4}
JUDGE_USD = 1.0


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
    found = []
    for proposal in given:
        own = corpus.written_with(workspace, proposal.changed)
        for text in [proposal.text] if is_one_text else _in_parts(proposal.text):
            checked = checks.check(
                workspace, models, text, with_judge=not args.no_judge, ignoring=own, document=proposal.document
            )
            found.append(Finding(proposal, checked))
    action: Action = max((each.checked.action for each in found), key=checks.SEVERITY.index, default="allow")
    notes = [f"{one_line(each.file)} was left out: {each.left_out}." for each in given if each.left_out]
    notes += dict.fromkeys(note for each in found for note in each.checked.notes)
    if args.json:
        print_json({"action": action, "notes": notes, "checked": len(found), **_records(found)})
    elif args.format == "github":
        for finding, match in _best_first(_warnings(found)):  # GitHub shows only the first ten
            print(of(match, finding.place(match), finding.checked.action))
        for note in (_total(found, action), *notes):
            print(command("notice", {}, note))
    else:
        say("\n".join([*_lines(found, args.details), *notes, _total(found, action)]))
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
    judge = _judge(args)
    if not args.docs:
        corpus.refresh_or_pretend(workspace := open_workspace(args))
        return workspace
    cap_usd = JUDGE_USD if args.judge_usd is None else args.judge_usd
    if not 0 <= cap_usd <= MAX_USD:
        raise UsageError(f"--judge-usd cannot be {cap_usd}.\nGive the most that this call may cost, such as 0.50.")
    home = find_home(args.home)
    rulings = home.rulings if home.config.is_file() and home.root != default_home().root else None  # the project's
    workspace = without_a_home(Path.cwd(), args.docs, reporter(args), judge, cap_usd, rulings)
    if not sync(workspace).documents:
        raise UsageError(f"{one_line(' and '.join(args.docs))} holds no document that can be read.\nCheck --docs.")
    return workspace


def _judge(args: argparse.Namespace) -> ModelConfig | None:
    given = {"model": args.judge_model, "base_url": args.judge_url, "api_key_env": args.judge_key_env}
    if not (args.judge or any(given.values()) or args.judge_usd is not None):
        return None
    if not (args.judge and args.docs):
        raise UsageError("The judge's flags need both --judge and --docs.\nA home names its judge in ghost.toml.")
    if not (args.judge_key_env or (args.judge == "openai" and args.judge_url)):
        raise UsageError("A key that is lying about is never used.\nName its variable with --judge-key-env.")
    try:
        return msgspec.convert({"provider": args.judge, **given}, ModelConfig)
    except msgspec.ValidationError as error:
        raise UsageError(f"That judge cannot be used: {error}.\nSee: ghost-es check --help") from None


def _in_parts(text: str) -> list[str]:
    parts = (text[at : at + checks.MAX_CHARS] for at in range(0, len(text), checks.MAX_CHARS))
    return [part for part in parts if part.strip()]


def _records(found: list[Finding]) -> dict[str, list[dict[str, object]]]:
    def rows(pairs: list[tuple[Finding, Match]]) -> list[dict[str, object]]:
        return [msgspec.structs.asdict(match) | finding.place(match) for finding, match in pairs]

    matches, nearest = _warnings(found), [(finding, match) for finding in found for match in finding.checked.nearest]
    if len(found) > 1:
        matches, nearest = _best_first(matches), _best_first(nearest)
    return {"matches": rows(matches), "nearest": rows(nearest[: checks.NEAREST])}


def _warnings(found: list[Finding]) -> list[tuple[Finding, Match]]:
    return [(finding, match) for finding in found for match in finding.checked.matches]


def _best_first(pairs: list[tuple[Finding, Match]]) -> list[tuple[Finding, Match]]:
    return sorted(pairs, key=lambda pair: (not pair[1].confirmed, -pair[1].similarity))


def _lines(found: list[Finding], with_details: bool) -> Iterator[str]:
    for finding, match in _warnings(found):
        proposal, where = finding.proposal, "This"
        if proposal.file:
            where = f"{one_line(proposal.file)}:{proposal.line_of(match.passage)}"
        elif proposal.commit:
            where = f"Commit {proposal.commit[:10]}"
        yield f"{where} {in_a_line(match)}"
        if with_details:
            yield from in_detail(match)


def _total(found: list[Finding], action: Action) -> str:
    checked = f"Checked {count(len(found), 'text')}"
    if action == "allow":
        return f"{checked}: no rejected idea was found."
    total = f"{checked}: {count(len(_warnings(found)), 'warning')}."
    return total if action == "warn" else f"{total} {ADVICE[action]}"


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
