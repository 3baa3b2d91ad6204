"""What a ruling is about, as this home knows it."""

from collections import defaultdict
from functools import cached_property

from ghost_es.core import events as e
from ghost_es.decisions.rulings import subject_of
from ghost_es.intake.keys import lineage_of
from ghost_es.projections import State
from ghost_es.projections.rulings import Known


class Subjects:
    def __init__(self, state: State) -> None:
        self._state = state

    def of(self, ruling: e.Ruling) -> str:
        id = subject_of(ruling.decision)
        return id if isinstance(ruling.decision, e.FeedbackGiven) else self.key(id, ruling.lineage)

    def key(self, id: str, lineage: str) -> str:
        """A ruling follows its idea through edits, even in a home that never saw the wording that it was made on."""
        keys = self._state.keys
        kin = self._by_lineage[lineage] if lineage and not keys.get(id) else [id]
        heirs = {keys.last_heir(key).key for key in filter(None, map(keys.get, kin))}
        return heirs.pop() if len(heirs) == 1 else id

    def rulings(self) -> dict[str, list[Known]]:
        found = defaultdict(list)
        for known in self._state.rulings.all():
            if not isinstance(known.ruling.decision, e.SharedAppraisals):
                found[self.of(known.ruling)].append(known)
        return found

    @cached_property
    def _by_lineage(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for idea in self._state.ideas.all():
            found[lineage_of(idea)].append(idea.key)
        return found
