//! Groups of threads that synchronise and exchange values. Ranks run x fastest, then y, then z.

mod collectives;
mod lanes;
pub mod ops;

pub use collectives::*;
pub use lanes::*;

use crate::thread::*;
use crate::{cluster, grid};

pub trait ThreadGroup: Copy {
    fn size(&self) -> u32;
    fn thread_rank(&self) -> u32;
    fn sync(&self);
}

#[derive(Clone, Copy)]
pub struct ThreadBlock(());

#[derive(Clone, Copy)]
pub struct Grid(());

#[derive(Clone, Copy)]
pub struct Cluster(());

#[inline(always)] pub fn this_thread_block() -> ThreadBlock { ThreadBlock(()) }
#[inline(always)] pub fn this_grid() -> Grid { Grid(()) }
#[inline(always)] pub fn this_cluster() -> Cluster { Cluster(()) }

impl ThreadGroup for ThreadBlock {
    #[inline(always)] fn size(&self) -> u32 { blockDim_x() * blockDim_y() * blockDim_z() }
    #[inline(always)] fn thread_rank(&self) -> u32 { rank_in_block() }
    #[inline(always)] fn sync(&self) { sync_threads() }
}

impl Grid {
    #[inline(always)] pub fn num_blocks(&self) -> u32 { gridDim_x() * gridDim_y() * gridDim_z() }
    #[inline(always)] pub fn block_rank(&self) -> u32 { (blockIdx_z() * gridDim_y() + blockIdx_y()) * gridDim_x() + blockIdx_x() }
}

impl Cluster {
    #[inline(always)] pub fn num_blocks(&self) -> u32 { cluster::cluster_size() }
    #[inline(always)] pub fn block_rank(&self) -> u32 { cluster::block_rank() }
}

macro_rules! groups_of_blocks {
    ($($Group:ident $sync:path;)*) => { $(
        impl ThreadGroup for $Group {
            #[inline(always)]
            fn size(&self) -> u32 { self.num_blocks() * this_thread_block().size() }
            #[inline(always)]
            fn thread_rank(&self) -> u32 { self.block_rank() * this_thread_block().size() + this_thread_block().thread_rank() }
            #[inline(always)]
            fn sync(&self) { $sync() }
        }
    )* };
}
groups_of_blocks!(Grid grid::sync; Cluster cluster::cluster_sync;);
