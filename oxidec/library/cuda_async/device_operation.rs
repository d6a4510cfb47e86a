//! An operation describes work, and does none of it until it is run on a stream.
#![incomplete]

use crate::cuda_graph::CudaGraph;
use crate::device_buffer::DevicePointer;
use crate::device_context::get_default_device;
use crate::error::DeviceError;
use core::cell::RefCell;
use cuda_core::{CudaContext, Device, EitherStream, Stream};
use std::rc::Rc;
use std::sync::Arc;

pub use crate::tuples::*;
pub use crate::{unzip, zip};

/// The SIMT dialect's name for it.
pub use self::DeviceOp as DeviceOperation;

::core::__lacking! { "this kind of operation": types AndThen Empty Select StreamOperation; functions empty }

#[derive(Clone)]
pub struct ExecutionContext { stream: Arc<Stream> }

#[lacks(get_pool, alloc_async)]
impl ExecutionContext {
    pub fn new(stream: Arc<Stream>) -> Self { Self { stream } }
    pub fn get_cuda_stream(&self) -> &Arc<Stream> { &self.stream }
    pub fn device(&self) -> &Arc<Device> { self.stream.device() }
    pub fn get_cuda_context(&self) -> &Arc<CudaContext> { self.device().context() }
    pub fn get_device_id(&self) -> usize { self.device().ordinal() }
}

#[lacks(schedule, into_future, then_unchecked, apply)]
pub trait DeviceOp: Sized {
    type Output;

    /// Queues the work. The output may be used only by later work on the same stream.
    unsafe fn execute(self, context: &ExecutionContext) -> Result<Self::Output, DeviceError>;

    unsafe fn async_on(self, stream: &impl EitherStream) -> Result<Self::Output, DeviceError> {
        unsafe { self.execute(&ExecutionContext::new(stream.__shared())) }
    }

    fn sync_on(self, stream: &impl EitherStream) -> Result<Self::Output, DeviceError> {
        let output = unsafe { self.async_on(stream) }?;
        unsafe { stream.__shared().synchronize() }?;
        Ok(output)
    }

    fn sync(self) -> Result<Self::Output, DeviceError> { self.sync_on(&Device::new(get_default_device())?.default_stream()) }

    fn graph_on(self, stream: Arc<Stream>) -> Result<CudaGraph<Self::Output>, DeviceError> { CudaGraph::capture(stream, self) }
    fn graph(self) -> Result<CudaGraph<Self::Output>, DeviceError> { self.graph_on(Device::new(0)?.new_stream()?) }

    fn map<O, F: FnOnce(Self::Output) -> O>(self, f: F) -> Step<Self, F, O> {
        Step::new(self, f, |input, f, _| Ok(f(input)))
    }

    fn inspect<F: FnOnce(&Self::Output)>(self, f: F) -> Step<Self, F, Self::Output> {
        Step::new(self, f, |input, f, _| {
            f(&input);
            Ok(input)
        })
    }

    fn then<Next: DeviceOp, F: FnOnce(Self::Output) -> Next>(self, f: F) -> Step<Self, F, Next::Output> {
        Step::new(self, f, |input, f, context| unsafe { f(input).execute(context) })
    }

    fn and_then<Next: DeviceOp, F: FnOnce(Self::Output) -> Next>(self, f: F) -> Step<Self, F, Next::Output> { self.then(f) }
    fn arc(self) -> Step<Self, (), Arc<Self::Output>> { Step::new(self, (), |output, (), _| Ok(Arc::new(output))) }

    fn and_then_with_context<Next, F>(self, f: F) -> Step<Self, F, Next::Output>
    where
        Next: DeviceOp,
        F: FnOnce(&ExecutionContext, Self::Output) -> Next,
    {
        Step::new(self, f, |input, f, context| unsafe { f(context, input).execute(context) })
    }

    fn boxed(self) -> BoxedDeviceOp<Self::Output> where Self: 'static {
        BoxedDeviceOp::new(move |context| unsafe { self.execute(context) })
    }

    /// It runs once, for whichever clone is run first.
    fn shared(self) -> SharedDeviceOp<Self::Output> where Self: 'static, Self::Output: 'static {
        SharedDeviceOp(Rc::new(RefCell::new((Some(self.boxed()), None))))
    }
}

/// An operation that a graph's scope can record.
pub trait GraphNode: DeviceOp {}

/// An operation, and then a function of its output.
pub struct Step<Op: DeviceOp, State, O> {
    op: Op,
    state: State,
    finish: fn(Op::Output, State, &ExecutionContext) -> Result<O, DeviceError>,
}

impl<Op: DeviceOp, State, O> Step<Op, State, O> {
    pub fn new(op: Op, state: State, finish: fn(Op::Output, State, &ExecutionContext) -> Result<O, DeviceError>) -> Self {
        Self { op, state, finish }
    }
}

impl<Op: DeviceOp, State, O> DeviceOp for Step<Op, State, O> {
    type Output = O;

    unsafe fn execute(self, context: &ExecutionContext) -> Result<O, DeviceError> {
        (self.finish)(unsafe { self.op.execute(context) }?, self.state, context)
    }
}

pub struct Value<T>(T);

pub fn value<T>(value: T) -> Value<T> { Value(value) }

impl<T> Value<T> {
    pub fn new(value: T) -> Self { Self(value) }
}

impl<T> DeviceOp for Value<T> {
    type Output = T;
    unsafe fn execute(self, _: &ExecutionContext) -> Result<T, DeviceError> { Ok(self.0) }
}

impl<T> GraphNode for Value<T> {}

pub fn with_context<Op: DeviceOp, F: FnOnce(&ExecutionContext) -> Op>(f: F) -> Step<Value<()>, F, Op::Output> {
    Step::new(value(()), f, |(), f, context| unsafe { f(context).execute(context) })
}

pub struct BoxedDeviceOp<T>(Box<dyn FnOnce(&ExecutionContext) -> Result<T, DeviceError>>);

impl<T> BoxedDeviceOp<T> {
    pub fn new(work: impl FnOnce(&ExecutionContext) -> Result<T, DeviceError> + 'static) -> Self { Self(Box::new(work)) }
}

impl<T> DeviceOp for BoxedDeviceOp<T> {
    type Output = T;
    unsafe fn execute(self, context: &ExecutionContext) -> Result<T, DeviceError> { (self.0)(context) }
}

/// The operation until it has run, and then its output.
pub struct SharedDeviceOp<T>(Rc<RefCell<(Option<BoxedDeviceOp<T>>, Option<Arc<T>>)>>);

pub fn shared<T>(value: Arc<T>) -> SharedDeviceOp<T> { SharedDeviceOp(Rc::new(RefCell::new((None, Some(value))))) }

impl<T> Clone for SharedDeviceOp<T> {
    fn clone(&self) -> Self { Self(self.0.clone()) }
}

impl<T> DeviceOp for SharedDeviceOp<T> {
    type Output = Arc<T>;

    unsafe fn execute(self, context: &ExecutionContext) -> Result<Arc<T>, DeviceError> {
        let mut state = self.0.borrow_mut();
        if let Some(op) = state.0.take() {
            state.1 = Some(Arc::new(unsafe { op.execute(context) }?));
        }
        state.1.clone().ok_or_else(failed_before)
    }
}

pub(crate) fn failed_before() -> DeviceError {
    DeviceError::Internal(String::from("the operation that this one depends on has failed"))
}

pub trait DeviceOpUnwrapArc<T>: DeviceOp<Output = Arc<T>> {
    fn unwrap_arc(self) -> Step<Self, (), T> {
        Step::new(self, (), |shared, (), _| {
            Arc::try_unwrap(shared).map_err(|_| DeviceError::Internal(String::from("the `Arc` is still shared")))
        })
    }
}

impl<T, Op: DeviceOp<Output = Arc<T>>> DeviceOpUnwrapArc<T> for Op {}

/// Operations that run in order.
pub struct DeviceOpVec<T>(Vec<BoxedDeviceOp<T>>);

impl<T> DeviceOpVec<T> {
    pub fn new(ops: Vec<BoxedDeviceOp<T>>) -> Self { Self(ops) }
    pub fn empty() -> Self { Self(Vec::new()) }
    pub fn with_capacity(capacity: usize) -> Self { Self(Vec::with_capacity(capacity)) }
    pub fn push<Op: DeviceOp<Output = T> + 'static>(&mut self, op: Op) { self.0.push(op.boxed()) }
    pub fn remove(&mut self, index: usize) -> BoxedDeviceOp<T> { self.0.remove(index) }
    pub fn last(&self) -> Option<&BoxedDeviceOp<T>> { self.0.last() }
}

impl<T> From<Vec<BoxedDeviceOp<T>>> for DeviceOpVec<T> {
    fn from(ops: Vec<BoxedDeviceOp<T>>) -> Self { Self(ops) }
}

impl<T> DeviceOp for DeviceOpVec<T> {
    type Output = Vec<T>;

    unsafe fn execute(self, context: &ExecutionContext) -> Result<Vec<T>, DeviceError> {
        let mut outputs = Vec::with_capacity(self.0.len());
        for op in self.0 {
            outputs.push(unsafe { op.execute(context) }?);
        }
        Ok(outputs)
    }
}

/// What a launcher takes: a `T`, or an operation that yields one.
#[diagnostic::on_unimplemented(message = "`{Self}` is neither `{T}` nor an operation that yields it")]
pub trait IntoDeviceOp<T> {
    type Op: DeviceOp<Output = T>;
    fn into_op(self) -> Self::Op;
}

impl<T, Op: DeviceOp<Output = T>> IntoDeviceOp<T> for Op {
    type Op = Op;
    fn into_op(self) -> Op { self }
}

impl<T> IntoDeviceOp<Arc<T>> for &Arc<T> {
    type Op = Value<Arc<T>>;
    fn into_op(self) -> Value<Arc<T>> { value(self.clone()) }
}

/// Lets each of these types stand for the operation that yields it.
#[macro_export]
macro_rules! __plain_arguments {
    ($([$($generics:tt)*] $ty:ty),*) => { $(
        impl<$($generics)*> $crate::device_operation::IntoDeviceOp<$ty> for $ty {
            type Op = $crate::device_operation::Value<$ty>;
            fn into_op(self) -> Self::Op { $crate::device_operation::value(self) }
        }
    )* };
}

__plain_arguments! {
    [] bool, [] u8, [] u16, [] u32, [] u64, [] usize, [] i8, [] i16, [] i32, [] i64, [] f32, [] f64,
    [] half::f16, [] half::bf16, [T] Arc<T>, [T] DevicePointer<T>,
    [] cuda_core::tf32, [] cuda_core::f8e4m3fn, [] cuda_core::f8e5m2, [] cuda_core::f8e8m0fnu, [] cuda_core::f4e2m1fnx2
}
