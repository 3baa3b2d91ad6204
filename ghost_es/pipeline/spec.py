"""spec.md: the plan, and what the pipeline attaches so that no model can drop or reword it."""

from collections.abc import Mapping

from ghost_es.events import Plan
from ghost_es.idea import Idea
from ghost_es.text import keep_ends

MAX_CONTEXT_CHARS = 100_000
ACCEPTANCE = """\
- Write files in the current directory. A build that leaves none has failed, whatever it says.
- Leave a script named `run.sh`. It will be run again without you, offline, and must exit with 0.
- It prints each measurement as `name=value`.
- Its last line is `verdict=` and one word, computed from those measurements: `confirmed` if the rejection was right,
  `refuted` if it was wrong, `mixed`, or `inconclusive`."""


def describe(idea: Idea) -> str:
    parts = {
        "The problem": idea.problem,
        f"The rejected design: {idea.title}": idea.sketch,
        "Why it was rejected": "\n".join(f"- {reason}" for reason in idea.reasons) or "No reason was recorded.",
        "What was chosen instead": idea.chosen,
    }
    return _sections(parts)


def compose(idea: Idea, plan: Plan, context: Mapping[str, str], last_failure: str) -> str:
    attachments = {
        **{f"Context: {name}": keep_ends(text, MAX_CONTEXT_CHARS) for name, text in context.items()},
        "Why the last attempt failed": last_failure,
        "Acceptance": ACCEPTANCE,
    }
    return (
        f"# Ghost build: {idea.title}\n\n"
        "This design was rejected. Build it as a throwaway experiment, to find out whether the rejection was right.\n\n"
        f"{_sections({'The plan': plan.text, 'The method': plan.method})}\n\n"
        f"{describe(idea)}\n\n{_sections(attachments)}\n"
    )


def _sections(parts: Mapping[str, str]) -> str:
    return "\n\n".join(f"## {heading}\n\n{text.strip()}" for heading, text in parts.items() if text.strip())
