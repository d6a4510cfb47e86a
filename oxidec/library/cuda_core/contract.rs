//! What host code can read of a kernel's contract.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockRequirement { Exact((u32, u32, u32)), MaxThreads(u32) }

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LaunchContractSpec { kernel_name: &'static str, block: BlockRequirement }

#[lacks(cluster, cooperative, coordinates, dynamic_shared_memory, min_compute_capability, new)]
#[lacks(with_cluster, with_cooperative, with_min_compute_capability, with_u32_coordinates)]
impl LaunchContractSpec {
    pub const fn __new(kernel_name: &'static str, block: BlockRequirement) -> Self { Self { kernel_name, block } }
    pub const fn kernel_name(&self) -> &'static str { self.kernel_name }
    pub const fn block(&self) -> BlockRequirement { self.block }
}

/// Implemented by the marker type of a kernel whose contract bounds its block.
pub trait KernelLaunchContract {
    type Config: crate::KernelLaunchConfig;
    const SPEC: LaunchContractSpec;
}
