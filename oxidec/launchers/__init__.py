"""The host code that `#[cuda_module]`, `#[kernel]` and `#[cutile::module]` generate.

Only the names are known at first. The items behind them are written when a path asks for one, so
a file without host code pays nothing. They are ordinary Rust, checked by the ordinary rules, and
like upstream's macros they go by how a parameter's type is spelled; the runtime compares each
launch with the compiled kernel.
"""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module

from oxidec.parser import ast
from oxidec.resolve.context import CrateContext
from oxidec.resolve.deferred import Deferred
from oxidec.resolve.defs import Def, DefKind
from oxidec.resolve.scopes import TYPES, VALUES, Binding, Outside

_LOADERS = ("load", "load_named", "load_async", "load_async_named", "from_module")
_OLDER_LAUNCHERS = ("apply", "async", "op", "sync")
_OLDER = Binding(Outside("the launchers of older versions of cutile"))
_SYNTAX_TREE = Binding(Outside("the syntax tree of a tile module"))


def generated_by(cx: CrateContext, definition: Def) -> Iterator[Deferred]:
    def deferred(writer: str, names: list[tuple[int, str]], *, is_inside: bool = False) -> Deferred:
        def write() -> list[ast.Item]:
            module, function = writer.split(".")
            return list(getattr(import_module(f"{__name__}.{module}"), function)(definition))

        return Deferred(definition, is_inside, names, write)

    name = definition.name
    if definition.kind is DefKind.FN and definition.node.attrs:
        if definition.attribute("kernel"):
            names = [(TYPES, f"__{name}_CudaKernel"), (VALUES, f"{name}_ptx_name")]
            yield deferred("simt.marker", names if definition.node.generics.params else names[:1])
        elif definition.is_tile_entry:
            scope = cx.sites[definition].scope
            scope.items[VALUES].pop(name, None)
            for older in (f"{name}_{suffix}" for suffix in _OLDER_LAUNCHERS):
                if not cx.names.member(scope, older, VALUES):
                    scope.items[VALUES][older] = scope.memo[VALUES][older] = _OLDER
            yield deferred("tile.launcher", [(VALUES, name)])
    elif definition.kind is DefKind.MODULE and definition.attribute("module"):
        definition.scope.items[VALUES].setdefault("__module_ast_self", _SYNTAX_TREE)
    elif definition.kind is DefKind.MODULE and _is_in_cuda_module(definition):
        names = [(TYPES, "LoadedModule")]
        if definition.attribute("cuda_module"):
            names += [(VALUES, each) for each in _LOADERS if not definition.child(each)]
        yield deferred("simt.loaded_module", names, is_inside=True)


def _is_in_cuda_module(module: Def) -> bool:
    return any(outer.attribute("cuda_module") for outer in module.ancestors())
