"""What tokens cost: from [prices], else from genai-prices. A model with no price is never taken to be free."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Any, NamedTuple

from ghost_es.core.config import Backend, Config, ModelConfig, Price, is_loopback
from ghost_es.core.errors import UsageError
from ghost_es.core.text import one_line

MILLION = 1_000_000
WRITE_PREMIUM, LONG_WRITE_PREMIUM = 1.25, 2  # Anthropic's, for a cache entry of five minutes and of an hour

# For estimates, and a subscription's meter. The gateway charges each call for the model that Claude Code names in it.
CLAUDE_CODE_ALIASES = {
    "haiku": "claude-haiku-5-5",
    "sonnet": "claude-sonnet-5-6",
    "opus": "claude-opus-5-6",
    "opusplan": "claude-opus-5-6",
    "fable": "claude-fable-5-2",
}


class Usage(NamedTuple):
    """No token is counted in two of these."""

    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0
    cache_write_1h: int = 0

    @classmethod
    def sum_of(cls, usages: Iterable["Usage"]) -> "Usage":
        return cls(*map(sum, zip(*usages, strict=True)))

    def checked(self) -> "Usage":
        if any(type(tokens) is not int or not 0 <= tokens < MILLION**2 for tokens in self):
            raise ValueError(self)
        return self


class Unpriced(UsageError):
    def __init__(self, model: str) -> None:
        name = one_line(model, 80)
        super().__init__(
            f"The model {name} has no known price, so its cost cannot be capped.\n"
            f'Set another model, or add [prices."{name}"] with input and output in dollars per million tokens.'
        )


class Tariff:
    def __init__(self, model: str, api: str, overrides: Mapping[str, Price], url: str | None = None) -> None:
        self.model = model
        self._override = overrides.get(model)
        # A reseller has names and prices of its own. A proxy of one's own passes on the maker's.
        self._sellers: list[dict[str, Any]] = [{"provider_api_url": url}] if url else []
        self._sellers.append({"provider_id": api})
        self.micros(Usage())

    @classmethod
    def of(cls, backend: Backend, overrides: Mapping[str, Price]) -> "Tariff":
        api = "openai" if backend.kind in ("openai", "codex") else "anthropic"
        model = backend.model_name
        if backend.kind == "claude" and model not in overrides:
            model = CLAUDE_CODE_ALIASES.get(model.removesuffix("[1m]"), model.removesuffix("[1m]"))
        return cls(model, api, overrides, backend.base_url)

    def micros(self, usage: Usage) -> Decimal:
        """Exact, so perhaps not whole."""
        if price := self._override:
            write = price.input * WRITE_PREMIUM if price.cache_write is None else price.cache_write
            read = price.input if price.cache_read is None else price.cache_read
            rates = (price.input, price.output, read, write, max(write, price.input * LONG_WRITE_PREMIUM))
            return sum((tokens * Decimal(str(rate)) for tokens, rate in zip(usage, rates, strict=True)), Decimal())

        import genai_prices

        counted = genai_prices.Usage(
            input_tokens=sum(usage) - usage.output,
            output_tokens=usage.output,
            cache_read_tokens=usage.cache_read,
            cache_write_tokens=usage.cache_write + usage.cache_write_1h,
            cache_write_1h_tokens=usage.cache_write_1h,
        )
        for seller in self._sellers:
            with suppress(LookupError):
                priced = genai_prices.calc_price(counted, self.model, **seller)
                if getattr(priced.model_price, "output_mtok", None):
                    return Decimal(priced.total_price * MILLION)
        raise Unpriced(self.model)

    def worst_case(self, input_tokens: int, billable_as: tuple[str, ...]) -> tuple[Decimal, Decimal]:
        """The most that so much input can cost, as any of those kinds of Usage, and then each token of output."""
        input_micros = max(self.micros(Usage(**{kind: input_tokens})) for kind in billable_as)
        # With the input beside it, since a long prompt can raise the price of the answer too.
        output_micros = self.micros(Usage(input_tokens, MILLION)) - self.micros(Usage(input_tokens))
        return input_micros, output_micros / MILLION


def costs_money(model: ModelConfig, config: Config) -> bool:
    """A server on this machine may ask for a key and still be free, unless it is a way to a model with a price."""
    if config.may_cost(model) and model.provider == "openai" and is_loopback(model.base_url or ""):
        try:
            Tariff.of(model, config.prices)
        except Unpriced:
            return False
    return config.may_cost(model)
