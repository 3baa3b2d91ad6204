import random
from collections import defaultdict
from types import SimpleNamespace
from typing import Any

from ..bench import Claim, Design, Metric, Readings, Workload, best_us, expect, heap_kb, mean_us, sample, words

INTERFACE = """\
class Search:
    __init__(self)
    add(self, doc_id, text): doc_id is an int, text is lower-case words with spaces between
    find(self, word): a list of the doc_id of each text that holds the word"""
VOCABULARY = words(5000)
FINDING = Metric("find_us", "searching for a word", " us")


class Reference:
    def __init__(self) -> None:
        self.postings: dict[str, list[int]] = defaultdict(list)

    def add(self, doc_id: int, text: str) -> None:
        for word in set(text.split()):
            self.postings[word].append(doc_id)

    def find(self, word: str) -> list[int]:
        return list(self.postings[word])


def texts(count: int, vocabulary: list[str]) -> list[str]:
    dice = random.Random(4)
    return [" ".join(dice.choices(vocabulary, k=20)) for _ in range(count)]


def filled(design: Design, documents: list[str]) -> tuple[Any, float]:
    search = design.Search()
    return search, mean_us(lambda entry: search.add(*entry), enumerate(documents))


def check(design: Design) -> None:
    search, _ = filled(design, documents := texts(10, VOCABULARY[:40]))
    for word in VOCABULARY[35:45]:
        wanted = {doc_id for doc_id, text in enumerate(documents) if word in text.split()}
        expect(f"find({word!r})", set(search.find(word)), wanted)


def measure(design: Design, size: int, claim: Claim) -> Readings:
    search, add_us = filled(design, documents := texts(size, VOCABULARY))
    find_us = best_us(search.find, sample(VOCABULARY, 20))
    memory = heap_kb(lambda: filled(design, texts(len(documents), VOCABULARY)))
    return {"add_us": add_us, "find_us": find_us, "heap_kb": memory}


WORKLOAD = Workload(
    about="searching the text of many documents for a word",
    cue=r"full.text|(scan|search)\w* (\w+ ){0,2}(documents?|notes?|text|articles?)|grep\w*|inverted index"
    r"|substring (scan|search)",
    uses=("scanning every name or title for a substring",),
    interface=INTERFACE,
    data="short documents",
    sizes=(200, 2000, 20_000),
    metrics={
        "write_speed": Metric("add_us", "adding a document", " us"),
        "read_speed": FINDING,
        "speed": FINDING,
        "memory": Metric("heap_kb", "Python heap use", " kB"),
    },
    check=check,
    measure=measure,
    reference=SimpleNamespace(Search=Reference),
    reference_name="an inverted index in a dict",
    reference_cue=r"inverted index",
)
