//! The operation that a launcher returns. The runtime infers the generics and checks the launch.
#![incomplete]

use super::api;
use super::partition::Cut;
use super::raw::Raw;
use super::tensor::{IntoPartition, KernelInput, KernelOutput, MappedLaunchPartition, Partition, Tensor};
use cuda_core::runtime::{Word, bytes, command, list, number, text};
use cuda_core::{DType, DTypeId, Device, Stream};
use std::marker::PhantomData;
use std::sync::Arc;

pub use cuda_async::device_operation::*;
pub use cuda_async::prelude::{DeviceError, DevicePointer};

::core::__lacking! {
    "asynchronous launches and scheduling policies":
    types AsyncKernelLaunch DeviceFuture StreamPoolRoundRobin;
    functions global_policy init_device_contexts with_cuda_context with_default_device_policy jit_compile_count
}

enum Argument {
    Scalar(DTypeId, u64),
    Pointer(DTypeId, u64),
    Input(Raw),
    Output(Raw, Cut, Vec<usize>, u32),
}

/// One launch, while its arguments are being run and gathered.
pub struct Call { context: ExecutionContext, arguments: Vec<Argument> }

impl Call {
    fn run<T>(&self, argument: impl IntoDeviceOp<T>) -> Result<T, DeviceError> { unsafe { argument.into_op().execute(&self.context) } }

    pub fn scalar<T: DType>(&mut self, argument: impl IntoDeviceOp<T>) -> Result<T, DeviceError> {
        let (value, mut bits) = (self.run(argument)?, 0u64);
        assert!(size_of::<T>() <= size_of::<u64>());
        unsafe { (&raw mut bits).cast::<T>().write_unaligned(value) };
        self.arguments.push(Argument::Scalar(T::DTYPE, bits));
        Ok(value)
    }

    pub fn pointer<T: DType>(&mut self, argument: impl IntoDeviceOp<DevicePointer<T>>) -> Result<DevicePointer<T>, DeviceError> {
        let pointer = self.run(argument)?;
        self.arguments.push(Argument::Pointer(T::DTYPE, pointer.cu_deviceptr()));
        Ok(pointer)
    }

    pub fn input<T: DType, K: KernelInput<T>>(&mut self, argument: impl IntoDeviceOp<K>) -> Result<K, DeviceError> {
        let input = self.run(argument)?;
        self.arguments.push(Argument::Input(input.__raw().clone()));
        Ok(input)
    }

    pub fn output<T: DType, K: KernelOutput<T>>(&mut self, argument: impl IntoDeviceOp<K>) -> Result<K, DeviceError> {
        let output = self.run(argument)?;
        self.push_output(output.__parts(), Vec::new(), 0);
        Ok(output)
    }

    pub fn mapped_output<T, K>(&mut self, argument: impl IntoDeviceOp<MappedLaunchPartition<K>>) -> Result<K, DeviceError>
    where
        T: DType,
        K: KernelOutput<T>,
    {
        let MappedLaunchPartition { partition, map, blocks } = self.run(argument)?;
        self.push_output(partition.__parts(), map, blocks);
        Ok(partition)
    }

    #[precompiled]
    fn push_output(&mut self, (raw, cut): (&Raw, &Cut), map: Vec<usize>, blocks: u32) {
        self.arguments.push(Argument::Output(raw.clone(), cut.clone(), map, blocks));
    }

    #[precompiled]
    fn launch(&self, settings: &Settings) -> Result<(), DeviceError> {
        let (mut described, mut arguments, mut generics) = (Vec::new(), Vec::new(), Vec::new());
        for argument in &self.arguments {
            if let (Argument::Input(raw) | Argument::Output(raw, ..), true) = (argument, settings.runs) {
                raw.expect_memory()?;
            }
            described.push(describe(argument));
        }
        for words in &described {
            arguments.push(list(words));
        }
        for generic in settings.generics.as_deref().unwrap_or(&[]) {
            generics.push(text(generic));
        }
        let generics = if settings.generics.is_some() { list(&generics) } else { number(0) };
        let grid = match &settings.grid { Some(grid) => bytes(grid), None => number(0) };
        let stream = self.context.get_cuda_stream().word();
        command("launch_tiles", &[stream, text(settings.kernel), generics, grid, list(&arguments), number(settings.runs as u64)])
            .map_err(|error| DeviceError::Launch(String::from(error.reason())))
    }
}

fn describe(argument: &Argument) -> Vec<Word> {
    let tensor = |kind: &str, raw: &Raw| {
        let (shape, strides) = (bytes(raw.shape.as_slice()), bytes(raw.strides.as_slice()));
        vec![text(kind), text(raw.dtype.as_str()), raw.storage.word(), number(raw.address), shape, strides]
    };
    match argument {
        Argument::Scalar(dtype, bits) => vec![text("scalar"), text(dtype.as_str()), number(*bits)],
        Argument::Pointer(dtype, address) => vec![text("pointer"), text(dtype.as_str()), number(*address)],
        Argument::Input(raw) => tensor("input", raw),
        Argument::Output(raw, cut, map, blocks) => {
            let mut words = tensor("output", raw);
            let (tile, map) = (bytes(cut.tile.as_slice()), bytes(map.as_slice()));
            words.extend_from_slice(&[tile, number(cut.is_prefix as u64), map, number(*blocks as u64)]);
            words
        }
    }
}

struct Settings { kernel: &'static str, generics: Option<Vec<String>>, grid: Option<[u32; 3]>, runs: bool }

/// `gather` runs the arguments, and gives them back as the tuple `Output`.
pub struct Launch<Output, Gather> { settings: Settings, gather: Gather, output: PhantomData<fn() -> Output> }

impl<Output, Gather> Launch<Output, Gather> {
    pub fn new(kernel: &'static str, gather: Gather) -> Self {
        Self { settings: Settings { kernel, generics: None, grid: None, runs: true }, gather, output: PhantomData }
    }
}

impl<Output, Gather: FnOnce(&mut Call) -> Result<Output, DeviceError>> DeviceOp for Launch<Output, Gather> {
    type Output = Output;

    unsafe fn execute(self, context: &ExecutionContext) -> Result<Output, DeviceError> {
        let mut call = Call { context: context.clone(), arguments: Vec::new() };
        let output = (self.gather)(&mut call)?;
        call.launch(&self.settings)?;
        Ok(output)
    }
}

impl<Output, Gather: FnOnce(&mut Call) -> Result<Output, DeviceError>> GraphNode for Launch<Output, Gather> {}

impl<Output, Gather: FnOnce(&mut Call) -> Result<Output, DeviceError>> Launch<Output, Gather> {
    /// Runs the arguments, checks their shapes and compiles the instance, but launches nothing.
    pub fn compile_on(mut self, stream: &Arc<Stream>) -> Result<(), DeviceError> {
        self.settings.runs = false;
        self.sync_on(stream).map(drop)
    }

    pub fn compile(self) -> Result<(), DeviceError> { self.compile_on(&Device::new(0)?.default_stream()) }
}

#[lacks(specialize, specialize_on, jit_compile, get_launch_grid, infer_launch_grid)]
pub trait TileKernel: Sized {
    /// All of the entry's generic arguments, in order, with arrays flattened.
    fn generics(self, generics: Vec<String>) -> Self;
    fn grid(self, grid: (u32, u32, u32)) -> Self;
    fn const_grid(self, grid: (u32, u32, u32)) -> Self { self.grid(grid) }
    fn compile_options(self, _options: CompileOptions) -> Self { self }
}

impl<Output, Gather> TileKernel for Launch<Output, Gather> {
    fn generics(mut self, generics: Vec<String>) -> Self {
        self.settings.generics = Some(generics);
        self
    }

    fn grid(mut self, grid: (u32, u32, u32)) -> Self {
        self.settings.grid = Some([grid.0, grid.1, grid.2]);
        self
    }
}

/// Hints for NVIDIA's tile compiler, which never change a result. oxidec ignores them.
#[derive(Clone, Debug, Default)]
pub struct CompileOptions;

impl CompileOptions {
    pub fn new() -> Self { Self }
    pub fn occupancy(self, _: i32) -> Self { self }
    pub fn num_cta_in_cga(self, _: i32) -> Self { self }
    pub fn num_worker_warps_per_cta(self, _: i32) -> Self { self }
    pub fn max_divisibility(self, _: i32) -> Self { self }
}

pub trait PartitionOp<T: DType>: DeviceOp<Output = Tensor<T>> {
    fn partition<const RANK: usize>(self, tile: [usize; RANK]) -> Step<Self, [usize; RANK], Partition<Tensor<T>>> {
        Step::new(self, tile, |tensor, tile, _| Ok(IntoPartition::partition(tensor, tile)))
    }
}

impl<T: DType, Op: DeviceOp<Output = Tensor<T>>> PartitionOp<T> for Op {}

pub trait ToHostVecOp<T: DType>: DeviceOp<Output = Tensor<T>> {
    fn to_host_vec(self) -> Step<Self, (), Vec<T>> { Step::new(self, (), |tensor, (), context| api::download(context, &tensor.raw)) }
}

impl<T: DType, Op: DeviceOp<Output = Tensor<T>>> ToHostVecOp<T> for Op {}
