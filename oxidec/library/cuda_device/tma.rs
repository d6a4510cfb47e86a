//! Hopper's copies of whole tiles between global and shared memory. Coordinates go innermost first.

use crate::barrier::Barrier;

/// A tensor map, which the host makes and keeps in device memory.
#[host_opaque]
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct TmaDescriptor([u8; 128]);

impl TmaDescriptor {
    pub const UNINIT: Self = Self([0; 128]);
}

/// `$n` is each coordinate's number among the operands, and `$barrier` the barrier's.
macro_rules! loads {
    ($($name:ident $rank:literal($first:ident $(, $x:ident $n:literal)*) $barrier:literal $($multicast:literal $blocks:ident $operand:literal)?;)*) => { $(
        #[instruction(ptx(
            "{ .reg .u64 to, at; cvta.to.shared::cluster.u64 to, $0; cvta.to.shared::cluster.u64 at, $", $barrier, "; ",
            "cp.async.bulk.tensor.", $rank, "d.shared::cluster.global.tile.mbarrier::complete_tx::bytes", $($multicast,)?
            " [to], [$1, {$2", $(", $", $n,)* "}], [at]", $($operand,)? "; }",
        ), sm = 90, convergent)]
        pub unsafe fn $name(shared: *mut u8, map: *const TmaDescriptor, $first: i32, $($x: i32,)* barrier: *mut Barrier $(, $blocks: u16)?);
    )* };
}
loads! {
    cp_async_bulk_tensor_1d_g2s 1(x) 3;
    cp_async_bulk_tensor_2d_g2s 2(x, y 3) 4;
    cp_async_bulk_tensor_3d_g2s 3(x, y 3, z 4) 5;
    cp_async_bulk_tensor_4d_g2s 4(x, y 3, z 4, u 5) 6;
    cp_async_bulk_tensor_5d_g2s 5(x, y 3, z 4, u 5, v 6) 7;
    cp_async_bulk_tensor_2d_g2s_multicast 2(x, y 3) 4 ".multicast::cluster" blocks ", $5";
}

macro_rules! stores {
    ($($rank:literal($first:ident $(, $x:ident $n:literal)*))*) => { $(paste! {
        #[instruction(ptx(
            "{ .reg .u64 from; cvta.to.shared.u64 from, $0; ",
            "cp.async.bulk.tensor.", $rank, "d.global.shared::cta.tile.bulk_group [$1, {$2", $(", $", $n,)* "}], [from]; }",
        ), sm = 90, convergent)]
        pub unsafe fn [<cp_async_bulk_tensor_ $rank d_s2g>](shared: *const u8, map: *const TmaDescriptor, $first: i32 $(, $x: i32)*);
    })* };
}
stores!(1(x) 2(x, y 3) 3(x, y 3, z 4) 4(x, y 3, z 4, u 5) 5(x, y 3, z 4, u 5, v 6));

#[instruction(ptx = "cp.async.bulk.commit_group;", sm = 90)]
pub fn cp_async_bulk_commit_group();

/// Waits until no more than a constant number of this thread's latest groups of stores are pending.
#[instruction(ptx = "cp.async.bulk.wait_group $0;", constraints = "n", sm = 90)]
pub fn cp_async_bulk_wait_group(pending: u32);

/// The same, but a store is done once it has read its shared memory.
#[instruction(ptx = "cp.async.bulk.wait_group.read $0;", constraints = "n", sm = 90)]
pub fn cp_async_bulk_wait_group_read(pending: u32);

#[unsupported = "Blackwell's pairs of blocks (`cp_async_bulk_tensor_2d_g2s_multicast_cg2`)"]
pub fn cp_async_bulk_tensor_2d_g2s_multicast_cg2() {}
