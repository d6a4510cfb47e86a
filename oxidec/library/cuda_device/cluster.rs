//! Hopper's clusters: blocks that run at the same time and can reach each other's shared memory.

macro_rules! registers {
    ($($name:ident $register:literal)*) => { $(
        #[instruction(llvm("llvm.nvvm.read.ptx.sreg.", $register), sm = 90, pure)]
        pub fn $name() -> u32;
    )* };
}
registers! {
    cluster_ctaidX "cluster.ctaid.x" cluster_ctaidY "cluster.ctaid.y" cluster_ctaidZ "cluster.ctaid.z"
    cluster_nctaidX "cluster.nctaid.x" cluster_nctaidY "cluster.nctaid.y" cluster_nctaidZ "cluster.nctaid.z"
    cluster_idx_x "clusterid.x" cluster_idx_y "clusterid.y" cluster_idx_z "clusterid.z"
    cluster_grid_dim_x "nclusterid.x" cluster_grid_dim_y "nclusterid.y" cluster_grid_dim_z "nclusterid.z"
    block_rank "cluster.ctarank" cluster_size "cluster.nctarank"
}

#[inline(always)]
pub fn cluster_idx() -> u32 { (cluster_idx_z() * cluster_grid_dim_y() + cluster_idx_y()) * cluster_grid_dim_x() + cluster_idx_x() }

#[inline(always)]
pub fn num_clusters() -> u32 { cluster_grid_dim_x() * cluster_grid_dim_y() * cluster_grid_dim_z() }

/// Waits until every thread of the cluster is here, and makes their writes visible to each other.
#[instruction(ptx = "barrier.cluster.arrive.aligned; barrier.cluster.wait.aligned;", sm = 90, convergent)]
pub fn cluster_sync();

macro_rules! barrier_halves {
    ($([$($word:ident)*])*) => { $(paste! {
        #[instruction(ptx("barrier.cluster", $(".", $word,)* ";"), sm = 90, convergent)]
        pub unsafe fn [<barrier_cluster $(_ $word)*>]();
    })* };
}
barrier_halves!([arrive] [arrive aligned] [arrive relaxed] [arrive relaxed aligned] [wait] [wait aligned]);

/// The same place in the shared memory of the block `rank`, as a pointer that can be followed.
#[instruction(ptx = "mapa.u64 $0, $1, $2;", sm = 90, pure)]
pub unsafe fn map_shared_rank<T>(local: *const T, rank: u32) -> *const T;

#[inline(always)]
pub unsafe fn map_shared_rank_mut<T>(local: *mut T, rank: u32) -> *mut T { unsafe { map_shared_rank(local, rank) as *mut T } }

#[instruction(
    ptx = "{ .reg .u64 at; cvta.to.shared.u64 at, $1; mapa.shared::cluster.u64 at, at, $2; ld.shared::cluster.u32 $0, [at]; }",
    sm = 90,
)]
pub unsafe fn dsmem_read_u32(local: *const u32, rank: u32) -> u32;
