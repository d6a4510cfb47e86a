// Guards run once for each alternative that matches, and let chains stop at the first failure.

fn classify(bytes: &[u8]) -> u64 {
    match bytes {
        [] => 0,
        [a @ (0 | 255), rest @ ..] | [rest @ .., a @ 1..16] => *a as u64 + rest.len() as u64,
        [a, .., b] if a > b => 7,
        [_, middle @ .., _] => 1 + classify(middle),
        &[only] => only as u64,
    }
}

pub fn eval(x: u64) -> u64 {
    let mut h = classify(&x.to_le_bytes()[..x as usize % 9]);
    let pair = (x as u8 & 3, (x >> 2) as u8 & 3);
    match (pair, pair) {
        ((a, _) | (_, a), (b, _) | (_, b))
            if {
                h = mix(h, (a * 4 + b) as u64);
                a + b == 5
            } =>
        {
            h ^= 1
        }
        _ => h ^= 2,
    }
    let found = 'search: {
        'rows: for row in (0..4u64).rev() {
            let mut column = 0;
            while let Some(next) = (column < 4).then_some(column + 1)
                && let bits = x >> (row * 4 + column)
                && bits != 0
            {
                column = next;
                match bits & 7 {
                    0 => continue 'rows,
                    1 => break 'rows,
                    7 => break 'search row * 4 + column,
                    _ => h += 1,
                }
            }
        }
        99
    };
    let wide = (x as i128) << 64 | x as i128;
    mix(
        h,
        found
            + match wide {
                i128::MIN..0 => 1,
                0 => 2,
                1..=0xffff_ffff_ffff_ffff_ffff => 3,
                _ => 4,
            },
    )
}

fn mix(h: u64, v: u64) -> u64 {
    (h.rotate_left(23) ^ v)
        .wrapping_mul(0x9E37_79B9_7F4A_7C15)
        .wrapping_add(1)
}
