use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicU32, Ordering};

#[derive(Clone, Copy)]
#[repr(i8)]
enum Sign { Minus = -1, Zero, Plus = 100 }
#[derive(Clone, Copy)]
enum Token { End, Number(u32), Word(&'static str), Apply(fn(u64) -> u64, Sign) }
#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Packed(u8, u64, Option<&'static u16>);
struct Link(u64, Option<&'static Link>);
struct Sized_<T: ?Sized>(u8, T);

const WORD: Token = Token::Word("text");
const TOKENS: [Token; 4] = [Token::End, Token::Number(7), WORD, Token::Apply(|x| !x, Sign::Minus)];
const PACKED: Packed = Packed(1, 2, Some(&3));
const PARTLY: [MaybeUninit<u32>; 2] = [MaybeUninit::new(4), MaybeUninit::uninit()];
const TAIL: &Sized_<[u32]> = &Sized_(1, [2, 3, 4]);
static TABLE: [u64; 4] = [10, 20, 30, 40];
static REST: &[u64] = TABLE.split_at(2).1;
static FIRST: Link = Link(1, Some(&SECOND));
static SECOND: Link = Link(2, Some(&FIRST));
static CALLS: AtomicU32 = AtomicU32::new(5);
static mut SCRATCH: &mut [u64] = &mut [1, 2];

fn weigh(token: Token, x: u64) -> u64 {
    match token {
        Token::End => 1,
        Token::Number(n) => n as u64,
        Token::Word(text) => text.as_bytes()[(x % 4) as usize] as u64,
        Token::Apply(f, sign) => f(x) + sign as u64,
    }
}

pub fn eval(x: u64) -> u64 {
    let mut h = weigh(TOKENS[(x % 4) as usize], x) + weigh(WORD, x >> 2);
    let mut packed = [PACKED; 3];
    packed[(x % 3) as usize].1 += x;
    h = h * 31 + packed[1].1 + { packed[2].2 }.map_or(0, |v| *v as u64);
    h += unsafe { PARTLY[0].assume_init() } as u64 + REST[(x & 1) as usize];
    h += TAIL.1[(x % 3) as usize] as u64 + size_of_val(TAIL) as u64;
    h += [Sign::Minus, Sign::Zero, Sign::Plus][(x % 3) as usize] as i64 as u64;
    let mut link = &FIRST;
    for _ in 0..x % 5 { link = link.1.unwrap() }
    unsafe { SCRATCH[1] += x; h ^= SCRATCH[1] }
    h * 31 + link.0 + CALLS.fetch_add(1, Ordering::Relaxed) as u64
}
