"""The text of the bindings: typed signatures whose bodies are one call of the runtime.

No layout or contract is repeated here. Those stay in the bundle, which the bindings name by its
digest.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from oxidec.bindings.classes import Classes, indent
from oxidec.bindings.names import Scope, docstring, literal
from oxidec.bundle.archive import Bundle
from oxidec.bundle.manifest import Constant, Generic, Kernel, Manifest, Parameter
from oxidec.bundle.text import contract_text, signature_text

_LINE_LENGTH = 100
_MODULE_NAMES = ("load", "Module", "UnsafeModule", "unsafe", "annotations")
_BASE_ATTRIBUTES = ("_context", "_kernels", "_loader", "_set_constant")
_LAUNCH_PARAMETERS = ("stream", "launch", "config", "grid", "block", "shared_bytes")
_GRID = "grid: _rt.Extents | None = None"
_STREAM = "stream: _rt.Stream"


def render_bindings(bundle: Bundle, header: str) -> str:
    manifest = bundle.manifest
    scope = Scope((*_MODULE_NAMES, *_BASE_ATTRIBUTES))
    names = scope.names(kernel.name for kernel in manifest.kernels)
    classes = Classes(manifest, scope)
    kernels = [_KernelWriter(k, names[k.name], classes, scope) for k in manifest.kernels]
    setters = [m for constant in manifest.constants for m in _setters(constant, classes, scope)]
    sections = [
        *classes.definitions(),
        _unsafe_class(kernels),
        _module_class(kernels, setters),
        _function(
            "load",
            ["context: _rt.Context"],
            "Module",
            "Loads the kernels on the context's device.",
            ["return Module(context)"],
        ),
        *(kernel.short_form() for kernel in kernels if kernel.kernel.is_safe),
    ]
    body = "\n\n\n".join("\n".join(section) for section in sections)
    preamble = _preamble(manifest, bundle.digest, "_abc.Sequence[" in body)
    return "\n".join([header, *preamble, "", "", body, ""])


def _preamble(manifest: Manifest, digest: str, needs_abc: bool) -> list[str]:
    arguments = ["__file__", literal(f"{manifest.name}.oxb"), literal(digest)]
    return [
        *docstring(manifest.doc.strip() or f"The kernels of {manifest.build.root}."),
        "",
        "from __future__ import annotations",
        "",
        *(["import collections.abc as _abc", ""] if needs_abc else []),
        "import oxidec.runtime as _rt",
        "",
        *_wrap("_PROGRAM = _rt.Program(", arguments, ")", 0),
    ]


def _wrap(opening: str, items: Sequence[str], closing: str, depth: int) -> list[str]:
    """One line if it fits at that depth of indentation; else one item a line."""
    line = opening + ", ".join(items) + closing
    if len(line) + 4 * depth <= _LINE_LENGTH:
        return [line]
    return [opening, *indent(f"{item}," for item in items), closing]


def _function(
    name: str, parameters: Sequence[str], result: str, doc: str, body: list[str]
) -> list[str]:
    depth = int(parameters[0] == "self")
    head = _wrap(f"def {name}(", parameters, f") -> {result}:", depth)
    return [*head, *indent([*docstring(doc), *body])]


def _class(name: str, doc: str, methods: Iterable[list[str]]) -> list[str]:
    body = docstring(doc) + [line for method in methods for line in ("", *method)]
    return [f"class {name}(_rt.Kernels):", *indent(body)]


def _unsafe_class(kernels: list[_KernelWriter]) -> list[str]:
    doc = "Every kernel, for callers who vouch for the launch and for any raw pointers."
    return _class("UnsafeModule", doc, (kernel.unsafe_method() for kernel in kernels))


def _module_class(kernels: list[_KernelWriter], setters: list[list[str]]) -> list[str]:
    body = ["super().__init__(_PROGRAM, context)", "self.unsafe = UnsafeModule(_PROGRAM, context)"]
    methods = [_function("__init__", ["self", "context: _rt.Context"], "None", "", body)]
    for writer in kernels:
        if writer.kernel.contract:
            methods.append(writer.prepare_method())
        if writer.kernel.is_safe:
            methods.append(writer.checked_method())
    return _class("Module", "The kernels on one device, from `load`.", methods + setters)


def _setters(constant: Constant, classes: Classes, scope: Scope) -> list[list[str]]:
    name, symbol = f"set_{constant.name.lower()}", literal(constant.symbol)
    value = f"value: {classes.annotation(constant.layout)}"
    in_order = f"Sets `{constant.name}` for the stream's later launches.\n\n{constant.doc}"
    return [
        _function(
            scope.name(name),
            ["self", _STREAM, value],
            "None",
            in_order,
            [f"self._set_constant({symbol}, stream, value)"],
        ),
        _function(
            scope.name(f"{name}_blocking"),
            ["self", value],
            "None",
            f"Waits for all streams, then sets `{constant.name}`.",
            [f"self._set_constant({symbol}, None, value)"],
        ),
    ]


class _KernelWriter:
    def __init__(self, kernel: Kernel, name: str, classes: Classes, module_scope: Scope) -> None:
        self.kernel, self._name, self._classes = kernel, name, classes
        self._is_tile = kernel.kind == "tile"
        self._prepare = module_scope.name(f"prepare_{kernel.name}")
        self._loaded = f"self._kernels[{literal(kernel.name)}]"
        scope = Scope(_LAUNCH_PARAMETERS)
        # A parameter may be a pattern, such as `_`, so names can repeat.
        names = [scope.name(parameter.name) for parameter in kernel.parameters]
        generics = {scope.name(generic.name): generic for generic in kernel.generics}
        self._parameters = [
            f"{name}: {self._annotation(parameter)}"
            for name, parameter in zip(names, kernel.parameters, strict=True)
        ]
        self._values = f"({', '.join(names)}{',' * (len(names) == 1)})"
        self._generics = [f"{n}: {_generic_annotation(g)} = None" for n, g in generics.items()]
        pairs = ", ".join(f"{literal(generic.name)}: {name}" for name, generic in generics.items())
        self._keywords = [f"{{{pairs}}}"] if generics else []

    def _annotation(self, parameter: Parameter) -> str:
        if parameter.kind == "value":
            return self._classes.annotation(parameter.layout)
        if parameter.kind == "pointer":
            return "_rt.Array | int | None"
        if parameter.kind == "tensor":
            return "_rt.Partition | _rt.Array" if parameter.is_partition else "_rt.Array"
        return "_rt.Array | _rt.RowWidth" if parameter.has_row_width else "_rt.Array"

    def _doc(self) -> str:
        return f"{self.kernel.doc.strip()}\n\n`{signature_text(self.kernel)}`"

    def _method(
        self, name: str, leading: list[str], result: str, doc: str, body: list[str]
    ) -> list[str]:
        named = [_GRID, *self._generics] if self._is_tile else self._generics
        keywords = ["*", *named] if named else []
        return _function(name, ["self", *leading, *keywords], result, doc, body)

    def _launch_method(self, launch: str, method: str) -> list[str]:
        if self._is_tile:
            arguments = ["stream", self._values, "grid", *self._keywords]
            body = _wrap(f"{self._loaded}.launch_tiles(", arguments, ")", 2)
            return self._method(self._name, [_STREAM, *self._parameters], "None", self._doc(), body)
        arguments = ["stream", "launch", self._values, *self._keywords]
        body = _wrap(f"{self._loaded}.{method}(", arguments, ")", 2)
        leading = [_STREAM, f"launch: {launch}", *self._parameters]
        return self._method(self._name, leading, "None", self._doc(), body)

    def checked_method(self) -> list[str]:
        return self._launch_method("_rt.PreparedLaunch", "launch")

    def unsafe_method(self) -> list[str]:
        return self._launch_method("_rt.PreparedLaunch | _rt.LaunchConfig", "launch_unsafe")

    def prepare_method(self) -> list[str]:
        contract = self.kernel.contract
        assert contract is not None
        doc = f"Checks a launch of `{self.kernel.name}`.\n\n`{contract_text(contract)}`"
        body = _wrap(f"return {self._loaded}.prepare(", ["config", *self._keywords], ")", 2)
        leading = [f"config: _rt.LaunchConfig{contract.domain}D"]
        return self._method(self._prepare, leading, "_rt.PreparedLaunch", doc, body)

    def short_form(self) -> list[str]:
        shape = [_GRID, "block: _rt.Extents | None = None", "shared_bytes: int | None = None"]
        passed = ["grid", "block", "shared_bytes"]
        if self._is_tile:
            shape, passed = [_GRID], ["grid", "None", "None"]
        parameters = [*self._parameters, "*", *shape, *self._generics]
        arguments = [literal(self.kernel.name), self._values, *passed]
        body = _wrap("_PROGRAM.launch(", [*arguments, *self._keywords], ")", 1)
        return _function(self._name, parameters, "None", self._doc(), body)


def _generic_annotation(generic: Generic) -> str:
    if generic.kind == "type":
        return "object"
    if generic.const_type.startswith("["):
        return "_abc.Sequence[int] | None"
    return {"bool": "bool", "char": "str"}.get(generic.const_type, "int") + " | None"
