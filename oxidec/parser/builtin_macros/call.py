"""One call of a built-in macro: its arguments, and what it may ask of the resolver."""

from __future__ import annotations

from typing import Protocol

from oxidec.diagnostics.diagnostic import DiagnosticSink, FatalError, error
from oxidec.diagnostics.span import Expansion, SourceFile, Span
from oxidec.parser import ast
from oxidec.parser.cfg import Config
from oxidec.parser.literals import single_literal
from oxidec.parser.macro_rules.fragments import expression_end
from oxidec.parser.meta import split_path
from oxidec.parser.quote import Quoter, Trees
from oxidec.parser.tokens import Fragment, Group, span_of, unwrapped


class MacroHost(Protocol):
    @property
    def config(self) -> Config: ...

    @property
    def sink(self) -> DiagnosticSink: ...

    def module_path(self) -> str: ...

    def env(self, name: str) -> str | None: ...

    def read_file(self, path: str, relative_to: SourceFile) -> tuple[str, bytes]:
        """The file's name for diagnostics, and its contents. Raises `OSError`."""

    def expand_eagerly(self, call: ast.MacroCall) -> Trees | None:
        """One step of expansion, or `None` after reporting why there is none."""


class AlreadyReported(Exception):
    """An argument failed to expand, and the host has said why."""


class Call:
    def __init__(self, args: Group, expansion: Expansion, host: MacroHost) -> None:
        self.trees = args.trees
        self.name = expansion.macro_name
        self.span = expansion.call_site
        self.host = host
        self.quote = Quoter.of(expansion)

    def misuse(self, complaint: str, span: Span | None = None) -> FatalError:
        return FatalError(error(None, f"`{self.name}!` {complaint}", span or self.span))

    def expanded(self, trees: Trees) -> Trees:
        """`trees` without fragments, and expanded for as long as they are a macro call."""
        while (call := as_macro_call(trees)) is not None:
            result = self.host.expand_eagerly(call)
            if result is None:
                raise AlreadyReported
            trees = result
        return unwrapped(trees)

    def string(self, trees: Trees) -> str:
        literal = single_literal(self.expanded(trees))
        if literal is None or literal.kind != "str":
            raise self.misuse("needs a string literal here", span_of(unwrapped(trees)))
        return str(literal.value)

    def strings(self, most: int) -> list[str]:
        """The arguments, which are from one to `most` strings."""
        arguments = split_expressions(self.trees)
        if not 1 <= len(arguments) <= most:
            raise self.misuse("takes one string" if most == 1 else f"takes 1 to {most} strings")
        return [self.string(argument) for argument in arguments]


def as_macro_call(trees: Trees) -> ast.MacroCall | None:
    trees = unwrapped(trees)
    path, rest = split_path(trees)
    match rest:
        case [bang, Group() as args] if path is not None and bang.kind == "!":
            return ast.MacroCall(span_of(trees), path, args)
    return None


def split_expressions(trees: Trees) -> list[Trees]:
    """Splits at the commas between expressions, which `f::<A, B>()` and `|a, b| a` do not have."""
    parts = []
    start = 0
    while start < len(trees):
        end = expression_end(trees, start)
        if end < len(trees) and trees[end].kind != ",":
            raise FatalError(error(None, "expected `,` between arguments", trees[end].span))
        parts.append(trees[start:end])
        start = end + 1
    return parts


def as_operand(trees: Trees, quote: Quoter) -> Trees:
    """An expression as one tree, so that no operator beside it can take it apart."""
    return [Fragment(quote.at(span_of(trees)).span, "$expr", trees)]
