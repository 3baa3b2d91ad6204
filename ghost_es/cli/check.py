"""check: a text, some files or a range of commits, against a home's rejections or straight against documents."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from ghost_es.backlog.sync import sync
from ghost_es.cli.opening import Arguments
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
IN_A_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
IN_A_PROPERTY = IN_A_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


class Hit(NamedTuple):
    proposal: Proposal
    match: Match
    action: Action  # for the whole text

    @property
    def place(self) -> dict[str, object]:
        if self.proposal.file:
            return {"file": self.proposal.file, "line": self.proposal.line_of(self.match.passage)}
        return {"commit": self.proposal.commit} if self.proposal.commit else {}

    def as_record(self) -> dict[str, object]:
        return msgspec.structs.asdict(self.match) | self.place

    def as_text(self, with_details: bool) -> str:
        where = f"Commit {self.proposal.commit[:10]}" if self.proposal.commit else "This"
        if self.proposal.file:
            where = f"{one_line(self.proposal.file)}:{self.place['line']}"
        return "\n".join([f"{where} {in_a_line(self.match)}", *(in_detail(self.match) if with_details else ())])

    def as_annotation(self) -> str:
        proposal, match, action = self
        is_grave = match.confirmed and action in ("escalate", "block")
        said = in_words(Checked(action if is_grave else "warn", [match], []))
        if "commit" in self.place:
            said = f"In commit {proposal.commit[:10]}\n{said}"
        title = f"{'Rejected' if match.confirmed else 'Related decision'}: {one_line(match.title, 100)}"
        properties = (self.place if proposal.file else {}) | {"title": title}
        return _workflow_command("error" if is_grave else "warning", said, **properties)


def check(args: Arguments) -> int:
    if bool(args.text) == bool(args.git):
        raise UsageError("Give a proposal to check, or --git RANGE, but not both.\nFor examples: ghost-es check --help")
    args.quiet = args.format == "github"  # a runner reads commands from stderr too
    given = _proposals(args)
    texts = [*_check_each(args, given, _rejections(args))]
    matches = [Hit(proposal, match, checked.action) for proposal, checked in texts for match in checked.matches]
    nearest = [Hit(proposal, match, checked.action) for proposal, checked in texts for match in checked.nearest]
    action: Action = max((checked.action for _, checked in texts), key=checks.SEVERITY.index, default="allow")
    notes = [f"{one_line(each.file)} was left out: {each.left_out}." for each in given if each.left_out]
    notes += dict.fromkeys(note for _, checked in texts for note in checked.notes)
    found = "no rejected idea was found" if action == "allow" else count(len(matches), "warning")
    total = f"Checked {count(len(texts), 'text')}: {found}."
    if action in ("escalate", "block"):
        total += f" {ADVICE[action]}"
    if args.json:
        if len(texts) > 1:
            matches, nearest = _best_first(matches), _best_first(nearest)
        value = {"action": action, "notes": notes, "checked": len(texts), "matches": [*map(Hit.as_record, matches)]}
        print_json(value | {"nearest": [*map(Hit.as_record, nearest[: checks.NEAREST])]})
    elif args.format == "github":
        for hit in _best_first(matches):  # GitHub shows only the first ten
            print(hit.as_annotation())
        for note in (total, *notes):
            print(_workflow_command("notice", note))
    else:
        say("\n".join([*(hit.as_text(args.details) for hit in matches), *notes, total]))
    return EXIT_CODES[action]


def _proposals(args: Arguments) -> list[Proposal]:
    if args.git:
        return list(proposals.in_commits(args.git))
    if args.files:
        return [*map(proposals.in_file, args.text)]
    text = " ".join(args.text)
    if text == "-":
        text = sys.stdin.buffer.read(4 * checks.MAX_CHARS + 1).decode(errors="replace")
    return [proposals.in_text(text)]


def _rejections(args: Arguments) -> Workspace:
    judge = _judge(args)
    if not args.docs:
        corpus.refresh_or_pretend(args.workspace)
        return args.workspace
    cap_usd = JUDGE_USD if args.judge_usd is None else args.judge_usd
    if not 0 <= cap_usd <= MAX_USD:
        raise UsageError(f"--judge-usd cannot be {cap_usd}.\nGive the most that this call may cost, such as 0.50.")
    home = find_home(args.home)
    rulings = home.rulings if home.config.is_file() and home.root != default_home().root else None  # the project's
    workspace = without_a_home(Path.cwd(), args.docs, reporter(args), judge, cap_usd, rulings)
    if not sync(workspace).documents:
        raise UsageError(f"{one_line(' and '.join(args.docs))} holds no document that can be read.\nCheck --docs.")
    return workspace


def _judge(args: Arguments) -> ModelConfig | None:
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


def _check_each(args: Arguments, given: list[Proposal], workspace: Workspace) -> Iterator[tuple[Proposal, Checked]]:
    """A file or a commit that is too long is checked in parts."""
    check_text = partial(checks.check, workspace, Wiring(workspace).models, with_judge=not args.no_judge)
    for proposal in given:
        own, text = corpus.written_with(workspace, proposal.changed), proposal.text
        parts = (text[at : at + checks.MAX_CHARS] for at in range(0, len(text), checks.MAX_CHARS))
        for part in filter(str.strip, parts) if args.git or args.files else [text]:
            yield proposal, check_text(part, ignoring=own, document=proposal.document)


def _best_first(hits: list[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: (not hit.match.confirmed, -hit.match.similarity))


def _workflow_command(name: str, message: str, **properties: object) -> str:
    """As GitHub Actions reads it."""
    listed = ",".join(f"{key}={str(value).translate(IN_A_PROPERTY)}" for key, value in properties.items())
    return f"::{name}{' ' if listed else ''}{inert(listed)}::{inert(message.translate(IN_A_MESSAGE))}"
