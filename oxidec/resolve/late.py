"""Late resolution."""

from __future__ import annotations

from typing import Any

from oxidec.parser import ast
from oxidec.resolve.defs import Def


def body_of(definition: Def) -> Any:
    """The expanded and resolved body: a `Block` or an `Expr`, or `None` if there is none."""
    node = definition.node
    if type(node) is ast.Fn or type(node) is ast.ClosureExpr:
        return node.body
    return node.block if type(node) is ast.ConstBlockExpr else node.value
