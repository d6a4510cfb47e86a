"""A kernel as generated code sees it: its names, and how its parameters are spelled."""

from __future__ import annotations

from typing import Literal

from oxidec.launchers.template import Template, named
from oxidec.parser import ast
from oxidec.resolve.defs import Def

Passing = Literal["input", "output", "rows", "value"]
"""`rows` is an output with a run-time row width."""

_RUN_TIME_WIDTHS = ("Runtime2DIndex", "RuntimeRowMajorTiles")


class KernelText:
    """The text by which generated code names one kernel."""

    def __init__(self, definition: Def) -> None:
        self.name, self.node = definition.name, definition.node
        self.params = [p for p in self.node.generics.params if type(p) is not ast.LifetimeParam]
        self.arguments = ", ".join(f"r#{param.ident.name}" for param in self.params)
        self.marker = f"self::__{self.name}_CudaKernel<{self.arguments}>"
        self.entry = f"@entry_name(&self::r#{self.name}::<{self.arguments}>)"
        self.type_params = [p.ident.name for p in self.params if type(p) is ast.TypeParam]
        self.contract = definition.attribute("launch_contract")
        self.safety = "unsafe" if self.node.sig.is_unsafe else ""

    def parameters(self, template: Template) -> list[tuple[str, Passing, str]]:
        """The name of each, how it is passed, and the type of its value or of its elements."""
        passed = (_passing(param.ty) for param in self.node.sig.params)
        return [(f"argument_{n}", how, template.type(ty)) for n, (how, ty) in enumerate(passed)]

    @property
    def config(self) -> str:
        stated = self.contract and self.contract.meta().find("domain")
        domain = stated.value.value if stated and stated.value else None
        return f"@LaunchConfig{domain if domain in (2, 3) else 1}D"


def _passing(ty: ast.Type) -> tuple[Passing, ast.Type]:
    if type(ty) is ast.RefType and type(ty.ty) is ast.SliceType:
        return "output" if ty.is_mut else "input", ty.ty.element
    head, arguments = named(ty)
    if head == "DisjointSlice" and arguments:
        return "rows" if named(arguments[-1])[0] in _RUN_TIME_WIDTHS else "output", arguments[0]
    return "value", arguments[0] if head == "Uniform" and arguments else ty
