"""Keys, and the variables that say how to reach the network. Only a key that the config names is ever used."""

import os
from pathlib import Path

from ghost_es.core.config import Backend
from ghost_es.core.errors import Fault
from ghost_es.storage.files import write_atomically
from ghost_es.storage.home import Home

PROXIES = tuple(
    spelling for name in ("HTTPS", "HTTP", "ALL", "NO") for spelling in (f"{name}_PROXY", f"{name.lower()}_proxy")
)
CERTIFICATES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "CODEX_CA_CERTIFICATE", "REQUESTS_CA_BUNDLE")
UNUSABLE_PROXY = (
    "The proxy in HTTPS_PROXY or ALL_PROXY cannot be used.\nWrite it as http://HOST:PORT or socks5://HOST:PORT."
)


NETWORK_FILE = "GHOST_NETWORK_FILE"


def secret_of(backend: Backend, home: Home) -> str | None:
    if source := backend.api_key_file:
        path = home.path(source)
        secret = " ".join(path.read_text(encoding="utf-8-sig", errors="replace").split()) if path.is_file() else ""
    elif source := backend.api_key_env:
        secret = os.environ.get(source, "").strip()
    else:
        return None
    if not (secret and secret.isascii() and secret.isprintable()):
        if backend.payer == "subscription":
            raise Fault(f"Not logged in: there is no usable token in {source}.\nPut it there; docs/seats.md says how.")
        raise Fault(f"There is no usable API key in {source}.\nPut it there, as UTF-8. A timer needs api_key_file.")
    return secret


def secrets_folder() -> Path:
    """Apart from any home, which people copy, back up and commit."""
    from platformdirs import user_config_path

    return user_config_path("ghost-es")


def keep_secret(name: str, secret: str) -> Path:
    path = secrets_folder() / name
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_atomically(path, f"{secret}\n", is_private=True)
    return path


def network_variables() -> dict[str, str]:
    return {name: os.environ[name] for name in (*PROXIES, *CERTIFICATES) if os.environ.get(name)}


def load_network_variables() -> None:
    """Those that a timer's entry could not hold, from the file that it names."""
    if (path := os.environ.get(NETWORK_FILE)) and Path(path).is_file():
        os.environ.update(line.partition("=")[::2] for line in Path(path).read_text().splitlines())
