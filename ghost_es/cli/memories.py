"""recall, show, feedback and consolidate. Whatever leaves here from a memory carries the banner and the marks."""

import sys
from pathlib import Path

import msgspec

from ghost_es.cli.opening import Arguments, alone_in
from ghost_es.cli.output import inert, print_json, result, say, table, warn
from ghost_es.core.config import SYNTHETIC
from ghost_es.core.errors import UsageError
from ghost_es.core.marks import BANNER, body_of
from ghost_es.core.text import count, one_line
from ghost_es.decisions import lookup
from ghost_es.decisions.strength import FADED_UNDER, in_a_word
from ghost_es.memory import feedback as opinions
from ghost_es.memory import search
from ghost_es.projections.memories import Memory
from ghost_es.provenance.adoption import adopt_if_possible
from ghost_es.provenance.sink import require_sound_sink
from ghost_es.provenance.vouching import MemoryView
from ghost_es.schedule import follow_up
from ghost_es.schedule.gates import require
from ghost_es.storage.workspace import Workspace


def recall(args: Arguments) -> int:
    workspace, layers = args.workspace, args.layer
    if args.no_synthetic and not (layers := sorted(set(layers or workspace.config.layers.values()) - {SYNTHETIC})):
        raise UsageError(
            'That leaves no layer to search.\nName your notes under [layers], such as "~/notes" = "human".'
        )
    if bool(args.file) == bool(args.query):
        raise UsageError("Give some words to search for, or --file PATH, but not both.")
    if args.file:
        recalled = search.recall_by_file(workspace, Path(args.file))
    else:
        models, query = args.adapters.models, " ".join(args.query)
        recalled = search.recall(workspace, models, query, limit=args.limit, layers=layers, faded_too=args.all)
    if recalled.note:
        warn(recalled.note)
    if args.json or not (recalled.results or recalled.bugs or recalled.rejections):
        nothing = "Nothing is known about that file." if args.file else "Nothing matches."
        return result(args, recalled, f"{nothing} To list the memories: ghost-es show")
    for bug in recalled.bugs:
        say(f"Open bug, at commit {bug.commit[:10]}: {bug.title}\n  ghost-es bugs show {bug.id}\n")
    for found in recalled.results:
        if found.layer == SYNTHETIC:
            print_memory(found.text)
        else:
            say(f"[{found.layer}] {found.title}\n\n{found.text}")
        whole = f"ghost-es show {found.run}" if found.run else found.memory
        say(f"\n{'Faded. ' if found.faded else ''}All of it: {whole}\n")
    for rejected in recalled.rejections:
        say(f"Rejected: {one_line(rejected.title, 100)}  ({rejected.source})")
        say(f"  {one_line(rejected.reason) or 'No reason was recorded.'}\n  ghost-es rejections show {rejected.id}\n")
    return 0


def show(args: Arguments) -> int:
    adopt_if_possible(workspace := args.workspace)
    if not args.run:
        return _list(args, workspace)
    view = MemoryView(workspace, lookup.memory(workspace.state, args.run))
    if args.json:
        print_json(_describe(view) | {"text": view.body(), "scores": view.strength})
    else:
        print_memory(view.body())
        say(f"\n{_explain(view, with_arithmetic=args.explain)}")
    return 0


def feedback(args: Arguments) -> int:
    adopt_if_possible(workspace := args.workspace)
    memory, _ = opinions.give(workspace, args.run, useful=args.opinion == "useful", reason=args.reason, by="person")
    view = MemoryView(workspace, memory)
    value = _describe(view) | msgspec.structs.asdict(view.strength)
    return result(args, value, f"Recorded. Its file is {view.path}\n{_explain(view)}")


def consolidate(args: Arguments) -> int:
    from ghost_es.memory import lessons  # which brings in numpy and the pipeline

    workspace, adapters = args.workspace, args.adapters
    require_sound_sink(workspace)
    with alone_in(workspace):
        require(workspace, adapters, ("inspect", "provenance"), by_hand=True)
        outcomes = list(lessons.consolidate(workspace, adapters.models))
        follow_up.attend(workspace, adapters)
    written = [MemoryView(workspace, lesson) for lesson in outcomes if isinstance(lesson, Memory)]
    failures = [" ".join(failure.args) for failure in outcomes if not isinstance(failure, Memory)]
    described = [_describe(lesson) | {"text": lesson.body()} for lesson in written]
    lines = [f"{lesson.body()}\n" for lesson in written]
    lines += [f"No draft of one lesson passed: {why}" for why in failures]
    lines.append(f"{count(len(written), 'new lesson')}. One needs two memories or more of the same class of problem.")
    return result(args, {"lessons": described, "failures": failures}, lines, 1 if failures else 0)


def _explain(view: MemoryView, *, with_arithmetic: bool = False) -> str:
    memory, s = view.memory, view.strength
    way_back = ""
    if memory.has_changed:
        way_back = f". It has left recall; to build its idea again: ghost-es run {memory.key}"
    elif s.faded and not view.wrong_sources:
        way_back = f". It has left recall; to restore it: ghost-es feedback {memory.run} useful"
    if not with_arithmetic:
        return f"{view.trust_and_origin}\nStrength: {in_a_word(s)}{way_back}"
    return (
        f"{view.trust_and_origin}\nStrength: {in_a_word(s)}, at {s.strength:.2f}{way_back}\n"
        f"  importance {s.importance:.2f} (evidence, verdict and control) and reward {s.reward:.2f} "
        f"(scores and feedback) give stability {s.stability:.2f}\n"
        f"  with contradiction {s.contradiction:.2f} and {count(s.uses, 'use')}, it halves every "
        f"{s.half_life_days:.0f} idle days; it has had {s.idle_days:.0f}, and fades under {FADED_UNDER}"
    )


def _list(args: Arguments, workspace: Workspace) -> int:
    memories = workspace.state.memories.with_lessons()
    rows = [_describe(MemoryView(workspace, memory)) for memory in memories if memory.retired != "replaced"]
    if args.json or not rows:
        return result(args, {"banner": BANNER, "memories": rows}, "No memories yet. To make one: ghost-es run")
    say(f"{BANNER}\n")
    for row in rows:
        row["reviewed"] = "yes" if row["reviewed"] else "no"
    fields = ("run", "verdict", "reviewed", "control", "retest", "strength" if args.explain else "standing", "title")
    cells = [["" if row[field] is None else row[field] for field in fields] for row in rows]
    table(("Run", "Verdict", "Reviewed", "Control", "Retest", "Strength", "Memory"), cells)
    return 0


def _describe(view: MemoryView) -> dict[str, object]:
    return {
        "run": view.memory.run,
        "key": view.memory.key or None,
        "title": view.title,
        "verdict": view.memory.verdict,
        "reviewed": view.reviewed,
        "control": view.control,
        "retest": view.retest,
        "commit": view.commit,
        "files": view.memory.files,
        "sources": view.memory.sources,
        "memory": str(view.path),
        "strength": view.strength.strength,
        "standing": in_a_word(view.strength),
        "faded": view.strength.faded,
        "made_elsewhere": bool(view.memory.origin),
    }


def print_memory(memory: str) -> None:
    body = inert(body_of(memory))
    if not sys.stdout.isatty():
        say(body)
        return

    from ghost_es.cli.typesetting import print_for_reading  # which brings in rich

    print_for_reading(body)
