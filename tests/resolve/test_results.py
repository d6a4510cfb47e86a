"""What resolution leaves for later phases: meanings on the tree, indexes, lints and advice."""

import pytest
from resolving import definition, findings, load, markers

from oxidec.resolve import library
from oxidec.resolve.defs import DefKind
from oxidec.resolve.instances import resolve_generic_args
from oxidec.resolve.late import body_of
from oxidec.resolve.lints import check_unused_imports
from oxidec.resolve.traits import mark_trait_used, traits_in_scope


def test_a_macro_sees_the_local_that_stood_where_it_was_defined():
    crate = load("fn f() { let x = 1; macro_rules! m { () => { x } } let x = 2; (m!(), x) }")
    first, second, result = body_of(definition(crate, "f")).stmts
    assert [e.path.res for e in result.expr.elements] == [first.pat.res, second.pat.res]


def test_alternatives_bind_one_local_and_a_constant_binds_none():
    crate = load("const K: u8 = 0; fn f(p: (u8, u8)) { match p { (x, K) | (K, x) => x } }")
    arm = body_of(definition(crate, "f")).tail.arms[0]
    left, right = (alternative.elements for alternative in arm.pat.alternatives)
    assert left[0].res is right[1].res is arm.body.path.res
    assert left[1].res is definition(crate, "K")


def test_a_path_stops_at_the_type_that_it_is_relative_to():
    crate = load("enum E { V } fn f<T>() { (E::V, E::new, T::A::b, Clone::clone) }")
    paths = [element.path for element in body_of(definition(crate, "f")).tail.elements]
    found = [(path.res.name, path.unresolved) for path in paths]
    assert found == [("V", 0), ("E", 1), ("T", 2), ("clone", 0)]


def test_impl_trait_is_a_parameter_or_an_opaque_type():
    function = definition(load("fn f(_: impl Copy) -> impl Copy {}"), "f")
    assert [child.kind for child in function.children] == [DefKind.TYPE_PARAM, DefKind.OPAQUE]


def test_impls_are_filed_by_the_head_of_their_type():
    crate = load("""
        trait T {} struct S; type Alias = u16;
        impl T for S {} impl T for &mut u8 {} impl T for Alias {}
        impl S { fn new() {} }
    """)
    trait, struct = definition(crate, "T"), definition(crate, "S")
    for_struct, for_reference, for_alias = crate.all_impls_of(trait)
    assert crate.impls_of(trait, struct) == [for_struct, for_alias]
    assert crate.impls_of(trait, "&mut") == [for_reference, for_alias]
    assert [item.name for item in crate.inherent_items(struct, "new")] == ["new"]
    assert [item.crate.name for item in crate.inherent_items("u32", "wrapping_add")] == ["core"]


def test_traits_in_scope_follow_blocks_and_count_as_used_only_when_picked():
    crate = load("""
        mod m { pub trait A { fn go(&self); } pub trait B { fn go(&self); } }
        use m::A as _;
        fn f(x: u8) { x.go(); { use m::*; x.go() } }
    """)
    outer, inner = (statement.expr for statement in body_of(definition(crate, "f")).stmts)
    assert [trait.name for trait in traits_in_scope(outer.segment)] == ["A"]
    segment = inner.block.tail.segment
    assert [trait.name for trait in traits_in_scope(segment)] == ["A", "B"]
    mark_trait_used(segment, definition(crate, "m::B"))
    check_unused_imports(crate)
    assert findings(crate) == [(3, "unused_imports")]


def test_unused_imports():
    source = """
        use core::mem::{swap, take}; //~ unused_imports
        use core::cmp; pub use core::ptr;
        use cmp::max;
        use core::iter::*; //~ unused_imports
        mod inner { use super::*; fn f() { max(swap, swap); } }
    """
    crate = load(source)
    check_unused_imports(crate)
    assert findings(crate) == markers(source)


def test_lint_levels_are_listed_outermost_first():
    crate = load("#![deny(unused)] #[allow(unused_mut, dead_code)] fn f() { #[warn(a)] let x; }")
    found = [(level.level, level.names) for level in crate.lint_levels]
    assert found == [
        ("deny", ("unused",)),
        ("allow", ("unused_mut", "dead_code")),
        ("warn", ("a",)),
    ]


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("fn f(length: u8) { lenght; }", "did you mean `length`?"),
        ("struct S; impl Add for S {}", "import it with `use std::ops::Add;`"),
        ("mod a { pub mod warp { pub fn f() {} } } fn g() { warp::f() }", "use crate::a::warp;"),
        ("struct S { size: u8 } impl S { fn f(&self) { size; } }", "did you mean `self.size`?"),
        ("use core::mem::swpa;", "did you mean `swap`?"),
    ],
)
def test_advice(source, advice):
    (diagnostic,) = load(source).sink.diagnostics
    assert any(advice in child.message for child in diagnostic.children)


def test_kernel_attributes_declare_constants_and_a_launch_context():
    crate = load("""
        use cuda_device::{kernel, launch_bounds, launch_contract};
        #[kernel(launch_context = lc)]
        #[launch_bounds(pick::<N, 2>(), N)]
        #[launch_contract(domain = 2, coordinates = u32)]
        fn k<const N: u32>() { lc }
        const fn pick<const A: u32, const B: u32>() -> u32 { A }
    """)
    assert findings(crate) == []
    kernel = definition(crate, "k")
    constants = kernel.attribute("launch_bounds").consts
    assert [constant.definition.primitive_type for constant in constants] == ["u32", "u32"]
    declaration, use = body_of(kernel).stmts
    arguments = declaration.init.callee.path.segments[-1].args.args
    assert [argument.value.lit.value for argument in arguments] == [2, True]
    assert use.expr.path.res is declaration.pat.res


@pytest.mark.parametrize("name", library.library_names())
def test_the_library_resolves_cleanly(name):
    # Lints come from whichever earlier test borrow-checked the library in this process.
    found = library.library_crate(name).sink.diagnostics
    assert [each.message for each in found if not each.is_lint] == []


def test_a_stored_crate_decodes_only_what_is_touched():
    library.library_crate("core")
    core = library.library_crate.__wrapped__("core")
    (method,) = core.inherent_items("u32", "wrapping_add")
    assert method.node.ident.name == "wrapping_add"
    assert method.node.definition is method
    assert sum(created is not None for created in core.store._defs) < 20


def test_instance_arguments_may_name_any_item():
    crate = load(
        "mod a { struct Hidden; const N: usize = 2; } mod k { fn f<T, const M: usize>() {} }"
    )
    segment = resolve_generic_args(
        definition(crate, "k::f"), "<Hidden, { a::N + 1 }>", "--instance"
    )
    ty, constant = segment.args.args
    assert findings(crate) == []
    assert ty.path.res is definition(crate, "a::Hidden")
    assert constant.value.block.tail.left.path.res is definition(crate, "a::N")
