"""A base for plain records that costs almost nothing to define.

`dataclass` compiles source for each class, which for our few hundred classes would take most
of the start-up budget. Here one `__init__` is compiled per field count and renamed per class.

Subclasses list annotated fields, with immutable defaults last, under
`from __future__ import annotations`. Nodes compare and hash by identity.
"""

from __future__ import annotations

from functools import cache
from types import CodeType, FunctionType
from typing import Any, ClassVar, dataclass_transform


@cache
def _init_template(count: int) -> CodeType:
    names = [f"f{position}" for position in range(count)]
    body = "".join(f"\n self.{name} = {name}" for name in names) or " pass"
    scope: dict[str, Any] = {}
    exec(f"def __init__(self, {', '.join(names)}):{body}", scope)
    code: CodeType = scope["__init__"].__code__
    return code


@dataclass_transform(eq_default=False)
class NodeMeta(type):
    def __new__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any]) -> NodeMeta:
        inherited: tuple[str, ...] = getattr(bases[0], "_fields", ()) if bases else ()
        defaults: dict[str, Any] = dict(getattr(bases[0], "_defaults", {})) if bases else {}
        annotations = namespace.get("__annotations__", {})
        own = tuple(f for f, kind in annotations.items() if not kind.startswith("ClassVar"))
        defaults.update((field, namespace.pop(field)) for field in own if field in namespace)
        fields = inherited + own
        trailing = fields[len(fields) - len(defaults) :]
        if set(trailing) != set(defaults):
            raise TypeError(f"{name}: fields with defaults must come last")
        if "__init__" not in namespace:
            code = _init_template(len(fields)).replace(
                co_names=fields, co_varnames=("self", *fields), co_qualname=f"{name}.__init__"
            )
            values = tuple(defaults[field] for field in trailing)
            namespace["__init__"] = FunctionType(code, {}, "__init__", values)
        namespace.update(__slots__=own, __match_args__=fields, _fields=fields, _defaults=defaults)
        return super().__new__(cls, name, bases, namespace)


class Node(metaclass=NodeMeta):
    _fields: ClassVar[tuple[str, ...]]

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles as a constructor call, so a cycle must pass through a list or a dict."""
        return type(self), tuple([getattr(self, field) for field in self._fields])

    def __repr__(self) -> str:
        shown = (f"{f}={getattr(self, f)!r}" for f in self._fields if f != "span")
        return f"{type(self).__name__}({', '.join(shown)})"
