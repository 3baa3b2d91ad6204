"""Gate 5: only now may ticks build."""

from ghost_es import events as e
from ghost_es.app import App
from ghost_es.gates import attempt, require


def enable(app: App) -> None:
    if set(app.log.state.gates.states(app.settings).values()) == {"passed"}:
        return
    require(app, ("inspect", "provenance", "score"), by_hand=True)  # before the one gate that may cost money
    attempt(app, "executor")
    app.runner.enable()
    report: dict[str, str] = {"runner": app.config.timer.runner}
    app.log.append(e.GatePassed(gate="timer", fingerprint=app.settings.gates["timer"], report=report))


def disable(app: App) -> None:
    app.runner.disable()
    if app.log.state.gates.get("timer"):
        app.log.append(e.TimerDisabled())
