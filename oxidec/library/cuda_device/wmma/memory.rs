//! Moves of 8 by 8 matrices of 16-bit elements between shared memory and fragments.
//!
//! Lane `8 * m + r` points at row `r` of matrix `m`. Lane `4 * r + p` holds pair `p` of row `r`.

use crate::warp::{exchange, lane_id, sync_mask, ALL_LANES};

/// This lane's register, given how to find the element at a row and a column.
#[inline(always)]
fn fragment(is_transposed: bool, element: impl Fn(usize, usize) -> u16) -> u32 {
    let (row, col) = (lane_id() as usize / 4, lane_id() as usize % 4 * 2);
    let at = |col| if is_transposed { element(col, row) } else { element(row, col) } as u32;
    at(col) | at(col + 1) << 16
}

/// The warp reads as one, so no lane goes on to change a row before all have read.
unsafe fn load<Registers, const COUNT: usize>(row: *const u32, is_transposed: bool) -> Registers {
    let rows = exchange(ALL_LANES, row as *const u16);
    let registers: [u32; COUNT] = core::array::from_fn(|m| fragment(is_transposed, |r, c| unsafe { *rows[8 * m + r].add(c) }));
    sync_mask(ALL_LANES);
    unsafe { core::intrinsics::transmute_unchecked(registers) }
}

macro_rules! loads {
    ($($count:literal $registers:ty, $operands:literal $address:literal;)*) => { $(
        loads!(@one false $count $registers, $operands $address);
        loads!(@one true $count $registers, $operands $address trans);
    )* };
    (@one $is_transposed:literal $count:literal $registers:ty, $operands:literal $address:literal $($trans:ident)?) => { paste! {
        #[instruction(ptx(
            "{ .reg .u64 at; cvta.to.shared.u64 at, ", $address, "; ",
            "ldmatrix.sync.aligned.m8n8.x", $count, $(".", $trans,)? ".shared.b16 ", $operands, ", [at]; }",
        ), sm = 75, convergent)]
        pub unsafe fn [<ldmatrix_x $count $(_ $trans)?>](row: *const u32) -> $registers {
            unsafe { load::<$registers, $count>(row, $is_transposed) }
        }
    } };
}
loads! {
    1 u32, "{$0}" "$1";
    2 [u32; 2], "{$0, $1}" "$2";
    4 [u32; 4], "{$0, $1, $2, $3}" "$4";
}

#[instruction(ptx = "movmatrix.sync.aligned.m8n8.trans.b16 $0, $1;", sm = 75, pure, convergent)]
pub unsafe fn movmatrix_trans_b16(register: u32) -> u32 {
    let registers = exchange(ALL_LANES, register);
    fragment(true, |row, col| (registers[4 * row + col / 2] >> col % 2 * 16) as u16)
}

unsafe fn store(row: *mut u8, is_transposed: bool, registers: &[u32]) {
    let rows = exchange(ALL_LANES, row as *mut u16);
    let (row, pair) = (lane_id() as usize / 4, lane_id() as usize % 4);
    for position in 0..2 * registers.len() {
        let (matrix, half) = (position / 2, position % 2);
        let (r, c) = if is_transposed { (2 * pair + half, row) } else { (row, 2 * pair + half) };
        unsafe { *rows[8 * matrix + r].add(c) = (registers[matrix] >> 16 * half) as u16 }
    }
    sync_mask(ALL_LANES);
}

macro_rules! stores {
    ($($count:literal $registers:tt $operands:literal;)*) => { $(
        stores!(@one false $count $registers $operands);
        stores!(@one true $count $registers $operands trans);
    )* };
    (@one $is_transposed:literal $count:literal ($($register:ident)*) $operands:literal $($trans:ident)?) => { paste! {
        #[instruction(ptx(
            "{ .reg .u64 at; cvta.to.shared.u64 at, $0; ",
            "stmatrix.sync.aligned.m8n8.x", $count, $(".", $trans,)? ".shared.b16 [at], ", $operands, "; }",
        ), sm = 90, convergent)]
        pub unsafe fn [<stmatrix_m8n8_x $count $(_ $trans)?>](row: *mut u8, $($register: u32),*) {
            unsafe { store(row, $is_transposed, &[$($register),*]) }
        }
    } };
}
stores! {
    2 (r0 r1) "{$1, $2}";
    4 (r0 r1 r2 r3) "{$1, $2, $3, $4}";
}
