"""Gate 5: only now may ticks build."""

from ghost_es.core import events as e
from ghost_es.core.config import Config
from ghost_es.core.errors import UsageError
from ghost_es.ports import Adapters
from ghost_es.schedule.gates import attempt, require
from ghost_es.schedule.gates.makers import require_makers
from ghost_es.storage.workspace import Workspace


def enable(workspace: Workspace, adapters: Adapters) -> None:
    name, gates = workspace.config.timer.runner, workspace.log.state.gates
    require_makers(workspace.config, by_hand=False)
    _require_key_files(workspace.config)
    trial = gates.get("executor")
    was_proved_there = name == "external" or (trial and trial.report.get("under") == name)
    if was_proved_there and set(gates.states(workspace.settings).values()) == {"passed"}:
        adapters.timer(name).enable()  # which changes nothing, unless its entry has gone
        return
    require(
        workspace, adapters, ("inspect", "provenance", "score"), by_hand=True
    )  # before the one gate that may cost money
    attempt(workspace, adapters, "executor", "for the timer")
    if (before := gates.get("timer")) and before.report["runner"] != name:
        adapters.timer(before.report["runner"]).disable()
    adapters.timer(name).enable()
    workspace.log.append(
        e.GatePassed(gate="timer", fingerprint=workspace.settings.gates["timer"], report={"runner": name})
    )


def disable(workspace: Workspace, adapters: Adapters) -> None:
    """The log first: then ticks do not build, even if the scheduler's entry cannot be removed."""
    if enabled := workspace.log.state.gates.get("timer"):
        workspace.log.append(e.TimerDisabled())
    adapters.timer(enabled.report["runner"] if enabled else workspace.config.timer.runner).disable()


def _require_key_files(config: Config) -> None:
    for table, backend in config.backends.items() if config.timer.runner != "external" else ():
        if (variable := backend.api_key_env) and table not in ("judge", "read"):  # which no tick asks
            raise UsageError(
                f"[{table}] takes its key from {variable}, and a timer has no shell profile to set that.\n"
                "Put the key in a file that only you can read, and name it as api_key_file."
            )
