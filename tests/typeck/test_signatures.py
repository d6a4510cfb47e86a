"""What collection and the solver tell later phases."""

import pytest
from resolving import definition, load

import oxidec.mir.consteval
import oxidec.typeck.body  # noqa: F401
from oxidec.diagnostics.span import NO_SPAN
from oxidec.resolve.defs import DefKind
from oxidec.typeck import collect, traits
from oxidec.typeck.infer import InferCtxt
from oxidec.typeck.printing import show, show_path
from oxidec.typeck.ty import U8, U32, TraitRef, Value, ValueArray, ref, substitute, tuple_of


def item(source, path):
    return definition(load(source), path)


@pytest.mark.parametrize(
    "written",
    [
        "&'static mut [u8]",
        "(u8,)",
        "[*const f32; 3]",
        "Option<(bool, char)>",
        'unsafe extern "C" fn(&u8) -> !',
        "&'static dyn Iterator<Item = u8> + Send",
        "&'static dyn Fn(u8) -> bool",
        "<u8 as Add>::Output",
    ],
)
def test_types_print_as_written(written):
    source = written.replace("dyn", "(dyn") + ")" if "dyn" in written else written
    assert show(collect.type_of(item(f"use core::ops::Add; type A = {source};", "A"))) == written


def test_elided_lifetimes_and_impl_traits_are_parameters():
    f = item("fn f<'a, 'b, T: 'b>(x: &'a T, y: &u8, z: impl Copy) {}", "f")
    assert [(p.name, p.is_late_bound) for p in collect.generics_of(f).params] == [
        ("'a", True),
        ("'b", False),
        ("'_", True),
        ("T", False),
        ("impl Copy", False),
    ]


def test_a_result_borrows_from_self():
    crate = load("struct S; impl S { fn f(&self, x: &u8) -> &u8 { x } }")
    signature = collect.fn_sig(next(d for d in crate.defs if d.kind is DefKind.ASSOC_FN))
    assert signature.output.region is signature.inputs[0].region is not signature.inputs[1].region


def test_predicates_include_the_implicit_ones():
    s = item("struct S<'a, T: Iterator<Item = u8>, U: ?Sized>(T, &'a U);", "S")
    assert [show(clause.predicate) for clause in collect.predicates_of(s)] == [
        "T: Sized",
        "T: Iterator",
        "<T as Iterator>::Item == u8",
        "U: 'a",
    ]


def test_variances():
    source = "struct S<'a, A, B, C, D>(&'a A, fn(B), *mut C, Option<&'a S<'a, A, B, D, D>>);"
    assert collect.variances_of(item(source, "S")) == (
        collect.COVARIANT,
        collect.COVARIANT,
        collect.CONTRAVARIANT,
        collect.INVARIANT,
        collect.INVARIANT,
    )


def test_discriminants_count_on_from_the_last_one_written():
    e = item("const K: i8 = 3; #[repr(i8)] enum E { A = -2, B, C = K << 1, D }", "E")
    assert collect.adt_def(e).discriminants() == (-2, -1, 6, 7)


def test_generic_constants_fold_once_their_operands_are_known():
    f = item(
        """#![feature(generic_const_exprs)]
        struct Tile<const S: [i32; 2]>;
        fn f<const B: i32, const S: [i32; 2]>(a: Tile<{ [B * 2, -1] }>, b: Tile<{ [B * 2, -1] }>)
            -> Tile<{ [S[1], B / -2] }> { loop {} }""",
        "f",
    )
    signature = collect.fn_sig(f)
    assert signature.inputs[0] is signature.inputs[1]
    args = (Value.make(5), ValueArray.make(None, (Value.make(8), Value.make(9))))
    instance = traits.normalize(substitute(signature, args), traits.reveal_all_env(f.crate))
    assert show(instance) == "fn(Tile<[10, -1]>, Tile<[10, -1]>) -> Tile<[9, -2]>"


def test_a_trait_item_resolves_to_the_impl_or_the_default():
    crate = load("""
        trait Tr { fn given<U>(); fn default() {} }
        impl<T> Tr for (T,) { fn given<U>() {} }
    """)
    env, trait = traits.reveal_all_env(crate), definition(crate, "Tr")
    given = traits.resolve_associated_item(trait.child("given"), (tuple_of([U8]), U32), env)
    assert (given.definition.parent.kind, given.args) == (DefKind.IMPL, (U8, U32))
    assert show_path(given.definition, given.args) == "<(u8,) as Tr>::given::<u32>"
    default = traits.resolve_associated_item(trait.child("default"), (tuple_of([U8]),), env)
    assert default.definition.parent is trait
    assert traits.resolve_associated_item(trait.child("default"), (U8,), env) is None


def test_an_opaque_type_is_revealed_only_on_request():
    f = item("fn f() -> impl Copy { 1u8 }", "f")
    opaque = collect.fn_sig(f).output
    assert traits.normalize(opaque, traits.param_env(f)) is opaque
    assert traits.normalize(opaque, traits.reveal_all_env(f.crate)) is U8


@pytest.mark.parametrize(
    ("ty", "copy", "drop", "freeze"),
    [
        ("(u8, [&'static D; 2])", True, False, True),
        ("Option<D>", False, True, True),
        ("[D; 0]", False, False, True),
        ("core::mem::ManuallyDrop<D>", False, False, True),
        ("(core::cell::Cell<u8>,)", False, False, False),
    ],
)
def test_structural_properties(ty, copy, drop, freeze):
    alias = item(f"struct D; impl Drop for D {{ fn drop(&mut self) {{}} }} type A = {ty};", "A")
    asked = collect.type_of(alias), traits.param_env(alias)
    found = traits.is_copy(*asked), traits.needs_drop(*asked), traits.is_freeze(*asked)
    assert found == (copy, drop, freeze)


def test_an_obligation_waits_until_its_variable_is_bound():
    crate = load("")
    infcx = InferCtxt()
    fulfillment = traits.FulfillmentContext(infcx, traits.empty_env(crate))
    var = infcx.new_var()
    fulfillment.register(
        TraitRef.make(crate.lang("copy"), (tuple_of([var]),)), traits.Cause(NO_SPAN)
    )
    assert fulfillment.select_where_possible() == []
    infcx.unify(var, ref(U8, mutable=True))
    (failure,) = fulfillment.select_where_possible()
    assert show(failure.obligation.predicate) == "&mut u8: Copy"
    assert fulfillment.pending() == []
