"""Late resolution: the names inside signatures and bodies, once every module's names are known.

One walk does three things in source order: it applies `cfg`, expands macros, and writes what
each name means onto the tree. Afterwards a body holds no macro call, no `AttributedExpr` and no
item; the items that it declared are definitions like any other.

Syntax is mutually recursive, and so are the modules here: they import each other as modules.
"""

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
