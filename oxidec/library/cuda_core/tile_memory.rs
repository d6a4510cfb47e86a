//! Untyped memory at the crate's root, where cutile has it: with a `&Arc<Stream>`, counting elements, and panicking
//! on failure. Given a `CUstream`, each function is its namesake in `memory`.

use crate::sys::{CUdeviceptr, CUstream};
use crate::{DriverError, Stream, memory};
use std::sync::Arc;

pub trait Queue {
    type Outcome<T>;
    const COUNTS_ELEMENTS: bool;
    fn run<T>(&self, work: impl FnOnce(CUstream) -> Result<T, DriverError>) -> Self::Outcome<T>;
}

impl Queue for CUstream {
    type Outcome<T> = Result<T, DriverError>;
    const COUNTS_ELEMENTS: bool = false;
    fn run<T>(&self, work: impl FnOnce(CUstream) -> Result<T, DriverError>) -> Self::Outcome<T> { work(*self) }
}

impl Queue for Arc<Stream> {
    type Outcome<T> = T;
    const COUNTS_ELEMENTS: bool = true;

    fn run<T>(&self, work: impl FnOnce(CUstream) -> Result<T, DriverError>) -> T {
        self.device().bind_to_thread().and_then(|()| work(self.cu_stream())).expect("a memory operation failed")
    }
}

impl<Q: Queue> Queue for &Q {
    type Outcome<T> = Q::Outcome<T>;
    const COUNTS_ELEMENTS: bool = Q::COUNTS_ELEMENTS;
    fn run<T>(&self, work: impl FnOnce(CUstream) -> Result<T, DriverError>) -> Self::Outcome<T> { Q::run(self, work) }
}

/// A size and a stream, in the order of either dialect.
pub trait Request {
    type Queue: Queue;
    fn parts(self) -> (usize, Self::Queue);
}

impl Request for (CUstream, usize) {
    type Queue = CUstream;
    fn parts(self) -> (usize, CUstream) { (self.1, self.0) }
}

impl<'a, Q: Queue> Request for (usize, &'a Q) {
    type Queue = &'a Q;
    fn parts(self) -> Self { self }
}

fn bytes<T, Q: Queue>(count: usize) -> usize { if Q::COUNTS_ELEMENTS { count * size_of::<T>() } else { count } }

pub unsafe fn malloc_async<A, B>(first: A, second: B) -> <<(A, B) as Request>::Queue as Queue>::Outcome<CUdeviceptr>
where
    (A, B): Request,
{
    let (size, queue) = (first, second).parts();
    queue.run(|stream| unsafe { memory::malloc_async(stream, size) })
}

pub unsafe fn free_async<Q: Queue>(address: CUdeviceptr, queue: Q) -> Q::Outcome<()> {
    queue.run(|stream| unsafe { memory::free_async(address, stream) })
}

pub unsafe fn memcpy_htod_async<T, Q: Queue>(destination: CUdeviceptr, source: *const T, count: usize, queue: Q) -> Q::Outcome<()> {
    queue.run(|stream| unsafe { memory::memcpy_htod_async(destination, source, bytes::<T, Q>(count), stream) })
}

pub unsafe fn memcpy_dtoh_async<T, Q: Queue>(destination: *mut T, source: CUdeviceptr, count: usize, queue: Q) -> Q::Outcome<()> {
    queue.run(|stream| unsafe { memory::memcpy_dtoh_async(destination, source, bytes::<T, Q>(count), stream) })
}
