//! What the code that `#[cuda_module]` and `cuda_launch!` generate is made of.

pub use crate::{
    AsyncKernelLaunch, CudaKernel, GenericCudaKernel, KernelSliceArg, KernelSliceArgMut, OwnedAsyncKernelLaunch, RowWidth,
    RowWidthOwned, load_kernel_module,
};
pub use core::fmt;
pub use core::marker::{PhantomData, Sized};
pub use cuda_async::error::DeviceError;
pub use cuda_core::runtime::{bytes, slice};
pub use cuda_core::{
    BlockRequirement, CudaContext, CudaModule, CudaStream, DeviceBuffer, DriverError, EmbeddedModuleError, KernelLaunchContract,
    LaunchConfig, LaunchConfig1D, LaunchConfig2D, LaunchConfig3D, LaunchContractError, LaunchContractSpec, PreparedLaunch,
};
pub use std::clone::Clone;
pub use std::option::Option::{None, Some};
pub use std::result::Result::{self, Ok};
pub use std::sync::Arc;

use cuda_core::runtime::Word;

/// `Kernel` is the type of a kernel's item.
#[intrinsic]
fn kernel_entry_name<Kernel>() -> &'static str;

/// The driver builds each kernel with which this function is instantiated.
#[lang = "entry_name"]
pub fn entry_name<Kernel>(_: &Kernel) -> &'static str { kernel_entry_name::<Kernel>() }

pub fn load(context: &Arc<CudaContext>) -> Result<Arc<CudaModule>, EmbeddedModuleError> {
    Ok(CudaModule::open(context, "load", &[context.word()])?)
}

pub fn load_on(device: usize, name: Option<&str>) -> Result<Arc<CudaModule>, DeviceError> {
    let context = CudaContext::new(device)?;
    let loaded = match name { Some(name) => load_kernel_module(&context, name), None => load(&context) };
    loaded.map_err(|error| DeviceError::KernelCache(error.to_string()))
}

pub fn memory<B: KernelSliceArg + ?Sized>(buffer: &B) -> Word { slice(buffer.cu_deviceptr(), buffer.len()) }
pub fn owned_rows<B: KernelSliceArg>(output: &RowWidthOwned<B>) -> Word { memory(&output.buffer) }
pub fn owned_width<B>(output: &RowWidthOwned<B>) -> Word { bytes(&output.width) }
pub fn rows<T>(output: &RowWidth<'_, T>) -> Word { output.buffer.word() }
pub fn width<T>(output: &RowWidth<'_, T>) -> Word { bytes(&output.width) }

/// The launch of `cuda_launch!`, which older versions allowed outside `unsafe`.
#[once_safe = "cuda_launch!"]
pub unsafe fn launch(
    module: &CudaModule, entry: &str, stream: &CudaStream, config: LaunchConfig, cluster: (u32, u32, u32),
    is_cooperative: bool, arguments: &[Word],
) -> Result<(), DriverError> {
    unsafe { module.launch(entry, stream, config, cluster, is_cooperative, arguments) }
}

// These stand in a call that is never made, from which a closure's type is inferred.
pub fn anything<T>() -> T { unreachable!() }
pub fn another<T>(_: &T) -> T { unreachable!() }
