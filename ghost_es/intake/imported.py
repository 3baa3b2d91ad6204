"""What the front matter of an imported pull request adds to its idea."""

from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ghost_es.core.idea import Idea
from ghost_es.intake.keys import idea_key

NAME_FIELD, TRUST_FIELD = "imported_pull_request", "proposed_by"
DIFF, WITHDRAWN = ".diff", ".withdrawn"  # the suffixes of what is kept beside the documents
MAX_DIFF_BYTES = 500_000


def is_kept_beside(path: Path) -> bool:
    """Never a document, even if a shell's `*` names it: its ideas would not be known for a stranger's."""
    return path.suffix in (DIFF, WITHDRAWN)


def with_its_origin(idea: Idea, metadata: dict[str, Any]) -> Idea:
    """Its key is made of no words that can be edited. Anything but the exact claim makes it a stranger's."""
    if NAME_FIELD not in metadata:
        return idea
    return replace(
        idea,
        key=idea_key(str(metadata[NAME_FIELD]), idea.approach, ""),
        problem=idea.problem if "problem" in metadata else "",  # the rules would take its title for one
        proposed_by="maintainer" if metadata.get(TRUST_FIELD) == "maintainer" else "stranger",
    )
