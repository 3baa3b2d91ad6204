"""Gates 4 and 5: a person scores one real memory, and only then enables the timer."""

from collections.abc import Sequence

from ghost_es.core import events as e
from ghost_es.core.config import Config
from ghost_es.core.errors import UsageError
from ghost_es.pipeline.distil.sections import SECTIONS
from ghost_es.ports import Adapters
from ghost_es.projections.memories import Memory
from ghost_es.schedule.gates import attempt, require, require_makers
from ghost_es.storage.git import who
from ghost_es.storage.workspace import Workspace

PASS_MARK = 3


def score(workspace: Workspace, memory: Memory, given: Sequence[int]) -> str:
    """Records the scores. Returns why they do not pass the gate; empty if they do."""
    if len(given) not in (1, len(SECTIONS)) or not all(1 <= each <= 5 for each in given):
        raise UsageError(f"Give one score from 1 to 5 for all sections, or six, for: {', '.join(SECTIONS)}.")
    scores = tuple(given) * (len(SECTIONS) // len(given))
    fingerprint = workspace.settings.gates["score"]
    weak = [name for name, each in zip(SECTIONS, scores, strict=True) if each < PASS_MARK]
    events: list[e.Event] = [e.MemoryScored(run=memory.run, scores=scores, who=who())]
    with workspace.log.transaction() as state:
        if memory.draft.makers != fingerprint:
            shortfall = "It was made by another seat or distiller than the ones now configured."
        elif weak:
            shortfall = f"Scored under {PASS_MARK}: {', '.join(weak)}."
            # A poor later memory does not close the gate, but second thoughts about the one that opened it do.
            passed = state.gates.get("score") if workspace.has_passed("score") else None
            if not passed or passed.report["run"] == memory.run:
                events.append(e.GateFailed(gate="score", fingerprint=fingerprint, reason=shortfall))
        else:
            shortfall = ""
            events.append(e.GatePassed(gate="score", fingerprint=fingerprint, report={"run": memory.run}))
        workspace.log.append(*events)
    return shortfall


def enable(workspace: Workspace, adapters: Adapters) -> None:
    name, gates = workspace.config.timer.runner, workspace.state.gates
    require_makers(workspace.config, by_hand=False)
    _require_key_files(workspace.config)
    trial = gates.get("executor")
    was_proved_there = name == "external" or (trial and trial.report.get("under") == name)
    if was_proved_there and set(gates.states(workspace.settings).values()) == {"passed"}:
        adapters.timer(name).enable()  # which changes nothing, unless its entry has gone
        return
    # First, since the executor gate may cost money.
    require(workspace, adapters, ("inspect", "provenance", "score"), by_hand=True)
    attempt(workspace, adapters, "executor", "for the timer")
    if (before := gates.get("timer")) and before.report["runner"] != name:
        adapters.timer(before.report["runner"]).disable()
    adapters.timer(name).enable()
    fingerprint = workspace.settings.gates["timer"]
    workspace.log.append(e.GatePassed(gate="timer", fingerprint=fingerprint, report={"runner": name}))


def disable(workspace: Workspace, adapters: Adapters) -> None:
    """The log first: then ticks do not build, even if the scheduler's entry cannot be removed."""
    if enabled := workspace.state.gates.get("timer"):
        workspace.log.append(e.TimerDisabled())
    adapters.timer(enabled.report["runner"] if enabled else workspace.config.timer.runner).disable()


def _require_key_files(config: Config) -> None:
    for table, backend in config.backends.items() if config.timer.runner != "external" else ():
        if (variable := backend.api_key_env) and table not in ("judge", "read"):  # which no tick asks
            raise UsageError(
                f"[{table}] takes its key from {variable}, and a timer has no shell profile to set that.\n"
                "Put the key in a file that only you can read, and name it as api_key_file."
            )
