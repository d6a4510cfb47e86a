"""The rules for structs, enums and unions."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.resolve.defs import Def
from oxidec.typeck.collect import (
    BIVARIANT,
    AdtDef,
    FieldDef,
    adt_def,
    generics_of,
    predicates_of,
    variances_of,
)
from oxidec.typeck.items.impls import constrained_params
from oxidec.typeck.items.reprs import repr_errors
from oxidec.typeck.items.well_formed import ItemChecker
from oxidec.typeck.query import QueryCycle, query
from oxidec.typeck.traits import ParamEnv, is_copy, needs_drop, normalize
from oxidec.typeck.ty import HAS_ERROR, Adt, Array, Param, Ref, Term, Tuple, Ty, tuple_of


def check_adt(checker: ItemChecker) -> None:
    definition = checker.definition
    adt = adt_def(definition)
    has_errors = tuple_of([field.ty for field in adt.all_fields()]).flags & HAS_ERROR
    recursive = recursive_fields(definition)
    diagnostics = [*_duplicate_fields(adt), *_infinite_size(definition, recursive)]
    if not has_errors:
        diagnostics += _unused_params(adt)
    if adt.is_enum:
        diagnostics += _discriminant_errors(adt)
    if not recursive:
        diagnostics += repr_errors(adt, checker.env)
        diagnostics += _union_errors(adt, checker.env) if adt.is_union else ()
        _require_sized_fields(checker, adt)
    for diagnostic in diagnostics:
        checker.emit(diagnostic)


def _require_sized_fields(checker: ItemChecker, adt: AdtDef) -> None:
    fields = adt.all_fields()
    note = (
        f"no field of {'an enum' if adt.is_enum else 'a union'} may have a dynamically sized type"
    )
    if adt.is_struct and fields and not (adt.repr.pack and needs_drop(fields[-1].ty, checker.env)):
        fields = fields[:-1]
    if adt.is_struct:
        note = "only the last field of a struct may have a dynamically sized type"
    for field in fields:
        checker.require_trait("sized", field.ty, field.node.ty.span, note)


def _duplicate_fields(adt: AdtDef) -> Iterator[Diagnostic]:
    for variant in adt.variants:
        for field in variant.fields:
            first = variant.field_named(field.name)
            if first is not None and first is not field:
                message = f"field `{field.name}` is already declared"
                diagnostic = error("E0124", message, field.span, "field already declared")
                yield diagnostic.label(first.span, f"`{field.name}` first declared here")


def _held_inline(ty: Ty) -> Iterator[Term]:
    """The types and parameters whose values lie inside a `ty`, not counting other types' fields."""
    yield ty
    parts: tuple[Term, ...] = ()
    if type(ty) is Tuple or type(ty) is Array:
        parts = ty.args
    elif type(ty) is Adt and ty.args:
        with suppress(QueryCycle):
            parts = tuple(ty.args[index] for index in _inline_params(ty.definition))
    for part in parts:
        yield from _held_inline(part)


@query
def _inline_params(definition: Def) -> list[int]:
    held = (part for field in adt_def(definition).all_fields() for part in _held_inline(field.ty))
    return sorted({part.index for part in held if type(part) is Param})


def _inline_adts(field: FieldDef) -> list[Def]:
    """A library's type can hold one of the user's only through its parameters."""
    adts = [part.definition for part in _held_inline(field.ty) if type(part) is Adt]
    return [adt for adt in adts if adt.crate is field.owner.crate]


@query
def _contained_adts(definition: Def) -> dict[Def, None]:
    found: dict[Def, None] = {}
    pending = [definition]
    while pending:
        for field in adt_def(pending.pop()).all_fields():
            fresh = [adt for adt in _inline_adts(field) if adt not in found]
            found.update(dict.fromkeys(fresh))
            pending += fresh
    return found


@query
def _is_finite(definition: Def) -> bool:
    """Whether no cycle can be reached from here: the usual case, decided in linear time."""
    try:
        fields = adt_def(definition).all_fields()
        return all(_is_finite(adt) for field in fields for adt in _inline_adts(field))
    except QueryCycle:
        return False


def recursive_fields(definition: Def) -> list[FieldDef]:
    """The fields through which a type contains itself."""
    if _is_finite(definition) or definition not in _contained_adts(definition):
        return []
    return [
        field
        for field in adt_def(definition).all_fields()
        if any(definition in _contained_adts(adt) for adt in _inline_adts(field))
    ]


def _infinite_size(definition: Def, fields: list[FieldDef]) -> Iterator[Diagnostic]:
    if not fields:
        return
    cycle = [adt for adt in _contained_adts(definition) if definition in _contained_adts(adt)]
    cycle.sort(key=lambda adt: adt.index)
    if cycle[0] is not definition:
        return
    names = " and ".join(f"`{adt.name}`" for adt in cycle)
    subject = f"type {names} has" if len(cycle) == 1 else f"types {names} have"
    diagnostic = error("E0072", f"recursive {subject} infinite size", definition.span)
    for adt in cycle[1:]:
        diagnostic.label(adt.span, primary=True)
    for adt in cycle:
        diagnostic.label(recursive_fields(adt)[0].node.ty.span, "recursive without indirection")
    yield diagnostic.help("insert some indirection, such as a reference, to break the cycle")


def _unused_params(adt: AdtDef) -> Iterator[Diagnostic]:
    definition = adt.definition
    params = generics_of(definition).params
    variances = variances_of(definition)
    used = {param.term for param in params if variances[param.index] != BIVARIANT}
    used = constrained_params(used, [clause.predicate for clause in predicates_of(definition)])
    for param in params:
        if param.term in used:
            continue
        mentions = [field for field in adt.all_fields() if param.term in field.ty.walk()]
        is_recursive = any(part.head is definition for f in mentions for part in f.ty.walk())
        if is_recursive and param.kind == "type":
            message = f"parameter `{param.name}` is only used recursively"
            yield error(None, message, mentions[0].node.ty.span)
            continue
        message = f"{param.kind} parameter `{param.name}` is never used"
        diagnostic = error("E0392", message, param.span, f"unused {param.kind} parameter")
        yield diagnostic.help("remove it, use it in a field, or add a `PhantomData` marker")


def _discriminant_errors(adt: AdtDef) -> Iterator[Diagnostic]:
    definition = adt.definition
    explicit = [v for v in adt.variants if v.definition.node.discriminant is not None]
    with_data = [variant for variant in adt.variants if variant.shape != "unit"]
    if adt.repr.int is None and explicit and with_data:
        message = (
            "an enum with explicit discriminants and non-unit variants needs `#[repr(inttype)]`"
        )
        yield error("E0732", message, definition.span)
    sink = definition.crate.sink
    errors_before = sink.error_count
    by_value: dict[int, list[Def]] = {}
    for variant, value in zip(adt.variants, adt.discriminants(), strict=True):
        by_value.setdefault(value, []).append(variant.definition)
    for value, variants in by_value.items():
        if len(variants) > 1 and sink.error_count == errors_before:
            message = f"discriminant value `{value}` assigned more than once"
            diagnostic = error("E0081", message, definition.span)
            for each in variants:
                diagnostic.label((each.node.discriminant or each).span, f"`{value}` assigned here")
            yield diagnostic


def _union_errors(adt: AdtDef, env: ParamEnv) -> Iterator[Diagnostic]:
    for field in adt.all_fields():
        if not _may_be_in_union(normalize(field.ty, env), env):
            message = "a union's field must implement `Copy` or be wrapped in `ManuallyDrop`"
            yield error("E0740", message, field.span)


def _may_be_in_union(ty: Ty, env: ParamEnv) -> bool:
    if type(ty) is Tuple:
        return all(_may_be_in_union(element, env) for element in ty.args)
    if type(ty) is Array:
        return _may_be_in_union(ty.element, env)
    is_wrapped = type(ty) is Adt and ty.definition.lang == "manually_drop"
    return is_wrapped or type(ty) is Ref or is_copy(ty, env)
