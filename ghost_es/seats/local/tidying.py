"""From a model's answer to code, mending only what changes nothing about the design."""

import ast
import re
import sys
from contextlib import suppress

from ghost_es.models import without_reasoning

OFTEN_FORGOTTEN = {
    **dict.fromkeys(("Counter", "OrderedDict", "defaultdict", "deque"), "collections"),
    **dict.fromkeys(("ProcessPoolExecutor", "ThreadPoolExecutor"), "concurrent.futures"),
    **dict.fromkeys(("Lock", "Thread"), "threading"),
    "Path": "pathlib",
}


def code_in(answer: str) -> str:
    answer = without_reasoning(answer)
    fenced = re.search(r"```\w*\n(.*?)(?:```|\Z)", answer, re.DOTALL)
    code = (fenced[1] if fenced else answer).strip()
    with suppress(SyntaxError, ValueError):  # the control check reports it
        code = ast.unparse(_NoDocstrings().visit(ast.parse(code)))  # they and comments can claim what is not done
    return re.sub(r"(?m)^( +)pass\n(?=\1\S)", "", code) + "\n"


class _NoDocstrings(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        return ast.Pass() if isinstance(node.value, ast.Constant) else node


def _nodes(code: str) -> list[ast.AST]:
    try:
        return list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError):
        return []  # the control check reports it


def with_missing_imports(code: str) -> str:
    nodes = _nodes(code)
    used = {n.value.id for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.value, ast.Name)}
    bound = {n.asname or n.name for n in nodes if isinstance(n, ast.alias)}
    bound |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    bound |= {n.arg for n in nodes if isinstance(n, ast.arg)}
    bound |= {n.name for n in nodes if isinstance(n, ast.ClassDef | ast.FunctionDef)}
    named = {n.id for n in nodes if isinstance(n, ast.Name)} - bound
    imports = [f"import {name}\n" for name in sorted((used - bound) & sys.stdlib_module_names)]
    imports += [f"from {module} import {name}\n" for name, module in OFTEN_FORGOTTEN.items() if name in named]
    return "".join(imports) + code
