//! Work that is recorded once and replayed on the same memory, which the graph keeps alive.
#![incomplete]

use crate::device_operation::{DeviceOp, ExecutionContext, GraphNode};
use crate::error::DeviceError;
use cuda_core::Stream;
use cuda_core::runtime::{Handle, command, request};
use std::sync::Arc;

pub struct CudaGraph<T> { graph: Arc<Handle>, stream: Arc<Stream>, output: Option<T> }

impl<T> CudaGraph<T> {
    pub fn capture(stream: Arc<Stream>, op: impl DeviceOp<Output = T>) -> Result<Self, DeviceError> {
        Self::record(stream, |stream| unsafe { op.async_on(stream) })
    }

    fn record(stream: Arc<Stream>, work: impl FnOnce(&Arc<Stream>) -> Result<T, DeviceError>) -> Result<Self, DeviceError> {
        command("begin_graph", &[stream.word()])?;
        let output = work(&stream);
        let graph = Arc::new(request("end_graph", &[])?.handle(0));
        Ok(Self { graph, stream, output: Some(output?) })
    }

    pub fn take_output(&mut self) -> Option<T> { self.output.take() }
    pub fn stream(&self) -> &Arc<Stream> { &self.stream }
    pub fn launch(&self) -> GraphLaunch { GraphLaunch(self.graph.clone()) }

    /// Queues `op`, which refreshes the graph's inputs, on the graph's stream.
    pub fn update<O>(&self, op: impl DeviceOp<Output = O>) -> Result<O, DeviceError> { unsafe { op.async_on(&self.stream) } }
}

impl CudaGraph<()> {
    pub fn scope<F>(stream: &Arc<Stream>, work: F) -> Result<Self, DeviceError>
    where
        F: FnOnce(&Scope) -> Result<(), DeviceError>,
    {
        Self::record(stream.clone(), |stream| work(&Scope(stream.clone())))
    }
}

pub struct Scope(Arc<Stream>);

impl Scope {
    pub fn record<T>(&self, op: impl GraphNode<Output = T>) -> Result<T, DeviceError> { unsafe { op.async_on(&self.0) } }
}

pub struct GraphLaunch(Arc<Handle>);

impl DeviceOp for GraphLaunch {
    type Output = ();

    unsafe fn execute(self, context: &ExecutionContext) -> Result<(), DeviceError> {
        Ok(command("launch_graph", &[self.0.word(), context.get_cuda_stream().word()])?)
    }
}

/// A model that owns a graph.
pub trait Module {
    type Input;
    type Output;
    fn forward(&mut self, input: Self::Input) -> Result<Self::Output, DeviceError>;
}
