"""How an instance of a kernel is spelled, and the name of its entry."""

from __future__ import annotations

from collections.abc import Sequence

from oxidec.resolve.defs import Crate, Def, DefKind
from oxidec.support.cache import digest
from oxidec.typeck import ty as types
from oxidec.typeck.collect import generics_of, type_of
from oxidec.typeck.printing import show
from oxidec.typeck.ty import Term


def symbol_name(name: str) -> str:
    """`name` in the letters that PTX allows."""
    return "".join(c if c.isascii() else f"_u{ord(c):x}_" for c in name)


def entry_name(kernel: Def, spelled: Sequence[str]) -> str:
    suffix = f"_TID_{digest([', '.join(spelled).encode()])}" if spelled else ""
    return symbol_name(kernel.name) + suffix


def spell_arguments(kernel: Def, args: Sequence[Term]) -> tuple[str, ...]:
    """Rust source, as at the root of the kernel's crate; but a closure or a type inside a function,
    which no path names, is told apart by a number. Lifetimes are left out."""
    return _arguments(kernel, args, kernel.crate)


def _arguments(definition: Def, args: Sequence[Term], home: Crate) -> tuple[str, ...]:
    spelled = []
    for param, arg in zip(generics_of(definition).params, args, strict=False):
        if param.kind == "type":
            spelled.append(_spell(arg, home))
        elif param.kind == "const" and param.definition is not None:
            spelled.append(_spell_constant(arg, type_of(param.definition)))
    return tuple(spelled)


def _spell_constant(value: Term, ty: Term) -> str:
    if ty is types.BOOL:
        return "true" if value.head else "false"
    if ty is types.CHAR:
        return f"'\\u{{{value.head:x}}}'"
    return f"{{ {show(value)} }}" if value.args else show(value)


def _spell(ty: Term, home: Crate) -> str:
    if type(ty) is types.Adt:
        return _applied(_path(ty.definition, home), _arguments(ty.definition, ty.args, home))
    parts = [_spell(arg, home) for arg in ty.args if not isinstance(arg, types.Region)]
    if type(ty) is types.Closure or type(ty) is types.FnDef:
        return _applied(_path(ty.definition, home), parts)
    if type(ty) is types.Array:
        return f"[{parts[0]}; {parts[1]}]"
    if type(ty) is types.Slice:
        return f"[{parts[0]}]"
    if type(ty) is types.Tuple:
        return f"({', '.join(parts)}{',' * (len(parts) == 1)})"
    if type(ty) is types.Ref:
        return f"&{'mut ' * ty.is_mutable}{parts[0]}"
    if type(ty) is types.RawPtr:
        return f"*{'mut' if ty.is_mutable else 'const'} {parts[0]}"
    return show(ty)


def _applied(path: str, arguments: Sequence[str]) -> str:
    return f"{path}<{', '.join(arguments)}>" if arguments else path


def _path(definition: Def, home: Crate) -> str:
    is_own = definition.crate is home
    path = definition.path.partition("::")[2] if is_own else definition.path
    _, *around = definition.ancestors()
    is_nameable = definition.name and all(outer.kind is DefKind.MODULE for outer in around)
    return path if is_nameable else f"{path}#{definition.index}"
