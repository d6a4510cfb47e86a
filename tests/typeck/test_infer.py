"""Unification, snapshots and canonical variables."""

from oxidec.typeck.infer import InferCtxt
from oxidec.typeck.infer.canonical import Canonicalizer
from oxidec.typeck.ty import BOOL, ERROR, F32, STATIC, U8, ref, slice_of, tuple_of


def test_a_failed_unification_binds_nothing():
    infcx = InferCtxt()
    var = infcx.new_var()
    assert not infcx.unify(tuple_of([var, BOOL]), tuple_of([U8, U8]))
    assert infcx.shallow(var) is var


def test_numeric_variables_keep_their_kind():
    infcx = InferCtxt()
    general, integer = infcx.new_var(), infcx.new_int_var()
    assert infcx.unify(integer, general)
    assert not infcx.unify(general, F32)
    assert not infcx.unify(general, infcx.new_float_var())
    assert infcx.unify(general, U8)
    assert infcx.resolve(integer) is U8


def test_a_type_cannot_contain_itself():
    infcx = InferCtxt()
    inner, outer = infcx.new_var(), infcx.new_var()
    assert infcx.unify(outer, slice_of(inner))
    assert not infcx.unify(inner, ref(outer))


def test_regions_are_ignored_and_errors_agree_with_everything():
    infcx = InferCtxt()
    var = infcx.new_var()
    assert infcx.unify(var, ref(U8, region=STATIC))
    assert infcx.resolve(var) is ref(U8)
    assert infcx.unify(ref(ERROR), var)


def test_rollback_forgets_bindings_and_variables():
    infcx = InferCtxt()
    var = infcx.new_var()
    snapshot = infcx.snapshot()
    assert infcx.unify(var, slice_of(infcx.new_var()))
    infcx.rollback(snapshot)
    assert infcx.unresolved_vars() == [var]


def test_shared_subterms_are_resolved_once():
    infcx = InferCtxt()
    var = infcx.new_var()
    doubled, expected = var, U8
    for _ in range(100):
        doubled, expected = tuple_of([doubled, doubled]), tuple_of([expected, expected])
    infcx.unify(var, U8)
    is_expected = infcx.resolve(doubled) is expected
    assert is_expected


def test_canonical_terms_differ_only_by_structure():
    infcx = InferCtxt()
    a, b = infcx.new_var(), infcx.new_var()

    def canonical(*fields):
        return Canonicalizer().canonical(tuple_of(fields))

    assert canonical(a, b) is canonical(b, a)
    assert canonical(a, b) is not canonical(a, a)
