//! What cutile's crate of this name calls a device, a stream and an element type.

use crate::runtime::Word;
use crate::{CudaContext, CudaEvent, CudaStream, DriverError, sys};
use std::sync::Arc;

pub struct Device { context: Arc<CudaContext> }

pub struct Stream { stream: Arc<CudaStream>, device: Arc<Device> }

#[lacks(
    cu_ctx, cu_device, raw_device, borrow_raw, borrow_with_owner, device_count, load_module_from_file, load_module_from_bytes,
    load_module_from_ptx_src, new_event, new_mem_pool, default_mem_pool
)]
impl Device {
    pub fn new(ordinal: usize) -> Result<Arc<Self>, DriverError> { Ok(Arc::new(Self { context: CudaContext::new(ordinal)? })) }

    pub fn new_stream(self: &Arc<Self>) -> Result<Arc<Stream>, DriverError> {
        Ok(Arc::new(Stream { stream: self.context.new_stream()?, device: self.clone() }))
    }

    /// The stream of an operation that is run without one.
    pub fn default_stream(self: &Arc<Self>) -> Arc<Stream> {
        Arc::new(Stream { stream: self.context.default_stream(), device: self.clone() })
    }

    pub fn context(&self) -> &Arc<CudaContext> { &self.context }
    pub fn ordinal(&self) -> usize { self.context.ordinal() }
    pub fn name(&self) -> Result<String, DriverError> { self.context.device_name() }
    pub fn l2_cache_size_bytes(&self) -> Result<usize, DriverError> { Ok(self.context.property("l2_bytes")? as usize) }
    pub fn bind_to_thread(&self) -> Result<(), DriverError> { self.context.bind_to_thread() }
    pub unsafe fn synchronize(&self) -> Result<(), DriverError> { self.context.synchronize() }
}

#[lacks(borrow_raw, borrow_with_owner, query, launch_host_function, begin_capture, end_capture)]
impl Stream {
    pub fn word(&self) -> Word { self.stream.word() }
    pub fn device(&self) -> &Arc<Device> { &self.device }
    pub fn record_event(&self) -> Result<CudaEvent, DriverError> { self.stream.record_event(None) }
    pub fn cu_stream(&self) -> sys::CUstream { self.stream.cu_stream() }
    pub unsafe fn synchronize(&self) -> Result<(), DriverError> { self.stream.synchronize() }
}

/// An operation's stream serves the SIMT API too.
impl core::ops::Deref for Stream {
    type Target = CudaStream;
    fn deref(&self) -> &CudaStream { &self.stream }
}

/// A stream of either dialect, on which an operation can run.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a stream")]
pub trait EitherStream {
    fn __shared(&self) -> Arc<Stream>;
}

impl EitherStream for Arc<Stream> {
    fn __shared(&self) -> Arc<Stream> { self.clone() }
}

impl EitherStream for Arc<CudaStream> {
    fn __shared(&self) -> Arc<Stream> {
        Arc::new(Stream { stream: self.clone(), device: Arc::new(Device { context: self.context().clone() }) })
    }
}

impl<S: EitherStream + ?Sized> EitherStream for &S {
    fn __shared(&self) -> Arc<Stream> { S::__shared(self) }
}

impl<S: EitherStream + ?Sized> EitherStream for &mut S {
    fn __shared(&self) -> Arc<Stream> { S::__shared(self) }
}

debug_as_name!(Device);
debug_as_name!(Stream);

macro_rules! ids {
    ($($id:ident $name:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum DTypeId { $($id),* }

        impl DTypeId {
            /// The type's name in a kernel.
            pub const fn as_str(&self) -> &'static str { match self { $(Self::$id => $name),* } }
        }
    };
}
ids! {
    Bool "bool" U8 "u8" U16 "u16" U32 "u32" U64 "u64" I8 "i8" I16 "i16" I32 "i32" I64 "i64" F16 "f16" BF16 "bf16"
    F32 "f32" TF32 "tf32" F64 "f64" F8E4M3FN "f8e4m3fn" F8E5M2 "f8e5m2" F8E8M0FNU "f8e8m0fnu" F4E2M1FNX2 "f4e2m1fnx2"
}

/// The element of a tensor.
pub trait DType: Copy + core::fmt::Debug + Send + Sync + 'static {
    const DTYPE: DTypeId;
    fn zero() -> Self { Self::from_f64(0.0) }
    fn one() -> Self { Self::from_f64(1.0) }
    fn from_f64(value: f64) -> Self;
    fn into_f64(self) -> f64;
}

macro_rules! dtypes {
    (|$value:ident| $from:expr, $into:expr; $($ty:ty: $id:ident),*) => { $(
        impl DType for $ty {
            const DTYPE: DTypeId = DTypeId::$id;
            fn from_f64($value: f64) -> Self { $from }
            fn into_f64(self) -> f64 { let $value = self; $into }
        }
    )* };
}
dtypes!(|x| x as Self, x as f64; u8: U8, u16: U16, u32: U32, u64: U64, i8: I8, i16: I16, i32: I32, i64: I64, f32: F32, f64: F64);
dtypes!(|x| Self::from_f64(x), x.to_f64(); half::f16: F16, half::bf16: BF16);
dtypes!(
    |x| Self::from_f64(x), x.to_f32() as f64;
    crate::tf32: TF32, crate::f8e4m3fn: F8E4M3FN, crate::f8e5m2: F8E5M2, crate::f8e8m0fnu: F8E8M0FNU
);
dtypes!(|x| x != 0.0, x as u8 as f64; bool: Bool);

/// Its numbers are its bytes, but its one is a pair of ones.
impl DType for crate::f4e2m1fnx2 {
    const DTYPE: DTypeId = DTypeId::F4E2M1FNX2;
    fn one() -> Self { Self::from_nibbles(2, 2) }
    fn from_f64(value: f64) -> Self { Self(value as u8) }
    fn into_f64(self) -> f64 { self.0 as f64 }
}
