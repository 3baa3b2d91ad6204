"""appraise: every idea that has not been, now."""

import argparse

from ghost_es.backlog.appraiser import Appraiser
from ghost_es.backlog.sync import sync
from ghost_es.cli.agreeing import agree_the_cost
from ghost_es.cli.opening import alone_in, open_workspace
from ghost_es.cli.output import result
from ghost_es.cli.sharing import share
from ghost_es.core.errors import Gated, UsageError
from ghost_es.core.text import count, dollars
from ghost_es.decisions import queue
from ghost_es.wiring import Wiring


def appraise(args: argparse.Namespace) -> int:
    workspace = open_workspace(args)
    if not (config := workspace.config.appraiser):
        raise UsageError("No model is named to appraise ideas.\nSet provider under [appraise] in ghost.toml.")
    state, models = workspace.log.state, Wiring(workspace).models
    sync(workspace)
    if (appraiser := Appraiser(workspace, models, config, again=args.again)).waiting:
        what = count(len(appraiser.waiting), "idea")
        agree_the_cost(workspace, config, what, appraiser.likely_calls(), "Appraise them?", is_agreed=args.yes)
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
        lines.append("Spending is paused until you run: ghost-es resume")
    elif last.failure:
        lines.append(f"The appraiser failed. {last.failure}\nThe same command carries on from here.")
    elif last.left:
        lines.append(f"The caps leave no room for {last.left:,} more. Raise them under [budget], or wait a month.")
    if given_up := max(unappraised - last.left, 0):
        lines.append(f"Two answers said nothing of {count(given_up, 'idea')}. To ask again: ghost-es appraise --again")
    lines.append("To see the order: ghost-es queue")
    value = {"appraised": appraised, "unappraised": unappraised, "worthy": worthy, "usd": spent / 1e6}
    code = Gated.exit_code if is_paused else 1 if last.left or last.failure else 0
    return result(args, value | {"failure": last.failure}, "\n".join(lines), code)
