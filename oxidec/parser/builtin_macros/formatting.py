"""`format_args!`, `panic!` and `assert!`.

A format call becomes a template and a list. `format_args!("a {x:>5} {:?}", y)` is

    Arguments::new("a {:>5} {:?}", &match (&y, &x) {
        args => (display(args.1), (debug(args.0), ())),
    })

The template has no names or indexes: the list has an element for each placeholder, in order, after
a `count` element for each `*` in its spec. So no formatting code needs to reach a device.
"""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import FatalError, error
from oxidec.diagnostics.span import Span
from oxidec.parser.builtin_macros.call import Call, as_macro_call, as_operand, split_expressions
from oxidec.parser.builtin_macros.format_string import Placeholder, Reference, parse_format_string
from oxidec.parser.literals import single_literal
from oxidec.parser.macro_rules.fragments import expression_end
from oxidec.parser.printing import print_expression
from oxidec.parser.quote import Trees
from oxidec.parser.tokens import (
    DOLLAR_CRATE,
    IDENT,
    LITERAL,
    RAW_IDENT,
    Token,
    name_of,
    span_of,
    unwrapped,
)
from oxidec.support.node import Node

_ARGUMENTS = "$crate::fmt::Arguments::new($template, &$list)"
_PANIC = "$crate::intrinsics::panic($template, $list)"


class Argument(Node):
    trees: Trees
    use_count: int = 0

    @property
    def span(self) -> Span:
        return span_of(unwrapped(self.trees))


class Slot(Node):
    """A placeholder, with its references resolved."""

    placeholder: Placeholder
    counts: list[Argument]
    value: Argument


class Format(Node):
    """`arguments` are in the order of their evaluation."""

    pieces: list[str | Slot]
    arguments: list[Argument]


def format_args(call: Call) -> Trees:
    return _write(call, _ARGUMENTS, _read(call, call.trees))


def format_args_with_newline(call: Call) -> Trees:
    message = _read(call, call.trees)
    message.pieces.append("\n")
    return _write(call, _ARGUMENTS, message)


def panic(call: Call) -> Trees:
    return _panic(call, call.trees, "explicit panic")


def prefixed_panic(call: Call) -> Trees:
    """`("prefix", format, arguments...)`, for `unreachable!` and its kin."""
    prefix, _, *rest = call.trees
    message = _read(call, rest)
    message.pieces.insert(0, _escaped(call.string([prefix])))
    return _write(call, _PANIC, message)


def comparison_panic(call: Call) -> Trees:
    """`("==", left, right, format, arguments...)`, for `assert_eq!` and `assert_ne!`."""
    operator, _, left, _, right, _, *rest = call.trees
    values = call.quote(r'"\n  left: {:?}\n right: {:?}", $l, $r', l=[left], r=[right])
    message, ending = _read(call, rest), _read(call, values)
    heading = f"assertion `left {call.string([operator])} right` failed: "
    pieces = [heading, *message.pieces, *ending.pieces]
    return _write(call, _PANIC, Format(pieces, message.arguments + ending.arguments))


def assertion(call: Call) -> Trees:
    if not call.trees:
        raise call.misuse("needs a condition")
    end = expression_end(call.trees, 0)
    condition, rest = call.trees[:end], call.trees[end:]
    if rest and rest[0].kind != ",":
        raise FatalError(error(None, "expected `,` after the condition", rest[0].span))
    failure = _panic(call, rest[1:], f"assertion failed: {print_expression(condition)}")
    operand = as_operand(condition, call.quote)
    return call.quote("if !$condition { $failure }", condition=operand, failure=failure)


def _panic(call: Call, trees: Trees, default: str) -> Trees:
    message = _read(call, trees) if trees else Format([_escaped(default)], [])
    return _write(call, _PANIC, message)


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


class _Arguments:
    """The arguments of one call, which gain a captured variable when its name is first used."""

    def __init__(self, call: Call, parts: list[Trees], template: Trees) -> None:
        self.call = call
        self.template = unwrapped(template)
        self.all: list[Argument] = []
        self.named: dict[str, Argument] = {}
        for part in parts:
            self._declare(part)
        self.written_count = len(self.all)

    def _declare(self, part: Trees) -> None:
        name = name_of(part[0]) if len(part) > 2 and part[1].kind == "=" else None
        if name in self.named:
            raise self.call.misuse(f"has two arguments named `{name}`", part[0].span)
        if name is None and self.named:
            raise self.call.misuse("takes positional arguments before named ones", span_of(part))
        self.all.append(Argument(part[2:] if name else part))
        if name is not None:
            self.named[name] = self.all[-1]

    def use(self, reference: Reference) -> Argument:
        if isinstance(reference, int):
            if reference >= self.written_count:
                complaint = f"uses argument {reference + 1}, but was given {self.written_count}"
                raise self.call.misuse(complaint, span_of(self.template))
            argument = self.all[reference]
        else:
            argument = self.named.get(reference) or self._capture(reference)
        argument.use_count += 1
        return argument

    def _capture(self, name: str) -> Argument:
        """The name has the hygiene of the string that it stands in."""
        literal = self.template[0]
        if not isinstance(literal, Token) or literal.kind != LITERAL:
            complaint = f"cannot capture `{name}`, since a macro made its format string"
            raise self.call.misuse(complaint, span_of(self.template))
        span = literal.span
        offset = literal.text.find("{" + name) + 1
        if offset and len(literal.text) == span.hi - span.lo:
            span = Span(span.file, span.lo + offset, span.lo + offset + len(name), span.context)
        kind = IDENT if name in ("self", "Self") else RAW_IDENT
        self.named[name] = Argument([Token(span, kind, name)])
        self.all.append(self.named[name])
        return self.named[name]

    def check_all_used(self) -> None:
        unused = [argument.span for argument in self.all if not argument.use_count]
        if unused:
            diagnostic = error(None, "the format string does not use every argument", None)
            for span in unused:
                diagnostic.label(span, "never used", primary=True)
            raise FatalError(diagnostic)


def _read(call: Call, trees: Trees) -> Format:
    if not trees:
        raise call.misuse("needs a format string")
    template, *parts = split_expressions(trees)
    pieces = parse_format_string(call.string(template), span_of(unwrapped(template)))
    arguments = _Arguments(call, parts, template)
    message = Format([], arguments.all)
    for piece in pieces:
        if isinstance(piece, str):
            message.pieces.append(piece)
        else:
            counts = [arguments.use(count) for count in piece.counts]
            message.pieces.append(Slot(piece, counts, arguments.use(piece.value)))
    arguments.check_all_used()
    return _flattened(call, message)


def _flattened(call: Call, message: Format) -> Format:
    """Moves into the template each `{}` of a string literal or of the library's own format call.

    On a device a nested `Arguments` could not be shown.
    """
    pieces: list[str | Slot] = []
    replaced: dict[Argument, list[Argument]] = {}
    for piece in message.pieces:
        if isinstance(piece, Slot) and (inner := _inlined(call, piece)):
            pieces += inner.pieces
            replaced[piece.value] = inner.arguments
        else:
            pieces.append(piece)
    return Format(pieces, [new for old in message.arguments for new in replaced.get(old, [old])])


def _inlined(call: Call, slot: Slot) -> Format | None:
    argument = slot.value
    if slot.placeholder.spec or argument.use_count > 1:
        return None
    nested = as_macro_call(argument.trees)
    if nested is not None and nested.path.text == f"{DOLLAR_CRATE}::format_args":
        return _read(call, nested.args.trees)
    literal = single_literal(argument.trees)
    return Format([_escaped(literal.value)], []) if literal and literal.kind == "str" else None


def _write(call: Call, form: str, message: Format) -> Trees:
    quote = call.quote
    positions = {argument: position for position, argument in enumerate(message.arguments)}
    template = []
    elements: list[tuple[str, Argument]] = []
    for piece in message.pieces:
        if isinstance(piece, str):
            template.append(piece)
            continue
        spec = piece.placeholder.spec
        template.append(f"{{:{spec}}}" if spec else "{}")
        elements += [("count", count) for count in piece.counts]
        elements.append((piece.placeholder.style, piece.value))

    values = quote("()")
    for style, argument in reversed(elements):
        here = quote.at(argument.span)
        index = here.name(str(positions[argument]))
        element = here(f"$crate::fmt::rt::{style}(args.$index)", index=index)
        values = quote("($element, $rest)", element=element, rest=values)
    if message.arguments:
        borrows = [
            tree
            for argument in message.arguments
            for tree in quote.at(argument.span)("&$value,", value=as_operand(argument.trees, quote))
        ]
        values = quote("match ($borrows) { args => $values }", borrows=borrows, values=values)
    return quote(form, template=quote.string("".join(template)), list=values)
