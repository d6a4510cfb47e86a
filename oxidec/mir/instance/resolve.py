"""Which instance a name stands for, once its generic arguments are known."""

from __future__ import annotations

from oxidec.mir.instance.model import BrokenItem, Instance, Kind
from oxidec.mir.layout import LayoutError, concrete_env
from oxidec.resolve.defs import Def, DefKind
from oxidec.typeck.traits import Resolution, needs_drop, resolve_associated_item
from oxidec.typeck.ty import HAS_ERROR, HAS_PARAM, Closure, FnDef, GenericArgs, Ty

_GENERATED: dict[str, Kind] = {
    "closure_call": "closure_call",
    "fn_call": "fn_call",
    "clone": "clone",
    "virtual": "virtual",
}
_resolved: dict[FnDef, Instance] = {}


def resolve_item(definition: Def, args: GenericArgs) -> Resolution:
    """Takes a trait's item to the one that implements it. Any other item stays as it is."""
    if any(arg.flags & HAS_ERROR for arg in args):
        raise BrokenItem(None)
    resolution = resolve_associated_item(definition, args, concrete_env())
    if resolution is not None:
        return resolution
    generic = next((arg for arg in args if arg.flags & HAS_PARAM), None)
    if generic is not None:
        raise LayoutError(generic, "generic")
    raise BrokenItem(None)


def resolve_instance(function: FnDef) -> Instance:
    """What a call of `function` runs."""
    instance = _resolved.get(function)
    if instance is None:
        instance = _resolved[function] = _resolve(function.definition, function.args)
    return instance


def _resolve(definition: Def, args: GenericArgs) -> Instance:
    if definition.kind in (DefKind.STRUCT, DefKind.VARIANT):
        return Instance.of(definition, args, "constructor")
    if definition.kind is DefKind.CLOSURE:
        return Instance.of(definition, args)
    if definition.lang == "drop_in_place":
        return Instance.of(definition, args, "drop")
    found = resolve_item(definition, args)
    if found.kind != "item":
        return Instance.of(definition, args, _GENERATED[found.kind])
    function = found.definition
    if function.node.body is not None:
        return Instance.of(function, found.args)
    if function.parent is not None and function.parent.kind is DefKind.TRAIT:
        raise BrokenItem(None)
    return Instance.of(function, found.args, "foreign")


def drop_glue(ty: Ty) -> Instance | None:
    """What drops a `ty` in place, given a pointer to it; `None` if that does nothing."""
    env = concrete_env()
    if not needs_drop(ty, env):
        return None
    return Instance.of(env.crate.lang("drop_in_place"), (ty,), "drop")


def reify(function: FnDef) -> Instance:
    """What a pointer to `function` points to: an ordinary function, with no hidden argument."""
    instance = resolve_instance(function)
    attribute = instance.definition.attribute
    is_special = instance.kind in ("foreign", "virtual") or instance.tracks_caller
    if is_special or attribute("intrinsic") or attribute("instruction"):
        return Instance.of(function.definition, function.args, "reify")
    return instance


def closure_as_function(closure: Closure) -> Instance:
    return Instance.of(closure.definition, closure.args, "closure_as_function")
