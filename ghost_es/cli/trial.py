"""What the timer starts for the executor gate. Usage: python -m ghost_es.cli.trial HOME DIRECTORY"""

import sys
from pathlib import Path

import msgspec

from ghost_es.cli import stopping_as_ctrl_c_does
from ghost_es.core.errors import AttemptFailed, Declined, GhostError, describe_os_error
from ghost_es.schedule.gates.executor import RESULT_FILE, TrialResult, trial
from ghost_es.storage.files import write_atomically
from ghost_es.storage.home import Home
from ghost_es.wiring import Wiring, open_home


@stopping_as_ctrl_c_does()
def main(home: str, directory: str) -> int:
    result = TrialResult()
    try:
        workspace = open_home(Home(Path(home)))
        adapters = Wiring(workspace)
        trial(
            workspace,
            adapters.seat,
            adapters.sandbox,
            adapters.supplier,
            Path(directory),
            result,
        )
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
