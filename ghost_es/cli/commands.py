"""Every command, its options and its examples."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, get_args

from ghost_es.cli.opening import Arguments
from ghost_es.core.config import DEMONSTRATION, SEATS, STORES, Payer, Registry, Runner
from ghost_es.core.idea import Authority, Kind


class _ImportedOnUse:
    """Stands for the package, so that mypy checks each handler below, and a tick loads only its own."""

    def __getattr__(self, module: str) -> object:
        return import_module(f"ghost_es.cli.{module}")


if TYPE_CHECKING:
    from ghost_es import cli  # noqa: I001
    from ghost_es.cli import asking, audit, bugs, check, connect, documents, gates, hook, mcp_server  # noqa: F401
    from ghost_es.cli import memories, parser, queue, redistil, rejections, running, setup, spend, status  # noqa: F401
else:
    cli = _ImportedOnUse()


class Option:
    def __init__(self, name: str, help: str, **settings: Any) -> None:
        self.name, self.help, self.settings = name, help, settings


class Command(NamedTuple):
    name: str
    handler: Callable[[], Callable[[Arguments], int]]
    summary: str
    examples: list[str]
    options: tuple[Option, ...] = ()


def flag(name: str, help: str) -> Option:
    return Option(name, help, action="store_true")


KEY = Option("key", "a key, or a unique prefix of one", metavar="KEY")
RUN = Option("run", "a run or its hash, or a unique prefix of either", metavar="RUN")
IDEAS = Option("names", "keys or their prefixes, documents, folders or globs", nargs="+", metavar="KEY_OR_PATH")
REASON = Option("--reason", "kept in the log", default="")
DRY_RUN = flag("--dry-run", "show the idea, the command, the sandbox and the caps; spend and record nothing")
SEAT = (
    Option(
        "--seat",
        f"who builds: {', '.join(SEATS)}, {DEMONSTRATION} or a plugin (try uses local; init asks at a terminal)",
        metavar="NAME",
    ),
    Option(
        "--provider",
        "the model seat's provider (default: told from the other options)",
        choices=("openai", "anthropic", "command", "local"),
    ),
    Option("--source", "a git repository whose committed files ghosts may read; they reach the model", metavar="DIR"),
    Option(
        "--packages",
        "a registry that plans may install from; may be repeated",
        action="append",
        choices=get_args(Registry),
    ),
    Option("--command", "a command seat's or provider's command line, or where claude or codex is", metavar="CMD"),
    Option(
        "--model",
        "the model (default: follow each release's); for the local seat, a GGUF file or a Hugging Face repository",
    ),
    Option("--base-url", "an OpenAI-compatible server, or where the seat's API is", metavar="URL"),
    Option("--payer", "who pays for claude or codex; without it, you are asked", choices=get_args(Payer)),
    Option("--api-key-file", "where the key or the subscription's token is", metavar="FILE"),
    Option("--api-key-env", "the variable that holds it; a timer needs a file", metavar="NAME"),
    Option(
        "--models", "who expands, distils and judges: the same payer, or the local model", choices=("payer", "local")
    ),
    Option("--run-usd", "the most that a run may cost (default: 2)", type=float, default=2.0, metavar="N"),
    Option("--month-usd", "the most that a month may cost (default: 25)", type=float, default=25.0, metavar="N"),
)

# How --help and the manual list them, the daily ones first.
GROUPS = {
    "Start here": ("try", "scan", "init"),
    "Every day": ("status", "bugs", "recall", "show", "check", "feedback", "report"),
    "Choose and build ghosts": ("queue", "appraise", "pin", "skip", "unskip", "run", "unpark", "resume"),
    "Find more ideas": ("read", "import"),
    "Leave it running": ("gate", "score", "timer", "tick"),
    "Record and rule on rejections": ("reject", "rejections", "dismiss", "undismiss"),
    "Look after memories": ("retest", "consolidate", "redistil", "evaluate", "verify"),
    "Audit and keep": ("spend", "replay", "backup", "export"),
    "Connect other tools": ("connect", "mcp", "hook", "completion"),
}

# fmt: off
COMMANDS = [
    Command("try", lambda: cli.setup.try_it, "build one ghost and show its memory, with no account and no key",
        ["try", "try ~/work/shop/docs", "try --seat claude",
         "try docs --seat model --base-url http://localhost:11434/v1 --model qwen3-coder:30b"],
        (Option("path", "your documents (default: the packaged examples)", nargs="?", metavar="PATH"), *SEAT, DRY_RUN)),
    Command("init", lambda: cli.setup.init, "write a commented config for your documents",
        ["init docs/adr --notes ~/notes", "init docs --seat claude --store qmd",
         "init docs --seat model --api-key-file ~/.anthropic-key --source . --packages pypi",
         "init docs --seat codex --payer api_key --api-key-file ~/.openai-key"],
        (Option("paths", "files, folders or globs (default: docs, else this folder)", nargs="*", metavar="PATH"), *SEAT,
         Option("--store", f"what recalls the memories: {', '.join(STORES)} or a plugin "
                "(default: files with --notes, else builtin)", metavar="NAME"),
         Option("--notes", "your real notes; the sink is put beside them, in a layer of its own", metavar="DIR"),
         Option("--runner", "what calls tick (default: the best that works here)",
                choices=get_args(Runner)))),
    Command("scan", lambda: cli.documents.scan,
        "list the rejected designs in some documents; needs no home and writes nothing",
        ["scan docs", "scan 'docs/**/*.md' --exclude drafts", "scan --explain docs/adr/0007.md"],
        (Option("paths", "files, folders or globs", nargs="*", metavar="PATH"),
         Option("--exclude", "as in .gitignore; may be repeated", action="append", default=[], metavar="PATTERN"),
         Option("--explain", "say why each candidate in one file was taken or left", metavar="FILE"))),
    Command("read", lambda: cli.asking.read,
        "have a model read what the rules cannot: other languages, and loose prose",
        ["read docs/adr", "read docs/notes.md --yes"],
        (Option("paths", "files, folders or globs", nargs="+", metavar="PATH"),
         flag("--yes", "do not ask before spending money"))),
    Command("import", lambda: cli.documents.import_github, "write pull requests that were closed unmerged as documents",
        ["import github acme/shop --into docs/pulls --token-env GITHUB_TOKEN",
         "import github acme/shop --into docs/pulls --since 2025-01-01 --limit 20"],
        (Option("service", "where they are", choices=("github",)),
         Option("repository", "whose they are", metavar="OWNER/REPO"),
         Option("--into", "a folder in your corpus", required=True, metavar="DIR"),
         Option("--token-file", "the file that holds your token", metavar="FILE"),
         Option("--token-env", "the variable that holds it; with neither, none is sent", metavar="NAME"),
         Option("--api-url", "for GitHub Enterprise Server, https://HOST/api/v3", default="https://api.github.com",
                metavar="URL"),
         Option("--since", "only those closed on or after this day", metavar="YYYY-MM-DD"),
         Option("--limit", "stop after this many new documents", type=int, metavar="N"))),
    Command("queue", lambda: cli.queue.queue, "show what will be built, search it, or show one idea whole",
        ["queue", "queue kafka --limit 5", "queue --state skipped", "queue 3fa9"],
        (Option("text", "words to look for, or a key", nargs="*", metavar="TEXT_OR_KEY"),
         Option("--state", "only these, such as pinned, skipped, lifted, declined, parked or emitted"),
         Option("--limit", "how many; 0 for all (default: 20 in a terminal, else all)", type=int, metavar="N"))),
    Command("appraise", lambda: cli.asking.appraise, "have a model say now which ideas are worth building",
        ["appraise", "appraise --yes"],
        (flag("--yes", "do not ask before spending money"),
         flag("--again", "also ask about the ideas that two answers have left out"))),
    Command("pin", lambda: cli.queue.pin, "move ideas to the front of the queue, in the order given", ["pin 3fa9 77c0"],
        (Option("keys", KEY.help, nargs="+", metavar="KEY"),)),
    Command("skip", lambda: cli.queue.skip, "never build these ideas; they still count for check",
        ["skip 3fa9 77c0 --reason 'a matter of taste'", "skip 'docs/adr/00*.md'"], (IDEAS, REASON)),
    Command("unskip", lambda: cli.queue.unskip, "put skipped ideas back in the queue",
        ["unskip 3fa9"], (IDEAS, REASON)),
    Command("tick", lambda: cli.running.tick, "run if one is due; for the timer, and silent when all is well", ["tick"],
        (DRY_RUN,)),
    Command("run", lambda: cli.running.run, "build one ghost now, whatever the cadence", ["run", "run 3fa9 --dry-run"],
        (Option("key", f"{KEY.help} (default: the first in the queue)", nargs="?", metavar="KEY"), DRY_RUN)),

    Command("status", lambda: cli.status.status, "show what needs you, then the rest",
        ["status", "status --at 2026-03-01"], (flag("--line", "one line, for a prompt"),
         Option("--at", "as of the end of a date, or of a time such as 2026-03-01T09:00 (UTC)", metavar="WHEN"))),
    Command("spend", lambda: cli.spend.spend, "show what was spent, or correct it to match a bill",
        ["spend", "spend --by stage,model --csv", "spend correct -0.42 --month 2026-03 --reason 'March invoice'"],
        (Option("action", "add AMOUNT dollars, or with a minus take them off", nargs="?", choices=("correct",)),
         Option("amount", "dollars", nargs="?", type=float, metavar="AMOUNT"),
         Option("--by", "some of month,run,stage,model (default: all four)", default="month,run,stage,model"),
         Option("--month", "only this month; for a correction, the default is this one", metavar="YYYY-MM"),
         Option("--run", "only this run", metavar="RUN"), REASON, flag("--csv", "print the rows as CSV"))),
    Command("resume", lambda: cli.queue.resume, "lift the pause that a cap caused",
        ["resume --reason 'raised run_usd'"], (REASON,)),
    Command("unpark", lambda: cli.queue.unpark, "grant a parked idea one more attempt",
        ["unpark 3fa9 --reason 'new seat'"], (KEY, REASON)),

    Command("gate", lambda: cli.gates.gate, "show the five gates, or run one of the first three",
        ["gate", "gate executor"],
        (Option("name", "the gate to run", nargs="?", choices=("inspect", "provenance", "executor")),)),
    Command("score", lambda: cli.gates.score, "score a memory; 3 or more in each section passes the fourth gate",
        ["score 20260301", "score 20260301 4", "score 20260301 4 3 3 5 4 3"],
        (RUN, Option("scores", "one for all sections, or six; with none, you are asked", nargs="*", type=int,
                     metavar="1-5"))),
    Command("timer", lambda: cli.gates.timer, "install the hourly timer, remove it, or show it",
        ["timer enable", "timer show"], (Option("action", "what to do", choices=("enable", "disable", "show")),)),

    Command("recall", lambda: cli.memories.recall, "search the memories, the rejections and your other layers",
        ["recall 'slow lookups in a large directory'", "recall --no-synthetic 'retry policy'",
         "recall --file src/orders.py"],
        (Option("query", "a problem, in your own words", nargs="*", metavar="QUERY"),
         Option("--file", "instead, the open bugs in this file, and the memories that rest on it", metavar="PATH"),
         Option("--limit", "how many results at most (default: 5)", type=int, default=5, metavar="N"),
         Option("--layer", "only this layer; may be repeated", action="append", default=[], metavar="NAME"),
         flag("--no-synthetic", "leave out the memories"), flag("--all", "also what has faded"))),
    Command("show", lambda: cli.memories.show, "read a memory, or list them all", ["show", "show 20260301"],
        (Option("run", RUN.help, nargs="?", metavar="RUN"), flag("--explain", "give the arithmetic of its strength"))),
    Command("feedback", lambda: cli.memories.feedback, "say that a memory was useful, or is wrong",
        ["feedback 20260301 useful", "feedback 20260301 wrong --reason 'it timed the cache'"],
        (RUN, Option("opinion", "a wrong memory leaves the sink; useful brings it back", choices=("useful", "wrong")),
         REASON)),
    Command("bugs", lambda: cli.bugs.bugs, "list the bugs that ghosts found in your code, show one, or dismiss it",
        ["bugs", "bugs show 3fa9", "bugs dismiss 3fa9 --reason 'it is meant'"],
        (Option("action", "what to do (default: list)", nargs="?", default="list", choices=("list", "show", "dismiss")),
         Option("id", "a bug, or a unique prefix of one", nargs="?", metavar="ID"), REASON)),
    Command("retest", lambda: cli.bugs.retest, "try bugs and memories against your code as it is now; calls no model",
        ["retest", "retest 3fa9"],
        (Option("which", "a run or a bug, or a unique prefix of one (default: all)", nargs="?", metavar="RUN_OR_ID"),)),
    Command("consolidate", lambda: cli.memories.consolidate, "gather memories of one class of problem into lessons",
        ["consolidate"]),
    Command("verify", lambda: cli.audit.verify, "check memories against the log, and look for unmarked copies",
        ["verify", "verify memory/synthetic/ghost--sorted-list-20260301-3fa9c2d1.md"],
        (Option("files", "memory files (default: all)", nargs="*", metavar="FILE"),)),
    Command("redistil", lambda: cli.redistil.redistil, "write a new memory from an old ghost, with today's distiller",
        ["redistil 20260301"], (RUN,)),
    Command("evaluate", lambda: cli.redistil.evaluate, "compare distillers on your finished ghosts; emits nothing",
        ["evaluate", "evaluate strong.toml --limit 3"],
        (Option("configs", "TOML files, each with a [distil] table, to compare with yours", nargs="*", metavar="FILE"),
         Option("--limit", "how many of the latest ghosts (default: 5)", type=int, default=5, metavar="N"))),

    Command("reject", lambda: cli.rejections.reject, "record a rejection that is in no document",
        ["reject 'Poll the orders table' --sketch 'Query it every second.' --reason 'It added 30% to database load.'"],
        (Option("title", "what was rejected", metavar="TITLE"),
         Option("--sketch", "what it is, in a sentence or two", default=""),
         Option("--reason", "why, exactly enough to tell it from its neighbours", required=True),
         Option("--chosen", "what was chosen instead", default=""),
         Option("--kind", "what it is", choices=get_args(Kind), default="idea"),
         Option("--authority", "who decided (default: human)", choices=get_args(Authority), default="human"),
         Option("--context", "the problem at hand", default=""),
         Option("--related", "another rejection; may be repeated", action="append", default=[], metavar="ID"),
         Option("--expires", "a date, or a duration such as 90d", metavar="WHEN"),
         flag("--build", "also queue it for a ghost"))),
    Command("rejections", lambda: cli.rejections.rejections, "list the rejections, show one's history, or rule on it",
        ["rejections", "rejections show 3fa9", "rejections appeal 3fa9 --reason 'the driver has changed'",
         "rejections supersede 3fa9 --by 77c0"],
        (Option("action", "what to do (default: list)", nargs="?", default="list",
                choices=("list", "show", "appeal", "uphold", "lift", "supersede")),
         Option("id", "a rejection, or a unique prefix of one", nargs="?", metavar="ID"), REASON,
         Option("--by", "the rejection that supersedes it", metavar="ID"),
         flag("--all", "also list those that no longer hold"))),
    Command("dismiss", lambda: cli.queue.dismiss,
        "say that entries are no rejected designs; they leave the queue and check",
        ["dismiss 3fa9 77c0 --reason 'these are risks'", "dismiss docs/reviews"], (IDEAS, REASON)),
    Command("undismiss", lambda: cli.queue.undismiss, "undo dismiss", ["undismiss 3fa9"], (IDEAS, REASON)),
    Command("check", lambda: cli.check.check, "look for a rejected idea in a proposal, a plan or a range of commits",
        ["check 'Let us poll the table for new orders'", "check - --no-judge", "check --docs docs --files plan.md",
         "check --docs docs/adr --git origin/main..HEAD --format github",
         "check --docs docs --files plan.md --judge anthropic --judge-key-env JUDGE_KEY --judge-usd 0.50"],
        (Option("text", "the proposal, or - to read it from stdin", nargs="*", metavar="TEXT"),
         flag("--files", "the arguments are files to read"),
         Option("--git", "each commit's message, and the text added to plans and documents", metavar="RANGE"),
         Option("--docs", "check against these documents, with no home or log; may be repeated",
                action="append", metavar="PATH"),
         Option("--format", "github prints annotations for a workflow", choices=("text", "github"), default="text"),
         flag("--details", "for each warning, the passage, the reason, what was chosen and what a ghost found"),
         flag("--no-judge", "by similarity alone, which can only warn"),
         Option("--judge", "with --docs, whose model confirms matches", choices=("anthropic", "openai")),
         Option("--judge-key-env", "the variable that holds its key; no other is used", metavar="NAME"),
         Option("--judge-model", "its model (default: follow each release's)", metavar="MODEL"),
         Option("--judge-url", "where its API is, or an OpenAI-compatible server", metavar="URL"),
         Option("--judge-usd", "the most that it may cost in this call (default: 1)", type=float, metavar="N"))),
    Command("mcp", lambda: cli.mcp_server.mcp,
        "serve recall, check, bugs, reject, appeal, feedback and status over stdio",
        ["mcp"]),
    Command("hook", lambda: cli.hook.hook, "answer an agent's hook: tell of a file, or check a plan", ["hook"]),
    Command("connect", lambda: cli.connect.connect,
        "add the MCP server and the hook to this project's settings for an agent",
        ["connect claude", "connect codex --dry-run", "connect claude --remove"],
        (Option("agent", "Claude Code or Codex", choices=("claude", "codex")),
         flag("--dry-run", "show what would be written"), flag("--remove", "take them out again"))),

    Command("report", lambda: cli.audit.report, "write one HTML page of everything, which works offline",
        ["report", "report --output ghosts.html"],
        (Option("--output", "where to write it (default: report.html in the home)", metavar="FILE"),)),
    Command("replay", lambda: cli.audit.replay,
        "show what happened in a run, from the log, or list every event; calls no model",
        ["replay 3fa9", "replay --verify"],
        (Option("which", "a run or a key, or a unique prefix of one", nargs="?", metavar="RUN_OR_KEY"),
         flag("--verify", "check the chain, the transitions, the projections and the files"))),
    Command("backup", lambda: cli.audit.backup, "copy the home to a new folder; safe during a run",
        ["backup ~/backups/ghosts-2026-03-01"],
        (Option("folder", "where to; it becomes a home that --home can open", metavar="DIR"),)),
    Command("export", lambda: cli.audit.export, "print every event as JSON Lines",
        ["export", "export --output events.jsonl"],
        (Option("--output", "write them to this new file instead", metavar="FILE"),)),
    Command("completion", lambda: cli.parser.completion, "print a script that completes commands in your shell",
        ["completion bash", "completion zsh"],
        (Option("shell", "whose script", choices=("bash", "zsh", "fish")),)),
]
# fmt: on
