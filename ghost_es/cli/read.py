"""read: a model writes the digests of documents that the rules cannot read."""

import argparse
from pathlib import Path

from ghost_es import intake
from ghost_es.backlog import reader
from ghost_es.backlog.sync import documents, sync
from ghost_es.cli.agreeing import agree_the_cost
from ghost_es.cli.opening import alone_in, open_workspace
from ghost_es.cli.output import result
from ghost_es.core.errors import Fault, Gated, ModelRefused, OutOfRoom
from ghost_es.core.text import count, dollars, one_line
from ghost_es.intake.reading import Unreadable
from ghost_es.intake.source import Source
from ghost_es.money.budget import budget_for
from ghost_es.money.prices import Usage
from ghost_es.ports.models import CHARS_A_TOKEN, Models
from ghost_es.storage.workspace import Workspace
from ghost_es.wiring import Wiring

ANSWER_TOKENS = 1500  # a generous digest


def read(args: argparse.Namespace) -> int:
    workspace = open_workspace(args)
    home, digests = workspace.home, intake.Digests(workspace.home.digests)
    files = intake.list_files(args.paths, base=Path.cwd(), exclude=workspace.config.exclude, never=home.own_folders)
    unread: dict[intake.File, Source] = {}
    failed = []
    for file in files:
        try:
            reader.prompt_for(document := Source.load(file.path))
        except Unreadable as why:
            failed.append({"source": file.source, "reason": str(why)})
        else:
            unread |= {} if digests.of(document) else {file: document}
    before = len(files) - len(unread) - len(failed)
    if unread:
        sizes = (len(reader.prompt_for(document).encode()) for document in unread.values())
        what, calls = count(len(unread), "document"), [Usage(size // CHARS_A_TOKEN, ANSWER_TOKENS) for size in sizes]
        agree_the_cost(workspace, workspace.config.reader, what, calls, "Read them?", is_agreed=args.yes)
    done, spent_before = [], workspace.log.state.spend.total_micros()
    with alone_in(workspace):
        listed_before = sync(workspace).ideas
        for file, document in unread.items():
            try:
                done.append(_read_one(workspace, Wiring(workspace).models, file, document))
            except (reader.Misread, ModelRefused, OutOfRoom) as why:
                failed.append({"source": file.source, "reason": str(why)})
            except Fault as fault:  # which the next document would meet too
                failed.append({"source": file.source, "reason": f"{fault} The same command carries on from here."})
                break
        still_listed = {idea.key for idea in sync(workspace).ideas}
    lost = [i for i in listed_before if i.key not in still_listed and not workspace.log.state.keys[i.key].heir]
    spent = workspace.log.state.spend.total_micros() - spent_before
    lines = [f"Not read: {each['source']}. {one_line(each['reason'], 600)}" for each in failed]
    lines += [f'No longer rejected, by its reading: "{one_line(idea.title)}" in {idea.source}.' for idea in lost]
    lines.append(f"Read {count(len(done), 'document')} for {dollars(spent)}; {before:,} had been read before.")
    lines.append(f"The digests are in {home.digests}, where you can correct them. To see the ideas: ghost-es queue")
    if outside := {file.path for file in files} - {file.path for file in documents(workspace)}:
        lines.append(f"Not in the corpus, so not queued until you add them to it: {count(len(outside), 'document')}.")
    value = {
        "read": done,
        "failed": failed,
        "withdrawn": [i.key for i in lost],
        "read_before": before,
        "usd": spent / 1e6,
    }
    if is_paused := bool(failed and workspace.log.state.spend.pause()):
        lines.append("Spending is paused until you run: ghost-es resume")
    return result(args, value, "\n".join(lines), Gated.exit_code if is_paused else 1 if failed else 0)


def _read_one(workspace: Workspace, models: Models, file: intake.File, document: Source) -> dict[str, object]:
    """Each is kept as soon as it is read, so the same command carries on after an interruption."""
    log, home = workspace.log, workspace.home
    model = models.get(workspace.config.reader, budget_for(workspace, f"read-{log.head()[0]}", "read"))
    model.prepare()
    ideas = log.state.ideas.all()
    its_names = {source for source in {idea.source for idea in ideas} if home.path(source).resolve() == file.path}
    known = [idea for idea in ideas if idea.source in its_names and not log.state.keys[idea.key].heir]
    with workspace.reporter.step(f"Reading {one_line(file.source)}"):
        rejected, kept = reader.write_digest(model, home, file, document, known)
        workspace.reporter.note(count(rejected, "rejected design"))
        for title in kept:
            workspace.reporter.note(f'Kept "{one_line(title)}", which the rules found and the reader left out.')
    return {"source": file.source, "ideas": rejected, "digest": str(intake.Digests(home.digests).of(document))}
