"""recall, show, feedback and consolidate. Whatever leaves here from a memory carries the banner and the marks."""

import argparse
import sys
from pathlib import Path

import msgspec

from ghost_es.cli.opening import alone_in, open_workspace
from ghost_es.cli.output import inert, print_json, result, say, table, warn
from ghost_es.core.config import SYNTHETIC
from ghost_es.core.errors import UsageError
from ghost_es.core.marks import BANNER, MARK, body_of
from ghost_es.core.text import count, one_line
from ghost_es.decisions import lookup
from ghost_es.decisions.strength import FADED_UNDER, Strength, in_a_word, strength_of
from ghost_es.memory import feedback as opinions
from ghost_es.memory import search
from ghost_es.projections.memories import Memory
from ghost_es.provenance.adoption import adopt_if_possible
from ghost_es.provenance.placement import read_memory, vouched_for, whereabouts
from ghost_es.provenance.sink import require_sound_sink
from ghost_es.provenance.vouching import true_at
from ghost_es.schedule import follow_up
from ghost_es.schedule.gates import require
from ghost_es.storage import clock
from ghost_es.storage.workspace import Workspace
from ghost_es.wiring import Wiring


def recall(args: argparse.Namespace) -> int:
    workspace = open_workspace(args)
    layers = args.layer
    if args.no_synthetic and not (layers := sorted(set(layers or workspace.config.layers.values()) - {SYNTHETIC})):
        raise UsageError(
            'That leaves no layer to search.\nName your notes under [layers], such as "~/notes" = "human".'
        )
    if bool(args.file) == bool(args.query):
        raise UsageError("Give some words to search for, or --file PATH, but not both.")
    if args.file:
        recalled = search.recall_by_file(workspace, Path(args.file))
    else:
        models, query = Wiring(workspace).models, " ".join(args.query)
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


def show(args: argparse.Namespace) -> int:
    adopt_if_possible(workspace := open_workspace(args))
    if not args.run:
        return _list(args, workspace)
    memory = lookup.memory(workspace.state, args.run)
    text, strength = read_memory(workspace, memory), strength_of(memory, workspace.state, clock.now())
    if args.json:
        print_json(_describe(workspace, memory) | {"text": text, "scores": strength})
    else:
        print_memory(text)
        say(f"\n{_explain(workspace, memory, strength, with_arithmetic=args.explain)}")
    return 0


def feedback(args: argparse.Namespace) -> int:
    adopt_if_possible(workspace := open_workspace(args))
    memory, strength = opinions.give(
        workspace, args.run, useful=args.opinion == "useful", reason=args.reason, by="person"
    )
    value = _describe(workspace, memory) | msgspec.structs.asdict(strength)
    return result(
        args, value, f"Recorded. Its file is {whereabouts(workspace, memory)}\n{_explain(workspace, memory, strength)}"
    )


def consolidate(args: argparse.Namespace) -> int:
    from ghost_es.memory import lessons  # which brings in numpy and the pipeline

    workspace = open_workspace(args)
    adapters = Wiring(workspace)
    require_sound_sink(workspace)
    with alone_in(workspace):
        require(workspace, adapters, ("inspect", "provenance"), by_hand=True)
        outcomes = list(lessons.consolidate(workspace, adapters.models))
        follow_up.attend(workspace, adapters)
    written = [lesson for lesson in outcomes if isinstance(lesson, Memory)]
    failures = [" ".join(failure.args) for failure in outcomes if not isinstance(failure, Memory)]
    described = [_describe(workspace, lesson) | {"text": read_memory(workspace, lesson)} for lesson in written]
    lines = [f"{lesson['text']}\n" for lesson in described] + [
        f"No draft of one lesson passed: {why}" for why in failures
    ]
    lines.append(f"{count(len(written), 'new lesson')}. One needs two memories or more of the same class of problem.")
    return result(args, {"lessons": described, "failures": failures}, "\n".join(lines), 1 if failures else 0)


def _explain(workspace: Workspace, memory: Memory, s: Strength, *, with_arithmetic: bool = False) -> str:
    vouched = vouched_for(workspace, memory)
    trust = f"{vouched.trust} It was made elsewhere." if memory.origin else vouched.trust
    way_back = ""
    if memory.has_changed:
        way_back = f". It has left recall; to build its idea again: ghost-es run {memory.key}"
    elif s.faded and not vouched.wrong_sources:
        way_back = f". It has left recall; to restore it: ghost-es feedback {memory.run} useful"
    if not with_arithmetic:
        return f"{trust}\nStrength: {in_a_word(s)}{way_back}"
    return (
        f"{trust}\nStrength: {in_a_word(s)}, at {s.strength:.2f}{way_back}\n"
        f"  importance {s.importance:.2f} (evidence, verdict and control) and reward {s.reward:.2f} "
        f"(scores and feedback) give stability {s.stability:.2f}\n"
        f"  with contradiction {s.contradiction:.2f} and {count(s.uses, 'use')}, it halves every "
        f"{s.half_life_days:.0f} idle days; it has had {s.idle_days:.0f}, and fades under {FADED_UNDER}"
    )


def _list(args: argparse.Namespace, workspace: Workspace) -> int:
    rows = [
        _describe(workspace, memory)
        for memory in workspace.state.memories.with_lessons()
        if memory.retired != "replaced"
    ]
    if args.json or not rows:
        return result(args, {"banner": BANNER, "memories": rows}, "No memories yet. To make one: ghost-es run")
    say(f"{BANNER}\n")
    cells = [
        (
            row["run"],
            row["verdict"] or "",
            "yes" if row["reviewed"] else "no",
            row["control"] or "",
            row["retest"] or "",
            row["strength" if args.explain else "standing"],
            row["title"],
        )
        for row in rows
    ]
    table(("Run", "Verdict", "Reviewed", "Control", "Retest", "Strength", "Memory"), cells)
    return 0


def _describe(workspace: Workspace, memory: Memory) -> dict[str, object]:
    strength, vouched = strength_of(memory, workspace.state, clock.now()), vouched_for(workspace, memory)
    return {
        "run": memory.run,
        "key": memory.key or None,
        "title": f"{MARK} {memory.title}",
        "verdict": memory.verdict,
        "reviewed": vouched.reviewed,
        "control": vouched.control,
        "retest": memory.retest.result if memory.retest else None,
        "commit": true_at(workspace.state, memory),
        "files": memory.files,
        "sources": memory.sources,
        "memory": str(whereabouts(workspace, memory)),
        "strength": strength.strength,
        "standing": in_a_word(strength),
        "faded": strength.faded,
        "made_elsewhere": bool(memory.origin),
    }


def print_memory(memory: str) -> None:
    body = inert(body_of(memory))
    if not sys.stdout.isatty():
        say(body)
        return

    from ghost_es.cli.typesetting import print_for_reading  # which brings in rich

    print_for_reading(body)
