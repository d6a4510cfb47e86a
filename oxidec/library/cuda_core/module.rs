//! The program's kernels on one device.
#![incomplete]

use crate::runtime::{Handle, Word, bytes, command, list, number, query, request, text};
use crate::{CudaContext, CudaStream, DriverError, LaunchConfig};
use std::sync::Arc;

pub struct CudaModule { handle: Handle, context: Arc<CudaContext> }

#[lacks(cu_module, get_global, copy_bytes_to_device_global_sync)]
impl CudaModule {
    #[precompiled]
    pub fn open(context: &Arc<CudaContext>, how: &str, arguments: &[Word]) -> Result<Arc<Self>, DriverError> {
        Ok(Arc::new(Self { handle: request(how, arguments)?.handle(0), context: context.clone() }))
    }

    pub fn context(&self) -> &Arc<CudaContext> { &self.context }

    pub fn load_function(self: &Arc<Self>, name: &str) -> Result<CudaFunction, DriverError> {
        let name = request("find_entry", &[self.handle.word(), text(name)])?.text(0);
        Ok(CudaFunction { module: self.clone(), name })
    }

    /// For an entry that is known to be there.
    pub fn entry(self: &Arc<Self>, name: &'static str) -> CudaFunction { CudaFunction { module: self.clone(), name } }

    /// A launch that no contract vouches for. A cluster of zeros is the one that the kernel declares.
    #[precompiled]
    pub unsafe fn launch(
        &self, entry: &str, stream: &CudaStream, config: LaunchConfig, cluster: (u32, u32, u32),
        is_cooperative: bool, arguments: &[Word],
    ) -> Result<(), DriverError> {
        let (geometry, cluster) = (config.geometry(), [cluster.0, cluster.1, cluster.2]);
        let how = [bytes(&geometry), bytes(&cluster), number(is_cooperative as u64)];
        command("launch", &[self.handle.word(), text(entry), stream.word(), list(&how), list(arguments)])
    }

    /// Without a stream, it waits for all streams before and after.
    pub fn set_constant(&self, path: &str, stream: Option<&CudaStream>, value: Word) -> Result<(), DriverError> {
        let stream = match stream { Some(stream) => stream.word(), None => number(0) };
        command("set_constant", &[self.handle.word(), text(path), stream, value])
    }
}

#[derive(Clone)]
pub struct CudaFunction { module: Arc<CudaModule>, name: &'static str }

#[lacks(
    cu_function, max_dynamic_shared_memory_bytes, const_size_bytes, required_cluster_dimensions,
    max_potential_cluster_size, max_active_clusters
)]
impl CudaFunction {
    pub fn context(&self) -> &Arc<CudaContext> { &self.module.context }
    pub fn num_registers(&self) -> Result<u32, DriverError> { self.property("NUM_REGS") }
    pub fn local_size_bytes(&self) -> Result<u32, DriverError> { self.property("LOCAL_SIZE_BYTES") }
    pub fn static_shared_memory_bytes(&self) -> Result<u32, DriverError> { self.property("SHARED_SIZE_BYTES") }
    pub fn max_threads_per_block(&self) -> Result<u32, DriverError> { self.property("MAX_THREADS_PER_BLOCK") }

    pub fn max_active_blocks_per_multiprocessor(&self, threads: u32, shared_bytes: u32) -> Result<u32, DriverError> {
        let [module, name] = self.words();
        Ok(query("occupancy", &[module, name, number(threads as u64), number(shared_bytes as u64)])? as u32)
    }

    pub unsafe fn launch(
        &self, stream: &CudaStream, config: LaunchConfig, cluster: (u32, u32, u32), is_cooperative: bool, arguments: &[Word],
    ) -> Result<(), DriverError> {
        unsafe { self.module.launch(self.name, stream, config, cluster, is_cooperative, arguments) }
    }

    pub(crate) fn words(&self) -> [Word; 2] { [self.module.handle.word(), text(self.name)] }

    fn property(&self, property: &str) -> Result<u32, DriverError> {
        let [module, name] = self.words();
        Ok(query("function_property", &[module, name, text(property)])? as u32)
    }
}

debug_as_name!(CudaModule);
debug_as_name!(CudaFunction);
