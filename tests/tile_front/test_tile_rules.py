"""What `check` says of tile code: each mistake once, on its line, with the numbers."""

import pytest
from compiling import diagnostics_of, errors_of, line_of

OUT = "z: &mut Tensor<f32, { [8] }>"
LINE = "let t = constant(1.0f32, shape![8]);"
GRID = "let g = constant(1.0f32, shape![4, 8]);"


def module(items):
    return f"#[cutile::module] mod m {{ use cutile::core::*;\n{items}\n}}"


def entry(body, parameters=OUT, generics="", settings="", unsafe=""):
    return module(
        f"#[cutile::entry({settings})] {unsafe} fn k<{generics}>({parameters}) {{\n{body}\n}}"
    )


def only_error(source, **options):
    (found,) = errors_of(source, **options)
    return found


@pytest.mark.parametrize(
    ("body", "code", "says"),
    [
        ("let _ = constant(1.0f32, shape![6]);", "OX0201", "6 is not a power of two"),
        ("let _ = constant(1.0f32, shape![-1]);", "OX0201", "static"),
        ("let _ = constant(0u8, shape![8192, 4096]);", "OX0201", "33554432 elements"),
        (f"{LINE} let _ = t.reshape(shape![4, 4]);", "OX0202", "8 elements"),
        (f"{LINE} let _ = t.broadcast(shape![16]);", "OX0202", "axis 0 is 8"),
        (f"{LINE} let _ = t.broadcast(shape![2, 8]);", "OX0202", "ranks differ"),
        (f"{GRID} let _: Tile<f32, {{ [4] }}> = reduce_sum(g, 0);", "OX0202", "gives `[8]`"),
        (f"{GRID} let _: Tile<f32, {{ [4] }}> = reduce_sum(g, 2);", "OX0204", "no axis 2"),
        (f"{GRID} let _: Tile<f32, {{ [4] }}> = reduce_sum(g, program_id(0));", "OX0204", "known"),
        (
            f"{GRID} let _: Tile<f32, {{ [4, 8] }}> = permute(g, const_array![1, 0]);",
            "OX0202",
            "`[8, 4]`",
        ),
        (
            f"{GRID} let _: Tile<f32, {{ [4, 8] }}> = permute(g, const_array![0, 0]);",
            "OX0202",
            "order",
        ),
        (f"{GRID} let _: Tile<f32, {{ [8, 8] }}> = cat(g, g, 1);", "OX0202", "axis 1"),
        (f"{GRID} let _ = mmaf(g, g, g);", "OX0202", "`[4, 8]` and `[4, 8]`"),
        ("let _ = z.partition(shape![2, 4]);", "OX0202", "rank 1"),
        (f"{LINE} let _ = t & t;", "OX0203", "`&` takes integers or `bool`, not `f32`"),
        ("let _ = exp(constant(1, shape![8]));", "OX0203", "not `i32`"),
        (f"{LINE} let _: Tile<i64, {{ [8] }}> = bitcast(t);", "OX0203", "32 bits"),
        ("let b = constant(bf16::ONE, shape![2, 2]); let _ = mma(b, b, b);", "OX0203", "`f32`"),
        (f"{LINE} let _: Tile<i32, {{ [8] }}> = ftoi(t, rounding::NearestEven);", "OX0204", "zero"),
        ("let _ = z.partition_permuted(shape![8], const_array![1]).load([0]);", "OX0202", "order"),
        ("let _ = program_id(cuda_device::thread::threadIdx_x() as i32);", "OX0204", "known"),
        ("z.store(constant(cuda_device::warp::lane_id() as f32, z.shape()));", "OX0001", "SIMT"),
        (
            "fn f(n: i32) { if n > 0 { f(n - 1); f(n / 2) } } f(program_id(0));",
            "OX0001",
            "recursion",
        ),
        ("let _: Tile<i32, { [2, 4] }> = iota(shape![2, 4]);", "OX0204", "rank 1"),
        (f"{LINE} let _ = exp(convert_tile::<_, i8, _>(t));", "OX0203", "not `i8`"),
        ("use cutile::tileir::*; atomic_red_view_tko();", "OX0001", "`cutile::tileir`"),
        ("if true.likely::<true>() { gdc_wait_tko() }", "OX0001", "`cutile::core`"),
        ("let _ = program_id(3);", "OX0204", "no axis 3"),
        ("let _ = Shape::<{ [-1, 4] }> { dims: &[1, 4] }[0];", "OX0204", "not 2"),
        (f"{LINE} z.partition_mut(shape![8]).store(t, [1]);", "OX0205", "the index is 1"),
        (
            f"{LINE} let _: Tile<f32, {{ [4] }}> = extract(t, [scalar_to_tile(4)]);",
            "OX0205",
            "has 2 tiles but the index is 4",
        ),
        ("let _ = z.partition(shape![6]).load([0]);", "OX0201", "6 is not a power of two"),
        ('cuda_tile_print!("{} {}", 1);', "OX0204", "2 `{}`"),
        ("let _ = z.partition(shape![8]).load([0, 0]);", "E0308", "mismatched"),
        (f"{LINE} let _ = t * 2.0;", "E0308", "mismatched"),
        (
            f"{LINE} let mut p = z.partition_mut(shape![8]); z.store(t); p.store(t, [0]);",
            "E0499",
            "z",
        ),
    ],
)
def test_a_mistake_in_a_body(body, code, says):
    found = only_error(entry(body))
    assert (found.code, line_of(found)) == (code, 3)
    assert says in found.message


def test_a_negative_index_is_outside_a_tensor_of_any_size():
    body = "z.store(x.partition(shape![8]).load([-1]));"
    found = only_error(entry(body, f"{OUT}, x: &Tensor<f32, {{ [-1] }}>"))
    assert found.code == "OX0205" and "is -1" in found.message


@pytest.mark.parametrize(
    ("parameters", "settings", "code", "says"),
    [
        ("x: Tensor<f32, { [8] }>", "", "OX0206", "cannot take"),
        ("x: &[f32]", "", "OX0206", "cannot take"),
        ("x: (i32, i32)", "", "OX0206", "cannot take"),
        ("p: *mut f32", "", "OX0206", "unsafe fn"),
        ("z: &mut Tensor<f32, { [-1] }>", "", "OX0206", "-1"),
        ("z: &mut Tensor<f32, { [1, 1, 1, 1] }>", "", "OX0206", "rank 4"),
        ("z: MappedPartitionMut<f32, { [8] }, { [2] }>", "", "OX0206", "first entry"),
        (OUT, "unchecked_accesses = true", "OX0206", "unsafe fn"),
        (OUT, "print_it = true", "OX0207", "print_it"),
        (OUT, "print_ir = 1", "OX0207", "`true`"),
        (OUT, "optimization_hints = (sm_90 = (latency = 1,),)", "OX0207", "latency"),
        (OUT, "optimization_hints = (sm_90 = (occupancy = 1, occupancy = 2))", "OX0207", "twice"),
        (OUT, "preconditions = (dim(y, 0) % 4 == 0)", "OX0207", "`y`"),
        (OUT, "preconditions = (dim(z, 1) % 4 == 0)", "OX0207", "no axis 1"),
        (OUT, "preconditions = (dim(z, 0) % 0 == 0)", "OX0207", "at least 1"),
        (OUT, "preconditions = (dim(z, 0) < 4)", "OX0207", "expected"),
    ],
)
def test_a_mistake_in_a_signature(parameters, settings, code, says):
    found = only_error(entry("", parameters, settings=settings))
    assert (found.code, line_of(found)) == (code, 2)
    assert says in found.message


def test_each_instance_is_checked_but_for_its_dead_branches():
    body = """let t = constant(1.0f32, shape![S[0], 2]);
        if FOLD == 1 { z.store(t.reshape(z.shape())) }"""
    source = entry(body, generics="const S: [i32; 2], const FOLD: i32")
    assert not errors_of(source, instances=("k<{[4, 1]}, 1>", "k<[16, 1], 0>", "k<32, 1, 0>"))
    found = only_error(source, instances=("k<[16, 1], 1>",))
    assert (found.code, line_of(found)) == ("OX0202", 4)
    assert "S = { [16, 1] }, FOLD = 1" in found.children[0].message


@pytest.mark.parametrize("shape", ["8", "N", "{ N }", "{ [8] }", "S", "_"])
def test_iota_takes_a_shape_or_its_one_extent(shape):
    body = f"const N: i32 = 8; const S: [i32; 1] = [8]; let _ = iota::<i32, {shape}>(shape![8]);"
    assert not errors_of(entry(body))


def test_a_named_shape_unifies_with_its_extents():
    source = module("""
        const SQUARE: [i32; 2] = [4; 2];
        fn same<const S: [i32; 2]>(t: Tile<f32, S>) -> Tile<f32, { [S[0], S[1]] }> { t }
        fn flip<const S: [i32; 2]>(t: Tile<f32, S>) -> Tile<f32, { [S[1], S[0]] }> { t.transpose() }
        fn halve<const B: i32>(t: Tile<f32, { [B] }>) -> Tile<f32, { [B / 2, 2] }> {
            t.reshape(shape![B / 2, 2])
        }
        #[cutile::entry] fn k(z: &mut Tensor<f32, SQUARE>, w: &mut Tensor<f32, { [2; 2] }>) {
            let wide: Tile<f32, { [2, 8] }> = flip(same(halve(constant(0.0, shape![16]))));
            z.store(wide.reshape(shape![SQUARE]));
            w.store(flip(w.load()))
        }""")
    assert not diagnostics_of(source)
    assert only_error(source.replace("t.transpose()", "t")).code == "E0308"


def test_shapes_stay_errors_outside_a_tile_module():
    assert "forbidden" in only_error("struct A<const S: [i32; 1]>;").message
    source = "fn f<const B: i32>(_: cutile::core::Tile<f32, { [B] }>) {}"
    assert "const operation" in only_error(source).message


def test_an_index_from_memory_needs_a_check_in_the_kernel():
    parameters = f"{OUT}, x: &Tensor<f32, {{ [-1] }}>, at: &Tensor<i32, {{ [1] }}>"
    body = """let i = tile_to_scalar(at.load().reshape(shape![]));
        z.store(x.partition(z.shape()).load([i]))"""
    assert not errors_of(entry(body, parameters))
    assert (
        only_error(entry(body, parameters, settings="deny_in_kernel_checks = true")).code
        == "OX0205"
    )


def test_tiles_are_refused_in_a_simt_kernel():
    source = """#[cuda_device::kernel]
        pub unsafe fn k(out: *mut i32) { unsafe { *out = cutile::core::program_id(0) } }"""
    found = only_error(source)
    assert (found.code, line_of(found)) == ("OX0001", 2)


def test_an_entry_belongs_in_a_tile_module():
    assert only_error("#[cutile::entry] fn k() {}").code == "OX0207"


def test_a_reduction_needs_no_annotation():
    body = f"""{GRID} let top = reduce_max(g, 0);
        let all = reduce(reduce_sum(g, 1), 0, 0.0, |a, b| a + b);
        z.store(top + tile_to_scalar(all).broadcast(top.shape()));
        let _ = reduce_min(reduce_min(g, 1), 0).reshape(shape![1]);"""
    assert not diagnostics_of(entry(body))


def test_the_names_that_upstream_generates_can_be_imported():
    assert not errors_of("use cutile::core::{Reshape, ReduceSum, StoreTileAtCurrentBlock, Tile_2};")


def test_a_helper_reads_through_pointers_only_for_unsafe_entries():
    source = module("""
        fn read(at: Tile<i64, { [] }>) -> Tile<f32, { [] }> {
            let from: PointerTile<*mut f32, { [] }> = int_to_ptr(at);
            let scope = Some(scope::Device);
            load_ptr_tko(from, ordering::Weak, scope, None, None, None, Latency::<0>).0
        }
        #[cutile::entry] unsafe fn k(at: i64) { read(scalar_to_tile(at)); }""")
    assert not diagnostics_of(source)
    assert only_error(source.replace("unsafe", "")).code == "E0133"


@pytest.mark.parametrize(
    ("body", "parameters", "code"),
    [
        ("let _ = constant(1, shape![8 / B]);", "", "OX0201"),
        ("", "x: &Tensor<f32, { [8 / B] }>", "OX0206"),
    ],
)
def test_an_extent_that_has_no_value(body, parameters, code):
    found = only_error(entry(body, parameters, "const B: i32"), instances=("k<0>",))
    assert found.code == code and "`8 / 0` cannot be computed" in found.message
