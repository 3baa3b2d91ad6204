"""Who pays for a seat's or a provider's calls, and how those calls then get out."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING

from ghost_es.config import Api, Backend, Config, ModelConfig, Price, is_loopback
from ghost_es.credentials import secret_of
from ghost_es.errors import UsageError
from ghost_es.home import Home
from ghost_es.money.prices import Tariff, Unpriced
from ghost_es.money.purse import Meter, Purse

if TYPE_CHECKING:
    from ghost_es.gateway import Gateway


class Payer:
    def __init__(self, backend: Backend, api: Api, home: Home, prices: Mapping[str, Price]) -> None:
        self.api = api
        self.is_subscription = backend.payer == "subscription"
        self._backend, self._home, self._prices = backend, home, prices

    def secret(self) -> str:
        if secret := secret_of(self._backend, self._home):
            return secret
        if self._backend.kind == "openai":
            return ""  # a server of one's own, which [prices] gives a price
        raise UsageError(
            f'Nobody is named to pay for "{self._backend.kind}", and a key that is lying about is never used.\n'
            f'In {self._home.config}, set payer = "api_key" or "subscription", and api_key_file to where the key or '
            "token is."
        )

    def tariff(self) -> Tariff:
        return Tariff(self._backend.model_name, self.api, self._prices)

    def gateway(self, purse: Purse) -> AbstractContextManager["Gateway"]:
        from ghost_es.gateway import open_gateway

        return open_gateway(self.api, self._backend.base_url, self.secret(), purse, self._prices)

    @contextmanager
    def subscription(self, purse: Purse, at_most: float) -> Iterator[Meter]:
        purse.require_money(self._backend.model_name)
        with purse.metered(self._backend.model_name, notional=True, at_most=at_most) as meter:
            yield meter


def costs_money(model: ModelConfig, config: Config) -> bool:
    """A server on this machine may ask for a key and still be free, unless it is a way to a model with a price."""
    if config.may_cost(model) and model.provider == "openai" and is_loopback(model.base_url or ""):
        try:
            Tariff(model.model_name, "openai", config.prices)
        except Unpriced:
            return False
    return config.may_cost(model)
