"""Our loop over the exported tables builds what lark's own parser builds."""

from pathlib import Path

import pytest
from lark import Token, Tree
from lark.exceptions import UnexpectedToken
from parsing import trees_of

from oxidec.diagnostics.diagnostic import DiagnosticSink
from oxidec.grammar.tables import build_lark_parser, terminal_spellings
from oxidec.parser import tokens
from oxidec.parser.engine import Parser, bind_builders
from oxidec.parser.terminals import flatten, split

ACCEPTED = Path(__file__).with_name("accepted.txt").read_text("utf-8").splitlines()


@pytest.fixture(scope="module")
def lark_parser():
    """Building it also proves that the grammar has no conflicts."""
    return build_lark_parser()


def terminals_of(source):
    trees, terminals = trees_of(source), []
    flatten(trees, terminals, 0, len(trees))
    return [*terminals, ("END", tokens.Token(trees[-1].span, "END", "the end"))]


def by_lark(parser, terminals):
    """The tree, or `None`. A leaf is the offset of its token."""
    names = {text: name for name, text in terminal_spellings(parser).items()}
    state = parser.parse_interactive("", start="start_file")
    pending = terminals[::-1]
    while pending:
        name, value = terminal = pending.pop()
        try:
            state.feed_token(Token(names.get(name, name), value.span.lo))
        except UnexpectedToken:
            if not (pieces := split(terminal)):
                return None
            pending += reversed(pieces)
    return plain(state.feed_eof().children[0])


def plain(node):
    if not isinstance(node, Tree):
        return node if node is None else node.value
    children = [plain(child) for child in node.children]
    # lark names an unaliased node by its rule's token, and an aliased one by a plain string.
    return children[0] if isinstance(node.data, Token) else (node.data, children)


def by_our_loop(terminals):
    def builder_for(alias):
        return lambda span, *children: (alias, [leaf(child) for child in children])

    def leaf(child):
        return child.span.lo if hasattr(child, "span") else child

    sink = DiagnosticSink()
    tree = Parser("file", terminals.copy(), sink).run(bind_builders(builder_for))
    return None if sink.diagnostics else tree


def test_the_trees_are_equal(lark_parser):
    for source in ACCEPTED:
        terminals = terminals_of(source)
        assert by_our_loop(terminals) == by_lark(lark_parser, terminals) is not None, source


def test_the_verdicts_are_equal_with_a_terminal_left_out(lark_parser):
    for number, source in enumerate(ACCEPTED):
        whole = terminals_of(source)
        for gap in range(number % 7, len(whole) - 1, 7):
            if whole[gap][0] not in "()[]{}":
                terminals = whole[:gap] + whole[gap + 1 :]
                assert by_our_loop(terminals) == by_lark(lark_parser, terminals), (source, gap)
