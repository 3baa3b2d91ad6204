"""The command line. Each command's module is imported only when that command runs."""

import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import apsw

from ghost_es.cli.opening import Arguments
from ghost_es.cli.output import print_json, warn
from ghost_es.cli.parser import make_parser
from ghost_es.core.errors import GhostError, describe_os_error
from ghost_es.storage.database import describe_database_error


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    args = make_parser(argv).parse_args(argv, Arguments())
    try:
        with stopping_as_ctrl_c_does():
            code: int = args.handler()(args)
        sys.stdout.flush()
        return code
    except GhostError as error:
        return _report(args, str(error), error.exit_code)
    except KeyboardInterrupt:
        return _report(args, "Interrupted. Nothing was lost: run the same command to carry on.", 1)
    except BrokenPipeError:  # the reader, such as head, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        return _report(args, describe_os_error(error), 1)
    except apsw.Error as error:
        return _report(args, describe_database_error(error), 1)


def _report(args: Arguments, message: str, code: int) -> int:
    warn(message)
    if args.json:
        print_json({"error": message})
    return code


@contextmanager
def stopping_as_ctrl_c_does() -> Iterator[None]:
    before = {signal.SIGTERM: signal.signal(signal.SIGTERM, signal.default_int_handler)}
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
        before[signal.SIGHUP] = signal.signal(signal.SIGHUP, _hang_up)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _hang_up(number: int, frame: object) -> None:
    signal.signal(number, lambda *_: None)  # the shell and the kernel may each send one
    raise KeyboardInterrupt
