"""How quiet check is about ordinary work, and how well it finds a rejected idea that is proposed again.

    check.py commits SET.json REPOSITORY [--home DIR]
    check.py cases CASES.json [--home DIR]
    check.py plans REPOSITORY DOCS PLANS.txt PLANTED.json [--home DIR]
    check.py cold DOCS

SET has "docs" (a folder of the repository, checked out at the set's commit), "ordinary" (commit hashes),
"resurrections" ({"text", "file", "title"}; the first eight name their option) and "declining" (texts).
CASES is a list of {"title", "sketch", "reason", "chosen", "proposals": [{"text", "resurrects"}]}, as in
data/resurrections.json. With --home, the [judge] of that home is asked too; nothing is written there.
`plans` checks real plans against the folder DOCS of the repository, lists each warning for labelling, and then checks
each planted proposal inside a plan. PLANS has one path a line, from the top of the repository. PLANTED is a list of
{"text", "file", "title", "kind", "plan"}: a warning is right if its source holds "file" and its title holds "title".
"kind" names a group, such as "plain" or "reworded". Without "plan", the plans take turns, but for those written with
the idea's document. The text goes under a heading of its own, before the heading nearest to the plan's middle.
`cold` times a first check over some documents, with nothing cached.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable
from itertools import count, cycle, islice
from pathlib import Path
from typing import NamedTuple

from homes import empty_home, quietly, wall_ms
from markdown_it import MarkdownIt

from ghost_es.adapters.models.embedder import MODEL, cache_folder
from ghost_es.core.config import ModelConfig
from ghost_es.intake.plans import written_together
from ghost_es.memory.rejections import corpus, records, shortlist
from ghost_es.memory.rejections.check import Match, check
from ghost_es.money.budget import Budget
from ghost_es.ports.models import Ask, Model
from ghost_es.storage.home import Home
from ghost_es.storage.workspace import Workspace
from ghost_es.wiring import Wiring, open_home

NAMED = 8


class Text(NamedTuple):
    text: str
    right: frozenset[str] | None = None  # the IDs of what it brings back, if it does
    document: Path | None = None


class Counting(Wiring):
    """Counts the judge's calls. It is made in its own home, where its command's paths are relative."""

    def __init__(self, workspace: Workspace, judges_home: Workspace) -> None:
        super().__init__(workspace)
        self._judges_home, self.calls = judges_home, 0

    def get(self, config: ModelConfig, budget: Budget) -> Model:
        model = Wiring(self._judges_home).get(config, budget)
        answer = model.answer

        def counted(ask: Ask) -> str:
            self.calls += 1
            return answer(ask)

        model.answer = counted  # type: ignore[method-assign]
        return model


def from_commits(workspace: Workspace, given: dict, repository: Path) -> dict[str, list[Text]]:
    corpus.refresh(workspace)
    known = [standing.rejection for standing in workspace.log.state.rejections.all()]
    show = ["git", "-C", str(repository), "log", "-1", "--format=%B"]
    ordinary = [subprocess.check_output([*show, commit], text=True, errors="replace") for commit in given["ordinary"]]

    def right(case: dict) -> frozenset[str]:
        return frozenset(r.id for r in known if case["file"] in r.source and case["title"].lower() in r.title.lower())

    def buried(text: Text) -> Text:
        others = dice.sample(ordinary, 4)
        others.insert(dice.randrange(5), text.text)
        return Text("\n\n".join(others), text.right)

    dice, back = random.Random(1), [Text(case["text"], right(case)) for case in given.get("resurrections", [])]
    return {
        "ordinary commits": [Text(text) for text in ordinary],
        "named resurrections": back[:NAMED],
        "named, among four commit messages": [buried(text) for text in back[:NAMED]],
        "reworded resurrections": back[NAMED:],
        "declining texts": [Text(text) for text in given.get("declining", [])],
    }


def from_cases(workspace: Workspace, cases: list[dict]) -> dict[str, list[Text]]:
    back, others = [], []
    for case in cases:
        texts = {name: case[name] for name in ("title", "sketch", "reason", "chosen")}
        id = records.reject(workspace.log, **texts, authority="human", by="benchmark").id
        back += [Text(each["text"], frozenset([id])) for each in case["proposals"] if each["resurrects"]]
        others += [Text(each["text"]) for each in case["proposals"] if not each["resurrects"]]
    return {"resurrections": back, "near misses and declining sentences": others}


def from_plans(workspace: Workspace, planted: list[dict], repository: Path, plans: list[Path]) -> dict[str, list[Text]]:
    known = [standing.rejection for standing in workspace.log.state.rejections.all()]
    groups, turns = {"real plans": [Text(plan.read_text(), None, plan) for plan in plans]}, cycle(plans)
    for case in planted:
        right = [r for r in known if case["file"] in r.source and case["title"].lower() in r.title.lower()]
        if not right:
            print(f"Not on record, so it counts as missed: {case['file']}: {case['title']}", file=sys.stderr)
        sources = [workspace.home.path(each.source.rpartition(":")[0]) for each in right]
        unrelated = (p for p in islice(turns, len(plans)) if not any(written_together(p, each) for each in sources))
        plan = repository / case["plan"] if "plan" in case else next(unrelated, plans[0])
        text = Text(with_a_section(plan.read_text(), case["text"]), frozenset(each.id for each in right), plan)
        groups.setdefault(f"planted, {case.get('kind', 'plain')}", []).append(text)
    return groups


def with_a_section(plan: str, text: str) -> str:
    lines, tokens = plan.split("\n"), MarkdownIt().parse(plan)
    starts = [token.map[0] for token in tokens if token.type == "heading_open" and token.markup == "##"]
    at = min(starts, key=lambda start: abs(start - len(lines) / 2), default=len(lines))
    return "\n".join([*lines[:at], "", "## Further work", "", text, "", *lines[at:]])


def time_warm(workspace: Workspace, plans: list[Text]) -> None:
    models = Wiring(workspace)
    check(workspace, models, "Load the model, and embed the rejections.", with_judge=False)
    started = time.process_time()
    for plan in plans:
        check(workspace, models, plan.text, with_judge=False, document=plan.document)
    took_s, rejections = time.process_time() - started, len(list(workspace.log.state.rejections.all()))
    print(f"{len(plans)} plans against {rejections} rejections, warm: {took_s:.1f} s of CPU (target: 3 for 20 and 700)")


def report(workspace: Workspace, name: str, texts: list[Text], judges_home: Workspace | None) -> None:
    """For a resurrection, only the right record counts."""
    models = Counting(workspace, judges_home or workspace)
    embedder = models.embedder(may_download=True)
    totals: dict[str, int] = {}
    calls = []
    for text, right, document in texts:

        def any_in(matches: list[Match], right: frozenset[str] | None = right) -> bool:
            return any(right is None or match.id in right for match in matches)

        models.calls = 0
        checked = check(workspace, models, text, with_judge=bool(judges_home), document=document)
        calls.append(models.calls)
        for note in checked.notes:
            print(note, file=sys.stderr)
        for match in checked.matches if document else []:
            if right is None or match.id not in right:
                print(f"  {document.name}: {match.title} ({match.source})\n    {match.passage}")
        shown = shortlist.nearest(workspace, text, embedder, document=document, for_a_judge=True)
        offered = {candidate.standing.rejection.id for candidate in shown if candidate.paragraphs}
        found = {"warned": any_in(checked.matches), "for a judge": bool(offered if right is None else offered & right)}
        if right is not None:
            found["in nearest"] = any_in(checked.nearest)
        if judges_home:
            found["confirmed"] = any_in([match for match in checked.matches if match.confirmed])
        totals = {label: totals.get(label, 0) + hit for label, hit in found.items()}
    rates = ", ".join(f"{label} {number} ({number / len(texts):.0%})" for label, number in totals.items())
    print(f"{len(texts)} {name}: {rates}", flush=True)
    if judges_home:
        print(f"  judge calls: {sum(calls) / len(calls):.2f} a text; for each: {' '.join(map(str, calls))}")


def measure(args: argparse.Namespace, folder: Path) -> None:
    given, config, judges_home = json.loads(args.file.read_text()), "", None
    if args.what == "commits":
        config = f"corpus = [{json.dumps(str(args.repository.resolve() / given['docs']))}]\n"
    if args.what == "plans":
        config = f"corpus = [{json.dumps(str(args.repository.resolve() / args.docs))}]\n"
    if args.home:
        judges_home = open_home(Home(args.home.resolve()), dry_run=True)
        judge = tomllib.loads(judges_home.home.config.read_text()).get("judge", {})
        config += "[judge]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in judge.items())
    workspace = empty_home(folder, config)
    if args.what == "plans":
        corpus.refresh(workspace)
        repository = args.repository.resolve()
        plans = [repository / name for name in args.plans.read_text().splitlines() if name]
        groups = from_plans(workspace, given, repository, plans)
        time_warm(workspace, groups["real plans"])
    elif args.what == "commits":
        groups = from_commits(workspace, given, args.repository)
    else:
        groups = from_cases(workspace, given)
    for name, texts in groups.items():
        if texts:
            report(workspace, name, texts, judges_home)


def cold(args: argparse.Namespace, folder: Path) -> None:
    from recall import FLOOR

    ghost_es, homes = [sys.executable, "-m", "ghost_es"], (folder / str(number) for number in count())

    def first_check() -> None:
        (home := next(homes)).mkdir()
        (home / "ghost.toml").write_text(f"corpus = [{json.dumps(str(args.docs.resolve()))}]")
        quietly(*ghost_es, "--home", home, "check", "--no-judge", "Poll the table for new rows")

    actions: list[Callable[[], None]] = [
        lambda: quietly(sys.executable, "-c", FLOOR, cache_folder(MODEL)),
        lambda: quietly(*ghost_es, "scan", args.docs),
        first_check,
    ]
    load, scan, first = (wall_ms(action, 5) for action in actions)
    print(f"loading the model {load:.0f} ms, scan {scan:.0f} ms")
    print(f"a first check {first:.0f} ms: {first / (load + scan):.2f} times their sum (target: under 3)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="what", required=True)
    modes = {"commits": "file repository", "cases": "file", "plans": "repository docs plans file", "cold": "docs"}
    for what, paths in modes.items():
        command = commands.add_parser(what)
        for path in paths.split() if what == "cold" else [*paths.split(), "--home"]:
            command.add_argument(path, type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        (cold if arguments.what == "cold" else measure)(arguments, Path(temporary))
