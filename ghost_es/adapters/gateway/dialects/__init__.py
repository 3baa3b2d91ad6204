"""What a metered call must know of an API: what a request could cost, how to limit it, and where the usage is."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple, Protocol

from ghost_es.core.errors import Fault
from ghost_es.core.text import one_line
from ghost_es.money.prices import Usage

Body = dict[str, Any]
STANDARD_TIERS = (None, "auto", "default", "standard", "standard_only", "flex")
MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)  # from JSON of the wrong shape


class Unpriceable(Fault):
    def __init__(self, what: str) -> None:
        super().__init__(
            f"A call was refused, since the cap cannot price {one_line(what, 100)}.\nTurn that off in the seat."
        )


class Demand(NamedTuple):
    output_tokens: int
    billable_as: tuple[str, ...]  # the fields of Usage that its input could be counted in
    extra_input_tokens: int = 0  # beyond one for each byte
    answers: int = 1


class Report(NamedTuple):
    usage: Usage
    is_final: bool = True


class Dialect(Protocol):
    def demand(self, body: Body) -> Demand:
        """Raises Unpriceable for whatever is billed apart from tokens, or adds input from elsewhere."""

    def limit(self, body: Body, output_tokens: int, upstream_url: str) -> None: ...

    def report(self, message: Body, earlier: Body) -> Report | None:
        """From a whole answer or one event of a stream. `earlier` carries what the events before it said."""

    def is_refusal(self, message: Body) -> bool: ...


def refuse_extras(body: Body, fields: Collection[str]) -> None:
    for field in fields:
        if body.get(field) not in (None, False, [], ""):
            raise Unpriceable(f"a request with {field}")
    if body.get("service_tier") not in STANDARD_TIERS:
        raise Unpriceable(f"the service tier {body['service_tier']}")


def positive(value: object) -> int:
    if type(value) is not int or value < 1:
        raise ValueError(value)
    return value


def objects_in(value: object) -> Iterator[Body]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            yield from objects_in(inner)


def openai_usage(input_tokens: int, output_tokens: int, details: Body | None, total_tokens: int | None = None) -> Usage:
    """OpenAI counts cached tokens within the input. Some other servers count reasoning in the total alone."""
    output_tokens += max((total_tokens or 0) - input_tokens - Usage(output=output_tokens).checked().output, 0)
    read, written = ((details or {}).get(name) or 0 for name in ("cached_tokens", "cache_write_tokens"))
    return Usage(input_tokens - read - written, output_tokens, read, written)
