"""`cuda_launch!`: a launch whose arguments are not compared with the kernel's signature."""

from __future__ import annotations

from oxidec.parser.builtin_macros.call import Call, as_operand, split_expressions
from oxidec.parser.macro_rules.fragments import expression_end
from oxidec.parser.quote import Trees
from oxidec.parser.tokens import Group, is_word, name_of, unwrapped

_REQUIRED = ("kernel", "stream", "module", "config", "args")
_DEFAULTS = {"cluster_dim": "(0, 0, 0)", "cooperative": "false"}
_BORROWS = {"slice": "(&$buffer).word()", "slice_mut": "(&mut $buffer).word()"}


def cuda_launch(call: Call) -> Trees:
    """A closure among the arguments also stands in a call that is never made, to infer `_`."""
    quote, fields = call.quote, _fields(call)
    listed = unwrapped(fields.pop("args"))
    if len(listed) != 1 or not isinstance(listed[0], Group) or listed[0].kind != "[":
        raise call.misuse("takes `args` as a list in brackets")
    closures: Trees = []
    words, hints = [], []
    for position, argument in enumerate(split_expressions(listed[0].trees)):
        hint = quote("$crate::generated::anything()")
        if _is_closure(argument):
            name = quote.name(f"closure_{position}")
            closures += quote("let $name = $value;", name=name, value=as_operand(argument, quote))
            argument, hint = name, quote("$crate::generated::another(&$name)", name=name)
        words.append(_word(call, argument))
        hints.append(hint)
    if closures:
        closures += quote("let _ = || kernel($hints);", hints=quote.joined(",", hints))
    return quote(
        "{ let kernel = $kernel; $closures let status = $crate::generated::launch(&$module,"
        "$crate::generated::entry_name(&kernel), &$stream, $config, $cluster_dim, $cooperative,"
        "&[$words]); status }",
        closures=closures,
        words=quote.joined(",", words),
        **{name: as_operand(value, quote) for name, value in fields.items()},
    )


def _fields(call: Call) -> dict[str, Trees]:
    trees, start = call.trees, 0
    fields: dict[str, Trees] = {}
    while start < len(trees):
        name, span = name_of(trees[start]) or "", trees[start].span
        if name not in (*_REQUIRED, *_DEFAULTS):
            raise call.misuse(f"has the fields {', '.join((*_REQUIRED, *_DEFAULTS))}", span)
        if name in fields:
            raise call.misuse(f"has `{name}` twice", span)
        if start + 2 >= len(trees) or trees[start + 1].kind != ":":
            raise call.misuse(f"needs `{name}: value`", span)
        end = expression_end(trees, start + 2)
        if end < len(trees) and trees[end].kind != ",":
            raise call.misuse("needs `,` between its fields", trees[end].span)
        fields[name], start = trees[start + 2 : end], end + 1
    if missing := [name for name in _REQUIRED if name not in fields]:
        raise call.misuse(f"needs the field `{missing[0]}`")
    return {name: call.quote(text) for name, text in _DEFAULTS.items()} | fields


def _is_closure(argument: Trees) -> bool:
    first = unwrapped(argument)[0]
    return first.kind in ("|", "||") or is_word(first, "move")


def _word(call: Call, argument: Trees) -> Trees:
    quote = call.quote
    match unwrapped(argument):
        case [head, Group(kind="(") as group] if group.trees and name_of(head) in _BORROWS:
            return quote(_BORROWS[name_of(head) or ""], buffer=as_operand(group.trees, quote))
    return quote("$crate::generated::bytes(&$value)", value=as_operand(argument, quote))
