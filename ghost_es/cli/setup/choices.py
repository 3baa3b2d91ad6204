"""What goes into a new ghost.toml: from the options, or by asking."""

import getpass
import os
import shlex
import shutil
import sys
from argparse import Namespace
from pathlib import Path

from msgspec import Struct, field

from ghost_es import money
from ghost_es.cli.output import ask, confirm, warn
from ghost_es.core.config import BUILDER_CONTEXT_TOKENS, CLIS, DEFAULT_MODELS, DEMONSTRATION, BuildConfig, Config, Payer
from ghost_es.core.errors import Fault, GhostError, UsageError
from ghost_es.schedule.gates import CAPABLE_SEATS
from ghost_es.storage.credentials import keep_secret, secrets_folder
from ghost_es.storage.home import Home, repository_of
from ghost_es.wiring import check_source, require_known, resolve_command

TomlTable = dict[str, object]  # what is None is left out

CLI_NAMES = {"claude": "Claude Code", "codex": "Codex"}
SEAT_OPTIONS = ("command", "model", "base_url", "payer", "api_key_file", "api_key_env", "models")
PROVIDERS = {("claude", "api_key"): "anthropic", ("claude", "subscription"): "claude", ("codex", "api_key"): "openai"}
COMMAND_SEAT = "A command seat needs both options: --seat command --command './your-builder'"
SOURCE_IS_SENT = (
    "Its committed files will be readable by each ghost, so that code will reach the seat's and providers' models."
)
ONLY_A_DEMONSTRATION = f"""\
The local seat is a demonstration: it runs a fixed set of experiments, and declines most real ideas.
For your own documents, choose a capable seat:
{CAPABLE_SEATS}"""
COSTS = """\
A run may cost ${run_usd:.2f}, and a month ${month_usd:.2f}. The cap is {firmness}.
The one-off test build counts as a run. Your design documents and their ghosts are sent to the model's maker."""
NEEDS_A_LOGIN = "The sandbox hides your login, so the seat needs {} of its own. In another terminal, run:\n    {}"


class Choices(Struct, kw_only=True):
    args: Namespace
    corpus: list[str]
    is_a_try: bool = False
    has_own_documents: bool = True  # and not the packaged examples
    sink: str = "memory/synthetic"
    exclude: list[str] = []
    notes: str | None = None
    build: TomlTable = {}
    models: TomlTable = {}
    recall: TomlTable = field(default_factory=lambda: {"store": "builtin"})
    runner: str = "external"
    share_bugs: bool = False

    def choose_seat(self) -> None:
        """Who builds, who writes, and who pays."""
        args = self.args
        if args.provider and args.seat != "model":
            raise UsageError("--provider names the model seat's provider.\nAdd --seat model.")
        if args.seat in CLIS:
            self._choose_cli()
        elif args.seat == "model":
            self.models = self._model(args.command)
            self.build = {"seat": "model", **self.models}
        elif args.seat == "command":
            self._choose_command()
        elif args.seat == DEMONSTRATION:
            self._choose_demonstration()
        elif args.seat:
            require_known("seat", args.seat, "--seat")
            self.build = {"seat": args.seat, "model": args.model, "base_url": args.base_url, **self._key}
        elif given := next((option for option in SEAT_OPTIONS if getattr(args, option)), None):
            raise UsageError(f"--{given.replace('_', '-')} needs a seat.\nAdd one, such as --seat model.")
        if (args.models == DEMONSTRATION and args.seat != DEMONSTRATION) or (self.is_a_try and not self.models):
            self.models = {"provider": DEMONSTRATION}

    def choose_supplies(self) -> None:
        args = self.args
        source = Path(args.source).resolve() if args.source else None
        if source:
            check_source(source)  # so that a bad one is refused now
            warn(f"The source is {source}. {SOURCE_IS_SENT}")
        elif not self.is_a_try and (found := repository_of(Path(self.corpus[0]))):
            warn(f"Your documents are in the repository {found}, and a ghost can test a design against that code.")
            warn(SOURCE_IS_SENT)
            if args.seat == DEMONSTRATION or not sys.stdin.isatty():
                warn(
                    "It is off. To allow it, set source under [build] in ghost.toml; init does that with --source DIR."
                )
            elif confirm("Let ghosts read it?"):
                source = found
        if args.seat == DEMONSTRATION and (source or args.packages):
            warn("The local seat uses neither source nor packages. They will count once you choose another seat.")
        self.build |= {"source": str(source) if source else None, "packages": args.packages}

    def _choose_demonstration(self) -> None:
        if self.args.base_url:
            raise UsageError("--base-url names a server, which only the model seat builds with.\nAdd --seat model.")
        if self.args.command:
            raise UsageError(COMMAND_SEAT)
        if self.has_own_documents:
            warn(ONLY_A_DEMONSTRATION)
        self.models = _local_model(self.args.model)
        self.build = {"seat": DEMONSTRATION, "model": self.models["model"]}

    def _choose_command(self) -> None:
        """A builder has no model to share, so the model's options name the providers."""
        args = self.args
        if not args.command:
            raise UsageError(COMMAND_SEAT)
        self.build = {"seat": "command", "command": _words_of(args.command)}
        if args.base_url:
            if not args.model:
                raise UsageError("--base-url needs --model too: the server's name for the model.")
            self.models = {"provider": "openai", "model": args.model, "base_url": args.base_url, **self._key}
        elif self.is_a_try:
            self.models = _local_model(args.model)
        elif self._key:
            self.models = self._model(command=None)
        elif args.models != DEMONSTRATION:
            warn(
                "To plan and write, this seat also needs a model: --api-key-file FILE, or --base-url URL --model NAME."
            )

    def _model(self, command: str | None) -> TomlTable:
        args, key = self.args, self._key
        provider = args.provider or ("command" if command else _api_of(args.model or "claude", args.base_url or ""))
        if provider == "openai" and not args.model:
            raise UsageError("This server needs --model too: its name for the model.")
        is_a_server = provider == "openai" and args.base_url
        lacks_a_key = provider in ("anthropic", "openai") and not is_a_server and not key
        if lacks_a_key and not sys.stdin.isatty():
            raise UsageError(
                "The model seat needs a model. Give it an API key with --api-key-file FILE, or a server of your own "
                "with\n--base-url URL --model NAME."
            )
        if key or lacks_a_key:
            self._say_the_cost("hard, if the model has a price")
        if lacks_a_key:
            key = {"api_key_file": str(_obtain_secret("claude" if provider == "anthropic" else "codex", "api_key"))}
            self._confirm_spending()
        model: TomlTable = {"provider": provider, "model": args.model, "base_url": args.base_url, **key}
        model["command"] = _words_of(command) if command else None
        if is_a_server:
            model["context_tokens"] = BUILDER_CONTEXT_TOKENS
            warn(
                f"The server must give this model a context of {BUILDER_CONTEXT_TOKENS} tokens (for Ollama, set "
                "OLLAMA_CONTEXT_LENGTH), or else change context_tokens in ghost.toml."
            )
        return model

    def _choose_cli(self) -> None:
        args, seat, key = self.args, self.args.seat, self._key
        command = _installed(args.command or seat)
        payer: Payer | None = args.payer or ("api_key" if key else None)
        is_asking = not payer and sys.stdin.isatty()
        if is_asking:
            answer = ask(f"Who pays for {seat}? 1: an API key, 2: a subscription", "12")
            payer = "api_key" if answer == "1" else "subscription"
        if payer and not key and sys.stdin.isatty():
            key = {"api_key_file": str(_obtain_secret(seat, payer))}
        if not key and self.is_a_try and not args.dry_run:
            raise UsageError(f"{seat} costs money, and nobody is named to pay.\nAdd --payer and --api-key-file.")

        self._say_the_cost(money.firmness(Config(build=BuildConfig(seat=seat, payer=payer))))
        provider = PROVIDERS.get((seat, payer or ""))
        if args.models == "payer" and not provider:
            raise UsageError("This payer cannot expand, distil or judge.\nLeave out --models, or use an API key.")
        pays_for_all = args.models == "payer" if self.is_a_try else bool(key)
        if is_asking and self.is_a_try and provider and not args.models:
            pays_for_all = confirm(
                "Use the same payer to expand, distil and judge? If not, a local model of some gigabytes is fetched."
            )
        if is_asking:
            self._confirm_spending()
        if not key:
            warn(
                "Nobody is named to pay yet: that takes --payer and --api-key-file. Before the first run, set payer "
                "and api_key_file under [build], and for each provider."
            )
        elif not (provider or self.is_a_try or args.models):
            warn("This subscription can only build. To plan and write too, use --payer api_key --api-key-file FILE.")

        shared: TomlTable = {"model": args.model, "base_url": args.base_url, "payer": payer, **key}
        self.build = {"seat": seat, "command": command, **shared}
        if provider == "openai" and args.base_url:  # a server has no default model
            shared["model"] = args.model or DEFAULT_MODELS[provider]
        if provider and pays_for_all:
            self.models = {"provider": provider, "command": command if provider == "claude" else None, **shared}

    @property
    def _key(self) -> TomlTable:
        if self.args.api_key_file:
            return {"api_key_file": str(Path(self.args.api_key_file).absolute())}
        return {"api_key_env": self.args.api_key_env} if self.args.api_key_env else {}

    def _say_the_cost(self, firmness: str | None) -> None:
        warn(COSTS.format(run_usd=self.args.run_usd, month_usd=self.args.month_usd, firmness=firmness))

    def _confirm_spending(self) -> None:
        if self.is_a_try and not self.args.dry_run and not confirm("Build one ghost now?"):
            raise GhostError("Nothing was spent.")


def offer_seats() -> str | None:
    """A coding CLI is only looked for here, and not run."""
    offers: dict[str | None, str] = {"model": "an API key, with nothing to install"}
    offers |= {seat: f"{name}, at {path}" for seat, name in CLI_NAMES.items() if (path := shutil.which(seat))}
    offers[None] = "nobody yet; check and recall work without a seat"
    numbered = {str(number): seat for number, seat in enumerate(offers, start=1)}
    warn("\n".join(f"  {number}: {offers[seat]}" for number, seat in numbered.items()))
    warn("For a server of your own, run this again with: --seat model --base-url URL --model NAME")
    return numbered[ask("Who builds the ghosts?", "".join(numbered))]


def _api_of(model: str, base_url: str) -> str:
    return "anthropic" if model.startswith("claude") and not base_url.endswith(("/v1", "/v1/")) else "openai"


def _local_model(name: str | None) -> TomlTable:
    return {"provider": DEMONSTRATION, "model": str(Path(name).resolve()) if name and Path(name).is_file() else name}


def _obtain_secret(seat: str, payer: str) -> Path:
    if (seat, payer) == ("codex", "subscription"):
        (folder := secrets_folder() / "codex").mkdir(mode=0o700, parents=True, exist_ok=True)
        while not (folder / "auth.json").is_file():
            warn(NEEDS_A_LOGIN.format("one", f"CODEX_HOME={shlex.quote(str(folder))} codex login"))
            if not confirm("Has that finished?"):
                raise GhostError("Nothing was set up.")
        (folder / "auth.json").chmod(0o600)
        return folder / "auth.json"
    name, noun = (f"{seat}-token", "token") if payer == "subscription" else (f"{seat}-api-key", "API key")
    if (kept := secrets_folder() / name).is_file() and confirm(f"Use the {noun} in {kept}?"):
        return kept
    if payer == "subscription":
        warn(NEEDS_A_LOGIN.format("a token", "claude setup-token"))
    try:
        secret = getpass.getpass(f"Paste the {noun} (it is not shown): ").strip()
    except EOFError:
        secret = ""
    if not secret:
        raise UsageError(f"No {noun} was given.\nRun this again when you have one.")
    warn(f"Kept in {keep_secret(name, secret)}, which only you can read.")
    return kept


def _installed(command: str) -> list[str]:
    try:
        return resolve_command(_words_of(command), Home(Path.cwd()))
    except Fault:
        raise UsageError(f"{command} was not found.\nInstall it, or say where it is: --command PATH") from None


def _words_of(command: str) -> list[str]:
    """Files are named from here, and the config names them from the home."""
    try:
        return [os.path.abspath(word) if os.path.isfile(word) else word for word in shlex.split(command)]  # noqa: PTH100, PTH113
    except ValueError as error:
        raise UsageError(f"--command cannot be read: {error}.\nQuote it as you would for a shell.") from None
