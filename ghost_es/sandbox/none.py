"""No confinement. Used only when the config asks for it by name."""

from ghost_es.sandbox import Policy


class NoSandbox:
    name = "none"
    confines = False

    def gaps(self) -> str:
        return "a ghost can read, write and reach whatever you can"

    def wrap(self, argv: list[str], policy: Policy) -> list[str]:
        return argv
