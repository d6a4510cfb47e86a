//! Loading by the crate's name.
#![incomplete]

use cuda_core::runtime::text;
use cuda_core::{CudaContext, CudaModule};
use std::sync::Arc;

pub use cuda_core::EmbeddedModuleError as LtoirError;

pub fn load_kernel_module(context: &Arc<CudaContext>, name: &str) -> Result<Arc<CudaModule>, LtoirError> {
    Ok(CudaModule::open(context, "load_named", &[context.word(), text(name)])?)
}
