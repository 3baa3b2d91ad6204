"""Gate 5: only now may ticks build."""

from ghost_es import events as e
from ghost_es.app import App
from ghost_es.errors import UsageError
from ghost_es.gates import attempt, require


def enable(app: App) -> None:
    name, gates = app.config.timer.runner, app.log.state.gates
    _require_key_files(app)
    trial = gates.get("executor")
    was_proved_there = name == "external" or (trial and trial.report.get("under") == name)
    if was_proved_there and set(gates.states(app.settings).values()) == {"passed"}:
        app.runner(name).enable()  # which changes nothing, unless its entry has gone
        return
    require(app, ("inspect", "provenance", "score"), by_hand=True)  # before the one gate that may cost money
    attempt(app, "executor", "for the timer")
    if (before := gates.get("timer")) and before.report["runner"] != name:
        app.runner(before.report["runner"]).disable()
    app.runner(name).enable()
    app.log.append(e.GatePassed(gate="timer", fingerprint=app.settings.gates["timer"], report={"runner": name}))


def disable(app: App) -> None:
    """The log first: then ticks do not build, even if the scheduler's entry cannot be removed."""
    if enabled := app.log.state.gates.get("timer"):
        app.log.append(e.TimerDisabled())
    app.runner(enabled.report["runner"] if enabled else app.config.timer.runner).disable()


def _require_key_files(app: App) -> None:
    for table, backend in app.config.backends.items() if app.config.timer.runner != "external" else ():
        if (variable := backend.api_key_env) and table != "judge":  # no tick asks the judge
            raise UsageError(
                f"[{table}] takes its key from {variable}, and a timer has no shell profile to set that.\n"
                "Put the key in a file that only you can read, and name it as api_key_file."
            )
