"""Checks that each unsafe operation is in an `unsafe` block or function, and packed borrows.

A closure or inline constant is as unsafe as the place where it is written.
"""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import Diagnostic, error, warning
from oxidec.diagnostics.span import Span
from oxidec.mir.layout import layout_of
from oxidec.mir.thir_walk import patterns_of, subexpressions, subpatterns
from oxidec.mir.types import is_union
from oxidec.resolve.defs import Def, DefKind
from oxidec.typeck import thir
from oxidec.typeck.body import thir_body
from oxidec.typeck.collect import adt_def, fn_sig
from oxidec.typeck.traits import param_env
from oxidec.typeck.ty import HAS_PARAM, STR, Adt, Array, FnDef, FnPtr, RawPtr, Slice, Ty

_FUNCTIONS = (DefKind.FN, DefKind.ASSOC_FN)
_UNION_READ = ("access to union field", "the field may not hold a valid value of its type")


def check_unsafety(body: thir.Body) -> None:
    _UnsafetyChecker(body.definition).visit_body(body)


class _UnsafetyChecker:
    def __init__(self, owner: Def) -> None:
        self._owner = owner
        self._sink = owner.crate.sink
        self._in_unsafe_fn = owner.kind in _FUNCTIONS and fn_sig(owner).is_unsafe
        self._in_unsafe_block = False
        self._block_is_needed = False
        self._inner_blocks: list[Span] = []
        """The needed `unsafe` blocks directly inside the one at hand."""

    def visit_body(self, body: thir.Body) -> None:
        for param in body.params:
            self._visit_pattern(param.pattern, None)
        self._visit(body.value)

    def _visit(self, expr: thir.Expr) -> None:
        kind = type(expr)
        if kind is thir.VarRef or kind is thir.Literal:
            return
        if type(expr) is thir.Block and expr.is_unsafe:
            self._visit_unsafe_block(expr)
        elif type(expr) is thir.Assign:
            self._visit_unread(expr.place)
            self._visit(expr.value)
        elif type(expr) is thir.RawBorrow:
            if type(expr.place) is thir.Deref:
                self._visit(expr.place.base)
            elif type(expr.place) is not thir.StaticRef:
                self._visit_unread(expr.place)
        elif type(expr) is thir.ClosureExpr or type(expr) is thir.InlineConst:
            self.visit_body(thir_body(expr.definition))
        else:
            self._visit_operation(expr)

    def _visit_operation(self, expr: thir.Expr) -> None:
        self._check_operation(expr)
        for part in subexpressions(expr):
            self._visit(part)

    def _visit_unsafe_block(self, block: thir.Block) -> None:
        outer = self._in_unsafe_block, self._block_is_needed, self._inner_blocks
        self._in_unsafe_block, self._block_is_needed, self._inner_blocks = True, False, []
        self._visit_operation(block)
        is_needed, inner = self._block_is_needed, self._inner_blocks
        self._in_unsafe_block, self._block_is_needed, self._inner_blocks = outer
        self._inner_blocks += [block.span] if is_needed else inner
        for span in inner if is_needed else [block.span]:
            if not self._owner.crate.is_library:
                self._sink.emit(_unused_unsafe(span))

    def _visit_unread(self, place: thir.Expr) -> None:
        """A place that is only written or pointed at, which is safe for a union's field."""
        while type(place) is thir.Field:
            place = place.base
        self._visit(place)

    def _check_operation(self, expr: thir.Expr) -> None:
        if type(expr) is thir.Call:
            self._check_call(expr)
        elif type(expr) is thir.Deref and type(expr.base.ty) is RawPtr:
            reason = "it may be null, dangling, misaligned or in use elsewhere"
            self._require_unsafe(expr.span, "dereference of raw pointer", reason)
        elif type(expr) is thir.Field and is_union(expr.base.ty):
            self._require_unsafe(expr.span, *_UNION_READ)
        elif type(expr) is thir.StaticRef:
            self._check_static(expr)
        elif type(expr) is thir.Borrow:
            self._check_alignment(expr.ty.args[-1], _packing_of(expr.place), expr.span)
        elif type(expr) is thir.Block:
            for let in expr.statements:
                if type(let) is thir.LetStmt:
                    self._visit_pattern(let.pattern, _packing_of(let.value) if let.value else None)
        elif type(expr) is thir.Match or type(expr) is thir.Let:
            for pattern in patterns_of(expr):
                self._visit_pattern(pattern, _packing_of(expr.scrutinee))

    def _check_call(self, call: thir.Call) -> None:
        ty = call.callee.ty
        reason = "its documentation says what the caller must ensure"
        if type(ty) is FnPtr and ty.is_unsafe:
            self._require_unsafe(call.span, "call to unsafe function", reason)
        elif type(ty) is FnDef and ty.head.kind in _FUNCTIONS and fn_sig(ty.head).is_unsafe:
            once_safe = ty.head.attribute("once_safe")
            if ty.head.attribute("safe_for_unsafe_entries") and _serves_unsafe_entries(self._owner):
                self._block_is_needed = True
            elif not once_safe or self._in_unsafe_block:
                self._require_unsafe(call.span, f"call to unsafe function `{ty.head.name}`", reason)
            elif not self._in_unsafe_fn:
                self._sink.emit(_launch_without_unsafe(call.span, once_safe.string()))

    def _check_static(self, use: thir.StaticRef) -> None:
        static = use.definition.node
        if static.is_mut:
            reason = "another thread or reference may be using it"
            self._require_unsafe(use.span, "use of mutable static", reason)
        elif static.value is None and not static.is_safe:
            reason = "code outside Rust controls what it holds"
            self._require_unsafe(use.span, "use of extern static", reason)

    def _visit_pattern(self, pattern: thir.Pat, packing: int | None) -> None:
        if type(pattern) is thir.BindingPat and pattern.by_ref is not None:
            self._check_alignment(pattern.ty, packing, pattern.span)
        elif type(pattern) is thir.DerefPat:
            packing = None
        elif type(pattern) is thir.FieldsPat:
            packing = _tighter(packing, pattern.ty)
            for _, field in pattern.fields if is_union(pattern.ty) else ():
                if type(field) is not thir.WildPat:
                    self._require_unsafe(field.span, *_UNION_READ)
        for part in subpatterns(pattern):
            self._visit_pattern(part, packing)

    def _check_alignment(self, ty: Ty, packing: int | None, span: Span) -> None:
        if packing is None:
            return
        while type(ty) is Array or type(ty) is Slice:
            ty = ty.element
        if ty is STR:
            return
        if ty.flags & HAS_PARAM or layout_of(ty, param_env(self._owner)).align > packing:
            self._sink.emit(_unaligned_reference(span))

    def _require_unsafe(self, span: Span, operation: str, reason: str) -> None:
        if self._in_unsafe_block:
            self._block_is_needed = True
            return
        if not self._in_unsafe_fn:
            message = f"{operation} is unsafe and requires an unsafe function or block"
            self._sink.emit(error("E0133", message, span, operation).note(reason))
        elif self._owner.crate.edition >= 2024:
            self._sink.emit(_unsafe_op_in_unsafe_fn(span, operation))


def _packing_of(place: thir.Expr) -> int | None:
    """The least alignment that a packed struct around `place` allows it."""
    packing = None
    while type(place) is thir.Field or type(place) is thir.Index:
        place = place.base
        packing = _tighter(packing, place.ty)
    return packing


def _tighter(packing: int | None, container: Ty) -> int | None:
    own = adt_def(container.head).repr.pack if type(container) is Adt else None
    return min(filter(None, (packing, own)), default=None)


def _unused_unsafe(block: Span) -> Diagnostic:
    keyword = Span(block.file, block.lo, min(block.lo + len("unsafe"), block.hi), block.context)
    return warning("unused_unsafe", "unnecessary `unsafe` block", keyword, "nothing here needs it")


def _unaligned_reference(span: Span) -> Diagnostic:
    return (
        error("E0793", "reference to a field of a packed struct is unaligned", span)
        .note("a reference must be aligned for its type, even if it is never used")
        .help("copy the field into a variable, or use `&raw const` and `read_unaligned`")
    )


def _serves_unsafe_entries(function: Def) -> bool:
    """Accesses through tiles of pointers were once safe, so such entries' helpers lack `unsafe`."""
    entries = [each for each in function.crate.defs if each.is_tile_entry]
    return (
        function.is_tile_code
        and bool(entries)
        and all(entry.node.sig.is_unsafe for entry in entries)
    )


def _launch_without_unsafe(span: Span, name: str) -> Diagnostic:
    return (
        warning("OX0004", f"this launch by `{name}` is unsafe, but is not marked so", span)
        .note("only older versions of cuda-oxide accept this")
        .help("put it in an `unsafe` block, or give the kernel a `#[launch_contract]`")
    )


def _unsafe_op_in_unsafe_fn(span: Span, operation: str) -> Diagnostic:
    message = f"{operation} is unsafe and requires an unsafe block"
    return warning("unsafe_op_in_unsafe_fn", message, span, operation).note(
        "`unsafe fn` binds the callers; since edition 2024 its body should mark its own operations"
    )
