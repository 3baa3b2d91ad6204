import gc
import sys


def start() -> int:
    # Modules live until exit, and searching them for garbage would cost a sixth of a tick.
    gc.disable()
    from ghost_es.cli import main

    gc.freeze()
    gc.enable()
    return main()


if __name__ == "__main__":
    sys.exit(start())
