"""What the distiller is asked.

Left free, a small model pads and misreads its own evidence. So where the experiment put its results into words, with
`# because:` and `# finding:` lines, those words are the verdict's reason and the model only picks the surprise.
"""

import json
import re

from ghost_es.events import Verdict
from ghost_es.idea import Idea
from ghost_es.models import Ask
from ghost_es.pipeline.sections import QUESTIONS, SHAPE, SURPRISE, TECHNIQUE, TRANSFER, VERDICT
from ghost_es.pipeline.validate import Grounds
from ghost_es.text import keep_ends, one_line

PROMPT = """\
A rejected design was built as an experiment. It never shipped.

Design: {title}. {sketch}
Rejected because: {reasons}
{plan}

{transcript}
Evidence:
{evidence}
So {meaning}.

Write six sections under these headings, one or two plain sentences each. Use only facts and numbers from above.
## What surprised (a measured result that the rejection did not foresee)
## Technique emerged (the reusable trick in the code)
## Transfers to (the class of problem, in a searcher's words)
## Kill verdict (why, and at what scale)
## Build shape (what was made)
## Open questions (what was not tested)"""
MEANING: dict[Verdict, str] = {
    "confirmed": "the rejection held",
    "refuted": "the rejection did not hold",
    "mixed": "the rejection held only in part",
    "inconclusive": "the experiment did not settle it",
}
OPENINGS = {
    TECHNIQUE: "The trick is to ",
    TRANSFER: "Any system that needs to ",
    SHAPE: "A Python ",
    QUESTIONS: "Would ",
}
SENTENCE = r'sentence ::= ([^\n.?] | "." [A-Za-z0-9_]){20,} [.?]'


def ask(idea: Idea, grounds: Grounds, room: int, findings: list[str]) -> Ask:
    """`room` is how many characters the model can read."""
    because, remarks = _remarks("because", grounds.evidence)[-1:], _remarks("finding", grounds.evidence)[:6]
    in_words = "\n".join([*because, *remarks])
    prompt = PROMPT.format(
        title=idea.title,
        sketch=one_line(idea.sketch, room // 20),
        reasons=one_line(" ".join(idea.reasons), room // 12) or "no reason was recorded.",
        plan=keep_ends(grounds.spec, room // 8),
        transcript=keep_ends(grounds.transcript, room * 2 // 5),
        evidence=in_words if because and len(grounds.evidence) > room // 8 else keep_ends(grounds.evidence, room // 3),
        meaning=MEANING[grounds.verdict],
    )
    if findings:
        prompt += "\n\nAn earlier draft was turned down. Avoid its faults:\n" + "\n".join(findings)

    verdict = f"## {VERDICT}\n{MEANING[grounds.verdict].capitalize()}:"
    surprises = " | ".join(_literal(remark[0].upper() + remark[1:]) for remark in remarks) or "sentence"
    parts = [
        "" if because else '" " sentence',
        _literal(f"\n## {SURPRISE}\n") + f" ({surprises})",
        *(_literal(f"\n## {name}\n{opening}") + " sentence" for name, opening in OPENINGS.items()),
    ]
    return Ask(
        stage="distil",
        prompt=prompt,
        prefill=" ".join([verdict, *because]),
        grammar=f"root ::= {' '.join(parts)}\n{SENTENCE}",
        max_tokens=400,
        temperature=0.6 if findings else 0.0,
    )


def _remarks(kind: str, evidence: str) -> list[str]:
    return [one_line(remark, 500) for remark in re.findall(rf"^# {kind}: *(\S.*)$", evidence, re.MULTILINE)]


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
