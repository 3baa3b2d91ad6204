"""A stop that is asked for, by Ctrl-C, a scheduler or a closed terminal, is no crash."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager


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
