"""Who builds, and who pays: from the options, or by asking."""

import argparse
import getpass
import os
import shlex
import shutil
import sys
from pathlib import Path

from ghost_es import money
from ghost_es.cli.output import warn
from ghost_es.cli.setup.template import Choices, Table
from ghost_es.core.config import BUILDER_CONTEXT_TOKENS, CLIS, DEFAULT_MODELS, DEMONSTRATION, BuildConfig, Config, Payer
from ghost_es.core.errors import Fault, GhostError, UsageError
from ghost_es.money.budget import budget_for
from ghost_es.ports.models import Ask, Models
from ghost_es.prompts import render
from ghost_es.storage.credentials import keep_secret, secrets_folder
from ghost_es.storage.home import Home
from ghost_es.storage.workspace import Workspace
from ghost_es.wiring import require_known, resolve_command

CLI_NAMES = {"claude": "Claude Code", "codex": "Codex"}
SEAT_OPTIONS = ("command", "model", "base_url", "payer", "api_key_file", "api_key_env", "models")
PROVIDERS = {("claude", "api_key"): "anthropic", ("claude", "subscription"): "claude", ("codex", "api_key"): "openai"}
COMMAND_SEAT = "A command seat needs both options: --seat command --command './your-builder'"
SETUP_TOKEN = """\
The sandbox hides your login, so the seat needs a token of its own. In another terminal, run:
    claude setup-token"""
CODEX_LOGIN = """\
The sandbox hides your login, so the seat needs one of its own. In another terminal, run:
    CODEX_HOME={folder} codex login"""


def offer_seats() -> str | None:
    """A coding CLI is only looked for here, and not run."""
    offers: dict[str | None, str] = {"model": "an API key, with nothing to install"}
    offers |= {seat: f"{name}, at {path}" for seat, name in CLI_NAMES.items() if (path := shutil.which(seat))}
    offers[None] = "nobody yet; check and recall work without a seat"
    numbered = {str(number): seat for number, seat in enumerate(offers, start=1)}
    warn("\n".join(f"  {number}: {offers[seat]}" for number, seat in numbered.items()))
    warn("For a server of your own, run this again with: --seat model --base-url URL --model NAME")
    return numbered[ask("Who builds the ghosts?", "".join(numbered))]


def choose_seat(args: argparse.Namespace, choices: Choices, *, is_a_try: bool) -> None:
    choices.budget = {"run_usd": args.run_usd, "month_usd": args.month_usd}
    about_to_spend = is_a_try and not args.dry_run
    if args.provider and args.seat != "model":
        raise UsageError("--provider names the model seat's provider.\nAdd --seat model.")
    if args.seat in CLIS:
        _choose_cli(args, choices, is_a_try=is_a_try, about_to_spend=about_to_spend)
    elif args.seat == "model":
        choices.models = _choose_model(args, args.command, about_to_spend)
        choices.build = {"seat": "model", **choices.models}
    elif args.seat == "command":
        _choose_command(args, choices, is_a_try=is_a_try)
    elif args.seat == DEMONSTRATION:
        _choose_demonstration(args, choices)
    elif args.seat:
        require_known("seat", args.seat, "--seat")
        choices.build = {"seat": args.seat, "model": args.model, "base_url": args.base_url, **_key_from(args)}
    elif given := next((option for option in SEAT_OPTIONS if getattr(args, option)), None):
        raise UsageError(f"--{given.replace('_', '-')} needs a seat.\nAdd one, such as --seat model.")
    if args.models == DEMONSTRATION and args.seat != DEMONSTRATION:
        choices.models = {"provider": DEMONSTRATION}


def _choose_demonstration(args: argparse.Namespace, choices: Choices) -> None:
    if args.base_url:
        raise UsageError("--base-url names a server, which only the model seat builds with.\nAdd --seat model.")
    if args.command:
        raise UsageError(COMMAND_SEAT)
    model = _file_or_name(args.model)
    choices.build, choices.models = {"seat": args.seat, "model": model}, {"provider": args.seat, "model": model}


def _choose_command(args: argparse.Namespace, choices: Choices, *, is_a_try: bool) -> None:
    """A builder has no model to share, so the model's options name the providers."""
    if not args.command:
        raise UsageError(COMMAND_SEAT)
    choices.build = {"seat": "command", "command": _command(args.command)}
    if args.base_url:
        if not args.model:
            raise UsageError("--base-url needs --model too: the server's name for the model.")
        choices.models = {"provider": "openai", "model": args.model, "base_url": args.base_url, **_key_from(args)}
    elif is_a_try:
        choices.models = {"provider": DEMONSTRATION, "model": _file_or_name(args.model)}
    elif _key_from(args):
        choices.models = _choose_model(args, None, about_to_spend=False)
    elif args.models != DEMONSTRATION:
        warn("To plan and write, this seat also needs a model: --api-key-file FILE, or --base-url URL --model NAME.")


def _file_or_name(model: str | None) -> str | None:
    return str(Path(model).resolve()) if model and Path(model).is_file() else model


def _choose_model(args: argparse.Namespace, command: str | None, about_to_spend: bool) -> Table:
    is_anthropics = (args.model or "claude").startswith("claude") and not (args.base_url or "").endswith(
        ("/v1", "/v1/")
    )
    provider = args.provider or ("command" if command else "anthropic" if is_anthropics else "openai")
    if provider == "openai" and not args.model:
        raise UsageError("This server needs --model too: its name for the model.")
    key, is_hosted = _key_from(args), provider == "anthropic" or (provider == "openai" and not args.base_url)
    must_ask = is_hosted and not key and sys.stdin.isatty()
    if is_hosted and not (key or must_ask):
        raise UsageError(
            "The model seat needs a model. Give it an API key with --api-key-file FILE, or a server of your own with\n"
            "--base-url URL --model NAME."
        )
    if is_hosted or key:
        _say_the_cost(args, "hard, if the model has a price")
    if must_ask:
        key = {"api_key_file": str(_obtain_secret("claude" if provider == "anthropic" else "codex", "api_key"))}
        if about_to_spend and ask("Build one ghost now?", "yn") == "n":
            raise GhostError("Nothing was spent.")
    model: Table = {"provider": provider, "model": args.model, "base_url": args.base_url, **key}
    model["command"] = _command(command) if command else None
    if provider == "openai" and args.base_url:
        model["context_tokens"] = BUILDER_CONTEXT_TOKENS
        warn(
            f"The server must give this model a context of {BUILDER_CONTEXT_TOKENS} tokens (for Ollama, set "
            "OLLAMA_CONTEXT_LENGTH), or else change context_tokens in ghost.toml."
        )
    return model


def _say_the_cost(args: argparse.Namespace, firmness: str | None) -> None:
    warn(f"A run may cost ${args.run_usd:.2f}, and a month ${args.month_usd:.2f}. The cap is {firmness}.")
    warn(
        "The one-off test build counts as a run. Your design documents and their ghosts are sent to the model's maker."
    )


def _choose_cli(args: argparse.Namespace, choices: Choices, *, is_a_try: bool, about_to_spend: bool) -> None:
    seat, key = args.seat, _key_from(args)
    try:
        command = resolve_command(_command(args.command or seat), Home(Path.cwd()))
    except Fault:
        raise UsageError(
            f"{args.command or seat} was not found.\nInstall it, or say where it is: --command PATH"
        ) from None
    payer: Payer | None = args.payer or ("api_key" if key else None)
    must_ask = not payer and sys.stdin.isatty()
    if must_ask:
        payer = (
            "api_key" if ask(f"Who pays for {seat}? 1: an API key, 2: a subscription", "12") == "1" else "subscription"
        )
    if payer and not key and sys.stdin.isatty():
        key = {"api_key_file": str(_obtain_secret(seat, payer))}
    if not key and about_to_spend:
        raise UsageError(f"{seat} costs money, and nobody is named to pay.\nAdd --payer and --api-key-file.")

    _say_the_cost(args, money.firmness(Config(build=BuildConfig(seat=seat, payer=payer))))
    provider = PROVIDERS.get((seat, payer or ""))
    if args.models == "payer" and not provider:
        raise UsageError("This payer cannot expand, distil or judge.\nLeave out --models, or use an API key.")
    same_payer = args.models == "payer" or not is_a_try
    if is_a_try and provider and not args.models and must_ask:
        question = "Use the same payer to expand, distil and judge? If not, a local model of some gigabytes is fetched."
        same_payer = ask(question, "yn") == "y"
    if about_to_spend and must_ask and ask("Build one ghost now?", "yn") == "n":
        raise GhostError("Nothing was spent.")
    if not key:
        warn(
            "Nobody is named to pay yet: that takes --payer and --api-key-file. Before the first run, set payer and "
            "api_key_file under [build], and for each provider."
        )
    elif not (provider or is_a_try or args.models):
        warn("This subscription can only build. To plan and write too, use --payer api_key --api-key-file FILE.")

    shared: Table = {"model": args.model, "base_url": args.base_url, "payer": payer, **key}
    choices.build = {"seat": seat, "command": command, **shared}
    if provider == "openai" and args.base_url:  # a server has no default model
        shared["model"] = args.model or DEFAULT_MODELS[provider]
    if provider and same_payer and (key or is_a_try):
        choices.models = {"provider": provider, "command": command if provider == "claude" else None, **shared}


def check_login(workspace: Workspace, models: Models) -> None:
    """With one tiny call. A bad token is worth knowing of now, but it is no reason to lose the config."""
    build = workspace.config.build
    if (build.seat, build.payer) != ("claude", "subscription") or not build.names_a_key:
        return
    workspace.record_settings()
    try:
        with workspace.reporter.step("Checking the token"):
            model = models.get(build.as_a_model(), budget_for(workspace, "login", "gate"))
            model.answer(Ask(stage="expand", prompt=render("ready")))
    except Fault as fault:
        raise Fault(f"{workspace.home.config} was written, but its token did not work.\n{fault}") from None


def _obtain_secret(seat: str, payer: str) -> Path:
    if (seat, payer) == ("codex", "subscription"):
        (folder := secrets_folder() / "codex").mkdir(mode=0o700, parents=True, exist_ok=True)
        while not (folder / "auth.json").is_file():
            warn(CODEX_LOGIN.format(folder=shlex.quote(str(folder))))
            if ask("Has that finished?", "yn") == "n":
                raise GhostError("Nothing was set up.")
        (folder / "auth.json").chmod(0o600)
        return folder / "auth.json"
    name, noun = (f"{seat}-token", "token") if payer == "subscription" else (f"{seat}-api-key", "API key")
    if (kept := secrets_folder() / name).is_file() and ask(f"Use the {noun} in {kept}?", "yn") == "y":
        return kept
    if payer == "subscription":
        warn(SETUP_TOKEN)
    try:
        secret = getpass.getpass(f"Paste the {noun} (it is not shown): ").strip()
    except EOFError:
        secret = ""
    if not secret:
        raise UsageError(f"No {noun} was given.\nRun this again when you have one.")
    warn(f"Kept in {keep_secret(name, secret)}, which only you can read.")
    return kept


def _key_from(args: argparse.Namespace) -> Table:
    if args.api_key_file:
        return {"api_key_file": str(Path(args.api_key_file).absolute())}
    return {"api_key_env": args.api_key_env} if args.api_key_env else {}


def ask(question: str, answers: str) -> str:
    while True:
        print(f"{question} [{'/'.join(answers)}] ", end="", file=sys.stderr, flush=True)
        if not (line := sys.stdin.readline()):
            raise UsageError("No answer was given, so nothing was done.\nThe options are in: ghost-es init --help")
        if (answer := line.strip().lower()[:1]) and answer in answers:
            return answer


def _command(line: str) -> list[str]:
    """Files are named from here, and the config names them from the home."""
    try:
        return [os.path.abspath(word) if os.path.isfile(word) else word for word in shlex.split(line)]  # noqa: PTH100, PTH113
    except ValueError as error:
        raise UsageError(f"--command cannot be read: {error}.\nQuote it as you would for a shell.") from None
