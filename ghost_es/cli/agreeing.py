"""Saying what a model's work will cost, and asking first."""

import math

from ghost_es.cli.output import warn
from ghost_es.cli.setup.seat import ask
from ghost_es.core.config import ModelConfig
from ghost_es.core.errors import Gated, GhostError, UsageError
from ghost_es.core.text import dollars
from ghost_es.money.prices import Tariff, Usage, costs_money
from ghost_es.storage import clock
from ghost_es.storage.workspace import Workspace


def agree_the_cost(
    workspace: Workspace, model: ModelConfig, what: str, calls: list[Usage], question: str, *, is_agreed: bool
) -> None:
    config, spend = workspace.config, workspace.log.state.spend
    told = f"{what}, of about {Usage.sum_of(calls).input:,} tokens, will go to {model.identity}."
    if not costs_money(model, config):
        warn(f"{told} ghost-es is charged nothing for that.")
        return
    if spend.pause():
        raise Gated("That model costs money, and spending is paused.\nNext: ghost-es resume")
    likely_micros = math.ceil(sum(map(Tariff.of(model, config.prices).micros, calls)) / 10_000) * 10_000
    left = max(workspace.settings.month_cap_micros - spend.month_micros(clock.now()), 0)
    warn(f"{told} That should cost about {dollars(likely_micros)}, and {dollars(left)} is left this month.")
    try:
        is_agreed = is_agreed or ask(question, "yn") == "y"
    except UsageError:
        raise UsageError("No answer was given, so nothing was spent.\nIn a script, add --yes.") from None
    if not is_agreed:
        raise GhostError("Nothing was spent.")
