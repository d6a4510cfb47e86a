//! Matrix products that a whole warp makes together, on fragments held in its lanes' registers.

mod emulation;
pub(crate) mod memory;
mod products;

pub use memory::{
    ldmatrix_x1, ldmatrix_x1_trans, ldmatrix_x2, ldmatrix_x2_trans, ldmatrix_x4, ldmatrix_x4_trans, movmatrix_trans_b16,
};
pub use products::*;
