//! Built once, with `--instance 'affine<f32>' --instance 'double<f32, 64>'`. Never rebuild it.

use core::ops::{Add, Mul};
use cuda_device::{DisjointSlice, kernel, launch_contract};

#[derive(Clone, Copy)]
pub enum Edge {
    Keep,
    Skip(u16),
}

/// Its fields are not laid out in this order.
#[derive(Clone, Copy)]
pub struct Window {
    pub is_reversed: bool,
    pub start: u64,
    pub edge: Edge,
}

#[kernel]
#[launch_contract(domain = 1, block = (64, 1, 1), requires = (x.len() >= y.len()))]
pub fn affine<T>(window: Window, line: [T; 2], x: &[T], mut y: DisjointSlice<T>)
where
    T: Add<Output = T> + Mul<Output = T> + Copy,
{
    if let Some((slot, index)) = y.get_mut_indexed() {
        let at = index.get() + window.start as usize;
        let at = if window.is_reversed { x.len() - 1 - at } else { at };
        match window.edge {
            Edge::Skip(count) if index.get() < count as usize => {}
            _ => *slot = line[0] * x[at] + line[1],
        }
    }
}

#[cutile::module]
mod tiles {
    use cutile::core::*;

    #[cutile::entry]
    fn double<T: ElementType, const B: i32>(z: &mut Tensor<T, { [B] }>, x: &Tensor<T, { [-1] }>) {
        z.store(x.load_like(z) + x.load_like(z));
    }
}
