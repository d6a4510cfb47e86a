"""`macro_rules!`: compiling a definition, and expanding a call.

A definition is read into pieces (`syntax`), each rule's left side becomes an automaton
(`automaton`), a call runs those in turn (`matching`), and the first that matches has its right
side written out (`transcribe`).
"""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import DiagnosticSink, FatalError, error, limit_passed
from oxidec.diagnostics.span import Expansion, Span
from oxidec.parser import ast
from oxidec.parser.macro_rules.automaton import Automaton, compile_matcher
from oxidec.parser.macro_rules.follow import check_follow_sets
from oxidec.parser.macro_rules.matching import Match
from oxidec.parser.macro_rules.syntax import Piece, RuleReader, split_rules
from oxidec.parser.macro_rules.transcribe import TokenBudget, transcribe
from oxidec.parser.printing import print_tokens
from oxidec.parser.tokens import Group, TokenTree
from oxidec.support.limits import MACRO_DEPTH
from oxidec.support.node import Node

__all__ = ["Macro", "TokenBudget", "check_depth", "compile_macro", "expand"]


class Rule(Node):
    matcher: Automaton
    template: list[Piece]


class Macro(Node):
    """`rules` is `None` if the definition was too broken to use."""

    span: Span
    name: str
    rules: list[Rule] | None


def compile_macro(item: ast.MacroRules, sink: DiagnosticSink, edition: int = 2024) -> Macro:
    """Reports what is wrong with the definition, whether or not the macro is ever called."""
    rules = []
    try:
        for left, right in split_rules(item):
            reader = RuleReader(edition)
            matcher = compile_matcher(reader.matcher(left.trees), len(reader.variables))
            check_follow_sets(matcher, sink)
            rules.append(Rule(matcher, reader.template(right.trees)))
    except FatalError as failure:
        sink.emit(failure.diagnostic)
        return Macro(item.ident.span, item.ident.name, None)
    return Macro(item.ident.span, item.ident.name, rules)


def expand(
    macro: Macro, args: Group, expansion: Expansion, budget: TokenBudget
) -> list[TokenTree] | None:
    """One step of expansion; `None` if the definition was broken. Raises `FatalError`."""
    if macro.rules is None:
        return None
    if expansion.depth > MACRO_DEPTH:
        # A macro that calls itself twice would otherwise reach this depth 2^128 times.
        budget.is_spent = True
        check_depth(expansion)
    furthest: Match | None = None
    for rule in macro.rules:
        attempt = Match(rule.matcher)
        bindings = attempt.run(args)
        if bindings is not None:
            return transcribe(rule.template, bindings, expansion, budget)
        if furthest is None or attempt.progress > furthest.progress:
            furthest = attempt
    assert furthest is not None
    raise _no_rule_matches(macro, args, furthest.stuck_at, expansion.call_site)


def check_depth(expansion: Expansion) -> None:
    if expansion.depth > MACRO_DEPTH:
        what = f"the depth of macro calls in `{expansion.macro_name}!`"
        raise FatalError(limit_passed(what, MACRO_DEPTH, expansion.call_site))


def _no_rule_matches(
    macro: Macro, args: Group, stuck_at: TokenTree | None, call: Span
) -> FatalError:
    if stuck_at is None:
        span = args.trees[-1].span.last_character() if args.trees else call
        message = f"the arguments of `{macro.name}!` end before any of its rules does"
        diagnostic = error(None, message, span, "more was expected after this")
    else:
        is_group = isinstance(stuck_at, Group)
        found = stuck_at.kind if is_group else print_tokens([stuck_at])[:40]
        message = f"no rule of `{macro.name}!` expects `{found}` here"
        diagnostic = error(None, message, stuck_at.span)
        if stuck_at.kind.startswith("$") and stuck_at.kind != "$":
            diagnostic.note("a fragment that is passed on matches only a metavariable, not tokens")
    if not macro.span.file.is_library:
        diagnostic.label(macro.span, "the macro is defined here")
    return FatalError(diagnostic)
