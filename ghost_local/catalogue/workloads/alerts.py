"""A rule for paging a person, over a healthy month with stray failures, and in a real outage."""

import random
from itertools import pairwise
from types import SimpleNamespace

from ..bench import Claim, Design, Metric, Promise, Readings, Workload, expect

INTERFACE = """\
def pages(rates): rates is a list with the share of checks that failed in each of the last 60 minutes, from 0 to 1;
    rates[-1] is the latest minute; returns whether to page someone now"""
DAYS, SEEN, STRAY = 30, 60, 0.001


def check(design: Design) -> None:
    expect("pages() when nothing has failed", bool(design.pages([0.0] * SEEN)), False)
    expect("pages() when everything has failed", bool(design.pages([1.0] * SEEN)), True)


def measure(design: Design, size: int, claim: Claim) -> Readings:
    dice = random.Random(19)
    rates = [sum(dice.random() < STRAY for _ in range(size)) / size for _ in range(DAYS * 24 * 60)]
    paging = [bool(design.pages(rates[at - SEEN : at])) for at in range(SEEN, len(rates))]
    noticed = next(down for down in range(1, SEEN + 1) if design.pages([0.0] * (SEEN - down) + [1.0] * down))
    return {"false_pages": sum(now and not before for before, now in pairwise(paging)), "noticed_min": noticed}


WORKLOAD = Workload(
    about="when an alert pages the on-call engineer",
    cue=r"on.?call|pagers?|alert\w*|page (on|when\w*|someone|the)",
    interface=INTERFACE,
    data="checked each minute",
    sizes=(20, 1),  # the verdict rests on the last
    metrics={"noise": Metric("false_pages", f"the number of pages in {DAYS} healthy days")},
    asides=(("wait", Metric("noticed_min", "the time to notice a total outage", " min", grows=False)),),
    promises=(
        Promise(
            r"\b(any|one|single|first|every|each)\b",
            "it must look at rates[-1] alone",
            lambda design: not design.pages([1.0] * (SEEN - 1) + [0.0]),
        ),
    ),
    check=check,
    measure=measure,
    reference=SimpleNamespace(pages=lambda rates: all(rates[-3:])),
    reference_name="paging after three bad minutes in a row",
    reference_cue=r"in a row|consecutive",
    assumes=f"a healthy service fails {STRAY:.1%} of its checks, independently",
)
