"""Reads ghost.toml."""

import tomllib
from pathlib import Path

import msgspec

from ghost_es.core.config import Config
from ghost_es.core.errors import UsageError


def load(path: Path) -> Config:
    try:
        return parse(path.read_text(encoding="utf-8-sig"), str(path))
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text.\nSave it as UTF-8.") from None


def parse(text: str, origin: str) -> Config:
    try:
        return msgspec.convert(tomllib.loads(text), Config)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{origin} is not valid TOML: {error}.\nCorrect that line.") from None
    except msgspec.ValidationError as error:
        from ghost_es.storage.config_errors import explain  # msgspec.inspect would slow every tick

        raise UsageError(f"{origin}: {explain(str(error), Config)}") from None
