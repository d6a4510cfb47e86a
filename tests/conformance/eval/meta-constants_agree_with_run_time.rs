// A `const fn` gives the same in the compiler as on the device.

const fn churn(seed: u64) -> u64 {
    let mut bytes = seed.to_be_bytes();
    let (left, right) = bytes.split_at_mut(3);
    core::mem::swap(&mut left[1], &mut right[2]);
    let wide = (u64::from_le_bytes(bytes) as u128 * 0xfedc_ba98_7654_3211) as i128 / -12345;
    let float = (seed as f32 / 3.0 - 1e9) as f64 % 1234.5;
    let narrow = (seed as i8)
        .wrapping_abs()
        .saturating_sub(100)
        .rem_euclid(7) as u64;
    (wide >> 17) as u64
        ^ float.to_bits()
        ^ (float as i8 as u64)
        ^ narrow.pow(5)
        ^ (seed as f32 as u32 as u64)
        ^ wide as f32 as u64
}

struct Table<const N: usize, const STEP: u64>;

impl<const N: usize, const STEP: u64> Table<N, STEP> {
    const VALUES: [u64; N] = {
        let mut values = [0; N];
        let mut i = 0;
        while i < N {
            values[i] = churn(STEP.wrapping_mul(i as u64));
            i += 1;
        }
        values
    };
    fn agrees(i: usize) -> u64 {
        const { assert!(N > 0) };
        mix(
            Self::VALUES[i % N],
            churn(STEP.wrapping_mul((i % N) as u64)),
        )
    }
}

struct Link {
    value: u64,
    name: &'static str,
    next: Option<&'static Link>,
}

static LAST: Link = Link {
    value: churn(1),
    name: concat!("z", 1, true),
    next: None,
};

static FIRST: Link = Link {
    value: LAST.value ^ 1,
    name: stringify!(a + b),
    next: Some(&LAST),
};

pub fn eval(x: u64) -> u64 {
    let links = core::iter::successors(Some(&FIRST), |link| link.next);
    let h = links.fold(churn(x), |h, link| {
        mix(
            h,
            link.value + link.name.as_bytes()[x as usize % link.name.len()] as u64,
        )
    });
    mix(
        h,
        Table::<16, 0x9e37_79b9_7f4a_7c15>::agrees(x as usize)
            ^ Table::<3, 7>::agrees(x as usize >> 4),
    )
}

fn mix(h: u64, v: u64) -> u64 {
    (h.rotate_left(23) ^ v)
        .wrapping_mul(0x9E37_79B9_7F4A_7C15)
        .wrapping_add(1)
}
