"""The distiller for a small model, which is asked only for what cannot be computed."""

from types import SimpleNamespace

from ghost_es.pipeline.distil import sections
from ghost_es.pipeline.distil.material import Grounds
from ghost_es.pipeline.review import rules
from ghost_local import piecewise
from ghost_local.catalogue.report import Report
from ghost_local.instruments import WORKLOADS

REASON = "Lookups will get slow."
ENDINGS = {
    "Use": " `os.replace` to swap a finished file into place.",
    "How would": " when two writers save one key at once?",
    "The general": " find one record among many, which also comes up in mail spools and build caches.",
}
CODE = "import os\ndef put(key, value):\n    open('new', 'w').write(value)\n    os.replace('new', key)\n"


def test_the_results_and_the_merit_are_the_rigs_and_the_model_never_sees_the_reason():
    prompts = []

    def answer(ask):
        prompts.append(ask.prompt)
        return ask.prefill + next(ending for opening, ending in ENDINGS.items() if ask.prefill.startswith(opening))

    ours, theirs = {200: {"read_us": 30, "start_ms": 0.2}}, {200: {"read_us": 10, "start_ms": 1.8}}
    report = Report(WORKLOADS["storage:records"], "read_speed", ours, theirs, "worse")
    evidence = "\n".join(report.lines("", "one table"))
    grounds = Grounds(
        rejection=REASON,
        spec="",
        transcript="",
        evidence=evidence,
        verdict="confirmed",
        code={"a.py": CODE},
        computed="4",
    )
    idea = SimpleNamespace(title="A file for each event", problem="Events are read back by ID.", reasons=[REASON])

    draft = sections.parse(
        piecewise.draft(SimpleNamespace(answer=answer, prompt_chars=4000), idea, grounds, is_a_retry=False)
    )

    assert rules.findings(draft, grounds) == []
    assert "9 times faster than with the baseline (0.2 ms against 1.8 ms)" in draft[sections.SURPRISE]
    assert "Worth keeping: it beat the baseline on opening the store" in draft[sections.TECHNIQUE]
    assert draft[sections.TECHNIQUE].startswith("No technique emerged")
    assert "3 times slower" in draft[sections.VERDICT]
    assert not any(REASON in prompt for prompt in prompts)
