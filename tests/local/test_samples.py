"""Real output of SmolLM3-3B, each sample named for its fault. Every faulty experiment is caught."""

import json
import shlex
from pathlib import Path
from types import SimpleNamespace

import pytest
from workshop import SECTIONS

from ghost_es.pipeline.distil.material import Grounds
from ghost_es.pipeline.review import rules
from ghost_local.instruments import WORKLOADS

SAMPLES = json.loads((Path(__file__).parents[1] / "data/small_model_samples.json").read_text())
REJECTION = "Detect file changes by polling the file's mtime with os.stat. It will miss quick successive writes."


def findings(name):
    sample = SAMPLES[name]
    written = [sample["draft"].get(field) for field in ("surprised", "technique", "transfers_to")]
    computed = [
        "Polling saw each of the writes, at every gap that was tried.",
        "One function, which returns a snapshot of a file.",
    ]
    draft = dict(zip(SECTIONS, [*written, *computed, sample["draft"]["open_questions"]], strict=True))
    code = {"exp.py": sample["code"]}
    grounds = Grounds(
        rejection=REJECTION, spec="", transcript="", evidence=sample["output"], verdict="refuted", code=code
    )
    return " ".join(map(str, rules.findings(draft, grounds) + rules.unreviewed_findings(draft, grounds)))


def run(shop, name):
    code = shlex.quote(SAMPLES[name]["code"])
    shop.seat(f"printf %s {code} > exp.py; echo 'python3 exp.py && echo verdict=refuted' > run.sh")
    return json.loads(shop.cli("run", "--json").out)


def test_the_sound_one_passes():
    assert findings("sound") == ""


@pytest.mark.parametrize("name", ["crash-called-refuted", "made-up-measurements", "runaway-repetition"])
def test_a_script_that_crashes_never_reaches_the_distiller(shop, name):
    assert run(shop, name)["outcome"] == "failed"
    assert shop.prompts("distil") == []


def test_timing_an_empty_directory_is_weak_evidence(shop):
    run(shop, "timed-an-empty-directory")

    evidence = shop.events("EvidenceMeasured")[0]["data"]["evidence"]
    assert (evidence["level"], "It timed next to nothing." in evidence["doubts"]) == ("weak", True)


def test_a_wrong_algorithm_that_passed_two_examples_is_caught_by_the_rig():
    names = {}
    exec(SAMPLES["wrong-algorithm"]["code"], names)

    readings = WORKLOADS["parsing:versions"].measure(SimpleNamespace(parse=names["design"]), 6, "errors")

    assert readings["misread"] > 0
