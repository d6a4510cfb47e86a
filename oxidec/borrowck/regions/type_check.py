"""Types MIR again, this time with regions, to gather the constraints between them.

Constraints hold at all points alike. A temporary that is assigned once and never borrowed gets no
variables of its own: it has the very type of its value, which halves the graph.
"""

from __future__ import annotations

from functools import partial

from oxidec.borrowck.accesses import BodyFacts
from oxidec.borrowck.regions import casts, prove
from oxidec.borrowck.regions.constraints import Category, Cause, Constraints, Undecided
from oxidec.borrowck.regions.relate import relate, relate_all, renumber, renumber_like, resolve
from oxidec.borrowck.regions.terms import has_regions, instantiate, late_bound, signature_of
from oxidec.borrowck.regions.universal import Signature
from oxidec.diagnostics.span import Span
from oxidec.mir import body as mir
from oxidec.mir.types import is_union, pointee_of
from oxidec.resolve.defs import Def, DefKind
from oxidec.typeck.collect import COVARIANT, INVARIANT, adt_def, fn_sig, type_of
from oxidec.typeck.query import query
from oxidec.typeck.ty import (
    HAS_PARAM,
    HAS_REGION,
    STATIC,
    Adt,
    Array,
    Closure,
    FnDef,
    Outlives,
    Pointer,
    Ref,
    Term,
    Ty,
    raw_ptr,
    ref,
    substitute,
)


class TypeChecker:
    def __init__(self, cx: Constraints, facts: BodyFacts, signature: Signature) -> None:
        self._cx = cx
        self._facts = facts
        self._body = facts.body
        self.types: dict[int, Ty] = dict(enumerate([signature.output, *signature.inputs]))
        """Of the locals that have regions, and of the arguments."""
        self.borrow_regions: dict[int, Term] = {}
        """By point."""
        self.nested: dict[Def, list[Ty]] = {}
        """The types of the closures and inline constants. A guard may be lowered more than once."""
        self._ascribed = {
            statement.place.local
            for block in self._body.blocks
            for statement in block.statements
            if type(statement) is mir.AscribeType
        }

    def run(self) -> None:
        for block, start in zip(self._body.blocks, self._facts.points.starts, strict=False):
            for point, statement in enumerate(block.statements, start):
                if type(statement) is mir.Assign:
                    self._assign(statement, point)
                elif type(statement) is mir.AscribeType:
                    self._ascribe(statement, point)
            if type(block.terminator) is mir.Call:
                self._call(block.terminator)

    def _local_type(self, local: int) -> Ty:
        ty = self.types.get(local)
        if ty is None:
            declaration = self._body.locals[local]
            model = declaration.annotation or declaration.ty
            if model is declaration.ty:
                ty = self.types[local] = renumber(self._cx, declaration.ty)
            else:
                ty = self.types[local] = renumber_like(self._cx, declaration.ty, model)
        return ty

    def _place_type(self, place: mir.Place, span: Span) -> Ty:
        erased = self._body.type_of(place)
        if not has_regions(erased):
            return erased
        ty = self._local_type(place.local)
        for projection in place.projections:
            ty = self._project(ty, projection, span)
        return ty

    def _project(self, base: Ty, projection: mir.Projection, span: Span) -> Ty:
        if not has_regions(projection.ty):
            return projection.ty
        if type(projection) is mir.Deref:
            return pointee_of(base)
        if type(projection) is mir.Field:
            return self._field_type(base, projection.variant or 0, projection.index, span)
        if type(projection) is mir.Subslice:
            return projection.ty.with_args((base.args[0], *projection.ty.args[1:]))
        return base.args[0]

    def _field_type(self, base: Ty, variant: int, index: int, span: Span) -> Ty:
        if type(base) is Adt:
            declared = adt_def(base.definition).variants[variant].fields[index].ty_with(base.args)
            return prove.normalize(self._cx, declared, Cause("boring", span))
        return (base.upvars if type(base) is Closure else base).args[index]

    def _operand_type(self, operand: mir.Operand) -> Ty:
        if not isinstance(operand, mir.Constant):
            return self._place_type(operand.place, operand.span)
        cx, span = self._cx, operand.span
        if type(operand.ty) is FnDef:
            return self._function_type(operand, span)
        if type(operand) is mir.StaticAddress:
            pointee = prove.normalize(cx, type_of(operand.definition), Cause("boring", span))
            return (
                ref(pointee, False, STATIC) if type(operand.ty) is Ref else raw_ptr(pointee, True)
            )
        ty = renumber(cx, operand.ty)
        if type(operand) is mir.ConstItem:
            self._constant_item(operand, ty)
        elif type(operand) is mir.Promoted:
            self._promoted(self._body.promoted[operand.index], ty)
        return ty

    def _promoted(self, body: mir.Body, ty: Ty) -> None:
        """Its borrows last for ever, but the regions in its value are constrained as any are."""
        if has_regions(ty.args[-1]) or type(ty.args[-1]) in (Closure, FnDef):
            inner = TypeChecker(self._cx, BodyFacts(body, self._facts.variables), Signature([], ty))
            inner.nested = self.nested
            inner.run()

    def _constant_item(self, constant: mir.ConstItem, ty: Ty) -> None:
        cx, definition = self._cx, constant.definition
        if definition.kind is DefKind.INLINE_CONST:
            self.nested.setdefault(definition, []).append(ty)
        elif definition.kind is not DefKind.ANON_CONST:
            args = tuple([renumber(cx, arg) for arg in constant.args])
            declared = substitute(type_of(definition), args)
            relate(cx, declared, ty, INVARIANT, Cause("boring", constant.span))
            prove.prove_bounds(cx, definition, args, Cause("predicate", constant.span))

    def _function_type(self, item: mir.Constant, span: Span) -> Ty:
        cx = self._cx
        ty = renumber(cx, item.ty)
        if type(item) is mir.ZeroSized and item.written_args is not None:
            cause = Cause("generic argument", item.span)
            relate_all(cx, ty.args, item.written_args, cause)
            for written in item.written_args:
                prove.prove_well_formed(cx, written, cause)
        if ty.args:
            prove.prove_bounds(cx, ty.head, ty.args, Cause("predicate", span))
        return ty

    def _assign(self, statement: mir.Assign, point: int) -> None:
        value, span = statement.value, statement.span
        erased = self._body.type_of(statement.place)
        kind = type(value)
        if not has_regions(erased) and kind is not mir.Aggregate and kind is not mir.Cast:
            if type(value) is mir.Use and type(erased) is FnDef:
                self._operand_type(value.operand)
            return
        if type(value) is mir.Use:
            ty = self._operand_type(value.operand)
        elif type(value) is mir.Borrow:
            ty = self._borrow(value, point, span)
        elif type(value) is mir.RawBorrow:
            ty = raw_ptr(self._place_type(value.place, span), value.is_mutable)
        elif type(value) is mir.Aggregate:
            ty = self._aggregate(value, span)
        elif type(value) is mir.Repeat:
            ty = value.ty.with_args((self._operand_type(value.operand), value.ty.args[1]))
        elif type(value) is mir.Cast:
            ty, source = renumber(self._cx, value.ty), self._operand_type(value.operand)
            casts.relate_cast(self._cx, value.kind, source, ty, Cause("cast", span))
        else:
            ty = renumber(self._cx, erased)
        if has_regions(erased):
            self._store(ty, statement.place, span)

    def _store(self, ty: Ty, place: mir.Place, span: Span) -> None:
        if place.local not in self.types and self._is_plain_temporary(place.local):
            self.types[place.local] = ty
        else:
            cause = Cause(self._store_category(place), span)
            relate(self._cx, ty, self._place_type(place, span), COVARIANT, cause)

    def _is_plain_temporary(self, local: int) -> bool:
        declaration = self._body.locals[local]
        if declaration.variable or declaration.role == "eternal" or local in self._ascribed:
            return False
        return sum(access.is_definition for access in self._facts.by_local[local]) == 1

    def _store_category(self, place: mir.Place) -> Category:
        if place.projections:
            return "assignment"
        if place.local == mir.RETURN_LOCAL:
            is_constant = self._body.definition.kind in _CONSTANTS
            return "constant" if is_constant else "return"
        variable = self._body.locals[place.local].variable
        return "assignment" if variable in self._facts.variables.declared else "boring"

    def _borrow(self, borrow: mir.Borrow, point: int, span: Span) -> Ty:
        """A reborrow lasts no longer than the references that it goes through."""
        cx, place = self._cx, borrow.place
        region = self.borrow_regions[point] = cx.new_region()
        pointers: list[Pointer] = []
        ty = self._body.locals[place.local].ty
        ty = self._local_type(place.local) if has_regions(ty) else ty
        for projection in place.projections:
            if isinstance(ty, Pointer):
                pointers.append(ty)
            ty = self._project(ty, projection, span)
        if pointers:
            cause = self._reborrow_cause(place, span)
            for pointer in reversed(pointers):
                if type(pointer) is Ref:
                    cx.outlive(pointer.region, region, cause)
                if type(pointer) is not Ref or not pointer.is_mutable:
                    break
        return ref(ty, borrow.kind not in ("shared", "fake"), region)

    def _reborrow_cause(self, place: mir.Place, span: Span) -> Cause:
        capture, depth = self._facts.capture_in(place) or (None, -1)
        if capture is not None and depth == len(place.projections):
            return Cause("capture", span, capture.variable.span)
        return Cause("boring", span)

    def _aggregate(self, value: mir.Aggregate, span: Span) -> Ty:
        cx = self._cx
        ty = renumber(cx, value.ty)
        if type(ty) is Closure:
            self.nested.setdefault(ty.definition, []).append(ty)
        elif type(ty) is Adt and ty.flags & (HAS_REGION | HAS_PARAM):
            prove.prove_bounds(cx, ty.definition, ty.args, Cause("predicate", span))
        category: Category = "field" if type(ty) is Adt else "boring"
        for index, operand in enumerate(value.operands):
            erased = self._body.operand_type(operand)
            if not has_regions(erased) and type(erased) is not FnDef:
                continue
            if type(ty) is Array:
                field = ty.element
            elif is_union(ty):
                field = self._field_type(ty, 0, value.variant, span)
            else:
                field = self._field_type(ty, value.variant, index, span)
            relate(cx, self._operand_type(operand), field, COVARIANT, Cause(category, operand.span))
        return ty

    def _ascribe(self, statement: mir.AscribeType, point: int) -> None:
        cause, annotation = Cause("annotation", statement.span), statement.annotation
        if statement.is_invariant and self._body.locals[statement.place.local].variable is None:
            before = self._facts.points.at(point - 1)
            if type(before) is mir.Assign and type(before.value) is mir.Aggregate:
                # The path of a struct expression is to blame only if nothing nearer is.
                cause.category = "generic argument"
                annotation = renumber_like(self._cx, before.value.ty, annotation)
                relate(self._cx, annotation, statement.annotation, INVARIANT, cause)
        ty = self._place_type(statement.place, statement.span)
        variance = INVARIANT if statement.is_invariant else COVARIANT
        relate(self._cx, ty, annotation, variance, cause)
        prove.prove_well_formed(self._cx, statement.annotation, cause)

    def _call(self, call: mir.Call) -> None:
        cx, span = self._cx, call.span
        if isinstance(call.callee, mir.Constant) and type(call.callee.ty) is FnDef:
            callee = self._function_type(call.callee, span)
        else:
            callee = resolve(cx, self._operand_type(call.callee))
        if type(callee) is Undecided:
            output = renumber(cx, callee.args[0].args[-1])
            cx.deferred.append(partial(self._call_later, call, callee, output))
        else:
            output = self._pass_arguments(call, callee)
        if has_regions(self._body.type_of(call.destination)):
            self._store(output, call.destination, span)

    def _call_later(self, call: mir.Call, callee: Ty, output: Ty) -> None:
        actual = self._pass_arguments(call, resolve(self._cx, callee))
        relate(self._cx, actual, output, COVARIANT, Cause("boring", call.span))

    def _pass_arguments(self, call: mir.Call, callee: Ty) -> Ty:
        """Returns the type of the result."""
        cx, boring = self._cx, Cause("boring", call.span)
        if type(callee) is FnDef:
            args = list(callee.args)
            for index in late_bound(callee.head):
                args[index] = cx.new_region()
            *inputs, output = substitute(fn_sig(callee.head), args).args
            required = [substitute(each, args) for each in _implied_bounds(callee.head)]
            pairs = [(each.args[0], each.args[1]) for each in required]
        else:
            *inputs, output = opened = instantiate(signature_of(callee).args, cx.new_region)
            pairs = [pair for ty in opened for pair in prove.outlives_requirements(ty)]
        cause = boring if call.origin in ("for", "?") else Cause("argument", call.span)
        for operand, ty in zip(call.args, inputs, strict=False):
            erased = self._body.operand_type(operand)
            if has_regions(erased) or type(erased) is FnDef:
                relate(cx, self._operand_type(operand), ty, COVARIANT, cause)
        for longer, shorter in pairs:
            prove.type_outlives(cx, prove.normalize(cx, longer, boring), shorter, boring)
        if not has_regions(self._body.type_of(call.destination)):
            return output
        return prove.normalize(cx, output, boring)


_CONSTANTS = (DefKind.CONST, DefKind.ASSOC_CONST, DefKind.STATIC, DefKind.INLINE_CONST)


@query
def _implied_bounds(function: Def) -> tuple[Term, ...]:
    """What a function assumes because its signature is well formed, and so its callers prove."""
    types = [*fn_sig(function).args]
    if function.parent is not None and function.parent.kind is DefKind.IMPL:
        types.append(type_of(function.parent))
    pairs = (pair for ty in types for pair in prove.outlives_requirements(ty))
    return tuple(dict.fromkeys(Outlives.make(None, pair) for pair in pairs))
