"""The meaning of literal tokens, and the tokens that spell a given value."""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import FatalError, error, unsupported
from oxidec.diagnostics.span import Span
from oxidec.parser.ast import Lit
from oxidec.parser.tokens import IDENT, LITERAL, Token, TokenTree, unwrapped

INT_SUFFIXES = frozenset(f"{sign}{size}" for sign in "iu" for size in (8, 16, 32, 64, 128, "size"))
FLOAT_SUFFIXES = frozenset(("f16", "f32", "f64"))

_DECIMAL = "0123456789"
_HEXADECIMAL = "0123456789abcdefABCDEF"
_BASES = {"0x": 16, "0o": 8, "0b": 2}
_INTEGER_BITS = 128
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "0": "\0", "\\": "\\", "'": "'", '"': '"'}
_ESCAPED = {ord(meaning): f"\\{letter}" for letter, meaning in _ESCAPES.items() if letter != "'"}


def string_token(value: str, span: Span) -> Token:
    return Token(span, LITERAL, f'"{value.translate(_ESCAPED)}"')


def byte_string_token(value: bytes, span: Span) -> Token:
    escaped = "\\x" + value.hex(" ").replace(" ", "\\x") if value else ""
    return Token(span, LITERAL, f'b"{escaped}"')


def single_literal(trees: list[TokenTree]) -> Lit | None:
    """The literal that `trees` consist of, if they do. Raises `FatalError` if it is malformed."""
    match unwrapped(trees):
        case [Token() as token] if is_literal(token):
            return parse_literal(token)
    return None


def is_literal(token: Token) -> bool:
    return token.kind == LITERAL or (token.kind == IDENT and token.text in ("true", "false"))


def parse_literal(token: Token) -> Lit:
    """Raises `FatalError` for a malformed literal."""
    text, span = token.text, token.span
    if text[0] in _DECIMAL:
        return _number(text, span)
    if token.kind == IDENT:
        return Lit(span, "bool", text == "true")
    return _quoted(text, span)


class MeaninglessLiteral(FatalError):
    """A literal that is well spelled but has no value. Only code that `cfg` keeps is faulted."""


def _malformed(message: str, span: Span, code: str | None = None) -> FatalError:
    return FatalError(error(code, message, span))


def _number(text: str, span: Span) -> Lit:
    if len(text) < 20 and text.isdigit():
        return Lit(span, "int", int(text))
    base = _BASES.get(text[:2], 10)
    body = text if base == 10 else text[2:]
    suffix = body.lstrip((_HEXADECIMAL if base == 16 else _DECIMAL) + "_")
    if base == 10 and (suffix[:1] in (".", "e", "E") or suffix in FLOAT_SUFFIXES):
        return _float(text, span)
    digits = body[: len(body) - len(suffix)].replace("_", "")
    if not digits:
        raise _malformed("this number has no digits", span, "E0768")
    if suffix and suffix not in INT_SUFFIXES:
        raise _bad_suffix(suffix, "a number", span)
    if base < 10 and int(max(digits)) >= base:
        raise _malformed(f"`{max(digits)}` is not a digit in base {base}", span)
    digits = digits.lstrip("0") or "0"
    if len(digits) > _INTEGER_BITS or (value := int(digits, base)) >> _INTEGER_BITS:
        raise MeaninglessLiteral(error(None, "this integer is too large for any type", span))
    return Lit(span, "int", value, suffix or None)


def _float(text: str, span: Span) -> Lit:
    suffix = text.lstrip(_DECIMAL + "_.")
    if suffix[:1] in ("e", "E"):
        exponent = suffix[2:] if suffix[1:2] in ("+", "-") else suffix[1:]
        suffix = exponent.lstrip(_DECIMAL + "_")
        if not exponent[: len(exponent) - len(suffix)].strip("_"):
            raise _malformed("this exponent has no digits", span)
    if suffix and suffix not in FLOAT_SUFFIXES:
        raise _bad_suffix(suffix, "a float", span)
    return Lit(span, "float", text[: len(text) - len(suffix)].replace("_", ""), suffix or None)


def _bad_suffix(suffix: str, what: str, span: Span) -> FatalError:
    if suffix == "f128":
        return MeaninglessLiteral(unsupported("`f128`", span))
    diagnostic = error(None, f"invalid suffix `{suffix}` on {what}", span)
    help = "a suffix names a number type, such as `u32` or `f32`"
    return MeaninglessLiteral(diagnostic.help(help))


def _quoted(text: str, span: Span) -> Lit:
    rest = text.lstrip("bcr")
    prefix = text[: len(text) - len(rest)]
    hashes = len(rest) - len(rest.lstrip("#"))
    quote = rest[hashes]
    end = rest.rindex(quote)
    if suffix := rest[end + 1 + hashes :]:
        message = f"invalid suffix `{suffix}`: only numbers take one"
        raise MeaninglessLiteral(error(None, message, span))
    body = rest[hashes + 1 : end]
    if "b" in prefix and not body.isascii():
        raise _malformed("a byte literal holds only ASCII; write other bytes as `\\xNN`", span)
    if quote == "'" and body in ("'", "\t"):
        raise _malformed("this character must be written as an escape", span)
    value = body if "r" in prefix else _unescape(body, prefix, span)
    if quote == "'":
        if len(value) != 1:
            diagnostic = error(None, "a character literal holds exactly one character", span)
            raise FatalError(diagnostic.help('a string goes between `"` quotes'))
        return Lit(span, "byte", ord(value)) if prefix else Lit(span, "char", value)
    if "b" in prefix:
        return Lit(span, "byte_str", value.encode("latin-1"))
    if "c" in prefix:
        if "\0" in value:
            raise _malformed("a C string cannot hold a NUL", span)
        return Lit(span, "c_str", value.encode("utf-8", "surrogateescape"))
    return Lit(span, "str", value)


def _unescape(body: str, prefix: str, span: Span) -> str:
    pieces = []
    position = 0
    while (backslash := body.find("\\", position)) >= 0:
        pieces.append(body[position:backslash])
        letter = body[backslash + 1]
        position = backslash + 2
        if letter in _ESCAPES:
            pieces.append(_ESCAPES[letter])
        elif letter == "\n":
            while position < len(body) and body[position] in " \t\n":
                position += 1
        elif letter == "x":
            pieces.append(_byte_escape(body[position : position + 2], prefix, span))
            position += 2
        elif letter == "u" and prefix != "b":
            end = body.find("}", position) + 1
            pieces.append(_unicode_escape(body[position:end], span))
            position = end
        else:
            raise _malformed(f"`\\{letter}` is not an escape that this literal can hold", span)
    return "".join(pieces) + body[position:]


def _byte_escape(digits: str, prefix: str, span: Span) -> str:
    if len(digits) != 2 or digits.strip(_HEXADECIMAL):
        raise _malformed("`\\x` needs two hexadecimal digits", span)
    value = int(digits, 16)
    if value > 0x7F and not prefix:
        raise _malformed("`\\x` goes only to `\\x7f` in text; write `\\u{...}`", span)
    # In a C string a high byte travels as the surrogate that `surrogateescape` turns back into it.
    return chr(0xDC00 + value if value > 0x7F and prefix == "c" else value)


def _unicode_escape(braced: str, span: Span) -> str:
    digits = braced[1:-1].replace("_", "")
    is_well_formed = braced[:1] == "{" and braced[1] != "_" and 0 < len(digits) <= 6
    if not is_well_formed or digits.strip(_HEXADECIMAL):
        raise _malformed("`\\u` needs one to six hexadecimal digits in braces", span)
    value = int(digits, 16)
    if value > 0x10FFFF or 0xD800 <= value <= 0xDFFF:
        raise _malformed(f"U+{value:X} is not a Unicode character", span)
    return chr(value)
