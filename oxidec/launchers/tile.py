"""The launcher of a tile entry: a function of the entry's name that gives a lazy operation.

It takes each argument by value, and its operation yields them all back. So passing one tensor as
both output and input is a use after a move.
"""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.launchers.template import Template, named
from oxidec.parser import ast
from oxidec.resolve.defs import Def, DefKind
from oxidec.support.node import Node

_MOST_ALIASES = 16


class _Argument(Node):
    how: str
    """The method of `Call` that takes it."""
    given: str
    returned: str
    generic: str = ""
    element: ast.Type | None = None


def launcher(entry: Def) -> Iterator[ast.Item]:
    template, node = Template("cutile", "module", entry), entry.node
    arguments = [
        _argument(template, entry, f"__Argument{position}", param.ty)
        for position, param in enumerate(node.sig.params)
    ]
    mentioned = {named(argument.element)[0] for argument in arguments}
    generics = [
        f"r#{param.ident.name}: @DType"
        for param in node.generics.params
        if type(param) is ast.TypeParam and param.ident.name in mentioned
    ]
    generics += [argument.generic for argument in arguments if argument.generic]
    numbered = list(enumerate(arguments))
    parameters = "".join(f"argument_{n}: impl @IntoDeviceOp<{a.given}>, " for n, a in numbered)
    taken = "".join(f"call.{a.how}(argument_{n})?, " for n, a in numbered)
    output = f"({''.join(f'{argument.returned}, ' for argument in arguments)})"
    path, safety = entry.path.partition("::")[2], "unsafe" if node.sig.is_unsafe else ""
    yield template.item(
        f"pub {safety} fn r#{entry.name}<{', '.join(generics)}>({parameters})"
        f"-> @Launch<{output}, impl @FnOnce(&mut @Call) -> @Result<{output}, @DeviceError>> {{"
        f'@Launch::new("{path}", move |call: &mut @Call| @Ok(({taken}))) }}'
    )


def _argument(template: Template, entry: Def, name: str, written: ast.Type) -> _Argument:
    ty, element = _unaliased(entry, written)
    if type(ty) is ast.PtrType:
        pointer = f"@DevicePointer<{template.type(ty.ty)}>"
        return _Argument("pointer", pointer, pointer, element=ty.ty)
    if type(ty) is ast.RefType:
        element = _unaliased(entry, ty.ty)[1]
        how, trait = ("output", "KernelOutput") if ty.is_mut else ("input", "KernelInput")
        given = name
    elif named(ty)[0] == "MappedPartitionMut":
        how, trait, given = "mapped_output", "KernelOutput", f"@MappedLaunchPartition<{name}>"
    else:
        scalar = template.type(written)
        return _Argument("scalar", scalar, scalar, element=written)
    spelled = template.type(element) if element else f"{name}Element"
    generic = f"{name}: @{trait}<{spelled}>" + ("" if element else f", {spelled}: @DType")
    return _Argument(how, given, name, generic, element)


def _unaliased(entry: Def, ty: ast.Type) -> tuple[ast.Type, ast.Type | None]:
    """Looks through the module's own aliases. The first type argument comes second, unless an
    alias hides it; the runtime compares element types anyway."""
    element = next(iter(named(ty)[1]), None)
    for _ in range(_MOST_ALIASES):
        alias = entry.module.child(named(ty)[0], DefKind.TYPE_ALIAS)
        if alias is None or alias.node.ty is None:
            break
        ty = alias.node.ty
        element = None if alias.node.generics.params else next(iter(named(ty)[1]), None)
    return ty, element
