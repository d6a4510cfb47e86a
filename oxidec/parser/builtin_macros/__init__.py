"""The macros that `macro_rules!` cannot express. Each turns a call's tokens into tokens."""

from __future__ import annotations

from collections.abc import Callable

from oxidec.diagnostics.diagnostic import FatalError, error, limit_passed
from oxidec.diagnostics.span import Expansion, Span
from oxidec.parser import cfg
from oxidec.parser.builtin_macros import device, formatting, launch
from oxidec.parser.builtin_macros.call import AlreadyReported, Call, MacroHost, split_expressions
from oxidec.parser.builtin_macros.paste import paste
from oxidec.parser.lexer import tokenize
from oxidec.parser.literals import byte_string_token, single_literal
from oxidec.parser.macro_rules import check_depth
from oxidec.parser.printing import print_tokens
from oxidec.parser.quote import Trees
from oxidec.parser.source import decode_source
from oxidec.parser.terminals import OFFSET_OF
from oxidec.parser.tokens import Group, Token, span_of, unwrapped
from oxidec.support.limits import SOURCE_BYTES

__all__ = ["MacroHost", "expand_builtin"]


def expand_builtin(name: str, args: Group, expansion: Expansion, host: MacroHost) -> Trees | None:
    """`None` if an argument's own expansion failed and was reported. Raises `FatalError`."""
    check_depth(expansion)
    try:
        return _MACROS[name](Call(args, expansion, host))
    except AlreadyReported:
        return None


def _concat(call: Call) -> Trees:
    parts = []
    for argument in split_expressions(call.trees):
        trees = call.expanded(argument)
        sign = "-" if trees and trees[0].kind == "-" else ""
        literal = single_literal(trees[len(sign) :])
        kinds = ("int", "float") if sign else ("int", "float", "str", "char", "bool")
        if literal is None or literal.kind not in kinds:
            span = span_of(unwrapped(argument))
            raise call.misuse("joins only string, character, number and `bool` literals", span)
        text = str(literal.value)
        parts.append(sign + (text.lower() if literal.kind == "bool" else text))
    return call.quote.string("".join(parts))


def _stringify(call: Call) -> Trees:
    return call.quote.string(print_tokens(call.trees))


def _outermost_call(call: Call) -> Span:
    if call.trees:
        raise call.misuse("takes no arguments")
    return call.span.source_callsite()


def _line(call: Call) -> Trees:
    span = _outermost_call(call)
    return call.quote.name(f"{span.file.position(span.lo)[0]}u32")


def _column(call: Call) -> Trees:
    span = _outermost_call(call)
    return call.quote.name(f"{span.file.position(span.lo)[1]}u32")


def _file(call: Call) -> Trees:
    return call.quote.string(_outermost_call(call).file.name)


def _module_path(call: Call) -> Trees:
    _outermost_call(call)
    return call.quote.string(call.host.module_path())


def _env(call: Call) -> Trees:
    name, *messages = call.strings(2)
    value = call.host.env(name)
    if value is None:
        message = messages[0] if messages else f"the environment variable `{name}` is not set"
        raise FatalError(error(None, message, call.span))
    return call.quote.string(value)


def _option_env(call: Call) -> Trees:
    value = call.host.env(call.strings(1)[0])
    if value is None:
        return call.quote("$crate::option::Option::None::<&'static str>")
    return call.quote("$crate::option::Option::Some($value)", value=call.quote.string(value))


def _cfg(call: Call) -> Trees:
    return call.quote("true" if cfg.evaluate(call.trees, call.span, call.host.config) else "false")


def _compile_error(call: Call) -> Trees:
    raise FatalError(error(None, call.strings(1)[0], call.span))


def _included(call: Call) -> tuple[str, bytes]:
    [path] = call.strings(1)
    try:
        name, data = call.host.read_file(path, call.span.source_callsite().file)
    except (OSError, ValueError) as failure:
        reason = getattr(failure, "strerror", None) or failure
        raise call.misuse(f"cannot read `{path}`: {reason}") from None
    if len(data) > SOURCE_BYTES:
        raise FatalError(limit_passed(f"the size of `{name}` in bytes", SOURCE_BYTES, call.span))
    return name, data


def _include(call: Call) -> Trees:
    name, data = _included(call)
    source = decode_source(data, name, is_library=call.span.source_callsite().file.is_library)
    return tokenize(source, call.host.sink)


def _include_str(call: Call) -> Trees:
    name, data = _included(call)
    try:
        return call.quote.string(data.decode("utf-8"))
    except UnicodeDecodeError:
        raise call.misuse(f"needs UTF-8, which `{name}` is not") from None


def _include_bytes(call: Call) -> Trees:
    return [byte_string_token(_included(call)[1], call.quote.span)]


def _offset_of(call: Call) -> Trees:
    trees = call.trees[:-1] if call.trees and call.trees[-1].kind == "," else call.trees
    # The fields may come as an `$expr`, whose tokens are what counts.
    args = trees[:-1] + unwrapped(trees[-1:])
    marker: Trees = [Token(call.quote.span, OFFSET_OF, "offset_of")]
    return call.quote("$marker($args)", marker=marker, args=args)


_MACROS: dict[str, Callable[[Call], Trees]] = {
    "__comparison_panic": formatting.comparison_panic,
    "__prefixed_panic": formatting.prefixed_panic,
    "assert": formatting.assertion,
    "cfg": _cfg,
    "column": _column,
    "compile_error": _compile_error,
    "concat": _concat,
    "cuda_launch": launch.cuda_launch,
    "cuda_launch_async": launch.cuda_launch_async,
    "env": _env,
    "file": _file,
    "format_args": formatting.format_args,
    "format_args_nl": formatting.format_args_with_newline,
    "gpu_printf": device.gpu_printf,
    "include": _include,
    "include_bytes": _include_bytes,
    "include_str": _include_str,
    "line": _line,
    "module_path": _module_path,
    "offset_of": _offset_of,
    "option_env": _option_env,
    "panic": formatting.panic,
    "paste": paste,
    "ptx_asm": device.ptx_asm,
    "stringify": _stringify,
}
