"""The grammar's LALR(1) tables, as plain data that loads in a few milliseconds.

lark takes seconds to build them and tens of milliseconds to import, so it is imported only when
the cache has no tables for this grammar. The export reads lark's private attributes; its version
is pinned, and a test holds our loop over these tables equal to lark's own parser.
"""

from __future__ import annotations

import marshal
import os
from sys import intern
from typing import TYPE_CHECKING, Any, TypeAlias

from oxidec.support import cache

if TYPE_CHECKING:
    from lark import Lark
    from lark.grammar import Rule

GRAMMAR_PATH = os.path.join(os.path.dirname(__file__), "rust.lark")
START_KINDS = (
    *("file", "items", "item", "stmts", "stmt", "block"),
    *("expr", "ty", "pat", "pat_param", "path", "vis"),
)

State: TypeAlias = dict[str, int]
"""From a terminal or a rule's name to the next state, or to `~n` to reduce by production `n`."""

Production: TypeAlias = tuple[str, int, str | None, tuple[int | None, ...], bool]
"""The rule's name, the length, the alias, each child's position (`None` if it is absent), and
whether attributes come first."""

Tables: TypeAlias = tuple[list[State], list[Production], dict[str, int]]
"""The states, the productions, and the first state for each start kind."""


def load_tables() -> Tables:
    name = f"grammar-{marshal.version}-{cache.package_digest('grammar')}"
    data = cache.load(name)
    if data is None:
        data = marshal.dumps(export_tables(build_lark_parser()))
        cache.store(name, data)
    tables: Tables = marshal.loads(data)
    return tables


def build_lark_parser() -> Lark:
    """lark's own parser. It has no lexer: feed it through `parse_interactive`."""
    from lark import Lark
    from lark.lexer import Lexer

    class NoLexer(Lexer):
        def __init__(self, _configuration: object) -> None:
            pass

        def lex(self, *_arguments: Any) -> Any:
            return iter(())

    with open(GRAMMAR_PATH, encoding="utf-8") as file:
        grammar = file.read()
    starts = [f"start_{kind}" for kind in START_KINDS]
    return Lark(grammar, parser="lalr", lexer=NoLexer, start=starts, strict=True)


def terminal_spellings(parser: Lark) -> dict[str, str]:
    """From lark's name for each quoted terminal to its text, which is our name for it."""
    return {terminal.name: terminal.pattern.value for terminal in parser.terminals}


def export_tables(parser: Lark) -> Tables:
    from lark.parsers.lalr_analysis import Shift

    front_end: Any = parser.parser
    table = front_end.parser._parse_table
    spellings = terminal_spellings(parser)
    numbers = {rule: number for number, rule in enumerate(parser.rules)}
    states = [
        {
            intern(spellings.get(symbol) or _symbol_name(symbol)): (
                target if action is Shift else ~numbers[target]
            )
            for symbol, (action, target) in table.states[state].items()
        }
        for state in range(len(table.states))
    ]
    starts = {kind: table.start_states[f"start_{kind}"] for kind in START_KINDS}
    return states, [_export_production(rule) for rule in parser.rules], starts


def _symbol_name(symbol: str) -> str:
    """Brackets a rule's name, so that the rule `type` is not the keyword `type`."""
    return str(symbol) if symbol[0].isupper() else f"<{symbol}>"


def _export_production(rule: Rule) -> Production:
    symbols = iter(enumerate(rule.expansion))
    children: list[int | None] = []
    for is_absent in rule.options.empty_indices or [False] * len(rule.expansion):
        if is_absent:
            children.append(None)
            continue
        position, symbol = next(symbols)
        if rule.options.keep_all_tokens or not getattr(symbol, "filter_out", False):
            children.append(position)
    alias = intern(str(rule.alias)) if rule.alias else None
    has_attrs = len(rule.expansion) > 1 and rule.expansion[0].name == "attrs"
    name = intern(_symbol_name(rule.origin.name))
    return name, len(rule.expansion), alias, tuple(children), has_attrs
