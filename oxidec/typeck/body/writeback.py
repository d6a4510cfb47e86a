"""Replaces the inference variables in finished THIR, and settles what had to wait for them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from oxidec.diagnostics.span import Span
from oxidec.typeck import thir
from oxidec.typeck.body.children import CHILD_FIELDS
from oxidec.typeck.body.context import FnCtxt
from oxidec.typeck.body.errors.ambiguity import annotations_needed
from oxidec.typeck.body.errors.exprs import private_type, unsized_value
from oxidec.typeck.body.errors.operators import negated_unsigned
from oxidec.typeck.body.literals import FloatText, finish_float, finish_int
from oxidec.typeck.body.operators import lower_if_builtin
from oxidec.typeck.body.places import lower_index_if_builtin
from oxidec.typeck.traits import is_sized, normalize
from oxidec.typeck.ty import (
    ERROR,
    HAS_ALIAS,
    HAS_ERROR,
    HAS_INFER,
    Adt,
    Float,
    FnPtr,
    Infer,
    Int,
    Ref,
    Term,
    fold,
)


class Writeback:
    def __init__(self, fcx: FnCtxt) -> None:
        self.fcx = fcx
        self._resolved: dict[Term, Term] = {}
        self._nameable: set[Term] = set()
        self._finishers: dict[type, Callable[[Any], Any]] = {
            thir.Literal: lambda literal: finish_int(fcx, literal),
            FloatText: lambda literal: finish_float(fcx, literal),
            thir.BindingPat: self._binding,
            thir.NamedConst: self._constant,
            thir.OffsetOf: self._offset_of,
            thir.TupleExpr: lambda node: self._require_sized(node, node.fields),
            thir.ArrayExpr: lambda node: self._require_sized(node, node.elements[:1]),
            thir.Assign: lambda node: self._require_sized(node, [node.place]),
            thir.Unary: self._unary,
            thir.Deref: self._deref,
            thir.Call: self._call,
        }

    def body(self, body: thir.Body) -> None:
        span = body.value.span
        for param in body.params:
            param.pattern = pattern = self._node(param.pattern)
            is_variable = type(pattern) is thir.BindingPat and pattern.by_ref is None
            if not is_variable and self._is_unsized(pattern.ty):
                self.fcx.emit(unsized_value(pattern.ty, param.ty_span or span, is_variable=False))
        body.value = self._node(body.value)
        body.return_ty = self.term(body.return_ty, span)
        body.hidden_types = {d: self.term(ty, d.span) for d, ty in body.hidden_types.items()}
        if body.closure_ty is not None:
            body.closure_ty = self.term(body.closure_ty, span)
        if body.declared_signature is not None:
            body.declared_signature = self._keeping_regions(body.declared_signature, span)
        for capture in body.captures:
            capture.ty = self.term(capture.ty, capture.use_span)

    def term(self, term: Term, span: Span) -> Term:
        resolved = self._resolved.get(term)
        if resolved is None:
            fcx = self.fcx
            resolved = fcx.resolve(term)
            if resolved.flags & HAS_INFER:
                if not fcx.has_errors:
                    fcx.emit(annotations_needed(fcx, resolved, span))
                resolved = ERROR
            elif resolved.flags & HAS_ALIAS and resolved is not term:
                resolved = normalize(resolved, fcx.env)
            if resolved.flags & HAS_ERROR:
                fcx.has_errors = True
            self._resolved[term] = resolved
        return resolved

    def _keeping_regions(self, signature: FnPtr, span: Span) -> FnPtr:
        return fold(
            signature, HAS_INFER, lambda t: self.term(t, span) if type(t) is Infer else None
        )

    def _node(self, node: Any) -> Any:
        kind = type(node)
        for field in CHILD_FIELDS.get(kind, ()):
            child = getattr(node, field)
            if type(child) is list:
                child[:] = [
                    (each[0], self._node(each[1])) if type(each) is tuple else self._node(each)
                    for each in child
                ]
            elif child is not None:
                setattr(node, field, self._node(child))
        if kind is thir.LetStmt or kind is thir.Arm:
            return node
        if node.ty.flags & (HAS_INFER | HAS_ERROR):
            node.ty = self.term(node.ty, node.span)
        finish = self._finishers.get(kind)
        return node if finish is None else finish(node)

    def _is_unsized(self, ty: Term) -> bool:
        if type(ty) in (Int, Float, Ref) or ty.flags & HAS_ERROR:
            return False
        return not is_sized(ty, self.fcx.env)

    def _require_sized(self, node: thir.Expr, operands: list[thir.Expr]) -> thir.Expr:
        if self.fcx.env.crate.is_library:
            # Calling a `Box<dyn FnOnce>` moves its contents, which lowering passes by address.
            return node
        for operand in operands:
            # Any other expression got its value from a place that is checked itself.
            if type(operand) in (thir.Deref, thir.Field) and self._is_unsized(operand.ty):
                self.fcx.emit(unsized_value(operand.ty, operand.span, is_variable=False))
        return node

    def _binding(self, binding: thir.BindingPat) -> thir.Pat:
        binding.variable_ty = self.term(binding.variable_ty, binding.span)
        if self._is_unsized(binding.variable_ty):
            self.fcx.emit(unsized_value(binding.variable_ty, binding.span, is_variable=True))
        return binding

    def _constant(self, constant: thir.NamedConst) -> thir.Expr:
        constant.args = tuple([self.term(arg, constant.span) for arg in constant.args])
        return constant

    def _offset_of(self, offset: thir.OffsetOf) -> thir.Expr:
        offset.container = self.term(offset.container, offset.span)
        return offset

    def _unary(self, unary: thir.Unary) -> thir.Expr:
        if unary.op == "-" and type(unary.ty) is Int and not unary.ty.is_signed:
            self.fcx.emit(negated_unsigned(unary.ty, unary.span))
        return unary

    def _deref(self, place: thir.Deref) -> thir.Expr:
        return (
            lower_index_if_builtin(place) if place.overloaded in ("index", "index_mut") else place
        )

    def _call(self, call: thir.Call) -> thir.Expr:
        if call.origin == "operator" and call.callee.ty is not ERROR:
            return lower_if_builtin(call)
        self._require_nameable(call)
        # A receiver that has no size is the borrow checker's to refuse.
        return self._require_sized(call, call.args[call.origin == "method" :])

    def _require_nameable(self, call: thir.Call) -> None:
        """A private type stays private when a public function returns it."""
        if call.ty not in self._nameable and not call.span.file.is_library:
            for part in call.ty.walk():
                is_users = type(part) is Adt and not part.head.crate.is_library
                if is_users and not self.fcx.owner.can_see(part.head.visibility):
                    self.fcx.emit(private_type(part, call.span))
                    return
            self._nameable.add(call.ty)
