"""The state of inferring one body, with the closures and inline constants inside it.

Checking an expression yields its THIR at once, with inference variables in the types; the
writeback resolves them at the end. Every type here is normalised and has its regions erased.
The rules themselves are plain functions in the other modules of this package.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from oxidec.diagnostics.diagnostic import Diagnostic
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.resolve.defs import Def, Local
from oxidec.support.node import Node
from oxidec.typeck import thir
from oxidec.typeck.body.errors.ambiguity import annotations_needed
from oxidec.typeck.body.expectation import Expectation
from oxidec.typeck.collect import TypeLowerer
from oxidec.typeck.infer import InferCtxt
from oxidec.typeck.printing import show
from oxidec.typeck.traits import Cause, FulfillmentContext, may_hold, param_env, report_errors
from oxidec.typeck.ty import (
    ERASED,
    ERROR,
    HAS_ALIAS,
    HAS_ERROR,
    HAS_INFER,
    HAS_REGION,
    NEVER,
    Float,
    FnDef,
    Infer,
    Int,
    Param,
    Primitive,
    Term,
    TraitRef,
    Ty,
    erase_regions,
    is_type_var,
)

if TYPE_CHECKING:
    from oxidec.typeck.body.closures import PendingClosure
    from oxidec.typeck.body.control import Breakable

T = TypeVar("T", bound=Term)
Checker = Callable[["FnCtxt", Any, Expectation], thir.Expr]

_ALWAYS_WELL_FORMED = (Int, Float, Primitive, Param, Infer)


class BodyLowerer(TypeLowerer):
    """Lowers types written in a body, where `_` and elided lifetimes are left to inference."""

    infers_omitted_args = True

    def __init__(self, owner: Def, infcx: InferCtxt) -> None:
        super().__init__(owner)
        self.infcx = infcx

    def infer_type(self, span: Span) -> Ty:
        return self.infcx.new_var(span)

    def infer_const(self, span: Span) -> Term:
        return self.infcx.new_const_var(span)

    def elided_region(self, span: Span) -> Term:
        return ERASED


class Frame(Node):
    """The innermost function, closure or constant being checked."""

    definition: Def
    return_ty: Ty | None
    """`None` where there is no function to return from."""
    return_span: Span | None
    body: ast.Block | ast.Expr
    nested: list[Def]
    mentioned: dict[Local, None]
    """The variables of enclosing frames that this one names."""


class FnCtxt:
    frame: Frame

    def __init__(self, owner: Def, checkers: Mapping[type, Checker]) -> None:
        self.owner = owner
        self.crate = owner.crate
        self.env = param_env(owner)
        self.infcx = InferCtxt()
        self.obligations = FulfillmentContext(self.infcx, self.env)
        self.lowerer = BodyLowerer(owner, self.infcx)
        self.shallow = self.infcx.shallow
        self.resolve = self.infcx.resolve
        self.unify = self.infcx.unify
        self._checkers = checkers

        self.has_errors = owner.has_errors
        self.diverges = False
        """Whether control cannot reach the end of what the current block has checked so far."""
        self.breakables: list[Breakable] = []
        self.bindings: dict[Local, thir.BindingPat] = {}
        self.declarations: list[thir.Pat] = []
        """The patterns of `let`s and closure parameters, where an annotation could be added."""
        self.diverging_vars: list[Ty] = []
        self.hidden_types: dict[Def, Ty] = {}
        """A variable for each `impl Trait` in the return type."""
        self.closures: dict[Def, PendingClosure] = {}
        """Inner and earlier ones first, which is the order that capture analysis needs."""
        self.bodies: dict[Def, thir.Body] = {}
        self.elided_reborrows: set[Span] = set()
        self.deferred_checks: list[Callable[[], None]] = []
        """Run after fallback."""
        self.erased_terms: list[Term] = []
        """As they were with their regions, from which a closure may need to take its signature."""
        self.method_picks: dict[object, Any] = {}

    def check(self, expr: ast.Expr, expected: Expectation = None) -> thir.Expr:
        """Infers `expr`. `expected` is only a hint: the caller enforces it."""
        node = self._checkers[type(expr)](self, expr, expected)
        if node.ty is NEVER:
            self.diverges = True
        return node

    # Errors.

    def emit(self, diagnostic: Diagnostic) -> None:
        if diagnostic.level == "error" and not diagnostic.is_lint:
            self.has_errors = True
        self.crate.sink.emit(diagnostic)

    def error_expr(self, span: Span, diagnostic: Diagnostic | None = None) -> thir.Expr:
        """Without a diagnostic, the error has been reported before."""
        if diagnostic is not None:
            self.emit(diagnostic)
        self.has_errors = True
        return thir.ErrorExpr(span, ERROR)

    def is_erroneous(self, *types: Term) -> bool:
        """Whether an error about these types would only be the echo of an earlier one."""
        found = any(self.resolve(ty).flags & HAS_ERROR for ty in types)
        self.has_errors |= found
        return found

    def abandon(self, ty: Term) -> None:
        """Makes errors of the variables in `ty`, which a reported mistake left open."""
        self.unify(ty, ERROR)

    def show(self, term: Term) -> str:
        return show(self.resolve(term))

    # Obligations.

    def select(self) -> None:
        """Draws every conclusion that the pending obligations allow."""
        errors = self.obligations.select_where_possible()
        if errors:
            self.has_errors = True
            report_errors(errors, self.infcx, self.env, self.crate.sink)

    def known(self, ty: Ty) -> Ty:
        """`ty` with its outermost constructor resolved, if anything seen so far settles it."""
        if type(ty) is Infer:
            ty = self.shallow(ty)
            if type(ty) is Infer:
                self.select()
                ty = self.shallow(ty)
        return ty

    def structurally_resolve(self, ty: Ty, span: Span) -> Ty:
        """As `known`, where checking cannot go on without the answer."""
        ty = self.known(ty)
        if not is_type_var(ty):
            return ty
        if not self.has_errors:
            self.emit(annotations_needed(self, ty, span))
        self.unify(ty, ERROR)
        return ERROR

    def normalize(self, term: T, cause: Cause | Span) -> T:
        if term.flags & (HAS_REGION | HAS_ALIAS):
            self.erased_terms.append(term)
        if term.flags & HAS_ERROR:
            self.has_errors = True
        if term.flags & HAS_ALIAS:
            return cast(T, self.obligations.normalize(term, cause))
        return erase_regions(term)

    def trait_ref(self, lang: str, *args: Term) -> TraitRef:
        return TraitRef.make(self.crate.lang(lang), args)

    def may_hold(self, predicate: Term) -> bool:
        return may_hold(self.infcx, self.env, predicate)

    def fn_item(self, function: Def, prefix: tuple[Term, ...], span: Span) -> thir.FnItem:
        """`function` with the generic arguments `prefix`, and the rest left to inference."""
        return thir.FnItem(
            span, FnDef.make(function, self.infcx.fresh_args(function, span, prefix))
        )

    def trait_method(self, trait_ref: TraitRef, name: str, span: Span) -> thir.FnItem:
        method = trait_ref.definition.child(name)
        assert method is not None, name
        return self.fn_item(method, trait_ref.args, span)

    # Written types.

    def lower(self, lowering: Callable[..., Any], *args: Any, **options: Any) -> Any:
        """Calls a method of the lowerer, noting whether it reported anything."""
        sink = self.crate.sink
        before = sink.error_count
        result = lowering(*args, **options)
        if sink.error_count != before:
            self.has_errors = True
        return result

    def lower_type(self, node: ast.Type) -> tuple[Ty, Ty]:
        """The type for inference, and the type as it was written, regions and all."""
        written = self.lower(self.lowerer.lower_type, node)
        return self.adopt(written, node.span), written

    def adopt(self, written: Ty, span: Span) -> Ty:
        """Requires a written type to be well formed, and readies it for inference."""
        if type(written) in _ALWAYS_WELL_FORMED:
            return written
        if not written.flags & HAS_ERROR:
            self.obligations.register_well_formed(written, span)
        return self.normalize(written, span)

    def settled(self, ty: Ty) -> Ty:
        """`ty` with all that is known so far filled in."""
        if ty.flags & HAS_INFER:
            self.select()
            return self.resolve(ty)
        return ty


def is_integral(ty: Ty) -> bool:
    return type(ty) is Int or (type(ty) is Infer and ty.head[0] == "int")


def is_floating(ty: Ty) -> bool:
    return type(ty) is Float or (type(ty) is Infer and ty.head[0] == "float")


def is_numeric(ty: Ty) -> bool:
    return is_integral(ty) or is_floating(ty)
