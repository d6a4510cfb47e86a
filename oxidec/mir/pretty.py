"""MIR as text, close to rustc's, for `--emit mir` and for tests."""

from __future__ import annotations

import struct
from collections.abc import Iterable

from oxidec.mir import body as mir
from oxidec.mir.types import is_union
from oxidec.resolve.defs import DefKind
from oxidec.typeck.collect import adt_def
from oxidec.typeck.printing import show, show_path
from oxidec.typeck.ty import BOOL, CHAR, Adt, Array, Float, FnDef, Ref, Tuple, Ty

_BORROWS = {
    "shared": "&",
    "mutable": "&mut ",
    "two_phase": "&two_phase mut ",
    "unique": "&unique ",
    "fake": "&fake ",
}
_FLOAT_FORMATS = {16: "<e", 32: "<f", 64: "<d"}


def show_body(body: mir.Body) -> str:
    """The body, and then its promoted constants."""
    definition = body.definition
    name = definition.path
    if definition.kind is DefKind.CLOSURE:
        name += "::{closure}"
    is_function = definition.kind in (DefKind.FN, DefKind.ASSOC_FN, DefKind.CLOSURE)
    parts = [_Printer(body).body(f"fn {name}" if is_function else f"const {name}", is_function)]
    for index, promoted in enumerate(body.promoted):
        parts.append(_Printer(promoted).body(f"const {name}::promoted[{index}]", False))
    return "\n".join(parts)


class _Printer:
    def __init__(self, body: mir.Body) -> None:
        self._body = body

    def body(self, title: str, is_function: bool) -> str:
        body = self._body
        declared = [f"_{index}: {show(local.ty)}" for index, local in enumerate(body.locals)]
        result = show(body.locals[mir.RETURN_LOCAL].ty)
        arguments = ", ".join(declared[1 : body.arg_count + 1])
        lines = [
            f"{title}({arguments}) -> {result} {{" if is_function else f"{title}: {result} = {{"
        ]
        for index, local in enumerate(body.locals):
            notes = filter(None, [local.variable and local.variable.name, local.role])
            comment = "".join(f"  // {note}" for note in notes)
            if index > body.arg_count:
                lines.append(f"    let {declared[index]};{comment}")
            elif comment:
                lines.append(f"    arg _{index};{comment}")
        for index, block in enumerate(body.blocks):
            lines += ["", f"    bb{index}: {{"]
            lines += [f"        {self._statement(each)};" for each in block.statements]
            lines += [f"        {self._terminator(block.terminator)};", "    }"]
        return "\n".join([*lines, "}", ""])

    def _statement(self, statement: mir.Statement) -> str:
        match statement:
            case mir.Assign(place=place, value=value):
                return f"{self._place(place)} = {self._rvalue(value)}"
            case mir.StorageLive(local=local) | mir.StorageDead(local=local):
                return f"{type(statement).__name__}(_{local})"
            case mir.FakeRead(cause=cause, place=place):
                return f"FakeRead({cause}, {self._place(place)})"
            case mir.AscribeType(place=place, annotation=annotation, is_invariant=is_invariant):
                relation = "==" if is_invariant else "<:"
                return f"AscribeType({self._place(place)} {relation} {show(annotation)})"
        assert isinstance(statement, mir.UnrollHint)
        return f"UnrollHint({show(statement.count)})"

    def _terminator(self, end: mir.Terminator) -> str:
        match end:
            case mir.Goto(target=target):
                return f"goto -> bb{target}"
            case mir.FalseEdge(target=target, imaginary=imaginary):
                return f"falseEdge -> [real: bb{target}, imaginary: bb{imaginary}]"
            case mir.SwitchInt(operand=operand, cases=cases, otherwise=otherwise):
                edges = "".join(f"{value}: bb{target}, " for value, target in cases)
                return f"switchInt({self._operand(operand)}) -> [{edges}otherwise: bb{otherwise}]"
            case mir.Call(callee=callee, args=args, destination=destination, target=target):
                call = f"{self._operand(callee)}({self._operands(args)})"
                return f"{self._place(destination)} = {call} -> " + (
                    "!" if target is None else f"bb{target}"
                )
            case mir.Drop(place=place, target=target):
                return f"drop({self._place(place)}) -> bb{target}"
            case mir.Assert(condition=condition, expected=expected, check=check, target=target):
                holds = f"{'' if expected else '!'}{self._operand(condition)}"
                return f"assert({holds}, {check}({self._operands(end.operands)})) -> bb{target}"
        return "return" if isinstance(end, mir.Return) else "unreachable"

    def _rvalue(self, value: mir.Rvalue) -> str:
        match value:
            case mir.Use(operand=operand):
                return self._operand(operand)
            case mir.Borrow(kind=kind, place=place):
                return _BORROWS[kind] + self._place(place)
            case mir.RawBorrow(is_mutable=is_mutable, place=place):
                return f"&raw {'mut' if is_mutable else 'const'} {self._place(place)}"
            case mir.Len(place=place) | mir.Discriminant(place=place):
                return f"{type(value).__name__}({self._place(place)})"
            case mir.UnaryOp(op=op, operand=operand):
                return op + self._operand(operand)
            case mir.BinaryOp(op=op, left=left, right=right):
                return f"{self._operand(left)} {op} {self._operand(right)}"
            case mir.Cast(kind=kind, operand=operand, ty=ty):
                return f"{self._operand(operand)} as {show(ty)}" + f" ({kind})" * (kind != "as")
            case mir.Repeat(ty=ty, operand=operand):
                return f"[{self._operand(operand)}; {show(ty.args[1])}]"
        assert isinstance(value, mir.Aggregate)
        return self._aggregate(value)

    def _aggregate(self, value: mir.Aggregate) -> str:
        ty, fields = value.ty, self._operands(value.operands)
        if type(ty) is Array:
            return f"[{fields}]"
        if type(ty) is Tuple:
            return f"({fields})"
        if is_union(ty):
            return f"{show(ty)} {{ {value.variant}: {fields} }}"
        is_enum = type(ty) is Adt and adt_def(ty.head).is_enum
        variant = f"::{_variant_name(ty, value.variant)}" if is_enum else ""
        return f"{show(ty)}{variant}({fields})"

    def _operands(self, operands: Iterable[mir.Operand]) -> str:
        return ", ".join(map(self._operand, operands))

    def _operand(self, operand: mir.Operand) -> str:
        if isinstance(operand, mir.Constant):
            return _constant(operand)
        return ("move " if type(operand) is mir.Move else "") + self._place(operand.place)

    def _place(self, place: mir.Place) -> str:
        text, ty = f"_{place.local}", self._body.locals[place.local].ty
        for step in place.projections:
            match step:
                case mir.Field(index=index, variant=None):
                    text = f"{text}.{index}"
                case mir.Field(index=index, variant=int(variant)):
                    text = f"({text} as {_variant_name(ty, variant)}).{index}"
                case mir.Index(local=local):
                    text = f"{text}[_{local}]"
                case mir.ConstantIndex(offset=offset, min_length=least, from_end=from_end):
                    text = f"{text}[{'-' * from_end}{offset} of {least}]"
                case mir.Subslice(start=start, from_end=from_end):
                    text = f"{text}[{start}..{-from_end or ''}]"
                case _:
                    text = f"(*{text})"
            ty = step.ty
        return text


def _variant_name(ty: Ty, variant: int) -> str:
    return adt_def(ty.head).variants[variant].name


def _constant(constant: mir.Constant) -> str:
    ty = constant.ty
    match constant:
        case mir.Scalar(value=value):
            return _scalar(value, ty)
        case mir.Bytes(value=text):
            is_str = type(ty) is Ref and type(ty.pointee) is not Array
            escaped = text.decode("latin-1").encode("unicode_escape").decode().replace('"', '\\"')
            return f'{"" if is_str else "b"}"{escaped}"'
        case mir.ConstItem(definition=definition, args=args):
            return f"const {show_path(definition, args) if definition.name else '{..}'}"
        case mir.ConstParam(param=param):
            return f"const {show(param)}"
        case mir.OffsetOf(container=container, fields=fields):
            return f"offset_of({show(container)}, {'.'.join(map(str, fields))})"
        case mir.Promoted(index=index):
            return f"promoted[{index}]"
        case mir.StaticAddress(definition=definition):
            return f"&{definition.path}"
    return show_path(ty.definition, ty.args) if type(ty) is FnDef else "()"


def _scalar(value: int, ty: Ty) -> str:
    if ty is BOOL:
        return "true" if value else "false"
    if ty is CHAR:
        return ascii(chr(value))
    if type(ty) is Float:
        (number,) = struct.unpack(_FLOAT_FORMATS[ty.bits], value.to_bytes(ty.bits // 8, "little"))
        return f"{number!r}_{show(ty)}"
    return f"{value}_{show(ty)}"
