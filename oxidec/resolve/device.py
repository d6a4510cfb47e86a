"""The names and expressions that the kernel attributes bring into a program."""

from __future__ import annotations

from oxidec.diagnostics.span import Expansion, Span, SyntaxContext
from oxidec.parser import ast
from oxidec.parser.tokens import DOLLAR_CRATE, TokenTree, name_of, split_at_commas, unwrapped
from oxidec.resolve.defs import Def

CONSTANT_ATTRIBUTES = ("launch_bounds", "unroll")
"""Their arguments are `u32` constant expressions."""


def constant_arguments(attribute: ast.Attribute) -> list[list[TokenTree]]:
    """Splits at commas, but not at those between the brackets of a `::<..>`."""
    meta = attribute.meta()
    arguments: list[list[TokenTree]] = []
    depth = 0
    for part in split_at_commas(meta.tokens if meta.items is not None else []):
        if depth:
            comma = meta.tokens[meta.tokens.index(arguments[-1][-1]) + 1]
            arguments[-1] += [comma, *part]
        else:
            arguments.append(part)
        for position, tree in enumerate(part):
            if tree.kind == "<" and (depth or not position or part[position - 1].kind == "::"):
                depth += 1
            elif depth and tree.kind in (">", ">>"):
                depth = max(0, depth - len(tree.kind))
    return [argument for argument in arguments if argument]


def launch_context_statement(function: Def, kernel: ast.Attribute, macro: Def) -> ast.Stmt | None:
    """Makes `launch_context = lc` into `let lc = $crate::thread::__launch_context::<..>();`."""
    trees = _setting(kernel, "launch_context")
    name = name_of(trees[0]) if len(trees) == 1 else None
    if name is None:
        return None
    contract = function.attribute("launch_contract")
    stated = contract and contract.meta().find("domain")
    domain = stated.value.value if stated and stated.value and stated.value.kind == "int" else 0
    has_u32_coordinates = bool(contract and _setting(contract, "coordinates"))

    written = trees[0].span
    context = SyntaxContext(Expansion("kernel", kernel.span, macro, 1), None)
    span = Span(written.file, written.lo, written.hi, context)
    literals = [ast.Lit(span, "int", min(domain, 3)), ast.Lit(span, "bool", has_u32_coordinates)]
    words = (DOLLAR_CRATE, "thread", "__launch_context")
    segments = [ast.PathSegment(span, ast.Ident(span, word)) for word in words]
    segments[-1].args = ast.GenericArgs(
        span, [ast.AnonConst(span, ast.LitExpr(span, literal)) for literal in literals], []
    )
    call = ast.CallExpr(span, ast.PathExpr(span, ast.Path(span, segments)), [])
    # The binding is the library's, so no lint asks the user about it.
    return ast.LetStmt(span, [], ast.IdentPat(macro.span, ast.Ident(written, name)), None, call)


def _setting(attribute: ast.Attribute, key: str) -> list[TokenTree]:
    item = attribute.meta().find(key)
    return unwrapped(item.tokens) if item else []
