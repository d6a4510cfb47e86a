// Closures capture parts of places, nest, and go through lending traits and tables.

trait Lend {
    type Item<'a>
    where
        Self: 'a;
    fn next(&mut self) -> Option<Self::Item<'_>>;
}

struct Pairs<const N: usize>([u64; N], usize);

impl<const N: usize> Lend for Pairs<N> {
    type Item<'a> = &'a mut [u64];
    fn next(&mut self) -> Option<&mut [u64]> {
        self.1 += 1;
        self.0.get_mut(self.1 - 1..self.1 + 1)
    }
}

trait Digits {
    fn digits(self) -> impl Iterator<Item = u64>;
}

impl Digits for u64 {
    fn digits(self) -> impl Iterator<Item = u64> {
        core::iter::successors(Some(self), |n| (*n > 99).then(|| n / 100)).map(|n| n % 100)
    }
}

fn counter(mut n: u64) -> impl FnMut() -> u64 + Copy {
    move || {
        n = n.wrapping_mul(3) + 1;
        n
    }
}

fn compose<A, B, C>(f: impl Fn(A) -> B, g: impl Fn(B) -> C) -> impl Fn(A) -> C {
    move |a| g(f(a))
}

struct State {
    a: u64,
    b: (u64, u64),
}

pub fn eval(x: u64) -> u64 {
    let mut pairs = Pairs([x, 1, 2, 3], 0);
    while let Some([a, b]) = pairs.next() {
        *b = mix(*a, *b);
    }
    let mut first = counter(x >> 1);
    first();
    let mut second = first;
    let mut state = State {
        a: first(),
        b: (second(), second()),
    };
    let mut outer = |k: u64| {
        let mut inner = || state.b.0 ^= k;
        inner();
        move |j: u64| j ^ k
    };
    state.a ^= 9;
    let later = outer(state.b.1);
    let mut copied = move || {
        state.a ^= 1;
        state.a
    };
    let table: [fn(u64) -> Option<u64>; 3] =
        [Some, |n| n.checked_mul(77), u64::checked_next_power_of_two];
    let picked = compose(table[x as usize % 3], Option::unwrap_or_default);
    x.digits()
        .chain(pairs.0)
        .chain([later(copied()), state.a, state.b.0, picked(x)])
        .fold(0, mix)
}

fn mix(h: u64, v: u64) -> u64 {
    (h.rotate_left(23) ^ v)
        .wrapping_mul(0x9E37_79B9_7F4A_7C15)
        .wrapping_add(1)
}
