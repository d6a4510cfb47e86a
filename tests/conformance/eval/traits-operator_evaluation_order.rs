// Operands of built-in and overloaded assignments, indexes and calls are evaluated in rustc's order.

use core::cell::Cell;
use core::ops::{AddAssign, Deref, DerefMut, Index, IndexMut};

#[derive(Clone, Copy)]
struct Sum(u64);

impl AddAssign for Sum {
    fn add_assign(&mut self, other: Sum) {
        self.0 = mix(self.0, other.0)
    }
}

struct Watched<'a>(&'a Cell<u64>, [u64; 4]);

fn note<T>(log: &Cell<u64>, n: u64, value: T) -> T {
    log.set(mix(log.get(), n));
    value
}

impl Deref for Watched<'_> {
    type Target = [u64; 4];
    fn deref(&self) -> &[u64; 4] {
        note(self.0, 1, &self.1)
    }
}

impl DerefMut for Watched<'_> {
    fn deref_mut(&mut self) -> &mut [u64; 4] {
        note(self.0, 2, &mut self.1)
    }
}

impl Index<u8> for Watched<'_> {
    type Output = u64;
    fn index(&self, i: u8) -> &u64 {
        note(self.0, 3, &self.1[i as usize % 4])
    }
}

impl IndexMut<u8> for Watched<'_> {
    fn index_mut(&mut self, i: u8) -> &mut u64 {
        note(self.0, 4, &mut self.1[i as usize % 4])
    }
}

struct Fields {
    a: u64,
    b: u64,
    c: u64,
}

pub fn eval(x: u64) -> u64 {
    let log = &Cell::new(0);
    let (mut plain, mut sums, mut watched) = ([x; 2], [Sum(x); 2], Watched(log, [x, 1, 2, 3]));
    plain[note(log, 10, 0)] ^= note(log, 11, 5);
    sums[note(log, 12, 1)] += note(log, 13, Sum(5));
    watched[note(log, 14, x as u8)] = note(log, 15, 9);
    watched[note(log, 16, 1)] ^= watched[2];
    watched.swap(note(log, 17, 0), watched_len());
    (*watched)[note(log, 18, 2)] += 1;
    let fields = Fields {
        c: note(log, 20, 1),
        a: note(log, 21, 2),
        ..note(log, 22, Fields { a: 0, b: x, c: 0 })
    };
    let mut n = x;
    let mixed =
        n ^ {
            n = n.wrapping_add(1);
            n
        } ^ (n, {
            n >>= 1;
            n
        })
            .0;
    n += {
        n ^= 3;
        1
    };
    let called = note(log, 23, mix)(note(log, 24, n), note(log, 25, mixed));
    [plain[0], sums[1].0, fields.a + fields.c, fields.b, called]
        .into_iter()
        .chain(*watched)
        .fold(log.get(), mix)
}

fn watched_len() -> usize {
    3
}

fn mix(h: u64, v: u64) -> u64 {
    (h.rotate_left(23) ^ v)
        .wrapping_mul(0x9E37_79B9_7F4A_7C15)
        .wrapping_add(1)
}
