//! Where each lane's four accumulators lie in the 16 by 8 result of `mma`.

pub const ACC_ROWS: usize = 16;
pub const ACC_COLS: usize = 8;
pub const ACC_PER_LANE: usize = 4;
pub const WARP_LANES: usize = 32;

/// The row and column of a lane's `j`th accumulator.
#[inline(always)]
pub const fn acc_coords(lane: usize, j: usize) -> (usize, usize) { (lane / 4 % 8 + j / 2 % 2 * 8, lane % 4 * 2 + j % 2) }

/// Its position in a row-major tile.
#[inline(always)]
pub const fn acc_offset(lane: usize, j: usize) -> usize {
    let (row, col) = acc_coords(lane, j);
    row * ACC_COLS + col
}

/// Its position in a row-major matrix in which the tile starts at the given row and column.
#[inline(always)]
pub fn acc_matrix_offset(lane: usize, j: usize, tile_row: usize, tile_col: usize, row_stride: usize) -> Option<usize> {
    let (row, col) = acc_coords(lane, j);
    let row_start = row_stride.checked_mul(tile_row.checked_add(row)?)?;
    row_start.checked_add(tile_col)?.checked_add(col)
}

/// The lane and accumulator at a position in the tile.
#[inline(always)]
pub const fn acc_decode(offset: usize) -> Option<(usize, usize)> {
    let (row, col) = (offset / ACC_COLS, offset % ACC_COLS);
    if row < ACC_ROWS { Some((row % 8 * 4 + col / 2, row / 8 * 2 + col % 2)) } else { None }
}

/// Whether it is inside a tile that the edge of the matrix cuts short.
#[inline(always)]
pub const fn acc_is_valid(lane: usize, j: usize, rows: usize, cols: usize) -> bool { acc_valid_mask(lane, rows, cols) >> j % 4 & 1 == 1 }

/// Bit `j` says the same of the lane's `j`th accumulator.
#[inline(always)]
pub const fn acc_valid_mask(lane: usize, rows: usize, cols: usize) -> u32 {
    let (row, col) = acc_coords(lane, 0);
    let in_row = (col < cols) as u32 | ((col + 1 < cols) as u32) << 1;
    in_row * ((row < rows) as u32 | ((row + 8 < rows) as u32) << 2)
}

#[inline(always)] pub const fn acc_mask_is_uniform(mask: u32) -> bool { matches!(mask, 0 | 0b1111) }

#[inline(always)]
pub const fn acc_valid_count(rows: usize, cols: usize) -> usize {
    (if rows < ACC_ROWS { rows } else { ACC_ROWS }) * if cols < ACC_COLS { cols } else { ACC_COLS }
}
