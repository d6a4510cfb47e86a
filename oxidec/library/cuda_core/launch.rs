//! The shapes of launches, and the proof that one suits a kernel. The runtime makes the checks.
#![incomplete]

use crate::runtime::{self, Reply, Word, bytes, list};
use crate::{CudaFunction, CudaStream, DriverError};
use core::fmt;
use core::marker::PhantomData;

pub use crate::contract::*;

type Dim3 = (u32, u32, u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LaunchConfig {
    pub grid_dim: (u32, u32, u32),
    pub block_dim: (u32, u32, u32),
    pub shared_mem_bytes: u32,
}

impl LaunchConfig {
    /// One thread an element, in blocks of 256.
    pub fn for_num_elems(count: u32) -> Self {
        Self { grid_dim: (count.div_ceil(256), 1, 1), block_dim: (256, 1, 1), shared_mem_bytes: 0 }
    }

    pub(crate) fn geometry(&self) -> [u32; 7] {
        let (grid, block) = (self.grid_dim, self.block_dim);
        [grid.0, grid.1, grid.2, block.0, block.1, block.2, self.shared_mem_bytes]
    }
}

/// The shape of a launch in one of the three domains.
pub trait KernelLaunchConfig: Copy {}

macro_rules! config {
    ($name:ident, $extents:ty, |$given:ident| $padded:expr) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $name(LaunchConfig);

        impl KernelLaunchConfig for $name {}

        impl $name {
            pub const fn new(grid: $extents, block: $extents, shared_mem_bytes: u32) -> Self {
                const fn padded($given: $extents) -> Dim3 { $padded }
                Self(LaunchConfig { grid_dim: padded(grid), block_dim: padded(block), shared_mem_bytes })
            }

            pub const fn __raw(self) -> LaunchConfig { self.0 }
        }
    };
}
config!(LaunchConfig1D, u32, |x| (x, 1, 1));
config!(LaunchConfig2D, (u32, u32), |xy| (xy.0, xy.1, 1));
config!(LaunchConfig3D, (u32, u32, u32), |xyz| xyz);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DeviceLaunchLimits { pub(crate) threads: u32, pub(crate) block: Dim3, pub(crate) grid: Dim3, pub(crate) shared_bytes: u32 }

impl DeviceLaunchLimits {
    pub const fn max_threads_per_block(&self) -> u32 { self.threads }
    pub const fn max_block_dim(&self) -> Dim3 { self.block }
    pub const fn max_grid_dim(&self) -> Dim3 { self.grid }
    pub const fn max_shared_memory_per_block(&self) -> u32 { self.shared_bytes }
}

/// A launch that has been checked for the kernel that `K` marks.
pub struct PreparedLaunch<K> { function: CudaFunction, config: LaunchConfig, kernel: PhantomData<fn(K) -> K> }

impl<K> PreparedLaunch<K> {
    /// `function` must be the kernel that `K` marks.
    pub unsafe fn __prepare(function: CudaFunction, config: LaunchConfig) -> Result<Self, LaunchContractError> {
        check("prepare", &function, config, list(&[]), list(&[]))?;
        Ok(Self { function, config, kernel: PhantomData })
    }

    /// `arguments` must be the kernel's own.
    pub unsafe fn __launch(&self, stream: &CudaStream, arguments: &[Word]) -> Result<(), LaunchContractError> {
        check("launch_prepared", &self.function, self.config, stream.word(), list(arguments))
    }

    /// Whether `arguments` meet the contract's `requires`.
    pub fn __check(&self, arguments: &[Word]) -> Result<(), LaunchContractError> {
        check("check_sizes", &self.function, self.config, list(&[]), list(arguments))
    }

    pub fn function(&self) -> &CudaFunction { &self.function }
    pub fn __raw_config(&self) -> LaunchConfig { self.config }

    pub fn validate_stream(&self, stream: &CudaStream) -> Result<(), LaunchContractError> {
        check("validate_stream", &self.function, self.config, stream.word(), list(&[]))
    }
}

impl<K> Clone for PreparedLaunch<K> {
    fn clone(&self) -> Self { Self { function: self.function.clone(), config: self.config, kernel: PhantomData } }
}

debug_as_name!(PreparedLaunch<K>);

#[precompiled]
fn check(name: &str, function: &CudaFunction, config: LaunchConfig, stream: Word, arguments: Word) -> Result<(), LaunchContractError> {
    let ([module, entry], geometry) = (function.words(), config.geometry());
    let mut reply = runtime::empty_reply();
    match runtime::send(name, &[module, entry, bytes(&geometry), stream, arguments], &mut reply) {
        0 => Ok(()),
        status => Err(LaunchContractError::read(status, Facts { reply, place: 0 })),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaunchDimension { Grid, Block, Cluster }

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaunchAxis { X, Y, Z }

/// The reply to a refused launch: the rule's name, the kernel's, and the variant's other fields.
struct Facts { reply: Reply, place: usize }

impl Facts {
    #[inline(never)]
    fn next(&mut self) -> u64 {
        self.place += 1;
        self.reply.number(self.place - 1)
    }
}

trait Fact { fn read(facts: &mut Facts) -> Self; }

macro_rules! facts {
    ($($ty:ty = |$facts:ident| $value:expr;)*) => { $(impl Fact for $ty { fn read($facts: &mut Facts) -> Self { $value } })* };
}
facts! {
    u32 = |facts| facts.next() as u32;
    u64 = |facts| facts.next();
    usize = |facts| facts.next() as usize;
    bool = |facts| facts.next() != 0;
    (u32, u32) = |facts| (facts.next() as u32, facts.next() as u32);
    Dim3 = |facts| (facts.next() as u32, facts.next() as u32, facts.next() as u32);
    LaunchAxis = |facts| match facts.next() { 0 => Self::X, 1 => Self::Y, _ => Self::Z };
    LaunchDimension = |facts| match facts.next() { 0 => Self::Grid, 1 => Self::Block, _ => Self::Cluster };
    &'static str = |facts| { facts.place += 2; facts.reply.text(facts.place - 2) };
}

/// The runtime names the broken rule by its variant, and gives the fields in this order.
macro_rules! errors {
    (reported { $($name:ident { $($field:ident: $ty:ty),* })* } never { $($unused:ident { $($fields:tt)* })* }) => {
        #[non_exhaustive]
        #[derive(Clone, PartialEq, Eq)]
        pub enum LaunchContractError {
            $($name { kernel: &'static str, $($field: $ty),* },)*
            $($unused { kernel: &'static str, $($fields)* },)*
            EmptyKernelName,
            Driver(DriverError),
        }

        impl LaunchContractError {
            fn read(status: u32, mut facts: Facts) -> Self {
                let (rule, kernel): (&str, &str) = (Fact::read(&mut facts), Fact::read(&mut facts));
                $(if rule == stringify!($name) { return Self::$name { kernel, $($field: Fact::read(&mut facts)),* }; })*
                Self::Driver(DriverError(status))
            }

            /// The runtime hands out a kernel's name anew with each refusal, and knows it again.
            #[precompiled]
            fn message(&self) -> &'static str {
                let (rule, kernel) = match self {
                    $(Self::$name { kernel, .. } => (stringify!($name), *kernel),)*
                    $(Self::$unused { kernel, .. } => (stringify!($unused), *kernel),)*
                    Self::EmptyKernelName => return "EmptyKernelName",
                    Self::Driver(error) => return error.message(),
                };
                let mut reply = runtime::empty_reply();
                runtime::send("describe_refusal", &[runtime::text(rule), runtime::number(kernel.as_ptr() as u64)], &mut reply);
                reply.text(0)
            }
        }
    };
}

errors! {
    reported {
        ZeroDimension { dimension: LaunchDimension, axis: LaunchAxis }
        DimensionProductOverflow { dimension: LaunchDimension }
        CoordinateRangeExceedsU32 { axis: LaunchAxis, grid: u32, block: u32, positions: u64 }
        BlockShapeMismatch { required: Dim3, actual: Dim3 }
        BlockThreadsExceedContract { actual: u64, max: u32 }
        DynamicSharedMemoryExactMismatch { required: u32, actual: u32 }
        DynamicSharedMemoryOutsideRange { min: u32, max: u32, actual: u32 }
        ClusterDoesNotDivideGrid { axis: LaunchAxis, grid: u32, cluster: u32 }
        DeviceDimensionExceeded { dimension: LaunchDimension, axis: LaunchAxis, actual: u32, max: u32 }
        DeviceThreadsPerBlockExceeded { actual: u64, max: u32 }
        FunctionThreadsPerBlockExceeded { actual: u64, max: u32 }
        DeviceSharedMemoryExceeded { total: u64, max: u32, opt_in: bool }
        ComputeCapabilityTooLow { required: (u32, u32), actual: (u32, u32) }
        ClusterLaunchUnsupported {}
        CooperativeLaunchUnsupported {}
        ClusterHasNoResidency { cluster: Dim3 }
        CooperativeGridTooLarge { blocks: u64, resident_capacity: u64 }
        ContextMismatch { function_device: usize, stream_device: usize }
        SizeRequirementViolated { relation: &'static str, lhs: u64, rhs: u64 }
        SizeRequirementOverflow { relation: &'static str }
    }
    never {
        InvalidSharedMemoryAlignment { alignment: u32 }
        InvalidSharedMemoryRange { min_bytes: u32, max_bytes: u32 }
        SharedMemoryTotalOverflow { static_bytes: u32, dynamic_bytes: u32 }
        FunctionClusterShapeMismatch { declared: Dim3, required: Dim3 }
        RequiredClusterDimensionsMissing { declared: Dim3 }
        ClusterSizeExceeded { blocks: u64, max: u32 }
        ClusterShapeUnsupported { cluster: Dim3 }
    }
}

impl From<DriverError> for LaunchContractError {
    fn from(error: DriverError) -> Self { Self::Driver(error) }
}

impl fmt::Debug for LaunchContractError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { f.write_str(self.message()) }
}

impl fmt::Display for LaunchContractError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { f.write_str(self.message()) }
}

impl std::error::Error for LaunchContractError {}
