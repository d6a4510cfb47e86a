"""Words the error for a terminal that the grammar refuses.

The primary span is where rustc puts it: on the refused token, or for a forgotten separator just
after the token before. Syntax of nightly Rust that we do not parse is reported as unsupported.
"""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import Diagnostic, error, unsupported
from oxidec.diagnostics.span import Span
from oxidec.parser.ast import Ident
from oxidec.parser.automaton import accepts, advance, can_start
from oxidec.parser.terminals import Terminal
from oxidec.parser.tokens import CLOSERS, KEYWORDS, RESERVED_WORDS, Fragment, Token
from oxidec.support.node import Node


class Site(Node):
    """The parser's stacks and reversed input, where `refused` came after `last`."""

    states: list[int]
    firsts: list[Terminal]
    last: Terminal
    refused: Terminal
    pending: list[Terminal]

    @property
    def following(self) -> str:
        return self.pending[-1][0] if self.pending else "END"

    def accepts(self, *terminals: str) -> bool:
        stack = self.states.copy()
        return all(advance(stack, terminal) for terminal in terminals)


def span_of_terminal(terminal: Terminal) -> Span:
    name, value = terminal
    span: Span = value.span
    if name in CLOSERS:
        span = value.open_span
    elif name in CLOSERS.values():
        span = value.close_span
    return span


def _just_after(terminal: Terminal) -> Span:
    span = span_of_terminal(terminal)
    return Span(span.file, span.hi, span.hi, span.context)


def _starts_new_line(site: Site) -> bool:
    before, after = span_of_terminal(site.last), span_of_terminal(site.refused)
    if before.file is not after.file:
        return False
    return before.file.position(before.hi)[0] != before.file.position(after.lo)[0]


def _is_doc_comment(terminal: Terminal) -> bool:
    return terminal[0].endswith("_ATTRIBUTE") and terminal[1].span.snippet().startswith("/")


def _spelling(terminal: Terminal) -> str:
    name, value = terminal
    if type(value) is Ident:
        return value.name
    return value.text if type(value) is Token else name


def _found(terminal: Terminal) -> str:
    name, value = terminal
    if name == "END":
        return str(value.text)
    if type(value) is Fragment:
        return f"a macro's `{value.kind[1:]}` fragment"
    if name.endswith("_ATTRIBUTE"):
        return "a doc comment" if _is_doc_comment(terminal) else "an attribute"
    if name.endswith("MACRO_ARGS"):
        return "a macro call"
    text = _spelling(terminal)
    if name in RESERVED_WORDS:
        return f"the reserved word `{text}`"
    if name != "IDENT" and text in KEYWORDS and text != "_":
        return f"the keyword `{text}`"
    return f"`{text}`" if len(text) < 40 and "\n" not in text else "a literal"


# Terminals that between them only one kind of syntax can start with.
_CATEGORIES = (
    ("a statement", ("let", "struct")),
    ("an item", ("struct", "impl")),
    ("an expression", ("if", "LITERAL")),
    ("a pattern", ("ref", "LITERAL")),
    ("a type", ("dyn", "IDENT")),
    ("a name", ("IDENT",)),
)
_PUNCTUATION = (",", ";", ":", "=", "=>", "in", "(", "{", ")", "]", "}")


def _expected(states: list[int]) -> str:
    options = [
        category
        for category, terminals in _CATEGORIES
        if all(accepts(states, terminal) for terminal in terminals)
    ]
    if options:
        return options[0]
    is_after_operand = accepts(states, "*") and accepts(states, "==")
    marks = [mark for mark in _PUNCTUATION if accepts(states, mark)]
    if is_after_operand:
        is_condition = not any(mark in marks for mark in (",", ";", ")", "]", "}", "=>"))
        marks = [mark for mark in marks if mark not in ("=", "(") and (mark != "{" or is_condition)]
    elif accepts(states, ">"):
        marks = [mark for mark in (",", ">") if accepts(states, mark)]
    options = [f"`{mark}`" for mark in marks] + ["an operator"] * is_after_operand
    options = options or [f"`{word}`" for word in ("fn", "const", "mut") if accepts(states, word)]
    if len(options) > 1:
        return f"{', '.join(options[:-1])} or {options[-1]}"
    return options[0] if options else "nothing more"


def unexpected(states: list[int], refused: Terminal) -> Diagnostic:
    expected = f"expected {_expected(states)}"
    return error(None, f"{expected}, found {_found(refused)}", span_of_terminal(refused), expected)


def forgotten_separator(site: Site) -> str | None:
    """The `;` or `,` left out before the refused terminal, if that is plainly the fault."""
    name = site.refused[0]
    if _nightly_feature(site) or name in (";", ",") or site.last is site.refused:
        return None
    if site.accepts(";", name) and not site.accepts(",") and _starts_new_line(site):
        return ";"
    if not site.accepts(",", name) or site.accepts(";"):
        return None
    is_after_field = site.accepts(",", "pub", "IDENT", ":")
    is_after_arm = site.accepts(",", "_", "=>") and can_start("pat", name)
    return "," if is_after_field or (is_after_arm and _starts_new_line(site)) else None


def missing_separator(separator: str, site: Site) -> Diagnostic:
    place = _just_after(site.last)
    return (
        error(None, f"expected `{separator}`, found {_found(site.refused)}", place)
        .label(span_of_terminal(site.refused), "unexpected here")
        .suggest(f"add `{separator}`", place, separator)
    )


def bare_struct_literal(span: Span) -> Diagnostic:
    diagnostic = error(None, "a struct literal cannot stand here", span)
    return diagnostic.help("put it in parentheses, so that its `{` does not open the body")


def describe(site: Site) -> Diagnostic:
    span = span_of_terminal(site.refused)
    if feature := _nightly_feature(site):
        return unsupported(feature, span)
    return _known_mistake(site, span) or _with_hint(unexpected(site.states, site.refused), site)


def _nightly_feature(site: Site) -> str | None:
    last, name, following = site.last[0], site.refused[0], site.following
    word = _spelling(site.last) if last == "IDENT" else None
    if name == "try" and following == "{":
        return "`try` blocks"
    if word == "gen" and name in ("{", "move"):
        return "`gen` blocks"
    if name in ("yield", "become") and site.accepts("return") and following != "=":
        return f"`{name}` expressions"
    if name == "box" and site.accepts("ref") and can_start("pat", following):
        return "`box` patterns"
    if name == "macro" and following == "IDENT":
        return "`macro` items"
    if word == "default" and name in ("fn", "impl", "type", "const", "unsafe", "async"):
        return "specialization"
    if (last, name) in (("const", "trait"), ("impl", "const"), ("const", "impl")) or (
        following == "const" and name in ("~", "[")
    ):
        return "`const` traits"
    if name == "const" and following in ("IDENT", "PATH_WORD") and site.accepts("dyn"):
        return "`const` traits" if site.accepts("IDENT", "for") else None
    if last in ("static", "const") and name in ("|", "||", "move"):
        return f"`{last}` closures"
    if name == "BINDER_FOR" and site.accepts("return"):
        return "`for<...>` on a closure"
    if name == "=" and site.accepts("{", "fn") and _is_in_item(site, "trait"):
        return "trait aliases"
    if name == "=" and site.accepts(",", "pub", "IDENT", ":"):
        return "default values of fields"
    if last == "." and name == "match":
        return "postfix `match`"
    return None


def _is_in_item(site: Site, keyword: str) -> bool:
    """Whether the header being parsed is that of a `keyword` item."""
    return any(name == keyword for name, _ in site.firsts[-6:])


def _known_mistake(site: Site, span: Span) -> Diagnostic | None:
    last, name = site.last[0], site.refused[0]
    if name == "INNER_ATTRIBUTE":
        if _is_doc_comment(site.refused):
            return error("E0753", "an inner doc comment must come first in its item", span)
        return error(None, "an inner attribute must come first in its item", span)
    if last == "OUTER_ATTRIBUTE" and name in ("}", ")", "END"):
        if _is_doc_comment(site.last):
            code = "E0585" if site.accepts("let") or site.accepts("IDENT", ":") else "E0584"
            code_or_none = None if name == "END" else code
            return error(code_or_none, "this doc comment documents nothing", site.last[1].span)
        return error(None, "nothing follows this attribute", site.last[1].span)
    if last == "TY_FRAGMENT" and name == "::":
        diagnostic = error(None, "a path cannot start with a `ty` fragment", site.last[1].span)
        return diagnostic.help("put it in angle brackets: `<$t>::name`")
    if last == "pub" and name == "(":
        diagnostic = error("E0704", "this is not a visibility", site.refused[1].span)
        return diagnostic.help("write `pub(crate)`, `pub(super)` or `pub(in path)`")
    if name == "else" and site.accepts("LET_ELSE"):
        message = "a `let`'s value needs parentheses if it ends in `}` before the `else`"
        return error(None, message, span_of_terminal(site.last))
    return _comparison_after_cast(site)


def _comparison_after_cast(site: Site) -> Diagnostic | None:
    """In `a as usize < b` the `<` opens generic arguments, and the error comes later."""
    firsts = site.firsts
    for position in range(len(firsts) - 1, 1, -1):
        name, token = firsts[position]
        if name == "ANGLE" and firsts[position - 2][0] == "as":
            diagnostic = error(None, "`<` after a type starts its generic arguments", token.span)
            return diagnostic.help("to compare or shift, put the cast in parentheses")
        if name == "{":
            break
    return None


def _with_hint(diagnostic: Diagnostic, site: Site) -> Diagnostic:
    name = site.refused[0]
    if (name in KEYWORDS or name in RESERVED_WORDS) and site.accepts("IDENT", site.following):
        span = span_of_terminal(site.refused)
        if name != "_":
            diagnostic.suggest("to use the word as a name, make it raw", span, f"r#{name}")
    elif name in (",", ")") and site.accepts(":") and site.accepts("@"):
        diagnostic.help("a parameter needs a type: `name: Type`")
    elif name == "let" and site.accepts("static"):
        diagnostic.help("outside a function, write `const` or `static`")
    elif site.last is not site.refused and _starts_new_line(site):
        diagnostic.label(_just_after(site.last), "the line before ends here")
    return diagnostic
