"""The body of `drop_in_place` for each type: its destructor, then its fields in order."""

from __future__ import annotations

from oxidec.diagnostics.span import NO_SPAN
from oxidec.mir import body as mir
from oxidec.mir.body import Place
from oxidec.mir.instance.assembler import RESULT, Assembler, function_item, take
from oxidec.mir.instance.model import Instance
from oxidec.mir.layout import concrete_env, layout_of
from oxidec.typeck import ty as types
from oxidec.typeck.collect import adt_def, associated_item, destructor_of
from oxidec.typeck.traits import needs_drop


def drop_in_place_body(instance: Instance) -> mir.Body:
    ty = instance.args[0]
    code = Assembler(instance.definition, [types.raw_ptr(ty, True)], types.UNIT)
    place = code.deref(code.arguments[0])
    if not needs_drop(ty, concrete_env()):
        return code.finish()
    if isinstance(ty, types.Dynamic):
        code.drop(place)
    elif isinstance(ty, (types.Array, types.Slice)):
        with code.for_each_index(place) as index:
            code.drop(place.project(mir.Index(ty.element, index)))
    elif isinstance(ty, types.Adt):
        _drop_adt(code, place, ty)
    else:
        _drop_fields(code, place, None)
    return code.finish()


def _drop_adt(code: Assembler, place: Place, ty: types.Adt) -> None:
    adt = adt_def(ty.definition)
    if ty.definition.lang == "owned_box":
        code.drop(place.project(mir.Deref(ty.args[0])))
    if destructor_of(ty.definition) is not None:
        method = associated_item(concrete_env().crate.lang("drop"), "drop")
        assert method is not None
        destructor = function_item(types.FnDef.make(method, (ty, types.ERASED)))
        code.call(destructor, [code.borrow(place, mutable=True)], RESULT)
    if adt.is_struct:
        _drop_fields(code, place, None)
    elif adt.is_enum:
        _drop_variant(code, place, adt.discriminant_type)


def _drop_variant(code: Assembler, place: Place, discriminant_type: types.Int) -> None:
    layout = layout_of(code.body.type_of(place))
    discriminant = code.temporary(discriminant_type, mir.Discriminant(place))
    cases: list[tuple[int, int]] = []
    after = code.new_block()
    code.terminate(mir.SwitchInt(NO_SPAN, take(discriminant), cases, after))
    for index, variant in enumerate(layout.variants or ()):
        if any(needs_drop(field.ty, concrete_env()) for field in variant.fields):
            code.block = code.new_block()
            cases.append((layout.discriminants[index], code.block))
            _drop_fields(code, place, index)
            code.terminate(mir.Goto(NO_SPAN, after))
    code.block = after


def _drop_fields(code: Assembler, place: Place, variant: int | None) -> None:
    layout = layout_of(code.body.type_of(place)).variant(variant)
    for field in code.fields(place, [field.ty for field in layout.fields], variant):
        ty = code.body.type_of(field)
        if not needs_drop(ty, concrete_env()):
            continue
        # A destructor gets a reference, which a field of a packed struct cannot give.
        code.drop(code.temporary(ty, mir.Use(take(field))) if layout.pack else field)
