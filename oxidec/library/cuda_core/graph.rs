//! The driver's calls that capture a stream's work and replay it.

use crate::runtime::{Handle, command, number, request};
use crate::sys::{CUresult, CUstream, status};
use crate::DriverError;
use std::rc::Rc;

pub type CUstreamCaptureMode = u32;
pub type CUgraph = *mut CUgraph_st;
pub type CUgraphExec = *mut CUgraphExec_st;

pub const CUstreamCaptureMode_enum_CU_STREAM_CAPTURE_MODE_GLOBAL: CUstreamCaptureMode = 0;
pub const CUstreamCaptureMode_enum_CU_STREAM_CAPTURE_MODE_THREAD_LOCAL: CUstreamCaptureMode = 1;
pub const CUstreamCaptureMode_enum_CU_STREAM_CAPTURE_MODE_RELAXED: CUstreamCaptureMode = 2;

pub struct CUgraph_st(Rc<Handle>);
pub struct CUgraphExec_st(Rc<Handle>);

fn handle_of(stream: CUstream) -> Result<Handle, DriverError> { Ok(request("raw_stream", &[number(stream as u64)])?.handle(0)) }

pub unsafe fn cuStreamBeginCapture_v2(stream: CUstream, _mode: CUstreamCaptureMode) -> CUresult {
    status(handle_of(stream).and_then(|stream| command("begin_graph", &[stream.word()])))
}

pub unsafe fn cuStreamEndCapture(_stream: CUstream, graph: *mut CUgraph) -> CUresult {
    status(request("end_graph", &[]).map(|reply| unsafe { *graph = Box::into_raw(Box::new(CUgraph_st(Rc::new(reply.handle(0))))) }))
}

pub unsafe fn cuGraphInstantiateWithFlags(executable: *mut CUgraphExec, graph: CUgraph, _flags: u64) -> CUresult {
    unsafe { *executable = Box::into_raw(Box::new(CUgraphExec_st((*graph).0.clone()))) };
    0
}

pub unsafe fn cuGraphLaunch(executable: CUgraphExec, stream: CUstream) -> CUresult {
    status(handle_of(stream).and_then(|stream| command("launch_graph", &[unsafe { &*executable }.0.word(), stream.word()])))
}

pub unsafe fn cuGraphDestroy(graph: CUgraph) -> CUresult { unsafe { destroy(graph) } }
pub unsafe fn cuGraphExecDestroy(executable: CUgraphExec) -> CUresult { unsafe { destroy(executable) } }

unsafe fn destroy<T>(object: *mut T) -> CUresult {
    if object.is_null() {
        return crate::sys::cudaError_enum_CUDA_ERROR_INVALID_VALUE;
    }
    drop(unsafe { Box::from_raw(object) });
    0
}
