"""A stranger's pull request may be written to turn a builder against its user, so it is built only where it cannot."""

from ghost_es.core.config import BuildConfig
from ghost_es.core.errors import UsageError
from ghost_es.core.idea import Idea


def why_held(idea: Idea, build: BuildConfig) -> str:
    """Empty if it may be built."""
    if idea.proposed_by != "stranger":
        return ""
    if build.sandbox == "none":
        return 'a stranger\'s code is never built with sandbox = "none"'
    if build.payer == "subscription":
        return "a stranger's code is never built by a seat that holds a subscription's token and the network"
    return ""


def refuse_if_held(idea: Idea, build: BuildConfig) -> None:
    if why := why_held(idea, build):
        raise UsageError(f"Key {idea.key} is held: {why}.\nUnder [build], use a sandbox and no subscription.")
