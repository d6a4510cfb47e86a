"""`gpu_printf!` and `ptx_asm!`. Each becomes a call of an intrinsic with constant text."""

from __future__ import annotations

import re

from oxidec.diagnostics.span import Span
from oxidec.parser.builtin_macros.call import Call, as_operand, split_expressions
from oxidec.parser.literals import byte_string_token, single_literal
from oxidec.parser.macro_rules.fragments import expression_end
from oxidec.parser.quote import Trees
from oxidec.parser.tokens import Group, name_of, span_of, split_at_commas, unwrapped
from oxidec.support.node import Node

_PIECE = r"\{\{|\}\}|\{[^{}:]*(?::(?P<spec>[^{}]*))?\}|[{}%]"
_SPEC = r"(?P<flags>[-+ #0<>]*)(?P<sizes>(?:\d+|\*)?(?:\.(?:\d+|\*))?)(?P<letter>[a-zA-Z?]?)"
_ESCAPES = {"{{": "{", "}}": "}", "%": "%%"}
_CONVERSIONS = {
    **dict.fromkeys("di", ("lld", "i64")),
    **{letter: (f"ll{letter}", "u64") for letter in "uxXo"},
    **{letter: (letter, "f64") for letter in "eEfFgGaA"},
    "b": ("llx", "u64"),
    "p": ("p", "u64"),
    "c": ("c", "i32"),
}
"""For a type letter, C's conversion and the type that the argument is cast to."""
_MOST_PRINTED = 32


def gpu_printf(call: Call) -> Trees:
    if not call.trees:
        raise call.misuse("needs a format string")
    template, *arguments = split_expressions(call.trees)
    span = span_of(unwrapped(template))
    letters: list[str] = []
    text = re.sub(_PIECE, lambda piece: _c_piece(call, piece, letters, span), call.string(template))
    if len(letters) != len(arguments):
        wanted = f"has placeholders for {len(letters)} arguments, but was given {len(arguments)}"
        raise call.misuse(f"{wanted}; a placeholder is `{{}}`, and `%` is plain text", span)
    if len(arguments) > _MOST_PRINTED:
        raise call.misuse(f"prints at most {_MOST_PRINTED} arguments")
    printed = [_printed(call, *pair) for pair in zip(letters, arguments, strict=True)]
    return call.quote(
        "$crate::intrinsics::gpu_printf($text, $values)",
        text=call.quote.string(text),
        values=_tuple(call, printed),
    )


def _c_piece(call: Call, piece: re.Match[str], letters: list[str], span: Span) -> str:
    """Adds to `letters` one for each argument that the piece takes."""
    if piece[0] in _ESCAPES:
        return _ESCAPES[piece[0]]
    if len(piece[0]) == 1:
        raise call.misuse(f"has an unmatched `{piece[0]}`; write it twice to print it", span)
    spec = re.fullmatch(_SPEC, piece["spec"] or "")
    if spec is None or spec["letter"] not in (*_CONVERSIONS, "s", "?", ""):
        raise call.misuse(f"does not know the placeholder `{piece[0]}`", span)
    letter = spec["letter"].rstrip("?")
    letters += ["c"] * spec["sizes"].count("*") + [letter]
    flags = spec["flags"].replace("<", "-").replace(">", "")
    conversion = _CONVERSIONS[letter][0] if letter in _CONVERSIONS else letter or "v"
    return f"%{flags}{spec['sizes']}{conversion}"


def _printed(call: Call, letter: str, argument: Trees) -> Trees:
    quote = call.quote.at(span_of(argument))
    if letter == "s":
        text: Trees = [byte_string_token(call.string(argument).encode() + b"\0", quote.span)]
        return quote("$text.as_ptr()", text=text)
    value = as_operand(argument, quote)
    if letter:
        return quote(f"$value as {_CONVERSIONS[letter][1]}", value=value)
    return quote("$crate::debug::GpuPrintfArg::promote($value)", value=value)


def _tuple(call: Call, elements: list[Trees]) -> Trees:
    listed = [tree for element in elements for tree in call.quote("$each,", each=element)]
    return call.quote("($listed)", listed=listed)


class _Operand(Node):
    direction: str
    constraint: str
    value: Trees


_PREFIXES = {"out": "=", "inout": "+", "in": ""}
_REGISTER_CLASSES = tuple("hrlqfd")
_OPTIONS = ("register_only", "may_diverge")


def ptx_asm(call: Call) -> Trees:
    if not call.trees:
        raise call.misuse("needs the text of its instructions")
    end = expression_end(call.trees, 0)
    template = call.string(call.trees[:end])
    operands, clobbers, options = _clauses(call, call.trees[end:])
    outputs = [operand for operand in operands if operand.direction != "in"]
    if operands[: len(outputs)] != outputs:
        raise call.misuse("takes its `out` and `inout` operands before its `in` operands")
    is_pure = "register_only" in options
    if is_pure and (clobbers or not outputs):
        raise call.misuse("with `register_only` needs an output, and can have no `clobber`")
    if "may_diverge" in options and not is_pure:
        raise call.misuse("takes `may_diverge` only with `register_only`")
    constraints = [operand.constraint for operand in operands] + [f"~{{{c}}}" for c in clobbers]
    flags = f"{is_pure}, {'may_diverge' not in options}".lower()
    addresses, targets, inputs = _places_and_values(call, operands)
    return call.quote(
        "{ $addresses $targets = $crate::intrinsics::gpu_asm::<_, _, $flags>($t, $c, $inputs); }",
        flags=call.quote(flags),
        addresses=addresses,
        targets=_tuple(call, targets),
        t=call.quote.string(template),
        c=call.quote.string(",".join(constraints)),
        inputs=_tuple(call, inputs),
    )


def _places_and_values(
    call: Call, operands: list[_Operand]
) -> tuple[Trees, list[Trees], list[Trees]]:
    """An `inout` goes through its address, so that its place is worked out once."""
    addresses: Trees = []
    targets, inputs = [], []
    for number, operand in enumerate(operands):
        value = as_operand(operand.value, call.quote)
        if operand.direction == "inout":
            addresses += call.quote(f"let operand{number} = &raw mut $value;", value=value)
            value = call.quote(f"*operand{number}")
        if operand.direction != "in":
            targets.append(value)
        if operand.direction != "out":
            inputs.append(value)
    return addresses, targets, inputs


def _clauses(call: Call, trees: Trees) -> tuple[list[_Operand], list[str], list[str]]:
    """The operands, clobbers and options, each of which follows a comma."""
    operands, clobbers, options = [], [], []
    while trees and [tree.kind for tree in trees] != [","]:
        match trees:
            case [comma, keyword, Group(kind="(") as group, *trees] if comma.kind == ",":
                word = name_of(keyword)
            case _:
                word, keyword = None, trees[-1]
        if word == "clobber" and call.string(group.trees) == "memory":
            clobbers.append("memory")
        elif word == "options":
            options += [_option(call, part, group) for part in split_at_commas(group.trees)]
        elif word in _PREFIXES and trees and trees[0].kind != ",":
            end = expression_end(trees, 0)
            operands.append(_Operand(word, _constraint(call, word, group), trees[:end]))
            trees = trees[end:]
        else:
            clauses = '`out("=r") x`, `inout("+r") x`, `in("r") x`, `clobber("memory")`'
            raise call.misuse(f"takes {clauses} and `options(..)` after its text", keyword.span)
    return operands, clobbers, options


def _option(call: Call, trees: Trees, group: Group) -> str:
    name = name_of(trees[0]) if len(trees) == 1 else None
    if name is None or name not in _OPTIONS:
        raise call.misuse("has the options `register_only` and `may_diverge`", group.span)
    return name


def _constraint(call: Call, direction: str, group: Group) -> str:
    classes = (*_REGISTER_CLASSES, "n", "C") if direction == "in" else _REGISTER_CLASSES
    allowed = [_PREFIXES[direction] + letter for letter in classes]
    literal = single_literal(unwrapped(group.trees))
    if literal is None or literal.value not in allowed:
        listed = ", ".join(f'"{constraint}"' for constraint in allowed)
        raise call.misuse(f"takes one of {listed} for an `{direction}` operand", group.span)
    return str(literal.value)
