// A function that returns `impl Trait` may call itself, and return what it gets.

fn steps(n: u64) -> impl Iterator<Item = u64> + Clone {
    if n > 9 {
        return steps(n / 7);
    }
    n..n + 3
}

fn halved<T: Copy + Into<u64>>(tag: T, n: u64) -> impl Into<u64> {
    if n > 99 {
        halved(tag, n >> 9)
    } else {
        n + tag.into()
    }
}

fn depth(n: u64) -> impl Copy + Into<u64> {
    if n == 0 {
        return 0u32;
    }
    let inner: u32 = depth(n >> 8);
    inner + 1
}

pub fn eval(x: u64) -> u64 {
    steps(x).fold(halved(3u8, x).into(), mix) ^ mix(x, depth(x).into())
}

fn mix(h: u64, v: u64) -> u64 {
    (h.rotate_left(23) ^ v)
        .wrapping_mul(0x9E37_79B9_7F4A_7C15)
        .wrapping_add(1)
}
