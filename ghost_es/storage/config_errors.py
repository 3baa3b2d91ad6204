"""Turns a decoder's complaint about ghost.toml into the key at fault and the fix."""

import re
from difflib import get_close_matches

from msgspec import inspect


def explain(complaint: str, root: type) -> str:
    problem, _, place = complaint.partition(" - at ")
    path = place.rpartition("$")[2].strip("`.")
    expected = _type_at(inspect.type_info(root), path)

    if (unknown := re.search(r"unknown field `(.*)`", problem)) and isinstance(expected, inspect.StructType):
        known = [field.name for field in expected.fields]
        close = get_close_matches(unknown[1], known, n=1)
        fix = f'Did you mean "{close[0]}"?' if close else f"Remove it, or use one of: {', '.join(known)}."
        return f'unknown key "{unknown[1]}"{f" in [{path}]" if path else ""}.\n{fix}'
    if isinstance(expected, inspect.StructType) and not problem.startswith("Expected"):
        return f"in [{path}], {problem}."
    return f"{path} has a value that cannot be used.\nSet it to {_describe(expected)}."


def _type_at(kind: inspect.Type, path: str) -> inspect.Type:
    for step in re.findall(r"\[[^\]]*\]|\w+", path):
        if isinstance(kind, inspect.StructType):
            kind = next((field.type for field in kind.fields if field.name == step), kind)
        elif isinstance(kind, inspect.DictType):
            kind = kind.value_type
    return kind.types[0] if isinstance(kind, inspect.UnionType) else kind


def _describe(kind: inspect.Type) -> str:
    match kind:
        case inspect.LiteralType():
            return " or ".join(f'"{value}"' for value in kind.values if value)
        case inspect.StrType(pattern=str(pattern)) if "smhdw" in pattern:
            return 'a whole number and a unit (s, m, h, d or w), such as "3d"'
        case inspect.StrType(pattern=str(pattern)) if "http" in pattern:
            return 'an address such as "http://localhost:11434/v1"'
        case inspect.StrType():
            return "some text in quotes"
        case inspect.FloatType():
            return "a number of dollars, 0 or more, without quotes"
        case inspect.IntType():
            return f"a whole number from {kind.ge}{f' to {kind.le}' if kind.le else ' up'}, without quotes"
        case inspect.VarTupleType(item_type=inspect.LiteralType() as each):
            return f"a list of {_describe(each)}"
        case inspect.BoolType():
            return "true or false"
        case inspect.DateType():
            return "a date such as 2024-01-31"
        case inspect.VarTupleType():
            return 'a list of text, such as ["one", "two"]'
        case _:
            return "a table, under a [heading] of its own"
