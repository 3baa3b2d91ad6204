"""Who pays for a seat's or a provider's calls, and how those calls then get out."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING

from ghost_es.core.config import Api, Backend, Price
from ghost_es.core.errors import UsageError
from ghost_es.money.budget import Budget, Meter
from ghost_es.money.prices import Tariff
from ghost_es.storage.credentials import secret_of
from ghost_es.storage.home import Home

if TYPE_CHECKING:
    from ghost_es.adapters.gateway import Gateway


class ApiAccess:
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
        return Tariff.of(self._backend, self._prices)

    def gateway(self, budget: Budget) -> AbstractContextManager["Gateway"]:
        from ghost_es.adapters.gateway import open_gateway

        return open_gateway(self.api, self._backend.base_url, self.secret(), budget, self._prices)

    @contextmanager
    def subscription(self, budget: Budget, at_most: float) -> Iterator[Meter]:
        budget.require_money(self._backend.model_name)
        with budget.metered(self._backend.model_name, notional=True, at_most=at_most) as meter:
            yield meter
