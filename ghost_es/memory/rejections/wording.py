"""A check's answer, for a person or an agent to read."""

from ghost_es.core.text import one_line
from ghost_es.memory.rejections.check import Action, Checked, Match

UNCONFIRMED = "Unconfirmed: a decision is related. This may be what was rejected, or only share its topic"
ADVICE: dict[Action, str] = {
    "allow": "No rejected idea was found in it.",
    "warn": "warn: if it is the same idea, see whether the reason still holds.",
    "escalate": "escalate: ask a person before going ahead.",
    "block": "block: do not go ahead. A rejection can be appealed.",
}


def in_a_line(match: Match) -> str:
    said = f'{"brings" if match.confirmed else "may bring"} back "{one_line(match.title, 80)}"'
    why = f": {one_line(match.reason, 100)}" if match.reason else ""
    return f"{said} ({match.id[:8]}, {one_line(match.source)}){why}"


def in_detail(match: Match) -> list[str]:
    lines = [f"  Passage: {one_line(match.passage, 200)}"]
    lines += [f"  Why:     {one_line(match.reason, 400)}"] if match.reason else []
    lines += [f"  Instead: {one_line(match.chosen, 200)}"] if match.chosen else []
    appeal = ", and under appeal" if match.status == "appealed" else ""
    lines += [f"  By:      {match.authority}, in {match.source}; {match.age}{appeal}"]
    return lines + [f"  {line}" for line in (match.ghost or "").splitlines() if line]


def in_words(checked: Checked) -> str:
    lines = []
    for match in checked.matches:
        opening = "This was rejected" if match.confirmed else UNCONFIRMED
        lines += [f'{opening}: "{match.title}" ({match.id[:8]})', *in_detail(match), ""]
    ending = ADVICE[checked.action]
    if checked.action == "warn" and any(match.confirmed for match in checked.matches):
        ending = "warn: go ahead only if the reason no longer holds."
    return "\n".join([*lines, *checked.notes, ending])
