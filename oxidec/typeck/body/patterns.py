"""Patterns, with default binding modes made explicit.

A binding mode is `None` for by value, and otherwise whether the reference is mutable. `mut`,
`ref` and `&` reset an inherited mode, as in edition 2021. Edition 2024 refuses those spellings
without giving them another meaning, and we take both editions' spellings.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from oxidec.diagnostics.diagnostic import Diagnostic
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.resolve.defs import Def, DefKind, Local
from oxidec.typeck import thir
from oxidec.typeck.body.coercion import demand_equal
from oxidec.typeck.body.context import FnCtxt, is_numeric
from oxidec.typeck.body.errors import fields as field_errors
from oxidec.typeck.body.errors import patterns as errors
from oxidec.typeck.body.paths import (
    ValuePath,
    may_gain_fields,
    resolve_struct_path,
    resolve_value_path,
    value_of,
)
from oxidec.typeck.collect import VariantDef, adt_def, type_of
from oxidec.typeck.ty import (
    CHAR,
    ERROR,
    HAS_REGION,
    U8,
    Adt,
    Array,
    Ref,
    Slice,
    Tuple,
    Ty,
    Value,
    array_of,
    is_type_var,
    ref,
    tuple_of,
)

BindingMode = bool | None
_CONSTRUCTORS = (DefKind.STRUCT, DefKind.VARIANT)
_CONSTANTS = (DefKind.CONST, DefKind.ASSOC_CONST)


def _subpatterns(pat: ast.Pat) -> Iterable[ast.Pat]:
    match pat:
        case ast.IdentPat(subpattern=ast.Pat() as inner) | ast.RefPat(pat=inner):
            return (inner,)
        case ast.TuplePat() | ast.TupleStructPat() | ast.SlicePat():
            return pat.elements
        case ast.StructPat():
            return [field.pat for field in pat.fields]
        case ast.OrPat():
            return pat.alternatives
    return ()


def explicit_ref_binding(patterns: Iterable[ast.Pat]) -> BindingMode:
    """The strongest mode that a `ref` in these patterns asks for."""
    strongest = None
    for pat in patterns:
        if type(pat) is ast.IdentPat and pat.by_ref:
            strongest = strongest or pat.is_mut
        if type(pat) is not ast.IdentPat or pat.subpattern:
            inner = explicit_ref_binding(_subpatterns(pat))
            strongest = strongest if inner is None else strongest or inner
    return strongest


def bind(fcx: FnCtxt, variable: Local, ty: Ty, span: Span, is_mutable: bool) -> thir.Pat:
    binding = fcx.bindings[variable] = thir.BindingPat(
        span, ty, variable, ty, None, is_mutable, None
    )
    return binding


def check_pattern(fcx: FnCtxt, pat: ast.Pat, expected: Ty, mode: BindingMode = None) -> thir.Pat:
    """The result matches a value of the type `expected`."""
    match pat:
        case ast.IdentPat(res=Local()):
            return _check_binding(fcx, pat, expected, mode)
        case ast.WildPat():
            return thir.WildPat(pat.span, expected)
        case ast.RefPat():
            return _check_reference(fcx, pat, expected)
        case ast.OrPat():
            alternatives = [check_pattern(fcx, each, expected, mode) for each in pat.alternatives]
            return thir.OrPat(pat.span, expected, alternatives)
        case ast.LitPat(expr=ast.LitExpr(lit=ast.Lit(kind="str" | "byte_str" | "c_str"))):
            return _check_string(fcx, pat, expected)
        case ast.IdentPat():
            path = ast.Path(pat.span, [ast.PathSegment(pat.span, pat.ident)], res=pat.res)
            return _check_path(fcx, ast.PathPat(pat.span, path), expected)
        case ast.PathPat():
            return _check_path(fcx, pat, expected)
        case ast.LitPat(expr=ast.PathExpr(path=path)):
            return _check_path(fcx, ast.PathPat(pat.span, path), expected)
    references, expected, mode = _peel_references(fcx, expected, mode)
    return _behind(references, _check_structure(fcx, pat, expected, mode))


def _peel_references(fcx: FnCtxt, ty: Ty, mode: BindingMode) -> tuple[list[Ty], Ty, BindingMode]:
    references: list[Ty] = []
    ty = fcx.known(ty)
    while type(ty) is Ref:
        references.append(ty)
        mode = ty.is_mutable and mode is not False
        ty = fcx.known(ty.pointee)
    return references, ty, mode


def _behind(references: list[Ty], pattern: thir.Pat) -> thir.Pat:
    for reference in reversed(references):
        pattern = thir.DerefPat(pattern.span, reference, pattern)
    return pattern


def _check_structure(fcx: FnCtxt, pat: ast.Pat, expected: Ty, mode: BindingMode) -> thir.Pat:
    match pat:
        case ast.TupleStructPat():
            return _check_tuple_struct(fcx, pat, expected, mode)
        case ast.TuplePat():
            return _check_tuple(fcx, pat, expected, mode)
        case ast.StructPat():
            return _check_struct(fcx, pat, expected, mode)
        case ast.SlicePat():
            return _check_slice(fcx, pat, expected, mode)
        case ast.RangePat():
            return _check_range(fcx, pat, expected)
        case ast.LitPat():
            value = _check_constant(fcx, pat.expr, expected)
            demand_equal(fcx, expected, value.ty, pat.span)
            return thir.ConstPat(pat.span, expected, value)
        case ast.RestPat():
            return _give_up(fcx, pat, errors.misplaced_rest(pat.span))
    return _give_up(fcx, pat)


def _give_up(fcx: FnCtxt, pat: ast.Pat, diagnostic: Diagnostic | None = None) -> thir.Pat:
    """Declares the variables of a faulty pattern, so that their uses raise nothing more."""
    fcx.error_expr(pat.span, diagnostic)
    for inner in _subpatterns(pat):
        if type(inner) is ast.IdentPat and type(inner.subpattern) is ast.RestPat:
            _check_binding(fcx, inner, ERROR, None)
        elif type(inner) is not ast.RestPat:
            check_pattern(fcx, inner, ERROR)
    return thir.WildPat(pat.span, ERROR)


def _check_binding(fcx: FnCtxt, pat: ast.IdentPat, expected: Ty, mode: BindingMode) -> thir.Pat:
    by_ref = pat.is_mut if pat.by_ref else None if pat.is_mut else mode
    variable_ty = expected if by_ref is None else ref(expected, by_ref)
    is_mutable = pat.is_mut and not pat.by_ref
    binding = thir.BindingPat(pat.span, expected, pat.res, variable_ty, by_ref, is_mutable, None)
    first = fcx.bindings.setdefault(pat.res, binding)
    if first is not binding:
        demand_equal(fcx, first.variable_ty, variable_ty, pat.span)
    if pat.subpattern is not None and type(pat.subpattern) is not ast.RestPat:
        binding.subpattern = check_pattern(fcx, pat.subpattern, expected, mode)
    return binding


def _check_reference(fcx: FnCtxt, pat: ast.RefPat, expected: Ty) -> thir.Pat:
    ty = fcx.known(expected)
    if type(ty) is not Ref or ty.is_mutable != pat.is_mut:
        ty = ref(fcx.infcx.new_var(pat.pat.span), pat.is_mut)
        if fcx.is_erroneous(expected) or not demand_equal(fcx, expected, ty, pat.span):
            return _give_up(fcx, pat)
    return thir.DerefPat(pat.span, ty, check_pattern(fcx, pat.pat, ty.pointee))


# Constants.


def _check_string(fcx: FnCtxt, pat: ast.LitPat, expected: Ty) -> thir.Pat:
    value = fcx.check(pat.expr)
    ty = fcx.known(expected)
    is_bytes = type(value.ty) is Ref and type(value.ty.pointee) is Array
    if is_bytes and type(ty) is Ref and type(fcx.known(ty.pointee)) is Slice:
        value.ty = ref(Slice.make(None, (U8,)))
    demand_equal(fcx, expected, value.ty, pat.span)
    return thir.ConstPat(pat.span, value.ty, value)


def _check_constant(fcx: FnCtxt, expr: ast.Expr, expected: Ty) -> thir.Expr:
    """A literal, or a range's end."""
    if type(expr) is ast.PathExpr:
        path = resolve_value_path(fcx, expr.path)
        if path is None:
            return fcx.error_expr(expr.span)
        if path.definition.kind in _CONSTANTS:
            return _unascribed(value_of(fcx, path, expr.span))
        return fcx.error_expr(expr.span, errors.not_a_constant(path.definition, expr.span))
    literal = expr.operand if type(expr) is ast.UnaryExpr and expr.op == "-" else expr
    if type(literal) is not ast.LitExpr:
        is_reported = type(expr) is ast.ErrorExpr
        return fcx.error_expr(expr.span, None if is_reported else errors.not_a_literal(expr.span))
    return fcx.check(expr, expected if literal is expr and is_numeric(expected) else None)


def _unascribed(value: thir.Expr) -> thir.Expr:
    return value.operand if type(value) is thir.Ascribe else value


def _check_range(fcx: FnCtxt, pat: ast.RangePat, expected: Ty) -> thir.Pat:
    low, high = (
        _check_constant(fcx, end, expected) if end else None for end in (pat.start, pat.end)
    )
    ends = [end for end in (low, high) if end is not None]
    for end in ends:
        ty = fcx.known(end.ty)
        if fcx.is_erroneous(ty):
            return _give_up(fcx, pat)
        if not (is_numeric(ty) or ty is CHAR or is_type_var(ty)):
            return _give_up(fcx, pat, errors.range_of_non_numbers(fcx.show(ty), end.span))
    for end in ends:
        demand_equal(fcx, expected, end.ty, end.span)
    ty = fcx.structurally_resolve(expected, pat.span)
    if not (is_numeric(ty) or ty is CHAR or fcx.has_errors or fcx.is_erroneous(ty)):
        return _give_up(fcx, pat, errors.range_of_non_numbers(fcx.show(ty), pat.span))
    return thir.RangePat(pat.span, expected, low, high, pat.is_inclusive)


def _check_path(fcx: FnCtxt, pat: ast.PathPat, expected: Ty) -> thir.Pat:
    path = resolve_value_path(fcx, pat.path)
    if path is None:
        return _give_up(fcx, pat)
    definition = path.definition
    if definition.kind in _CONSTANTS:
        value = _unascribed(value_of(fcx, path, pat.span))
        demand_equal(fcx, expected, value.ty, pat.span)
        return thir.ConstPat(pat.span, value.ty, value)
    if definition.kind is DefKind.CONST_PARAM:
        return _give_up(fcx, pat, errors.not_a_constant(definition, pat.span))
    variant = _variant_of(definition)
    if variant is None or variant.shape != "unit":
        return _give_up(fcx, pat, errors.not_a_unit_variant(definition, pat.path))
    references, expected, _ = _peel_references(fcx, expected, None)
    ty, written = _constructed_type(path)
    demand_equal(fcx, expected, ty, pat.span)
    return _behind(references, _fields_pattern(pat.span, ty, written, variant, []))


# Structs, variants and tuples.


def _variant_of(definition: Def) -> VariantDef | None:
    return adt_def(definition).variant_of(definition) if definition.kind in _CONSTRUCTORS else None


def _constructed_type(path: ValuePath) -> tuple[Ty, Ty]:
    """For inference, and as it was written."""
    adt = type_of(path.definition).head
    return Adt.make(adt, path.args), Adt.make(adt, path.written_args or path.args)


def _fields_pattern(
    span: Span, ty: Ty, written: Ty, variant: VariantDef, fields: list[tuple[int, thir.Pat]]
) -> thir.Pat:
    is_enum = variant.definition.kind is DefKind.VARIANT
    annotation = written if written.flags & HAS_REGION else None
    return thir.FieldsPat(span, ty, variant.index if is_enum else None, fields, annotation)


def _positions(
    fcx: FnCtxt, elements: list[ast.Pat], count: int
) -> list[tuple[int, ast.Pat]] | None:
    """Pairs each element with the index that it matches, or `None` if they do not fit."""
    rests = [index for index, element in enumerate(elements) if type(element) is ast.RestPat]
    if not rests:
        return list(enumerate(elements)) if len(elements) == count else None
    for extra in rests[1:]:
        fcx.emit(errors.second_rest(elements[extra].span))
    written = [element for element in elements if type(element) is not ast.RestPat]
    skipped = count - len(written)
    if skipped < 0:
        return None
    return [(i if i < rests[0] else i + skipped, element) for i, element in enumerate(written)]


def _check_tuple(fcx: FnCtxt, pat: ast.TuplePat, expected: Ty, mode: BindingMode) -> thir.Pat:
    written = sum(type(element) is not ast.RestPat for element in pat.elements)
    if written != len(pat.elements):
        expected = fcx.structurally_resolve(expected, pat.span)
    ty = expected
    positions = _positions(fcx, pat.elements, len(ty.args)) if type(ty) is Tuple else None
    if positions is None:
        ty = tuple_of([fcx.infcx.new_var(pat.span) for _ in range(written)])
        if expected is ERROR or not demand_equal(fcx, expected, ty, pat.span):
            return _give_up(fcx, pat)
        positions = list(enumerate(pat.elements))
    fields = [(i, check_pattern(fcx, element, ty.args[i], mode)) for i, element in positions]
    return thir.FieldsPat(pat.span, ty, None, fields)


def _agrees(fcx: FnCtxt, expected: Ty, ty: Ty, span: Span) -> bool:
    """Equates a struct pattern's type with the value's, or gives up on its arguments."""
    if expected is not ERROR and demand_equal(fcx, expected, ty, span):
        return True
    fcx.abandon(ty)
    return False


def _check_tuple_struct(
    fcx: FnCtxt, pat: ast.TupleStructPat, expected: Ty, mode: BindingMode
) -> thir.Pat:
    path = resolve_value_path(fcx, pat.path)
    if path is None:
        return _give_up(fcx, pat)
    variant = _variant_of(path.definition)
    if variant is None or variant.shape != "tuple":
        return _give_up(fcx, pat, errors.not_a_tuple_variant(path.definition, pat))
    ty, written = _constructed_type(path)
    if not _agrees(fcx, expected, ty, pat.span):
        return _give_up(fcx, pat)
    positions = _positions(fcx, pat.elements, len(variant.fields))
    if positions is None:
        return _give_up(fcx, pat, errors.wrong_field_count(variant, pat))
    fields = []
    for index, element in positions:
        field = variant.fields[index]
        if not fcx.owner.can_see(field.visibility):
            fcx.emit(field_errors.private_in_literal(variant, field.name, element.span))
        field_ty = fcx.normalize(field.ty_with(fcx.resolve(ty).args), element.span)
        fields.append((index, check_pattern(fcx, element, field_ty, mode)))
    return _fields_pattern(pat.span, ty, written, variant, fields)


def _check_struct(fcx: FnCtxt, pat: ast.StructPat, expected: Ty, mode: BindingMode) -> thir.Pat:
    resolved = resolve_struct_path(fcx, pat.path)
    if resolved is None or not _agrees(fcx, expected, resolved[1], pat.span):
        return _give_up(fcx, pat)
    variant, ty, written_ty = resolved
    fields: dict[int, thir.Pat] = {}
    unknown = []
    for written in pat.fields:
        ident = written.ident
        field = variant.field_named(ident.name)
        if field is not None and field.index not in fields:
            if not fcx.owner.can_see(field.visibility):
                fcx.emit(field_errors.private_in_literal(variant, field.name, ident.span))
            field_ty = fcx.normalize(field.ty_with(fcx.resolve(ty).args), ident.span)
            fields[field.index] = check_pattern(fcx, written.pat, field_ty, mode)
            continue
        check_pattern(fcx, written.pat, ERROR)
        if field is None:
            unknown.append(ident)
        else:
            fcx.emit(errors.field_bound_twice(ident))
    if not pat.has_rest and may_gain_fields(fcx, variant):
        fcx.emit(errors.non_exhaustive_without_rest(variant, pat.span))
    missing = [field for field in variant.fields if field.index not in fields]
    for diagnostic in errors.field_set_errors(fcx, variant, pat, unknown, missing):
        fcx.emit(diagnostic)
    return _fields_pattern(pat.span, ty, written_ty, variant, list(fields.items()))


# Arrays and slices.


def _is_rest(pat: ast.Pat) -> bool:
    return type(pat.subpattern if type(pat) is ast.IdentPat else pat) is ast.RestPat


def _check_slice(fcx: FnCtxt, pat: ast.SlicePat, expected: Ty, mode: BindingMode) -> thir.Pat:
    rests = [index for index, element in enumerate(pat.elements) if _is_rest(element)]
    if len(rests) > 1:
        return _give_up(fcx, pat, errors.second_rest(pat.elements[rests[1]].span))
    fixed = len(pat.elements) - len(rests)
    if is_type_var(expected) and not rests:
        fcx.unify(expected, array_of(fcx.infcx.new_var(pat.span), Value.make(fixed)))
    ty = fcx.structurally_resolve(expected, pat.span)
    if fcx.is_erroneous(ty):
        return _give_up(fcx, pat)
    if not isinstance(ty, Array | Slice):
        return _give_up(fcx, pat, errors.not_a_slice(fcx.show(ty), pat.span))
    rest_ty = ty if type(ty) is Slice else _array_rest_type(fcx, pat, ty, fixed, bool(rests))

    def check_all(elements: Sequence[ast.Pat]) -> list[thir.Pat]:
        return [check_pattern(fcx, element, ty.element, mode) for element in elements]

    if not rests:
        return thir.SlicePat(pat.span, ty, check_all(pat.elements), None, [])
    prefix, middle = check_all(pat.elements[: rests[0]]), pat.elements[rests[0]]
    rest: thir.Pat = thir.WildPat(middle.span, rest_ty)
    if type(middle) is ast.IdentPat:
        rest = check_pattern(fcx, middle, rest_ty, mode)
    return thir.SlicePat(pat.span, ty, prefix, rest, check_all(pat.elements[rests[0] + 1 :]))


def _array_rest_type(fcx: FnCtxt, pat: ast.SlicePat, ty: Ty, fixed: int, has_rest: bool) -> Ty:
    element, length = ty.args[0], fcx.known(ty.args[1])
    if type(length) is not Value:
        if has_rest:
            fcx.emit(errors.unknown_array_length(pat.span))
        else:
            demand_equal(fcx, ty, array_of(element, Value.make(fixed)), pat.span)
        return ERROR
    if length.head < fixed or (length.head > fixed and not has_rest):
        fcx.emit(errors.wrong_array_length(fixed, has_rest, length.head, pat.span))
        return ERROR
    return array_of(element, Value.make(length.head - fixed))
