"""From a model's answer to code, mending only what changes nothing about the design."""

import ast
import re
import sys
from contextlib import suppress

from ghost_es.ports.models import without_reasoning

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


def without_dead_code(code: str, interface: str) -> str:
    """The distiller would describe a function that never ran as if it had."""
    if not (nodes := _nodes(code)):
        return code
    module = nodes[0]
    assert isinstance(module, ast.Module)
    unused = [node for node in module.body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    wanted = set(re.findall(r"(?:def|class) (\w+)", interface))
    wanted = wanted.union(*(_names_in(node) for node in module.body if node not in unused))
    while reached := [node for node in unused if node.name in wanted]:
        unused = [node for node in unused if node not in reached]
        wanted = wanted.union(*map(_names_in, reached))
    module.body = [node for node in module.body if node not in unused]
    return f"{ast.unparse(module)}\n"


def _names_in(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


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
