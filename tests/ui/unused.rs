use core::cmp::{max, min};
use core::mem::swap;

pub fn clamp(x: u32, limit: u32) -> u32 {
    let mut bounded = min(x, 9);
    #[allow(unused_variables)]
    let spare = 0;
    unsafe { bounded }
}

#[deny(unused_variables)]
pub fn ignore(x: u32) {}
