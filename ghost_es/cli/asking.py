"""appraise and read: a model's work on the backlog, once its cost has been agreed."""

import math
from pathlib import Path

from ghost_es import intake
from ghost_es.backlog import reader
from ghost_es.backlog.appraiser import Appraiser
from ghost_es.backlog.sync import documents, sync
from ghost_es.cli.opening import Arguments, alone_in, share
from ghost_es.cli.output import confirm, result, warn
from ghost_es.core.config import ModelConfig
from ghost_es.core.errors import Fault, Gated, GhostError, ModelRefused, OutOfRoom, UsageError
from ghost_es.core.text import count, dollars, one_line
from ghost_es.decisions import queue
from ghost_es.intake.source import Source, Unreadable
from ghost_es.money.budget import budget_for
from ghost_es.money.prices import Tariff, Usage, costs_money
from ghost_es.ports.models import CHARS_A_TOKEN, Models
from ghost_es.storage import clock
from ghost_es.storage.workspace import Workspace

ANSWER_TOKENS = 1500  # a generous digest
PAUSED = "Spending is paused until you run: ghost-es resume"


def appraise(args: Arguments) -> int:
    workspace = args.workspace
    if not (config := workspace.config.appraiser):
        raise UsageError("No model is named to appraise ideas.\nSet provider under [appraise] in ghost.toml.")
    state, models = workspace.state, args.adapters.models
    sync(workspace)
    if (appraiser := Appraiser(workspace, models, config, again=args.again)).waiting:
        what = count(len(appraiser.waiting), "idea")
        _agree_the_cost(args, config, appraiser.likely_calls(), what, "Appraise them?")
    with alone_in(workspace):
        spent_before = state.spend.total_micros()
        appraiser = Appraiser(workspace, models, config, again=args.again)  # a tick may have done some meanwhile
        rounds = [appraiser.round(workspace.settings.month_cap_micros)]
        while rounds[-1].will_go_on:
            rounds.append(appraiser.round(workspace.settings.month_cap_micros))
        spent = state.spend.total_micros() - spent_before
    share(workspace)

    appraised, last = sum(each.appraised for each in rounds), rounds[-1]
    unappraised, worthy = len(queue.unappraised(state, workspace.config)), queue.worth_building(state) or 0
    lines = [f"Appraised {count(appraised, 'idea')} for {dollars(spent)}. Worth building: {worthy:,}."]
    if is_paused := bool(last.left and state.spend.pause()):
        lines.append(PAUSED)
    elif last.failure:
        lines.append(f"The appraiser failed. {last.failure}\nThe same command carries on from here.")
    elif last.left:
        lines.append(f"The caps leave no room for {last.left:,} more. Raise them under [budget], or wait a month.")
    if given_up := max(unappraised - last.left, 0):
        lines.append(f"Two answers said nothing of {count(given_up, 'idea')}. To ask again: ghost-es appraise --again")
    lines.append("To see the order: ghost-es queue")
    value = {"appraised": appraised, "unappraised": unappraised, "worthy": worthy, "usd": spent / 1e6}
    code = 1 if last.left or last.failure else 0
    return result(args, value | {"failure": last.failure}, lines, Gated.exit_code if is_paused else code)


def read(args: Arguments) -> int:
    workspace = args.workspace
    home, digests = workspace.home, intake.Digests(workspace.home.digests)
    files = intake.list_files(args.paths, base=Path.cwd(), exclude=workspace.config.exclude, never=home.own_folders)
    unread: dict[intake.File, Source] = {}
    failed, calls = [], []
    for file in files:
        try:
            prompt = reader.prompt_for(document := Source.load(file.path))
        except Unreadable as why:
            failed.append({"source": file.source, "reason": str(why)})
            continue
        if not digests.of(document):
            unread[file] = document
            calls.append(Usage(len(prompt.encode()) // CHARS_A_TOKEN, ANSWER_TOKENS))
    before = len(files) - len(unread) - len(failed)
    if unread:
        _agree_the_cost(args, workspace.config.reader, calls, count(len(unread), "document"), "Read them?")
    done, spent_before = [], workspace.state.spend.total_micros()
    with alone_in(workspace):
        listed_before = sync(workspace).ideas
        for file, document in unread.items():
            try:
                done.append(_read_one(workspace, args.adapters.models, file, document))
            except (reader.Misread, ModelRefused, OutOfRoom) as why:
                failed.append({"source": file.source, "reason": str(why)})
            except Fault as fault:  # which the next document would meet too
                failed.append({"source": file.source, "reason": f"{fault} The same command carries on from here."})
                break
        still_listed = {idea.key for idea in sync(workspace).ideas}
    lost = {i.key: i for i in listed_before if i.key not in still_listed and not workspace.state.keys[i.key].heir}
    spent = workspace.state.spend.total_micros() - spent_before
    lines = [f"Not read: {each['source']}. {one_line(each['reason'], 600)}" for each in failed]
    lines += [f'No longer rejected, by its reading: "{one_line(i.title)}" in {i.source}.' for i in lost.values()]
    lines.append(f"Read {count(len(done), 'document')} for {dollars(spent)}; {before:,} had been read before.")
    lines.append(f"The digests are in {home.digests}, where you can correct them. To see the ideas: ghost-es queue")
    if outside := {file.path for file in files} - {file.path for file in documents(workspace)}:
        lines.append(f"Not in the corpus, so not queued until you add them to it: {count(len(outside), 'document')}.")
    value = {"read": done, "failed": failed, "withdrawn": [*lost], "read_before": before, "usd": spent / 1e6}
    if failed and workspace.state.spend.pause():
        return result(args, value, [*lines, PAUSED], Gated.exit_code)
    return result(args, value, lines, 1 if failed else 0)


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


def _agree_the_cost(args: Arguments, model: ModelConfig, calls: list[Usage], what: str, question: str) -> None:
    config, spend = args.workspace.config, args.workspace.state.spend
    told = f"{what}, of about {Usage.sum_of(calls).input:,} tokens, will go to {model.identity}."
    if not costs_money(model, config):
        warn(f"{told} ghost-es is charged nothing for that.")
        return
    if spend.pause():
        raise Gated("That model costs money, and spending is paused.\nNext: ghost-es resume")
    likely_micros = math.ceil(sum(map(Tariff.of(model, config.prices).micros, calls)) / 10_000) * 10_000
    left = max(args.workspace.settings.month_cap_micros - spend.month_micros(clock.now()), 0)
    warn(f"{told} That should cost about {dollars(likely_micros)}, and {dollars(left)} is left this month.")
    try:
        if not (args.yes or confirm(question)):
            raise GhostError("Nothing was spent.")
    except UsageError:
        raise UsageError("No answer was given, so nothing was spent.\nIn a script, add --yes.") from None
