"""A key inherits a ghost and its rulings only from the same design."""

from workshop import digest

FILES = "Write each exported order to its own JSON file in a single directory, and list that to find new ones."
KAFKA = "Publish messages through a broker cluster, with consumer groups that track offsets."


def test_a_different_design_under_the_same_letter_inherits_nothing(shop):
    shop.json("rejections", "lift", shop.key("alpha"))
    (shop.home / "docs/alpha.txt").write_text(digest("Kafka topic", sketch=KAFKA))

    assert shop.queue() == ["Kafka topic"]


def test_a_design_that_comes_back_renamed_and_edited_is_not_built_again(shop):
    shop.idea("alpha", sketch=FILES)
    shop.json("run")
    (shop.home / "docs/alpha.txt").unlink()
    assert shop.queue() == []
    (shop.home / "docs/0001-orders.txt").write_text(digest("alpha", sketch=FILES.replace("directory", "folder")))

    assert shop.queue() == []
    assert shop.json("status")["keys"] == {"emitted": 1, "superseded": 1}


def test_the_same_stock_option_in_another_decision_is_another_idea(shop):
    def decision(problem, chosen):
        return f"# {problem}\n## Decision\n{chosen}\n## Rejected ideas\n### Add more servers\nBuy two more hosts.\n"

    (shop.home / "docs/a.md").write_text(decision("Slow exports", "Stream each export from a cursor."))
    shop.json("rejections", "lift", shop.key("Add more servers"))
    (shop.home / "docs/a.md").unlink()
    (shop.home / "docs/b.md").write_text(decision("Lost logins", "Keep sessions in signed cookies."))

    assert "Add more servers" in shop.queue()


def test_a_search_and_replace_through_a_long_document_keeps_each_history(shop):
    def log(who):
        designs = (f"### {who} plan {n}\n\n{who} keep shard {n} on host {n + 1} for {n + 2} days.\n" for n in range(60))
        (shop.home / "docs/log.md").write_text("# Log\n\n## Rejected ideas\n\n" + "\n".join(designs))

    log("We")
    shop.json("pin", shop.key("We plan 41"))
    log("They")

    assert shop.queue()[0] == "They plan 41"
    assert shop.json("status")["keys"] == {"queued": 61, "superseded": 60}
