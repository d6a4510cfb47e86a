//! A queue of work that runs in order.
#![incomplete]

use crate::runtime::{Handle, Word, command, request};
use crate::{CudaContext, CudaEvent, DriverError, sys};
use std::sync::Arc;

pub struct CudaStream { handle: Handle, native: u64, context: Arc<CudaContext> }

impl CudaStream {
    pub(crate) fn open(context: &Arc<CudaContext>, how: &str) -> Result<Arc<Self>, DriverError> {
        let reply = request(how, &[context.word()])?;
        Ok(Arc::new(Self { handle: reply.handle(0), native: reply.number(1), context: context.clone() }))
    }

    pub fn word(&self) -> Word { self.handle.word() }
    pub fn context(&self) -> &Arc<CudaContext> { &self.context }
    pub fn cu_stream(&self) -> sys::CUstream { self.native as sys::CUstream }
    pub fn synchronize(&self) -> Result<(), DriverError> { command("synchronize", &[self.word()]) }
    pub fn wait(&self, event: &CudaEvent) -> Result<(), DriverError> { command("wait", &[self.word(), event.word()]) }
    pub fn join(&self, other: &CudaStream) -> Result<(), DriverError> { command("join", &[self.word(), other.word()]) }

    pub fn fork(&self) -> Result<Arc<Self>, DriverError> {
        let stream = self.context.new_stream()?;
        stream.join(self)?;
        Ok(stream)
    }

    pub fn record_event(&self, flags: Option<sys::CUevent_flags>) -> Result<CudaEvent, DriverError> {
        let event = self.context.new_event(flags)?;
        event.record(self)?;
        Ok(event)
    }

    /// Waits for the work queued so far, and then calls `function` on this thread.
    pub fn launch_host_function<F: FnOnce() + Send>(&self, function: F) -> Result<(), DriverError> {
        self.synchronize()?;
        function();
        Ok(())
    }
}

debug_as_name!(CudaStream);
