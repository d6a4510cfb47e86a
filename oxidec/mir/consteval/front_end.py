"""What checking asks of the evaluator before there are instances. Errors are emitted here."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from oxidec.mir import body as mir
from oxidec.mir.consteval.constants import evaluate_item
from oxidec.mir.consteval.errors import ConstError, transmute_size_mismatch
from oxidec.mir.consteval.memory import NOWHERE, Allocation, Pointer
from oxidec.mir.consteval.values import is_number, is_pointer, load, read_variant, unsized_tail
from oxidec.mir.drops import mir_elaborated
from oxidec.mir.instance import BrokenItem, Instance
from oxidec.mir.instance.usage import usage_of
from oxidec.mir.layout import Layout, LayoutError, layout_of
from oxidec.resolve.defs import Def, DefKind
from oxidec.typeck import ty as types
from oxidec.typeck.collect import adt_def, generics_of, type_of
from oxidec.typeck.printing import show
from oxidec.typeck.traits import (
    ParamEnv,
    field_type,
    normalize,
    param_env,
    resolve_associated_item,
    struct_tail,
)
from oxidec.typeck.ty import ERROR, HAS_INFER, HAS_PARAM, GenericArgs, Term, Ty

ValueTree = Any


def eval_const(definition: Def, args: GenericArgs) -> Term | None:
    """A constant's value as a term: `ERROR` once reported, `None` while it is too generic."""

    def as_term(memory: Allocation) -> Term:
        ty = Instance.of(definition, args).monomorphize(type_of(definition))
        return _term(Pointer(memory, 0), layout_of(ty))

    args = tuple([types.erase_regions(arg) for arg in args])
    if any(arg.flags & HAS_INFER for arg in args):
        return None
    term: Term | None = _with_value(definition, args, as_term)
    return term


def value_tree(definition: Def, args: GenericArgs, ty: Ty, env: ParamEnv) -> ValueTree:
    """A constant taken apart, for a pattern: `ERROR` once reported, `None` if it is too generic.

    A tree is an `int` for a scalar, `bytes` for a `str`, what it refers to for a reference, and
    otherwise the variant's index with a list of the fields or elements.
    """
    found = resolve_associated_item(definition, args, env)
    if found is None or ty.flags & HAS_PARAM:
        return None
    return _with_value(
        found.definition, found.args, lambda memory: _tree(Pointer(memory, 0), layout_of(ty))
    )


def check_const(definition: Def) -> None:
    """Evaluates a free constant or a static, and checks the sizes of any body's transmutes.

    As in rustc, associated and inline constants wait until code that names them is instantiated.
    """
    body = mir_elaborated(definition)
    if body.has_errors:
        return
    is_item = definition.kind in (DefKind.CONST, DefKind.STATIC, DefKind.ANON_CONST)
    generics = generics_of(definition)
    if is_item and not generics.requires_monomorphization:
        erased = tuple([types.ERASED for _ in generics.params])
        _with_value(definition, erased, id)
    _check_transmutes(definition, usage_of(body).functions)


def _with_value(definition: Def, args: GenericArgs, use: Callable[[Allocation], Any]) -> Any:
    try:
        return use(evaluate_item(definition, args))
    except ConstError as failure:
        _user_of(definition, args).crate.sink.emit(failure.diagnostic)
    except LayoutError as failure:
        if failure.reason == "generic":
            return None
    except BrokenItem:
        pass
    return ERROR


def _user_of(definition: Def, args: GenericArgs) -> Def:
    """The first definition involved that is not the library's, if there is one."""
    named = [t.definition for arg in args for t in arg.walk() if isinstance(t, types.Item)]
    return next((d for d in (definition, *named) if not d.crate.is_library), definition)


def _term(place: Pointer, layout: Layout) -> Term:
    if layout.element is not None:
        elements = [place.moved(i * layout.element.size) for i in range(layout.count)]
        return types.ValueArray.make(None, tuple([_term(e, layout.element) for e in elements]))
    if layout.variants is not None:
        return types.Value.make(read_variant(layout, place.target, place.offset))
    return types.Value.make(load(place, layout.ty)) if is_number(layout.ty) else ERROR


def _tree(place: Pointer, layout: Layout) -> ValueTree:
    ty = layout.ty
    if is_number(ty):
        return load(place, ty)
    if is_pointer(ty):
        pointer = load(place, ty)
        if isinstance(ty, types.Ref):
            return _tree(pointer, layout_of(ty.pointee))
        return pointer.offset if pointer.target is NOWHERE else 0
    if ty is types.STR:
        return bytes(place.target.read_bytes(place.offset, place.length))
    if layout.element is not None:
        element, count = layout.element, layout.count if layout.is_sized else place.length
        return 0, [_tree(place.moved(index * element.size), element) for index in range(count)]
    if layout.is_union:
        return 0, []
    variant = read_variant(layout, place.target, place.offset)
    shape = layout.variant(variant)
    return variant, [
        _tree(place.moved(offset) if field.is_sized else unsized_tail(shape, place), field)
        for field, offset in zip(shape.fields, shape.offsets, strict=True)
    ]


def _check_transmutes(definition: Def, functions: Iterable[mir.ZeroSized]) -> None:
    for function in functions:
        ty = function.ty
        if not isinstance(ty, types.FnDef) or ty.definition.name != "transmute":
            continue
        if ty.definition.attribute("intrinsic") is None:
            continue
        env = param_env(definition).with_reveal_all()
        source, target = (normalize(arg, env) for arg in ty.args[-2:])
        sizes = _size_of(source, env), _size_of(target, env)
        if source is not target and ERROR not in sizes and sizes[0] != sizes[1]:
            shown = _describe_size(source, sizes[0]), _describe_size(target, sizes[1])
            definition.crate.sink.emit(transmute_size_mismatch(function.span, *shown))


def _size_of(ty: Ty, env: ParamEnv) -> int | Term:
    """A number; or else a term, on which the size depends in a way that is the same for all."""
    try:
        return layout_of(ty, env).size
    except LayoutError as failure:
        if failure.reason == "broken":
            return ERROR
    pointee = _wrapped_pointee(ty, env)
    return types.raw_ptr(struct_tail(pointee, env)) if pointee else types.tuple_of([ty])


def _wrapped_pointee(ty: Ty, env: ParamEnv) -> Ty | None:
    """What `ty` points to, if it is no more than a pointer."""
    if isinstance(ty, types.Pointer):
        return ty.pointee
    if not isinstance(ty, types.Adt):
        return None
    adt = adt_def(ty.definition)
    fields = [field_type(field, ty.args, env) for field in adt.all_fields()]
    solid = [field for field in fields if _size_of(field, env) != 0]
    if len(solid) != 1 or (adt.is_enum and isinstance(solid[0], types.RawPtr)):
        return None
    return _wrapped_pointee(solid[0], env)


def _describe_size(ty: Ty, size: int | Term) -> str:
    shown = f"{8 * size} bits" if isinstance(size, int) else "its size is not fixed"
    return f"`{show(ty)}` ({shown})"
