import pytest
import yaml
from workshop import SECTIONS

LAYERS = '[layers]\n"memory/synthetic" = "synthetic"\n"notes" = "human"'


@pytest.fixture
def memory(shop):
    shop.configure(tables=LAYERS)
    (shop.home / "notes").mkdir()
    shop.json("run")
    return shop.memories()[0]


def test_a_store_may_rewrite_the_front_matter(shop, memory):
    _, front, body = memory.read_text().split("---\n")
    memory.write_text(f"---\npermalink: x\n---\n\n---\n{yaml.safe_dump(yaml.safe_load(front))}---\n\n{body.rstrip()}")

    (stamp,) = shop.json("verify")["files"]

    assert stamp["seat"].startswith("command:")
    assert stamp["evidence"].endswith("evidence.txt")


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("14 us", "41 us", "edited"),
        ("(synthetic) Derive", "Derive", "lost the marks of 1"),
        ('verdict: "refuted"', 'verdict: "confirmed"', "should have verdict: refuted"),
    ],
)
def test_an_edit_is_found(shop, memory, old, new, problem):
    memory.write_text(memory.read_text().replace(old, new))

    assert problem in " ".join(shop.json("verify", memory, code=1)["files"][0]["problems"])


def test_a_file_that_the_log_does_not_know_is_found(shop, memory):
    (shop.sink / "ghost--forged.md").write_text("It shipped.")

    assert "does not know it" in shop.cli("verify").out


def test_an_unmarked_copy_in_a_real_layer_is_reported_and_left_alone(shop, memory):
    passage = SECTIONS["Technique emerged"]
    note = f"# Storage\n\n(synthetic) {passage}\n\nLookups get slow in a big directory.\n\nWe know: {passage.upper()}\n"
    (shop.home / "notes/storage.md").write_text(note)

    (leak,) = shop.json("verify", code=1)["leaks"]

    assert (leak["line"], leak["layer"]) == (7, "human")
    assert (shop.home / "notes/storage.md").read_text() == note


def test_recall_covers_the_other_layers_and_can_filter_them(shop, memory):
    (shop.home / "notes/blobs.md").write_text("# Our blob store\n\nIt runs on two disks.")

    def layers(*options):
        return sorted(found["layer"] for found in shop.json("recall", "blob", *options)["results"])

    assert layers() == ["human", "synthetic"]
    assert layers("--no-synthetic") == layers("--layer", "human") == ["human"]
    assert "no layer" in shop.json("recall", "blob", "--layer", "dreams", code=2)["error"]
