//! A point in a stream.
#![incomplete]

use crate::runtime::{Handle, Word, command, query, request};
use crate::{CudaContext, CudaStream, DriverError};
use std::sync::Arc;

pub struct CudaEvent { handle: Handle, context: Arc<CudaContext> }

#[lacks(cu_event)]
impl CudaEvent {
    pub(crate) fn new(context: &Arc<CudaContext>) -> Result<Self, DriverError> {
        Ok(Self { handle: request("new_event", &[context.word()])?.handle(0), context: context.clone() })
    }

    pub(crate) fn word(&self) -> Word { self.handle.word() }
    pub fn context(&self) -> &Arc<CudaContext> { &self.context }
    pub fn record(&self, stream: &CudaStream) -> Result<(), DriverError> { command("record", &[self.word(), stream.word()]) }
    pub fn synchronize(&self) -> Result<(), DriverError> { command("synchronize", &[self.word()]) }
    pub fn query(&self) -> Result<bool, DriverError> { Ok(query("is_reached", &[self.word()])? != 0) }

    pub fn elapsed_ms(&self, end: &CudaEvent) -> Result<f32, DriverError> {
        Ok(f64::from_bits(query("elapsed_ms", &[self.word(), end.word()])?) as f32)
    }
}

debug_as_name!(CudaEvent);
