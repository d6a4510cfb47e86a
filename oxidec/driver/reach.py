"""Which of the user's items some others name, directly or not, judged without instantiating.

It works on items whose types could not be inferred, which is when it is needed: to tell
unsupported code that a kernel uses from host code that merely stands beside it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from oxidec.diagnostics.span import Span
from oxidec.driver.analysis import has_body
from oxidec.parser import ast
from oxidec.parser.tokens import Fragment, Group, Token
from oxidec.resolve.defs import Def, DefKind
from oxidec.support.node import Node
from oxidec.typeck import thir
from oxidec.typeck.body import thir_body
from oxidec.typeck.collect import typeck_root
from oxidec.typeck.ty import Item

_NOT_CODE = (Span, Token, Group, Fragment, ast.Attribute)
_OWNS_ITS_MEMBERS = (DefKind.IMPL, DefKind.TRAIT, DefKind.ENUM)


def reachable_from(roots: Iterable[Def]) -> set[Def]:
    reached: set[Def] = set()
    pending = list(roots)
    while pending:
        definition = pending.pop()
        if definition in reached or definition.crate.is_library:
            continue
        reached.add(definition)
        if definition.kind is not DefKind.MODULE:
            pending += _named_by(definition)
    # A launch may pass a closure of `main`. What else `main` names is still only host code.
    return reached | {typeck_root(each) for each in reached if each.kind is DefKind.CLOSURE}


def _named_by(definition: Def) -> Iterator[Def]:
    parent = definition.parent
    if parent and parent.kind in _OWNS_ITS_MEMBERS:
        yield parent
    for node in _nodes_in(definition.node):
        if isinstance(node, (ast.Path, ast.IdentPat)) and type(node.res) is Def:
            yield node.res
    if has_body(definition) or definition.kind is DefKind.CLOSURE:
        body = thir_body(definition)
        yield from body.nested
        for node in _nodes_in(body.value):
            if isinstance(node, thir.FnItem) and isinstance(node.ty, Item):
                yield node.ty.definition
            elif isinstance(node, thir.NamedConst):
                yield node.definition


def _nodes_in(root: object) -> Iterator[Node]:
    pending = [root]
    while pending:
        part = pending.pop()
        if isinstance(part, (list, tuple)):
            pending += part
        elif isinstance(part, Node) and not isinstance(part, _NOT_CODE):
            yield part
            pending += [getattr(part, field) for field in part._fields if field not in _LINKS]


_LINKS = frozenset(("res", "target", "traits", "variable"))
"""Fields that point elsewhere in the tree, or out of it."""
