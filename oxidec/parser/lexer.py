"""Source text to token trees.

One regular expression takes the common tokens; the rest are scanned by hand. Literals are only
delimited here, and get their meaning in `literals`. A doc comment becomes the tokens of
`#[doc = "..."]`, as macros must see it. Delimiters that do not pair up, and a literal or comment
that never ends, are fatal: nothing after them can be trusted.
"""

from __future__ import annotations

import re

from oxidec.diagnostics.diagnostic import (
    Diagnostic,
    DiagnosticSink,
    FatalError,
    error,
    limit_passed,
)
from oxidec.diagnostics.span import SourceFile, Span
from oxidec.parser.literals import string_token
from oxidec.parser.tokens import (
    CLOSERS,
    IDENT,
    LIFETIME,
    LITERAL,
    PATH_KEYWORDS,
    RAW_IDENT,
    Group,
    Token,
    TokenTree,
)
from oxidec.support.limits import NESTING

_TOKEN = re.compile(
    r"""(?:[ \n\t]++|//(?!/(?!/)|!)[^\n]*+)*+(?:
      ([A-Za-z_]\w*+(?!["'\#]|[^\x00-\x7f]))
    | (::|[-=]>|\.\.[.=]?|<<=?|>>=?|&&|\|\||<-|(?:[-+*%^&|<>=!]|/(?![/*]))=?|[,;:.\#$?@~])
    | ([(\[{])
    | ([)\]}])
    | ((?: 0[xob]
        | \d[\d_]*+(?:\.\d[\d_]*+|\.(?![.\w]))?(?:[eE][-+][\d_]*+)?
        | [bc]?"(?:[^"\\]++|\\.)*+"
        | b?'(?:[^'\\\n]|\\.[^'\n]*+)'
      )\w*+)
    | ('[A-Za-z_]\w*+(?!['\#]|[^\x00-\x7f]))
    | (//[^\n]*+)
    | (.)
    | (\Z))""",
    re.VERBOSE | re.ASCII | re.DOTALL,
)
_WORD, _PUNCTUATION, _OPEN, _CLOSE, _LITERAL, _LIFETIME, _DOC_LINE, _OTHER = range(1, 9)

_RARE_WHITESPACE = "\r\x0b\x0c\x85\u200e\u200f\u2028\u2029"
_LOOKALIKES = dict(zip("“”‘’−–—；，（）：\u00a0", "\"\"''---;,(): ", strict=True))


def tokenize(file: SourceFile, sink: DiagnosticSink) -> list[TokenTree]:
    """Raises `FatalError` where the trees cannot be formed."""
    text = file.text
    trees: list[TokenTree] = []
    enclosing: list[tuple[Span, str, list[TokenTree]]] = []
    resume = _after_shebang(text)
    while True:
        for found in _TOKEN.finditer(text, resume):
            which = found.lastindex
            assert which is not None
            lo, hi = found.span(which)
            spelling = text[lo:hi]
            span = Span(file, lo, hi)
            if which == _WORD:
                trees.append(Token(span, IDENT, spelling))
            elif which == _PUNCTUATION:
                trees.append(Token(span, spelling, spelling))
            elif which == _OPEN:
                if len(enclosing) == NESTING:
                    raise FatalError(limit_passed("the nesting of brackets", NESTING, span))
                enclosing.append((span, spelling, trees))
                trees = []
            elif which == _CLOSE:
                if not enclosing:
                    raise FatalError(_stray_closer(span, spelling))
                opening, opener, outer = enclosing.pop()
                if CLOSERS[opener] != spelling:
                    raise FatalError(_mismatched_closer(opening, opener, span, spelling))
                outer.append(Group(Span(file, opening.lo, hi), opener, trees))
                trees = outer
            elif which == _LITERAL:
                trees.append(Token(span, LITERAL, spelling))
            elif which == _LIFETIME:
                trees.append(Token(span, LIFETIME, spelling))
            elif which == _DOC_LINE:
                trees += _doc_attribute(span, spelling[3:], is_inner=spelling[2] == "!")
            elif which == _OTHER:
                resume = _scan_rare(file, lo, trees, sink)
                break
            elif enclosing:
                raise FatalError(_unclosed(file, [opening for opening, _, _ in enclosing], trees))
            else:
                return trees


def _after_shebang(text: str) -> int:
    if not text.startswith("#!"):
        return 0
    following = _TOKEN.match(text, 2)
    if following and following.group(_OPEN) == "[":
        return 0
    return len(text.partition("\n")[0])


def _doc_attribute(span: Span, comment: str, *, is_inner: bool) -> list[TokenTree]:
    body = [Token(span, IDENT, "doc"), Token(span, "=", "="), string_token(comment, span)]
    group = Group(span, "[", list(body))
    pound = Token(span, "#", "#")
    return [pound, Token(span, "!", "!"), group] if is_inner else [pound, group]


def is_doc_comment(tree: TokenTree) -> bool:
    """Whether `tree` is a `#` that stands for a whole doc comment."""
    return tree.kind == "#" and tree.span.hi - tree.span.lo > 1


def _scan_rare(file: SourceFile, lo: int, trees: list[TokenTree], sink: DiagnosticSink) -> int:
    """Scans what starts at `lo` into `trees`, and returns where it ends."""
    text = file.text
    character = text[lo]
    if character in _RARE_WHITESPACE:
        return lo + 1
    if character == "/":
        return _scan_block_comment(file, lo, trees)
    if character == "'":
        return _scan_quote(file, lo, trees, sink)
    if character == '"':
        raise FatalError(_unterminated("E0765", "string", Span(file, lo, len(text))))
    if character.isidentifier():
        return _scan_word(file, lo, trees, sink)
    span = Span(file, lo, lo + 1)
    if character not in _LOOKALIKES or character in "“”‘’（）":
        raise FatalError(_unknown_character(span, character))
    sink.emit(_unknown_character(span, character))
    if (meant := _LOOKALIKES[character]) != " ":
        trees.append(Token(span, meant, meant))
    return lo + 1


def _scan_block_comment(file: SourceFile, lo: int, trees: list[TokenTree]) -> int:
    text = file.text
    depth = 0
    for mark in re.compile(r"/\*|\*/").finditer(text, lo):
        depth += 1 if mark.group() == "/*" else -1
        if depth == 0:
            hi = mark.end()
            start = text[lo : lo + 4]
            if start[2] == "!" or (start[2] == "*" and start[3] not in "*/"):
                comment = text[lo + 3 : hi - 2]
                trees += _doc_attribute(Span(file, lo, hi), comment, is_inner=start[2] == "!")
            return hi
    raise FatalError(_unterminated("E0758", "block comment", Span(file, lo, len(text))))


def _word_end(text: str, start: int) -> int:
    end = start
    while end < len(text) and f"a{text[end]}".isidentifier():
        end += 1
    return end


def _normalized(word: str) -> str:
    if word.isascii():
        return word
    from unicodedata import normalize

    return normalize("NFC", word)


def _scan_word(file: SourceFile, lo: int, trees: list[TokenTree], sink: DiagnosticSink) -> int:
    """A word that is not ASCII, or that a quote or `#` follows."""
    text = file.text
    hi = _word_end(text, lo)
    word, following = text[lo:hi], text[hi : hi + 1]
    if word == "r" and following == "#" and text[hi + 1 : hi + 2].isidentifier():
        hi = _word_end(text, hi + 1)
        span, name = Span(file, lo, hi), _normalized(text[lo + 2 : hi])
        if name in PATH_KEYWORDS or name == "_":
            sink.emit(error(None, f"`{name}` has no raw form", span))
        trees.append(Token(span, RAW_IDENT, name))
        return hi
    if word in ("r", "br", "cr") and following in ('"', "#"):
        return _scan_raw_string(file, lo, hi, trees)
    if word in ("b", "c") and following == '"':
        code = "E0766" if word == "b" else None
        raise FatalError(_unterminated(code, "string", Span(file, hi, len(text))))
    if word == "b" and following == "'":
        return _scan_bad_character(file, lo, hi, trees)
    span = Span(file, lo, hi)
    if following and following in "\"'#":
        label = f"put a space between it and the `{following}`"
        sink.emit(error(None, f"`{word}` is not a literal prefix", span, label))
    trees.append(Token(span, IDENT, _normalized(word)))
    return hi


def _scan_raw_string(file: SourceFile, lo: int, after_prefix: int, trees: list[TokenTree]) -> int:
    text = file.text
    quote = after_prefix
    while text.startswith("#", quote):
        quote += 1
    if not text.startswith('"', quote):
        message = 'a raw string needs `"` after its `#` signs'
        raise FatalError(error(None, message, Span(file, lo, quote)))
    terminator = '"' + text[after_prefix:quote]
    end = text.find(terminator, quote + 1)
    if end < 0:
        raise FatalError(_unterminated("E0748", "raw string", Span(file, lo, quote + 1)))
    hi = _word_end(text, end + len(terminator))
    trees.append(Token(Span(file, lo, hi), LITERAL, text[lo:hi]))
    return hi


def _scan_quote(file: SourceFile, lo: int, trees: list[TokenTree], sink: DiagnosticSink) -> int:
    """A raw or non-ASCII lifetime, or else a malformed character literal."""
    text = file.text
    start = lo + 3 if text.startswith("'r#", lo) else lo + 1
    hi = _word_end(text, start)
    if hi == start or text.startswith("'", hi):
        return _scan_bad_character(file, lo, lo, trees)
    span = Span(file, lo, hi)
    if not text[start].isidentifier():
        sink.emit(error(None, "a lifetime's name must start with a letter or `_`", span))
    trees.append(Token(span, LIFETIME, "'" + _normalized(text[start:hi])))
    return hi


def _scan_bad_character(file: SourceFile, lo: int, quote: int, trees: list[TokenTree]) -> int:
    """Takes the text up to the next quote on the line, for `literals` to refuse."""
    found = re.compile(r"'''|'(?:[^'\\\n]|\\.)*+'").match(file.text, quote)
    if found is None:
        code = "E0762" if lo == quote else "E0763"
        raise FatalError(_unterminated(code, "character literal", Span(file, lo, quote + 1)))
    trees.append(Token(Span(file, lo, found.end()), LITERAL, file.text[lo : found.end()]))
    return found.end()


def _unterminated(code: str | None, what: str, span: Span) -> Diagnostic:
    return error(code, f"this {what} is never closed", span)


def _unknown_character(span: Span, character: str) -> Diagnostic:
    shown = f" `{character}`" if character.isprintable() else ""
    diagnostic = error(None, f"unexpected character{shown} (U+{ord(character):04X})", span)
    if meant := _LOOKALIKES.get(character):
        diagnostic.suggest(f"it only looks like `{meant}`", span, meant)
    return diagnostic


def _stray_closer(span: Span, closer: str) -> Diagnostic:
    return error(None, f"unexpected closing delimiter `{closer}`", span, "nothing is open here")


def _mismatched_closer(opening: Span, opener: str, closing: Span, closer: str) -> Diagnostic:
    return error(
        None, f"mismatched closing delimiter `{closer}`", opening, f"this `{opener}` is still open"
    ).label(closing, f"expected `{CLOSERS[opener]}`", primary=True)


def _indentation(file: SourceFile, offset: int) -> int:
    line = file.line(file.position(offset)[0])
    return len(line) - len(line.lstrip())


def _misindented_block(trees: list[TokenTree]) -> Span | None:
    """The innermost block that ends further left than it starts, and so took another's `}`."""
    for tree in trees:
        if type(tree) is Group and tree.kind == "{":
            span = tree.span
            if _indentation(span.file, span.hi - 1) < _indentation(span.file, span.lo):
                return _misindented_block(tree.trees) or span
    return None


def _unclosed(file: SourceFile, openings: list[Span], inside: list[TokenTree]) -> Diagnostic:
    end = len(file.text.removesuffix("\n"))
    diagnostic = error(None, "the file ends with an unclosed delimiter", Span(file, end, end))
    for opening in openings[-5:]:
        diagnostic.label(opening, "never closed")
    if block := _misindented_block(inside):
        diagnostic.label(Span(file, block.lo, block.lo + 1), "this may be what lacks its `}`")
        diagnostic.label(block.last_character(), "since this one is indented differently")
    return diagnostic
