"""The library is trusted at run time, so here it goes through every check that users' code does."""

import pytest

from oxidec import borrowck
from oxidec.diagnostics.formats import short
from oxidec.driver.analysis import has_body
from oxidec.mir.checks import check_source
from oxidec.resolve.defs import DefKind
from oxidec.resolve.library import library_crate, library_names
from oxidec.support.stack import run_deep
from oxidec.typeck.body import thir_body
from oxidec.typeck.collect import impl_trait_ref
from oxidec.typeck.items import check_coherence, check_item
from oxidec.typeck.ty import Adt

PARTS = 4


def names_an_item_of(crate, term):
    """An impl is looked for only in the crates that its trait and its types come from."""
    is_own = type(term) is Adt and term.head.crate is crate
    return is_own or any(names_an_item_of(crate, argument) for argument in term.args)


@pytest.mark.parametrize("part", range(PARTS))
@pytest.mark.parametrize("name", library_names())
def test_the_crate_compiles(name, part):
    crate = library_crate(name)

    def check():
        if part == 0:
            check_coherence(crate)
        for index in range(part, len(crate.defs), PARTS):
            definition = crate.defs[index]
            check_item(definition)
            if definition.kind is DefKind.IMPL and (header := impl_trait_ref(definition)):
                assert header.head.crate is crate or names_an_item_of(crate, header), header
            if has_body(definition) and not thir_body(definition).has_errors:
                check_source(definition)
                borrowck.check_body(definition)

    run_deep(check)
    errors = [each for each in crate.sink.diagnostics if each.level == "error"]
    assert not errors, "".join(map(short, errors))
