"""A check's answer, for a person or an agent to read."""

from ghost_es.core.text import one_line
from ghost_es.memory.rejections.check import Checked


def in_words(checked: Checked) -> str:
    lines = []
    live = [match for match in checked.matches if match.stands]
    for match in [match for match in live if match.confirmed] or live:
        opening = "This was rejected" if match.confirmed else "Unconfirmed, but this may be what was rejected"
        lines += [f'{opening}: "{match.title}" ({match.id[:8]})', f"  Why:     {one_line(match.reason, 600)}"]
        lines += [f"  Instead: {one_line(match.chosen)}"] if match.chosen else []
        appeal = ", and under appeal" if match.status == "appealed" else ""
        lines += [f"  By:      {match.authority}, in {match.source}; {match.age}{appeal}"]
        lines += [f"  {line}" for line in (match.ghost or "").splitlines() if line] + [""]
    ending = {
        "allow": "No rejected idea was found in it.",
        "warn": "warn: go ahead only if the reason no longer holds.",
        "escalate": "escalate: ask a person before going ahead.",
        "block": "block: do not go ahead. A rejection can be appealed.",
    }
    return "\n".join([*lines, *checked.notes, ending[checked.action]])
