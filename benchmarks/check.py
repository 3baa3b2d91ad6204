"""How well check finds a rejected idea that is proposed again.

    check.py CASES.json [--judge]

CASES is a list of {"title", "sketch", "reason", "chosen", "proposals": [{"text", "resurrects"}]}, as in
data/resurrections.json. With --judge, the local model is asked too.
"""

import json
import sys
import tempfile
from pathlib import Path

from homes import empty_home

from ghost_es.memory.rejections import records, shortlist
from ghost_es.memory.rejections.check import JUDGED_LOCALLY
from ghost_es.memory.rejections.judge import judge
from ghost_es.wiring import Wiring


def main(cases_file: str, folder: Path, *, with_judge: bool) -> None:
    workspace, asked = empty_home(folder), []
    for case in json.loads(Path(cases_file).read_text()):
        texts = {name: case[name] for name in ("title", "sketch", "reason", "chosen")}
        id = records.reject(workspace.log, **texts, authority="human", by="benchmark").id
        asked += [(id, proposal["text"], proposal["resurrects"]) for proposal in case["proposals"]]

    def report(name: str, flagged) -> None:
        for truth, label in ((True, "resurrections"), (False, "near misses and declining sentences")):
            cases = [(id, text) for id, text, resurrects in asked if resurrects == truth]
            print(f"{name}: {sum(flagged(*case) for case in cases)} of {len(cases)} {label}", flush=True)

    def ids(candidates) -> list[str]:
        return [candidate.standing.rejection.id for candidate in candidates]

    report("BM25, in the top 5", lambda id, text: id in ids(shortlist.by_keyword(workspace.log, [text])))
    report(
        "embeddings, in the top 5",
        lambda id, text: id in ids(shortlist.by_meaning(workspace, Wiring(workspace), [text], in_a_hurry=False)),
    )
    report(
        "embeddings, first",
        lambda id, text: [id] == ids(shortlist.by_meaning(workspace, Wiring(workspace), [text], in_a_hurry=False))[:1],
    )
    if with_judge:
        model = Wiring(workspace).get(workspace.config.judge, None)

        def is_confirmed(id: str, text: str) -> bool:
            """As check would, less the time that it takes to judge the other records."""
            judged = ids(shortlist.by_meaning(workspace, Wiring(workspace), [text], in_a_hurry=False))[:JUDGED_LOCALLY]
            return id in judged and judge(model, text, workspace.log.state.rejections[id].rejection) == "same"

        report("confirmed", is_confirmed)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as temporary:
        main(sys.argv[1], Path(temporary), with_judge="--judge" in sys.argv)
