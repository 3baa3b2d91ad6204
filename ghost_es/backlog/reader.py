"""A capable model writes the digest of a document that the rules cannot read. Code checks its quotes."""

import json
import os
import re
from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate, permutations
from typing import Any

import msgspec
import yaml

from ghost_es import prompts
from ghost_es.core.english import holds_quote, letters
from ghost_es.core.errors import GhostError
from ghost_es.core.idea import Idea
from ghost_es.core.secrets import redact_json
from ghost_es.core.text import one_line
from ghost_es.intake import Digests, File
from ghost_es.intake.document import read
from ghost_es.intake.rules.digest import SCHEMA, Approach
from ghost_es.intake.source import Reading, Source, as_text
from ghost_es.ports.models import Ask, Model, Turn, without_reasoning
from ghost_es.storage.files import write_atomically
from ghost_es.storage.home import Home

MAX_ANSWER_CHARS, MIN_TELLING_LETTERS = 200_000, 15
VERDICTS = ("chosen", "kill", "kill-with-salvage")


class Misread(GhostError):
    """Nothing is kept of this answer."""


class _Answer(msgspec.Struct):
    approaches: list[Approach]
    problem: str = ""
    date: str = ""


def prompt_for(document: Source) -> str:
    return prompts.render("read", document=as_text(document.content), schema=SCHEMA)


def write_digest(model: Model, home: Home, file: File, document: Source, known: list[Idea]) -> tuple[int, list[str]]:
    """Returns how many designs were rejected, and the titles of those that only the rules had found.

    `known` are the ideas that the log has from this document.
    """
    prompt, text, by_rules = prompt_for(document), as_text(document.content), read(document)
    if any(idea.proposed_by for idea in by_rules.ideas):  # a model's digest would not say whose code it is
        raise Misread("It is an imported pull request, which is one idea already.")
    if len(prompt) > model.prompt_chars:
        raise Misread(
            f"It needs {len(prompt):,} characters of the reader's {model.prompt_chars:,}. Raise context_tokens."
        )
    turns: tuple[Turn, ...] = ()
    for _ in range(2):
        said = without_reasoning(model.answer(Ask(stage="read", prompt=prompt, turns=turns)))
        try:
            answer = _parsed(said[:MAX_ANSWER_CHARS])
            faults = [*_faults(answer, text, by_rules)]
        except (yaml.YAMLError, msgspec.ValidationError, RecursionError) as error:
            faults = [f"The answer is not the YAML that was asked for: {one_line(str(error), 200)}"]
        if not faults:
            kept = _left_out(answer, by_rules)
            answer.approaches += kept
            where = os.path.relpath(file.path, home.root)
            digest = _rendered(answer, where, text, [*known, *by_rules.ideas])
            write_atomically(Digests(home.digests).place_for(document), digest)
            return sum(approach.verdict != "chosen" for approach in answer.approaches), [a.title for a in kept]
        turns = (Turn(said or "(no answer)", prompts.render("mend", faults=faults)),)
    raise Misread(" ".join(faults[:3]))


def _parsed(said: str) -> _Answer:
    """It may be in a fence or between rules, and among words."""
    found = re.search(
        r"^(?:schema|title|date|problem|approaches):.*?(?=^(?:---|```)|\Z)", said, re.MULTILINE | re.DOTALL
    )
    answer = msgspec.convert(yaml.load(found[0] if found else said, yaml.BaseLoader), _Answer)
    for approach in answer.approaches:
        approach.verdict = approach.verdict.lower().replace("_", "-")
        approach.refutations = [*approach.reasons]
    return answer


def _faults(answer: _Answer, text: str, by_rules: Reading) -> Iterator[str]:
    winners = [candidate.title for candidate in by_rules.candidates if candidate.won]
    winners += [approach.title for approach in answer.approaches if approach.verdict == "chosen"]
    for approach in answer.approaches:
        name = one_line(approach.title, 80)
        if approach.verdict not in VERDICTS or not approach.title:
            yield f'"{name}" needs a title, and a verdict of {" or ".join(VERDICTS)}.'
        for quote in (quotes := _quotes(approach)):
            if not holds_quote(text, quote):
                yield f'This is not in the document: "{one_line(quote, 200)}".'
        if approach.verdict != "chosen":
            if not (quotes or holds_quote(text, approach.title) or holds_quote(text, approach.sketch)):
                yield f'"{name}" needs a quote from the document.'
            if letters(approach.title) in map(letters, winners) or _quotes_the_choice(approach, answer, by_rules):
                yield f'"{name}" is what the team chose, or quotes the words that introduce that.'


def _quotes_the_choice(approach: Approach, answer: _Answer, by_rules: Reading) -> bool:
    """Unless the words name a loser too, as "We chose a stream over polling" does."""
    choices = [idea.chosen for idea in by_rules.ideas] + [a.quote for a in answer.approaches if a.verdict == "chosen"]
    return any(
        letters(choice).startswith(letters(said)) and not any(holds_quote(said, idea.title) for idea in by_rules.ideas)
        for said in (approach.quote, approach.sketch)
        for choice in choices
        if len(letters(said)) >= MIN_TELLING_LETTERS
    )


def _left_out(answer: _Answer, by_rules: Reading) -> list[Approach]:
    """Silence is no finding. Only by naming it as chosen can the reader take away what the rules found."""
    listed = set(_earlier_keys(answer, [*by_rules.ideas]).values())
    chosen = {letters(approach.title) for approach in answer.approaches if approach.verdict == "chosen"}
    return [
        Approach(title=idea.title, verdict=idea.verdict, sketch=idea.sketch, refutations=[*idea.reasons])
        for idea in by_rules.ideas
        if idea.key not in listed and letters(idea.title) not in chosen
    ]


def _quotes(approach: Approach) -> list[str]:
    return [quote for quote in (approach.quote, *approach.reasons) if quote]


def _rendered(answer: _Answer, document: str, text: str, earlier: list[Idea]) -> str:
    """Written afresh, so that it is sound YAML that a person can correct."""
    approaches, keys = [], _earlier_keys(answer, earlier)
    lines = [letters(line) for line in text.split("\n")]
    for number, approach in enumerate(answer.approaches):
        fields: dict[str, Any] = msgspec.structs.asdict(approach)
        fields |= {"id": str(number + 1), "line": _line_of(approach, lines), "key": keys.get(number)}
        approaches.append({name: value for name, value in fields.items() if value})
    date = next((idea.date for idea in earlier if idea.date), answer.date if answer.date in text else "")
    body = {"problem": answer.problem, **({"date": date} if date else {}), "approaches": approaches}
    dumped = yaml.safe_dump(redact_json(body), allow_unicode=True, sort_keys=False, width=110)
    return f"---\nschema: {SCHEMA}\ndocument: {json.dumps(document)}\n{dumped}---\n"


def _earlier_keys(answer: _Answer, earlier: list[Idea]) -> dict[int, str]:
    """An idea that was found before, in other words, is known by its title or by the passages that both quote."""

    def likeness(approach: Approach, idea: Idea) -> int:
        said = " ".join([idea.title, idea.sketch, *idea.reasons])
        titles = (idea.title, approach.title)
        by_title = sum(2 for whole, part in permutations(titles) if holds_quote(whole, part))
        return by_title + sum(holds_quote(said, quote) for quote in _quotes(approach))

    rejected = [(n, approach) for n, approach in enumerate(answer.approaches) if approach.verdict != "chosen"]
    pairs = [(likeness(approach, idea), n, idea.key) for n, approach in rejected for idea in earlier]
    keys: dict[int, str] = {}
    for score, number, key in sorted(pairs, key=lambda pair: -pair[0]):
        if score and number not in keys and key not in keys.values():
            keys[number] = key
    return keys


def _line_of(approach: Approach, lines: list[str]) -> int:
    """`lines` are the letters of each of the document's."""
    for cue in (approach.quote, approach.title, *_quotes(approach)):
        if letters(cue) and (at := "".join(lines).find(letters(cue)[:60])) >= 0:
            return bisect(list(accumulate(map(len, lines))), at) + 1
    return 1
