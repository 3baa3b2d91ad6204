"""The executor gate's unattended half, as a process of its own. Usage: HOME DIRECTORY"""

import signal
import sys
from pathlib import Path

import msgspec

from ghost_es.app import App
from ghost_es.errors import AttemptFailed, Declined, GhostError, describe_os_error
from ghost_es.events import Plan, Provisions
from ghost_es.files import write_atomically
from ghost_es.home import Home
from ghost_es.idea import Idea
from ghost_es.pipeline import offer, spec
from ghost_es.pipeline.build import seat_builds
from ghost_es.pipeline.provisions import supplies_for
from ghost_es.pipeline.rerun import run_experiment
from ghost_es.sandbox.escape import escapes

RESULT_FILE = "result.json"
TRIVIAL_IDEA = Idea(
    key="",
    source="",
    line=0,
    approach="",
    title="Add amounts as floats",
    sketch="Convert each amount to a float, and use ordinary arithmetic.",
    reasons=("Sums of floats are not exact.",),
    chosen="",
    problem="This is only a test of the builder. Keep it to a few lines.",
    verdict="kill",
    date="",
)


class TrialResult(msgspec.Struct):
    sandbox: str = ""
    gaps: str = ""
    failure: str = ""
    fault: str = ""


def trial(app: App, directory: Path, result: TrialResult) -> None:
    sandbox = app.jail.sandbox
    result.sandbox, result.gaps = sandbox.name, sandbox.gaps()
    if sandbox.confines and (escaped := escapes(app.jail, directory)):
        raise AttemptFailed(f"Under {sandbox.name}, a ghost could {' and '.join(escaped)}.")
    plan = Plan(text="Count how many results are inexact.", method=app.seat.trial_method, seat="", expander="")
    text = spec.compose(TRIVIAL_IDEA, plan, offer=offer.describe(app.jail, None, ()))
    supplies = supplies_for(app, Provisions(), None)
    write_atomically(directory / "spec.md", text)
    seat_builds(app, directory, TRIVIAL_IDEA, text, plan.method, app.purse(directory.name, "gate"), supplies)
    run_experiment(app, directory / "build", directory / "evidence.txt", supplies)


def main(home: str, directory: str) -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    result = TrialResult()
    try:
        trial(App(Home(Path(home))), Path(directory), result)
    except AttemptFailed as failure:
        result.failure = str(failure)
    except Declined as why:
        result.failure = f"The seat declined a trivial build: {why}"
    except GhostError as fault:
        result.fault = str(fault)
    except OSError as error:
        result.fault = describe_os_error(error)
    except KeyboardInterrupt:
        result.failure = "The trivial build was stopped."
    write_atomically(Path(directory, RESULT_FILE), msgspec.json.encode(result).decode())
    return 1 if result.failure or result.fault else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
