"""Programs that are long but flat, each `fn work(x: u32) -> u32`, with the same in Python."""

MASK = 2**32 - 1

KERNEL = """
#[cuda_device::kernel]
#[cuda_device::launch_contract(domain = 1, block = (32, 1, 1))]
pub fn apply(mut values: cuda_device::DisjointSlice<u32>) {
    if let Some((value, _)) = values.get_mut_indexed() {
        *value = work(*value);
    }
}
"""


def _function(body, before=""):
    return f"{before}\npub fn work(x: u32) -> u32 {{\n{body}\n}}\n"


def _scrambled(index):
    return index * 2654435761 % 1000003


def long_sum(size):
    source = _function("\n+ ".join(f"(x ^ {index})" for index in range(size)))
    return source, lambda x: sum(x ^ index for index in range(size)) & MASK


def sum_of_literals(size):
    source = _function(f"let total = {' + '.join(['1'] * size)};\nx ^ total")
    return source, lambda x: x ^ size


def table(size):
    entries = ",\n".join(str(_scrambled(index)) for index in range(size))
    before = f"static TABLE: [u32; {size}] = [{entries}];"
    return _function(f"TABLE[x as usize % {size}]", before), lambda x: _scrambled(x % size)


def local_table(size):
    entries = ",\n".join(f"{_scrambled(index)}.0" for index in range(size))
    source = _function(f"let table = [{entries}];\ntable[x as usize % {size}] as u32")
    return source, lambda x: _scrambled(x % size)


def match_arms(size):
    arms = "".join(f"{index} => x ^ {_scrambled(index)},\n" for index in range(size))
    source = _function(f"match x {{\n{arms}_ => 0 }}")
    return source, lambda x: x ^ _scrambled(x) if x < size else 0


def else_ifs(size):
    tests = "".join(f"if x < {3 * i} {{ x ^ {_scrambled(i)} }}\nelse " for i in range(size))
    source = _function(tests + "{ 0 }")
    return source, lambda x: x ^ _scrambled(x // 3 + 1) if x // 3 + 1 < size else 0


def method_calls(size):
    calls = "".join(f"\n.wrapping_add({index}).rotate_left(1)" for index in range(size // 2))

    def work(x):
        for index in range(size // 2):
            x = x + index & MASK
            x = (x << 1 | x >> 31) & MASK
        return x

    return _function("x" + calls), work


def borrowing_calls(size):
    before = """struct Total(u32);
    impl Total { fn add(&mut self, n: u32) -> &mut Self { self.0 += n; self } }"""
    calls = "".join(f"\n.add({index})" for index in range(size))
    source = _function(f"let mut total = Total(x);\ntotal{calls};\ntotal.0", before)
    return source, lambda x: x + sum(range(size)) & MASK


def closure_calls(size):
    calls = "".join(f"\n.map(|v| v + {index})" for index in range(size))
    return _function(f"Some(x){calls}.unwrap()"), lambda x: x + sum(range(size)) & MASK


def statements(size):
    lines = "".join(f"let v{i + 1} = &v{i}; let v{i + 1} = *v{i + 1} + {i};\n" for i in range(size))
    return _function(f"let v0 = x;\n{lines}v{size}"), lambda x: x + sum(range(size)) & MASK


PROMISED_SIZES = {
    long_sum: 5000,
    table: 100_000,
    match_arms: 2000,
    else_ifs: 500,
    method_calls: 2000,
}

OTHER_SHAPES = (sum_of_literals, local_table, borrowing_calls, closure_calls, statements)
