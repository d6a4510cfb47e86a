//! A device: a GPU's primary context, or the CPU.
#![incomplete]

use crate::runtime::{Handle, Word, bytes, command, number, query, request, text};
use crate::{CudaEvent, CudaModule, CudaStream, DeviceLaunchLimits, DriverError, sys};
use std::sync::Arc;

pub struct CudaContext { handle: Handle, ordinal: usize }

#[lacks(cu_ctx, set_sync_policy, sync_policy, check_err, record_err)]
impl CudaContext {
    /// Ordinal 0 is the device that `oxidec run` chose.
    #[precompiled]
    pub fn new(ordinal: usize) -> Result<Arc<Self>, DriverError> {
        let handle = request("open_context", &[number(ordinal as u64)])?.handle(0);
        Ok(Arc::new(Self { handle, ordinal }))
    }

    pub fn word(&self) -> Word { self.handle.word() }
    pub fn ordinal(&self) -> usize { self.ordinal }
    pub fn cu_device(&self) -> sys::CUdevice { self.ordinal as sys::CUdevice }
    pub fn bind_to_thread(&self) -> Result<(), DriverError> { command("bind_context", &[self.word()]) }
    pub fn synchronize(&self) -> Result<(), DriverError> { command("synchronize", &[self.word()]) }

    #[precompiled]
    pub fn default_stream(self: &Arc<Self>) -> Arc<CudaStream> {
        let Ok(stream) = CudaStream::open(self, "default_stream") else { unreachable!() };
        stream
    }

    pub fn new_stream(self: &Arc<Self>) -> Result<Arc<CudaStream>, DriverError> { CudaStream::open(self, "new_stream") }

    /// Every event can be timed, whatever the flags.
    pub fn new_event(self: &Arc<Self>, _flags: Option<sys::CUevent_flags>) -> Result<CudaEvent, DriverError> {
        CudaEvent::new(self)
    }

    pub fn device_name(&self) -> Result<String, DriverError> {
        Ok(String::from(request("device_name", &[self.word()])?.text(0)))
    }

    pub fn compute_capability(&self) -> Result<(i32, i32), DriverError> {
        Ok((self.property("major")? as i32, self.property("minor")? as i32))
    }

    pub fn multiprocessor_count(&self) -> Result<u32, DriverError> { self.property("multiprocessors") }
    pub fn max_threads_per_multiprocessor(&self) -> Result<u32, DriverError> { self.property("multiprocessor_threads") }
    pub fn max_opt_in_shared_memory_per_block(&self) -> Result<u32, DriverError> { self.property("shared_bytes") }
    pub fn supports_cooperative_launch(&self) -> Result<bool, DriverError> { Ok(self.property("cooperative")? != 0) }
    pub fn supports_cluster_launch(&self) -> Result<bool, DriverError> { Ok(self.property("clusters")? != 0) }
    pub fn stack_size(&self) -> Result<usize, DriverError> { Ok(query("stack_size", &[self.word()])? as usize) }

    pub fn launch_limits(&self) -> Result<DeviceLaunchLimits, DriverError> {
        let reply = request("launch_limits", &[self.word()])?;
        let [threads, shared_bytes, x, y, z, columns, rows, layers] = core::array::from_fn(|place| reply.number(place) as u32);
        Ok(DeviceLaunchLimits { threads, block: (x, y, z), grid: (columns, rows, layers), shared_bytes })
    }

    pub fn set_stack_size(&self, size: usize) -> Result<(), DriverError> {
        command("set_stack_size", &[self.word(), number(size as u64)])
    }

    pub(crate) fn property(&self, name: &str) -> Result<u32, DriverError> {
        Ok(query("device_property", &[self.word(), text(name)])? as u32)
    }

    /// `CRATE.ptx`, in any folder, names the program's own kernels.
    pub fn load_module_from_file(self: &Arc<Self>, path: &str) -> Result<Arc<CudaModule>, DriverError> {
        CudaModule::open(self, "load_file", &[self.word(), text(path)])
    }

    pub fn load_module_from_ptx_src(self: &Arc<Self>, source: &str) -> Result<Arc<CudaModule>, DriverError> {
        self.load_module_from_image(source.as_bytes())
    }

    pub fn load_module_from_image(self: &Arc<Self>, image: &[u8]) -> Result<Arc<CudaModule>, DriverError> {
        CudaModule::open(self, "load_image", &[self.word(), bytes(image)])
    }
}

impl PartialEq for CudaContext {
    fn eq(&self, other: &Self) -> bool { self.ordinal == other.ordinal }
}

impl Eq for CudaContext {}

debug_as_name!(CudaContext);
