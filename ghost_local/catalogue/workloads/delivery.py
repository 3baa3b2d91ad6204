"""A request that changes something, over a network that loses requests and responses alike."""

import random
from contextlib import suppress
from types import SimpleNamespace
from unittest.mock import patch

from ..bench import Claim, Design, Metric, Readings, Workload, Wrong, expect

INTERFACE = """\
def submit(send, order): order is a dict; returns what send(order) returns
send already exists; it makes one request, and may raise TimeoutError"""
LOST, REFERENCE_TRIES = 0.05, 4
Order = dict[str, object]


class Server:
    def __init__(self, lost: float) -> None:
        self.lost, self.dice = lost, random.Random(18)
        self.created: list[Order] = []

    def send(self, order: Order) -> str:
        self._cross_the_network()
        if not (any("key" in name.lower() for name in order) and order in self.created):
            self.created.append(dict(order))
        self._cross_the_network()
        return "created"

    def _cross_the_network(self) -> None:
        if self.dice.random() < self.lost:
            raise TimeoutError


def with_a_key(send: Design, order: Order) -> object:
    for _ in range(REFERENCE_TRIES):
        with suppress(TimeoutError):
            return send(order | {"key": order["number"]})
    return None


def created_by(design: Design, orders: int, lost: float) -> list[object]:
    server = Server(lost)
    for number in range(orders):
        with suppress(Exception), patch("time.sleep"):  # it may give up in any way
            design.submit(server.send, {"number": number})
    return [order["number"] for order in server.created]


def check(design: Design) -> None:
    expect("submit() when nothing is lost", design.submit(Server(0).send, {"number": 1}), "created")
    expect("the orders created when nothing is lost", created_by(design, 3, 0), [0, 1, 2])
    if len(set(created_by(design, 200, 2 * LOST))) < 190:
        raise Wrong("submit() must catch TimeoutError and send the order again")


def measure(design: Design, size: int, claim: Claim) -> Readings:
    created = created_by(design, size, LOST)
    return {"duplicates": len(created) - len(set(created)), "never_created": size - len(set(created))}


WORKLOAD = Workload(
    about="resending a request that creates an order or a payment, after a timeout",
    cue=r"retr(y|ies|ying)|resend\w*|idempoten\w+|at.least.once|repeat the",
    doing=r"posts?|creat\w+|charg\w+|payments?|orders?",
    interface=INTERFACE,
    data="orders",
    sizes=(100, 1000),
    metrics={"errors": Metric("duplicates", "the number of duplicates created")},
    asides=(("loss", Metric("never_created", "the number never created")),),
    check=check,
    measure=measure,
    reference=SimpleNamespace(submit=with_a_key),
    reference_name=f"up to {REFERENCE_TRIES} tries with a key that the server remembers",
    reference_cue=r"idempoten",
    assumes=f"{LOST:.0%} of requests are lost, and {LOST:.0%} of responses",
)
