"""Who pays for calls to a model's API. metered.py makes each call; server.py offers that to other programs."""

from ghost_es.adapters.gateway.metered import MeteredApi
from ghost_es.adapters.gateway.upstream import Upstream
from ghost_es.core.config import Api, Backend
from ghost_es.core.errors import UsageError
from ghost_es.money.budget import Budget
from ghost_es.money.prices import Tariff
from ghost_es.storage.credentials import secret_of
from ghost_es.storage.workspace import Workspace

DEFAULT_URLS: dict[Api, str] = {"anthropic": "https://api.anthropic.com", "openai": "https://api.openai.com/v1"}


class Payer:
    def __init__(self, workspace: Workspace, backend: Backend, api: Api) -> None:
        self.api = api
        self.is_subscription = backend.payer == "subscription"
        # The model seat's settings are a copy of those under [build].
        self.table = next((name for name, each in workspace.config.backends.items() if each is backend), "build")
        self._backend, self._home, self._prices = backend, workspace.home, workspace.config.prices

    def secret(self) -> str:
        if secret := secret_of(self._backend, self._home):
            return secret
        if self._backend.kind == "openai":
            return ""  # a server of one's own
        raise UsageError(
            f'Nobody is named to pay for "{self._backend.kind}", and a key that is lying about is never used.\n'
            f'In {self._home.config}, set payer = "api_key" or "subscription", and api_key_file to where the key or '
            "token is."
        )

    def tariff(self) -> Tariff:
        return Tariff.of(self._backend, self._prices)

    def metered_api(self, budget: Budget, *, is_free: bool = False) -> MeteredApi:
        url = (self._backend.base_url or DEFAULT_URLS[self.api]).rstrip("/")
        upstream = Upstream(self.api, url, self.secret(), self._backend.timeout, self.how_to_change_model())
        return MeteredApi(upstream, budget, self._prices, is_free=is_free)

    def how_to_change_model(self) -> str:
        backend, place = self._backend, f"under [{self.table}] in {self._home.config}"
        if backend.kind == "command":
            return f"Change the model that the command {place} asks for."
        if backend.model:
            return f'Change the line model = "{backend.model}" {place}.'
        return f'Add a line model = "NAME" {place}, to replace the default, {backend.model_name}.'
