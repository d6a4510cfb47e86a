"""Terms as a user would write them. Resolve inference variables first."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from oxidec.resolve.defs import Def, DefKind
from oxidec.typeck import collect
from oxidec.typeck import ty as types
from oxidec.typeck.ty import BOOL, CHAR, UNIT, Region, Term, erase_regions, substitute

_FN_TRAITS = ("fn", "fn_mut", "fn_once")
_MAX_DEPTH = 12
"""Deeper parts are left out: a type can be exponentially longer than the code that makes it."""


def show(term: Term) -> str:
    return _Printer().term(term)


def show_qualified(ty: Term) -> str:
    """With the path of each type and trait, as `any::type_name` gives it."""
    return _QualifyingPrinter().term(ty)


def show_trait(trait_ref: Term) -> str:
    """The trait with its arguments but without `Self`, such as `Add<u8>`."""
    return _Printer().trait(trait_ref)


def show_path(definition: Def, args: Sequence[Term]) -> str:
    """An item with its arguments, such as `<T as Trait>::f::<u8>`."""
    return _Printer().path(definition, args)


def describe(ty: Term) -> str:
    """The kind of a type with its name, such as "struct `Point`"."""
    kind = ty.head.kind.value if type(ty) is types.Adt else _KINDS.get(type(ty), "type")
    if type(ty) is types.Infer and ty.head[0] in ("int", "float"):
        return "integer" if ty.head[0] == "int" else "floating-point number"
    if type(ty) is types.Ref and ty.is_mutable:
        kind = "mutable reference"
    return f"{'unit type' if ty is UNIT else kind} `{show(ty)}`"


_KINDS: dict[type, str] = {
    types.Param: "type parameter",
    types.Ref: "reference",
    types.RawPtr: "raw pointer",
    types.Slice: "slice",
    types.Array: "array",
    types.Tuple: "tuple",
    types.FnDef: "fn item",
    types.FnPtr: "fn pointer",
    types.Closure: "closure",
    types.Dynamic: "trait object",
    types.Projection: "associated type",
    types.Opaque: "opaque type",
}


def _is_anonymous(region: Term) -> bool:
    return region is not types.STATIC and _region(region) == "'_"


def _region(region: Term) -> str:
    if type(region) in (types.RegionParam, types.BoundRegion):
        return str(region.head[-1])
    return "'static" if region is types.STATIC else "'_"


class _Printer:
    def __init__(self) -> None:
        self._depth = 0

    def term(self, term: Term) -> str:
        if isinstance(term, Region):
            return _region(term)
        if self._depth > _MAX_DEPTH and term.args:
            return "..."
        self._depth += 1
        text = _PRINT[type(term)](self, term)
        self._depth -= 1
        return text

    def joined(self, terms: Sequence[Term]) -> str:
        return ", ".join([self.term(term) for term in terms])

    def own_args(self, definition: Def, args: Sequence[Term]) -> list[str]:
        """The definition's own arguments, less trailing ones that repeat their defaults."""
        own = collect.generics_of(definition).own[definition.kind is DefKind.TRAIT :]
        params = [p for p in own if p.index < len(args) and not (p.is_synthetic or p.is_late_bound)]
        while params and params[-1].has_default:
            default = substitute(collect.param_default(params[-1]), args)
            if erase_regions(default) is not erase_regions(args[params[-1].index]):
                break
            params.pop()
        return [self._arg(param, args[param.index]) for param in params]

    def _arg(self, param: collect.GenericParam, arg: Term) -> str:
        if type(arg) is types.Value and param.definition is not None and param.kind == "const":
            ty = collect.type_of(param.definition)
            if ty is BOOL or ty is CHAR:
                return repr(chr(arg.head)) if ty is CHAR else "true" if arg.head else "false"
        return self.term(arg)

    def applied(self, definition: Def, args: Sequence[Term], separator: str = "") -> str:
        shown = self.own_args(definition, args)
        name = self.name(definition)
        return f"{name}{separator}<{', '.join(shown)}>" if shown else name

    def name(self, definition: Def) -> str:
        return definition.name

    def trait(self, trait_ref: Term, equalities: Sequence[Term] = ()) -> str:
        trait, args = trait_ref.head, trait_ref.args
        if trait.lang in _FN_TRAITS and type(args[1]) is types.Tuple:
            outputs = [e.args[1] for e in equalities if e.args[0].args == args]
            return (
                f"{trait.name}({self.joined(args[1].args)}){self._result(*outputs[:1] or [UNIT])}"
            )
        above = collect.supertraits(trait_ref) if type(trait_ref) is types.TraitRef else []
        shown = self.own_args(trait, args) + [
            f"{equality.args[0].head.name} = {self.term(equality.args[1])}"
            for equality in equalities
            if any(ref.head is equality.args[0].head.parent for ref in above)
        ]
        return f"{self.name(trait)}<{', '.join(shown)}>" if shown else self.name(trait)

    def bounds(self, predicates: Sequence[Term]) -> str:
        equalities = [p for p in predicates if type(p) is types.ProjectionEq]
        traits = [p for p in predicates if type(p) is types.TraitRef and p.head.lang != "sized"]
        return " + ".join([self.trait(trait, equalities) for trait in traits]) or "Sized"

    def path(self, definition: Def, args: Sequence[Term]) -> str:
        parent = definition.parent
        if parent is not None and definition.kind is DefKind.VARIANT:
            return f"{self.applied(parent, args, '::')}::{definition.name}"
        name = self.applied(definition, args, "" if definition.kind is DefKind.ASSOC_TYPE else "::")
        if parent is None or parent.kind not in (DefKind.TRAIT, DefKind.IMPL):
            return name
        count = len(collect.generics_of(parent).params)
        outer = tuple(args[:count]) if len(args) >= count else collect.generics_of(parent).identity
        trait_ref: Term | None = types.TraitRef.make(parent, outer)
        if parent.kind is DefKind.IMPL:
            trait_ref = collect.impl_trait_ref(parent)
            trait_ref = trait_ref and substitute(trait_ref, outer)
        if trait_ref is not None:
            return f"<{self.term(trait_ref.args[0])} as {self.trait(trait_ref)}>::{name}"
        self_ty = substitute(collect.type_of(parent), outer)
        if type(self_ty) is types.Adt:
            return f"{self.applied(self_ty.head, self_ty.args, '::')}::{name}"
        return f"<{self.term(self_ty)}>::{name}"

    def _result(self, output: Term) -> str:
        return "" if output is UNIT else f" -> {self.term(output)}"

    def fn_ptr(self, term: types.FnPtr) -> str:
        abi = "" if term.head[1] == "Rust" else f'extern "{term.head[1]}" '
        unsafe = "unsafe " if term.is_unsafe else ""
        return f"{unsafe}{abi}fn({self.joined(term.inputs)}){self._result(term.output)}"

    def fn_def(self, term: types.FnDef) -> str:
        signature = substitute(collect.fn_sig(term.definition), term.args)
        return f"{self.fn_ptr(signature)} {{{self.path(term.definition, term.args)}}}"

    def reference(self, term: types.Ref) -> str:
        region = "" if _is_anonymous(term.region) else _region(term.region) + " "
        return f"&{region}{'mut ' if term.is_mutable else ''}{self.term(term.pointee)}"

    def alias(self, term: types.Item) -> str:
        if term.definition.kind is not DefKind.OPAQUE:
            return self.path(term.definition, term.args) if term.definition.name else "{constant}"
        bounds = [clause.predicate for clause in collect.item_bounds(term.definition)]
        return "impl " + self.bounds([substitute(bound, term.args) for bound in bounds])

    def const_expr(self, term: Term) -> str:
        operator, ty = term.head
        operands = [
            f"({self.term(arg)})" if type(arg) is types.ConstExpr else self.term(arg)
            for arg in term.args
        ]
        if operator == "[]":
            return f"{operands[0]}[{operands[1]}]"
        if operator == "len":
            return f"{operands[0]}.len()"
        if operator == "as":
            return f"{operands[0]} as {self.term(ty)}"
        if len(operands) == 1:
            return ("-" if operator == "neg" else "!") + operands[0]
        return f" {operator} ".join(operands)


class _QualifyingPrinter(_Printer):
    def name(self, definition: Def) -> str:
        is_type = definition.kind in (DefKind.STRUCT, DefKind.ENUM, DefKind.UNION, DefKind.TRAIT)
        return definition.path if is_type else definition.name


_VARIABLES = {"int": "{integer}", "float": "{float}"}

_PRINT: dict[type, Callable[[_Printer, Any], str]] = {
    types.Param: lambda p, t: t.name,
    types.Infer: lambda p, t: _VARIABLES.get(t.head[0], "_"),
    types.Error: lambda p, t: "{type error}",
    types.Primitive: lambda p, t: t.head,
    types.Int: lambda p, t: t.head[0],
    types.Float: lambda p, t: t.head[0],
    types.Adt: lambda p, t: p.applied(t.head, t.args),
    types.Ref: _Printer.reference,
    types.RawPtr: lambda p, t: f"*{'mut' if t.is_mutable else 'const'} {p.term(t.pointee)}",
    types.Slice: lambda p, t: f"[{p.term(t.element)}]",
    types.Array: lambda p, t: f"[{p.term(t.element)}; {p.term(t.length)}]",
    types.Tuple: lambda p, t: f"({p.joined(t.args)}{',' if len(t.args) == 1 else ''})",
    types.FnDef: _Printer.fn_def,
    types.FnPtr: _Printer.fn_ptr,
    types.Closure: lambda p, t: f"{{closure@{t.head.span!r}}}",
    types.Dynamic: lambda p, t: "dyn " + p.bounds(collect.dynamic_predicates(t)),
    types.Projection: _Printer.alias,
    types.Opaque: _Printer.alias,
    types.Unevaluated: _Printer.alias,
    types.ConstExpr: _Printer.const_expr,
    types.Value: lambda p, t: str(t.head),
    types.ValueArray: lambda p, t: f"[{p.joined(t.args)}]",
    types.TraitRef: lambda p, t: f"{p.term(t.self_ty)}: {p.trait(t)}",
    types.ProjectionEq: lambda p, t: f"{p.term(t.args[0])} == {p.term(t.args[1])}",
    types.Outlives: lambda p, t: f"{p.term(t.args[0])}: {p.term(t.args[1])}",
}
