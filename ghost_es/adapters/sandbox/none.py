"""No confinement. Used only when the config asks for it by name."""

from ghost_es.adapters.sandbox import Access, Confinement, not_as_root


class NoSandbox(Confinement):
    name = "none"
    confines = False
    allows_servers = True

    def gaps(self) -> str:
        return "a ghost can read, write and reach whatever you can"

    def wrap(self, argv: list[str], access: Access) -> list[str]:
        return not_as_root(argv)
