"""Which rejections a proposal is about. Similarity finds the topic, never the stance: that is the judge's work."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import apsw

from ghost_es.core import english
from ghost_es.ports.models import Models
from ghost_es.projections.rejections import RejectionState
from ghost_es.storage import clock
from ghost_es.storage.log import Log
from ghost_es.storage.search_index import TOKENIZER, fts_query
from ghost_es.storage.workspace import Workspace

SHORTLIST = 5
PASSAGE_CHARS = 400
# Cosine similarity. A disguised idea can score less than an unrelated sentence, so only a judge can tell them apart.
SAME_TOPIC_FROM, WARN_FROM = 0.1, 0.25
CHOSEN_WEIGHT = 0.5  # of the margin by which a passage is more like what was chosen instead
MAX_TERMS, MIN_SHARED_WORDS = 400, 2


class Candidate(NamedTuple):
    standing: RejectionState
    passage: str
    similarity: float


def passages_of(proposal: str) -> list[str]:
    """A short proposal is read whole. In a plan, each sentence keeps the heading of a list of things to avoid."""
    if len(proposal) <= PASSAGE_CHARS and "\n" not in proposal.strip():
        return [proposal.strip()]
    found, heading = [], ""
    for sentence in english.sentences(re.sub(r"(?m)^(#.*)$", r"\1\n", proposal)):
        if sentence.startswith("#") or sentence.endswith(":"):
            is_negative = re.search(r"(?i)\b(not|non|reject\w*|avoid\w*|won't|out of scope|ruled out)\b", sentence)
            heading = f"{sentence.strip('#: ')}: " if is_negative else ""
        bare = sentence.lstrip("#-*+ ")
        found += [heading + bare[at : at + PASSAGE_CHARS] for at in range(0, len(bare), PASSAGE_CHARS)]
    return list(dict.fromkeys(passage for passage in found if english.content(passage))) or [proposal[:PASSAGE_CHARS]]


def by_meaning(workspace: Workspace, models: Models, passages: list[str], *, in_a_hurry: bool) -> list[Candidate]:
    """Raises Fault if the model cannot be had, or in a hurry if there is much to embed."""
    from ghost_es.memory.vectors import VectorFile

    rejections, model = workspace.log.state.rejections, models.embedder(may_download=not in_a_hurry)

    def texts() -> Iterator[tuple[str, str]]:
        for standing in rejections.all():
            if standing.listed and standing.ruling not in ("lifted", "superseded"):
                rejection = standing.rejection
                yield rejection.id, f"{rejection.title}. {rejection.sketch}"
                yield rejection.id, rejection.chosen

    version = workspace.log.hash_at(rejections.last_change()).hex()[:16]
    rows = VectorFile(workspace.home.cache / "rejection-vectors", model, workspace.reporter).rows(
        version, texts, most_new=400 if in_a_hurry else None
    )
    similarity = rows["vector"] @ model.embed(passages).T
    rejected, chosen = similarity[::2], similarity[1::2]
    scores = rejected - CHOSEN_WEIGHT * (chosen - rejected).clip(min=0)
    # What was chosen only reorders the shortlist: left to decide who is on it, it pushes true matches off.
    nearest = rejected.max(axis=1)
    found: list[Candidate] = []
    for row in (-nearest).argsort():
        if len(found) == SHORTLIST or nearest[row] < SAME_TOPIC_FROM:
            break
        if (standing := rejections[rows["id"][2 * row].decode()]).holds(clock.now()):
            found.append(Candidate(standing, passages[scores[row].argmax()], round(float(scores[row].max()), 3)))
    return sorted(found, key=lambda candidate: candidate.similarity, reverse=True)


def by_keyword(log: Log, passages: list[str]) -> list[Candidate]:
    holding = [standing for standing in log.state.rejections.all() if standing.holds(clock.now())]
    texts = [f"{standing.rejection.title} {standing.rejection.sketch}" for standing in holding]
    terms = [term for term in dict.fromkeys(re.findall(r"\w+", " ".join(passages).lower())) if english.content(term)]
    if not terms:
        return []
    db = apsw.Connection(":memory:")
    with db:
        db.execute(f"CREATE VIRTUAL TABLE rejections USING fts5(text, tokenize = '{TOKENIZER}')")
        db.executemany("INSERT INTO rejections (rowid, text) VALUES (?, ?)", enumerate(texts))
    query = "SELECT rowid FROM rejections WHERE rejections MATCH ? ORDER BY rank LIMIT ?"
    found = []
    for (row,) in db.execute(query, (fts_query(terms[:MAX_TERMS], "OR"), SHORTLIST)):
        known = english.content(texts[row])
        shared, passage = max((len(english.content(passage) & known), passage) for passage in passages)
        if shared >= min(MIN_SHARED_WORDS, len(known)):
            found.append(Candidate(holding[row], passage, round(max(shared / max(len(known), 1), WARN_FROM), 3)))
    return found
