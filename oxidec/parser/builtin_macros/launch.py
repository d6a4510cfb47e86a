"""`cuda_launch!` and its lazy twin, whose arguments are not compared with the kernel's types."""

from __future__ import annotations

from oxidec.parser.builtin_macros.call import Call, as_operand, split_expressions
from oxidec.parser.macro_rules.fragments import expression_end
from oxidec.parser.quote import Trees
from oxidec.parser.tokens import Group, is_word, name_of, unwrapped

_DEFAULTS = {"cluster_dim": "(0, 0, 0)", "cooperative": "false"}
_BORROWS = {"slice": "&$buffer", "slice_mut": "&mut $buffer"}


def cuda_launch(call: Call) -> Trees:
    fields = _fields(call, ("kernel", "stream", "module", "config", "args"))
    launch = (
        "$crate::generated::launch(&$module, $crate::generated::entry_name(&kernel), &$stream,"
        "$config, $cluster_dim, $cooperative, &[$words])"
    )
    return _expand(call, fields, launch, is_lazy=False)


def cuda_launch_async(call: Call) -> Trees:
    fields = _fields(call, ("kernel", "module", "config", "args"))
    launch = (
        "$crate::generated::AsyncKernelLaunch::__new("
        "$module.entry($crate::generated::entry_name(&kernel)), $config, $cluster_dim,"
        "$cooperative, &[$words]).__borrowing(($held))"
    )
    return _expand(call, fields, launch, is_lazy=True)


def _expand(call: Call, fields: dict[str, Trees], launch: str, *, is_lazy: bool) -> Trees:
    """A closure among the arguments also stands in a call that is never made, to infer `_`.

    A lazy launch holds on to its closures and to the borrows of its buffers.
    """
    quote, listed = call.quote, unwrapped(fields.pop("args"))
    if len(listed) != 1 or not isinstance(listed[0], Group) or listed[0].kind != "[":
        raise call.misuse("takes `args` as a list in brackets")
    lets: Trees = []
    words, hints, held, has_closure = [], [], [], False
    for position, argument in enumerate(split_expressions(listed[0].trees)):
        borrow, is_closure = _borrow(call, argument), _is_closure(argument)
        value = as_operand(borrow or argument, quote)
        if is_closure or (borrow and is_lazy):
            held.append(quote.name(f"argument_{position}"))
            lets += quote("let $name = $value;", name=held[-1], value=value)
            value = held[-1]
        word = "$crate::generated::memory(&*$value)" if is_lazy else "$value.word()"
        words.append(quote(word if borrow else "$crate::generated::bytes(&$value)", value=value))
        hint = "another(&$value)" if is_closure else "anything()"
        hints.append(quote(f"$crate::generated::{hint}", value=value))
        has_closure |= is_closure
    if has_closure:
        lets += quote("let _ = || kernel($hints);", hints=quote.joined(",", hints))
    return quote(
        f"{{ let kernel = $kernel; $lets let launched = {launch}; launched }}",
        lets=lets,
        words=quote.joined(",", words),
        held=quote.joined(",", held),
        **{name: as_operand(value, quote) for name, value in fields.items()},
    )


def _fields(call: Call, required: tuple[str, ...]) -> dict[str, Trees]:
    trees, start = call.trees, 0
    fields: dict[str, Trees] = {}
    while start < len(trees):
        name, span = name_of(trees[start]) or "", trees[start].span
        if name not in (*required, *_DEFAULTS):
            raise call.misuse(f"has the fields {', '.join((*required, *_DEFAULTS))}", span)
        if name in fields:
            raise call.misuse(f"has `{name}` twice", span)
        if start + 2 >= len(trees) or trees[start + 1].kind != ":":
            raise call.misuse(f"needs `{name}: value`", span)
        end = expression_end(trees, start + 2)
        if end < len(trees) and trees[end].kind != ",":
            raise call.misuse("needs `,` between its fields", trees[end].span)
        fields[name], start = trees[start + 2 : end], end + 1
    if missing := [name for name in required if name not in fields]:
        raise call.misuse(f"needs the field `{missing[0]}`")
    return {name: call.quote(text) for name, text in _DEFAULTS.items()} | fields


def _is_closure(argument: Trees) -> bool:
    first = unwrapped(argument)[0]
    return first.kind in ("|", "||") or is_word(first, "move")


def _borrow(call: Call, argument: Trees) -> Trees:
    """The borrow that `slice(..)` or `slice_mut(..)` stands for; nothing for any other argument."""
    match unwrapped(argument):
        case [head, Group(kind="(") as group] if group.trees and name_of(head) in _BORROWS:
            buffer = as_operand(group.trees, call.quote)
            return call.quote(_BORROWS[name_of(head) or ""], buffer=buffer)
    return []
