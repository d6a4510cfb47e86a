"""The MIR of each instance. What has no source is generated here, once for all its consumers.

A closure's own body is called as the function item `FnDef(closure, args)`, which only these
bodies name.
"""

from __future__ import annotations

from collections.abc import Callable

from oxidec.diagnostics.span import NO_SPAN
from oxidec.mir import body as mir
from oxidec.mir.body import Operand, Place
from oxidec.mir.drops import mir_elaborated
from oxidec.mir.instance.assembler import RESULT, Assembler, function_item, take
from oxidec.mir.instance.destructors import drop_in_place_body
from oxidec.mir.instance.model import BrokenItem, Instance
from oxidec.mir.layout import concrete_env, layout_of
from oxidec.typeck import ty as types
from oxidec.typeck.collect import adt_def
from oxidec.typeck.traits import is_copy
from oxidec.typeck.ty import Closure, FnDef

_generated: dict[Instance, mir.Body] = {}


def instance_body(instance: Instance) -> mir.Body:
    """Its types are read through `instance.monomorphize`."""
    if instance.kind == "item":
        body = mir_elaborated(instance.definition)
        if body.has_errors:
            raise BrokenItem(instance.definition)
        return body
    if instance not in _generated:
        _generated[instance] = _GENERATORS[instance.kind](instance)
    return _generated[instance]


def _start(instance: Instance) -> Assembler:
    signature = instance.signature()
    return Assembler(instance.definition, signature.inputs, signature.output)


def _own_item(instance: Instance) -> Operand:
    return function_item(FnDef.make(instance.definition, instance.args))


def _constructor(instance: Instance) -> mir.Body:
    code = _start(instance)
    variant = adt_def(instance.definition).variant_of(instance.definition).index
    fields = [take(argument) for argument in code.arguments]
    code.assign(RESULT, mir.Aggregate(code.body.type_of(RESULT), variant, fields))
    return code.finish()


def _callable_and_arguments(code: Assembler, callable_ty: types.Ty) -> tuple[Place, list[Operand]]:
    """Takes apart the `(self, args)` of an `Fn*` method."""
    receiver, packed = code.arguments
    if code.body.type_of(receiver) is not callable_ty:
        receiver = code.deref(receiver)
    fields = code.fields(packed, code.body.type_of(packed).args)
    return receiver, [take(field) for field in fields]


def _call_closure(code: Assembler, closure: Place, arguments: list[Operand]) -> None:
    ty = code.body.type_of(closure)
    assert isinstance(ty, Closure)
    if ty.kind is types.FN_ONCE:
        receiver = take(closure)
    else:
        receiver = code.borrow(closure, mutable=ty.kind is types.FN_MUT)
    body = function_item(FnDef.make(ty.definition, ty.parent_args))
    code.call(body, [receiver, *arguments], RESULT)
    if ty.kind is not types.FN_ONCE and not closure.projections:
        code.drop(closure)


def _closure_call(instance: Instance) -> mir.Body:
    code = _start(instance)
    _call_closure(code, *_callable_and_arguments(code, instance.args[0]))
    return code.finish()


def _closure_as_function(instance: Instance) -> mir.Body:
    ty = Closure.make(instance.definition, instance.args)
    code = Assembler(instance.definition, ty.signature.inputs, ty.signature.output)
    closure = code.temporary(ty, mir.Aggregate(ty, 0, []))
    _call_closure(code, closure, [take(argument) for argument in code.arguments])
    return code.finish()


def _fn_call(instance: Instance) -> mir.Body:
    code = _start(instance)
    ty = instance.args[0]
    function, arguments = _callable_and_arguments(code, ty)
    callee = function_item(ty) if isinstance(ty, FnDef) else mir.Copy(function, NO_SPAN)
    code.call(callee, arguments, RESULT)
    return code.finish()


def _reify(instance: Instance) -> mir.Body:
    code = _start(instance)
    code.call(_own_item(instance), [take(argument) for argument in code.arguments], RESULT)
    code.body.blocks[0].terminator.span = instance.definition.span
    return code.finish()


def _self_by_pointer(instance: Instance) -> mir.Body:
    """A vtable's form of a method that takes `self`, whose size the caller does not know."""
    signature = instance.signature()
    inputs = [types.raw_ptr(signature.inputs[0], True), *signature.inputs[1:]]
    code = Assembler(instance.definition, inputs, signature.output)
    receiver, *rest = code.arguments
    code.call(_own_item(instance), [take(p) for p in (code.deref(receiver), *rest)], RESULT)
    return code.finish()


def _clone(instance: Instance) -> mir.Body:
    code = _start(instance)
    ty = instance.args[0]
    source = code.deref(code.arguments[0])

    def clone_part(projection: mir.Projection) -> None:
        method = FnDef.make(instance.definition, (projection.ty, *instance.args[1:]))
        original = code.borrow(source.project(projection), mutable=False)
        code.call(function_item(method), [original], RESULT.project(projection))

    if is_copy(ty, concrete_env()):
        code.assign(RESULT, mir.Use(mir.Copy(source, NO_SPAN)))
    elif isinstance(ty, types.Array):
        with code.for_each_index(source) as index:
            clone_part(mir.Index(ty.element, index))
    else:
        for position, field in enumerate(layout_of(ty).fields):
            clone_part(mir.Field(field.ty, position))
    return code.finish()


_GENERATORS: dict[str, Callable[[Instance], mir.Body]] = {
    "constructor": _constructor,
    "closure_call": _closure_call,
    "closure_as_function": _closure_as_function,
    "fn_call": _fn_call,
    "reify": _reify,
    "self_by_pointer": _self_by_pointer,
    "clone": _clone,
    "drop": drop_in_place_body,
}
