"""A template or a policy, as a validator. This searches for the emptiest text that the validator still accepts."""

import re
import textwrap
from collections.abc import Callable

from ..bench import Claim, Design, Metric, Readings, Workload, Wrong, expect

INTERFACE = """\
def example(): returns a short, realistic text from an engineer that has every part that the design requires
def accepts(text): whether a text has those parts"""
FILLERS = ("TBD", "n/a", "stuff", "xxxxxxxx", "none")
WITNESS_CHARS = 50  # more filler than this reads as a draft that repeats itself
SLIPS: dict[str, Callable[[str], str]] = {
    "lower case": str.lower,
    "a leading space": lambda text: f" {text}",
    "Windows line ends": lambda text: text.replace("\n", "\r\n") + "\r\n",
    "doubled spaces": lambda text: text.replace(" ", "  "),
    "a remark at the end": lambda text: f"{text}\n\nThanks.",
}


def accepted(design: Design, text: str) -> bool:
    try:
        return bool(design.accepts(text))
    except Exception:
        return False


def check(design: Design) -> None:
    expect(f"accepts({design.example()!r:.80})", bool(design.accepts(design.example())), True)
    if accepted(design, "") or accepted(design, "looks fine"):
        raise Wrong("accepts() must turn down a text that ignores the rule")
    if not any(
        accepted(design, design.example().replace(word, "other")) for word in re.findall(r"\w+", design.example())
    ):
        raise Wrong("accepts() must check the rule, and not compare with one text")


def hollowed(design: Design, filler: str) -> str | None:
    """Swaps each word for filler wherever the validator does not notice. None if most words had to stay."""
    pieces, swapped = re.split(r"(\w+)", design.example()), 0
    for at in range(1, len(pieces), 2):
        if accepted(design, "".join([*pieces[:at], filler, *pieces[at + 1 :]])):
            pieces[at], swapped = filler, swapped + 1
    return "".join(pieces) if swapped * 2 >= len(pieces) // 2 else None


def slips_refused(design: Design) -> list[str]:
    return [name for name, slip in SLIPS.items() if not accepted(design, slip(design.example()))]


def measure(design: Design, size: int, claim: Claim) -> Readings:
    hollow = [text for filler in FILLERS if (text := hollowed(design, filler))]
    return {"hollow_accepted": len(hollow), "slips_refused": len(slips_refused(design))}


def witness(design: Design) -> str:
    text = next(filter(None, (hollowed(design, filler) for filler in FILLERS)), None)
    seen = [f"accepted `{textwrap.shorten(text, WITNESS_CHARS, placeholder=' ...')}`"] if text else []
    seen += [f"refused a good text for {slip}" for slip in slips_refused(design)[:1]]
    return f"the validator {', yet '.join(seen)}" if seen else ""


WORKLOAD = Workload(
    about="a template, checklist or rule for commit messages or other writing",
    cue=r"templates?|checklists?|conventions?|(mandatory|required) (\w+ )?(field|section)s?|commit messages?|naming"
    r"|must (\w+ )?(include|contain|have|start|name|carry|state|link)|descriptions?",
    interface=INTERFACE,
    data="altered copies of a good example",
    sizes=(len(FILLERS),),
    metrics={
        "evasion": Metric("hollow_accepted", "the number accepted with half or more of their words swapped for filler"),
        "friction": Metric("slips_refused", "the number refused for a harmless slip of case or spacing"),
    },
    check=check,
    measure=measure,
    witness=witness,
    assumes="a program enforces the rule, so this shows what it lets through and not what people would write",
)
