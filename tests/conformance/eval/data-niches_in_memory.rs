// Niches of several kinds keep their sizes and survive a trip through memory.

use core::{cmp::Ordering, num::NonZeroU8};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Inner {
    A(bool),
    B,
    C,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Outer {
    P,
    Q(Inner, u8),
    R(u8),
    S,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
#[repr(i8)]
enum Signed {
    Low = -128,
    Mid = -1,
    High = Signed::Mid as i8 + 100,
}

fn outer(n: u64) -> Option<Outer> {
    Some(match n % 8 {
        0 => Outer::P,
        1 => Outer::Q(Inner::A(n & 8 == 0), n as u8),
        2 => Outer::Q(Inner::B, 1),
        3 => Outer::Q(Inner::C, 2),
        4 => Outer::R((n >> 3) as u8),
        5 => Outer::S,
        _ => return None,
    })
}

pub fn eval(x: u64) -> u64 {
    let sizes = [
        size_of::<Option<Outer>>(),
        size_of::<Option<Option<char>>>(),
        size_of::<Result<NonZeroU8, ()>>(),
        size_of::<Option<(u32, Ordering)>>(),
        size_of::<Option<fn()>>(),
        size_of::<Option<Option<&u8>>>(),
        size_of::<Option<Signed>>(),
        size_of::<Result<u128, u8>>(),
        align_of::<u128>(),
        size_of::<Option<[bool; 3]>>(),
    ];
    let mut h = sizes.iter().fold(0, |h, &s| mix(h, s as u64));
    let all: [_; 6] = core::array::from_fn(|i| outer(x >> (5 * i)));
    for pair in all.windows(2) {
        h = mix(
            h,
            pair[0].partial_cmp(&pair[1]).map_or(9, |o| o as i64 as u64),
        );
    }
    let signs = [
        None,
        Some(Signed::Low),
        Some(Signed::Mid),
        Some(Signed::High),
    ];
    h = mix(h, signs[x as usize % 4].map_or(1, |s| s as u64));
    h = mix(
        h,
        (signs[x as usize % 4] < signs[(x >> 2) as usize % 4]) as u64,
    );
    let letters = [Some(char::from_u32(x as u32 & 0x1f_ffff)), None];
    mix(
        h,
        match letters[(x >> 40) as usize % 2] {
            Some(Some(c)) => c as u64,
            Some(None) => 1,
            None => 2,
        },
    )
}

fn mix(h: u64, v: u64) -> u64 {
    (h.rotate_left(23) ^ v)
        .wrapping_mul(0x9E37_79B9_7F4A_7C15)
        .wrapping_add(1)
}
