fn ackermann(m: u64, n: u64) -> u64 {
    match (m, n) {
        (0, n) => n + 1,
        (m, 0) => ackermann(m - 1, 1),
        (m, n) => ackermann(m - 1, ackermann(m, n - 1)),
    }
}

fn starts_with_a_loop(mut a: u64, mut b: u64) -> u64 {
    loop {
        if b == 0 { return a }
        (a, b) = (b, a % b);
    }
}

#[track_caller]
fn tracked(x: u64) -> u64 { x + 1 }
struct Wrap(u64);
fn by_value(mut a: [u64; 24], i: usize) -> [u64; 24] { a[i] += 1; a.reverse(); a }

pub fn eval(x: u64) -> u64 {
    let mut pair = (x, 1u8);
    let fixed = if x & 1 == 0 { 3 } else { 5 };
    let mut h = 0;
    'outer: for i in 0..x % 5 {
        let mut j = 0;
        while j < 4 {
            j += 1;
            if (i + j) % 3 == 0 { continue 'outer }
            if x >> j & 7 == 7 { break 'outer }
            pair.1 += fixed;
        }
        pair.0 ^= pair.1 as u64;
        h += pair.0;
    }
    let functions: [fn(u64) -> u64; 3] = [tracked, |v| v * 2, u64::swap_bytes];
    let constructors: (fn(u64) -> Wrap, fn(u64) -> Option<u64>) = (Wrap, Some);
    h ^= functions[(x % 3) as usize](x) + constructors.0(x).0 + constructors.1(4).unwrap();
    let original = [x; 24];
    let mut changed = by_value(original, 2);
    changed = by_value(changed, (x % 24) as usize);
    let filled = [Some((x as u8, 1u16)); 40];
    h += changed[21] ^ original[2] ^ filled[(x % 40) as usize].map_or(0, |p| p.0 as u64);
    h + ackermann(2, x % 4) + starts_with_a_loop(x, 360) + pair.1 as u64
}
