//! An output cut into tiles, one for each block of a launch.

use super::error::{Error, tensor_error};
use super::raw::Raw;
use super::tensor::Tensor;
use cuda_async::prelude::{DeviceOp, Step};
use cuda_core::{DType, DTypeId};
use std::sync::Arc;

/// In a map, an axis that each item owns whole.
pub const OWNED: usize = 0;

#[derive(Clone)]
pub struct Cut { pub(super) tile: Vec<usize>, pub(super) is_prefix: bool }

pub struct Partition<T> { object: T, cut: Cut }

/// An output in which each of `blocks` blocks writes many tiles.
pub struct MappedLaunchPartition<P> { pub(super) partition: P, pub(super) map: Vec<usize>, pub(super) blocks: u32 }

impl<T> Partition<T> {
    pub(super) fn new(object: T, tile: &[usize]) -> Self { Self { object, cut: Cut { tile: tile.to_vec(), is_prefix: false } } }
    pub fn unpartition(self) -> T { self.object }

    pub fn prefix(mut self) -> Self {
        self.cut.is_prefix = true;
        self
    }

    pub fn map<const RANK: usize>(self, map: [usize; RANK], blocks: u32) -> MappedLaunchPartition<Self> {
        MappedLaunchPartition { partition: self, map: map.to_vec(), blocks }
    }
}

#[precompiled]
fn grid_of(raw: &Raw, tile: &[usize]) -> Result<(u32, u32, u32), Error> {
    if tile.len() != raw.shape.len() || tile.len() > 3 || tile.contains(&0) {
        return Err(tensor_error(&format!("tiles of {tile:?} give a tensor of {:?} no grid", raw.shape)));
    }
    let along = |axis: usize| if axis < tile.len() { (raw.shape[axis] as usize).div_ceil(tile[axis]) as u32 } else { 1 };
    Ok((along(0), along(1), along(2)))
}

/// What a kernel's `&mut Tensor` can be given.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a partition of a tensor of `{T}`, which an output must be")]
pub trait KernelOutput<T: DType> {
    fn __parts(&self) -> (&Raw, &Cut);
}

macro_rules! outputs {
    ($($ty:ty),*) => { $(
        impl<T: DType> KernelOutput<T> for Partition<$ty> {
            fn __parts(&self) -> (&Raw, &Cut) { (&self.object.raw, &self.cut) }
        }

        #[lacks(num_mb, num_gb)]
        impl<T: DType> Partition<$ty> {
            pub fn grid(&self) -> Result<(u32, u32, u32), Error> { grid_of(&self.object.raw, &self.cut.tile) }
            pub fn dtype(&self) -> DTypeId { T::DTYPE }
            pub fn dtype_str(&self) -> &'static str { T::DTYPE.as_str() }
            pub fn num_bytes(&self) -> usize { self.object.num_bytes() }
        }
    )* };
}
outputs!(Tensor<T>, &mut Tensor<T>);

cuda_async::__plain_arguments!([T] Partition<T>, [P] MappedLaunchPartition<P>);

impl<T: DType> From<Partition<Tensor<T>>> for Arc<Tensor<T>> {
    fn from(partition: Partition<Tensor<T>>) -> Self { Arc::new(partition.object) }
}

const SHARED: &str = "cannot partition a tensor whose storage is shared";

pub trait IntoPartition: Sized {
    fn partition<const RANK: usize>(self, tile: [usize; RANK]) -> Partition<Self>;
    fn partition_prefix<const RANK: usize>(self, tile: [usize; RANK]) -> Partition<Self> { self.partition(tile).prefix() }
}

impl<T: DType> IntoPartition for Tensor<T> {
    #[track_caller]
    fn partition<const RANK: usize>(self, tile: [usize; RANK]) -> Partition<Self> {
        assert!(!self.raw.is_shared(), "{}", SHARED);
        Partition::new(self, &tile)
    }
}

pub trait PartitionMut<'a, T: DType>: Sized {
    fn partition<const RANK: usize>(self, tile: [usize; RANK]) -> Partition<&'a mut Tensor<T>>;

    fn partition_prefix<const RANK: usize>(self, tile: [usize; RANK]) -> Partition<&'a mut Tensor<T>> {
        self.partition(tile).prefix()
    }
}

impl<'a, T: DType> PartitionMut<'a, T> for &'a mut Tensor<T> {
    fn partition<const RANK: usize>(self, tile: [usize; RANK]) -> Partition<Self> { Partition::new(self, &tile) }
}

pub trait TryPartition<T: DType> {
    fn try_partition<const RANK: usize>(self, tile: [usize; RANK]) -> Result<Partition<Tensor<T>>, Error>;
}

impl<T: DType> TryPartition<T> for Arc<Tensor<T>> {
    fn try_partition<const RANK: usize>(self, tile: [usize; RANK]) -> Result<Partition<Tensor<T>>, Error> {
        match Arc::try_unwrap(self) {
            Ok(tensor) if !tensor.raw.is_shared() => Ok(Partition::new(tensor, &tile)),
            _ => Err(tensor_error(SHARED)),
        }
    }
}

pub trait Unpartition<T: DType>: DeviceOp<Output = Partition<Tensor<T>>> {
    fn unpartition(self) -> Step<Self, (), Tensor<T>> { Step::new(self, (), |partition, (), _| Ok(partition.object)) }
}

impl<T: DType, Op: DeviceOp<Output = Partition<Tensor<T>>>> Unpartition<T> for Op {}
