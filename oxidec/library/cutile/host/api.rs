//! Operations that make and copy tensors. The values that need computing are computed on the host.
#![incomplete]

use super::raw::Raw;
use super::tensor::{Reshape, Tensor};
use crate::core::ElementType;
use crate::half::f16;
use cuda_async::prelude::*;
use cuda_core::DType;
use cuda_core::runtime::{bytes, number, query};
use std::sync::Arc;

type Pending<T> = BoxedDeviceOp<Tensor<T>>;

fn allocate<T: DType>(context: &ExecutionContext, shape: &[usize]) -> Result<Raw, DeviceError> {
    Raw::allocate(context, shape, T::DTYPE, size_of::<T>(), true)
}

/// A tensor without memory, for a launch that is only compiled.
pub fn meta<T: DType>(shape: &[usize]) -> Pending<T> {
    let shape = shape.to_vec();
    BoxedDeviceOp::new(move |context| Ok(Tensor::of(Raw::allocate(context, &shape, T::DTYPE, size_of::<T>(), false)?)))
}

fn upload<T: DType>(context: &ExecutionContext, shape: &[usize], values: &[T]) -> Result<Tensor<T>, DeviceError> {
    let raw = allocate::<T>(context, shape)?;
    raw.transfer("upload", context, number(values.as_ptr() as u64))?;
    Ok(Tensor::of(raw))
}

pub(super) fn download<T: DType>(context: &ExecutionContext, raw: &Raw) -> Result<Vec<T>, DeviceError> {
    let mut values = Vec::<T>::with_capacity(raw.size());
    raw.transfer("download", context, number(values.as_mut_ptr() as u64))?;
    unsafe { values.set_len(raw.size()) };
    Ok(values)
}

/// `element` is given each position in turn.
fn computed<T: DType>(shape: &[usize], mut element: impl FnMut(usize) -> T + 'static) -> Pending<T> {
    let shape = shape.to_vec();
    BoxedDeviceOp::new(move |context| {
        let raw = allocate::<T>(context, &shape)?;
        let mut values = Vec::with_capacity(raw.size());
        for position in 0..raw.size() {
            values.push(element(position));
        }
        raw.transfer("upload", context, number(values.as_ptr() as u64))?;
        Ok(Tensor::of(raw))
    })
}

pub fn full<T: DType>(value: T, shape: &[usize]) -> Pending<T> {
    let shape = shape.to_vec();
    BoxedDeviceOp::new(move |context| {
        let raw = allocate::<T>(context, &shape)?;
        raw.transfer("fill_tensor", context, bytes(&value))?;
        Ok(Tensor::of(raw))
    })
}

pub fn zeros<T: DType>(shape: &[usize]) -> Pending<T> { full(T::zero(), shape) }
pub fn ones<T: DType>(shape: &[usize]) -> Pending<T> { full(T::one(), shape) }

pub fn fill<T: DType>(tensor: Tensor<T>, value: T) -> Pending<T> {
    BoxedDeviceOp::new(move |context| {
        tensor.raw.transfer("fill_tensor", context, bytes(&value))?;
        Ok(tensor)
    })
}

pub fn arange<T: DType>(len: usize) -> Pending<T> { computed(&[len], |position| T::from_f64(position as f64)) }

pub fn linspace(start: f32, stop: f32, count: usize) -> Pending<f32> {
    let step = (stop as f64 - start as f64) / (count.max(2) - 1) as f64;
    computed(&[count], move |position| (start as f64 + step * position as f64) as f32)
}

pub fn eye(size: usize) -> Pending<f32> { eye_rect(size, size) }

pub fn eye_rect(rows: usize, columns: usize) -> Pending<f32> {
    computed(&[rows, columns], move |position| if position / columns == position % columns { 1.0 } else { 0.0 })
}

/// SplitMix64. Its values are not cuRAND's.
struct Generator(u64);

impl Generator {
    fn new(seed: Option<u64>) -> Self { Self(seed.unwrap_or_else(|| query("random_seed", &[]).unwrap_or(0))) }

    /// Above 0, and at most 1.
    fn uniform(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        (((mixed ^ mixed >> 31) >> 11) + 1) as f64 / (1u64 << 53) as f64
    }

    fn normal(&mut self) -> f64 { (-2.0 * self.uniform().ln()).sqrt() * (std::f64::consts::TAU * self.uniform()).cos() }
}

pub fn rand<T: DType, const RANK: usize>(shape: [usize; RANK], seed: Option<u64>) -> Pending<T> {
    let mut generator = Generator::new(seed);
    computed(&shape, move |_| T::from_f64(generator.uniform()))
}

pub fn randn<T: DType, const RANK: usize>(mean: T, deviation: T, shape: [usize; RANK], seed: Option<u64>) -> Pending<T> {
    let (mut generator, mean, deviation) = (Generator::new(seed), DType::into_f64(mean), DType::into_f64(deviation));
    computed(&shape, move |_| T::from_f64(mean + deviation * generator.normal()))
}

pub fn randn_f16<const RANK: usize>(mean: f16, deviation: f16, shape: [usize; RANK], seed: Option<u64>) -> Pending<f16> {
    randn(mean, deviation, shape, seed)
}

pub fn convert<From: DType + ElementType, To: DType + ElementType>(source: Arc<Tensor<From>>) -> Pending<To> {
    BoxedDeviceOp::new(move |context| {
        let values: Vec<To> = download::<From>(context, &source.raw)?.into_iter().map(From::converted::<To>).collect();
        upload(context, &source.raw.extents(), &values)
    })
}

pub fn copy_host_vec_to_device<T: DType>(values: &Arc<Vec<T>>) -> Pending<T> {
    let values = values.clone();
    BoxedDeviceOp::new(move |context| upload(context, &[values.len()], &values))
}

pub fn copy_device_to_host_vec<T: DType>(tensor: &Tensor<T>) -> BoxedDeviceOp<Vec<T>> {
    let raw = tensor.raw.clone();
    BoxedDeviceOp::new(move |context| download(context, &raw))
}

pub fn dup<T: DType>(tensor: &Tensor<T>) -> Pending<T> {
    let source = tensor.raw.clone();
    BoxedDeviceOp::new(move |context| {
        let raw = allocate::<T>(context, &source.extents())?;
        raw.transfer("copy_tensor", context, source.whole()?)?;
        Ok(Tensor::of(raw))
    })
}

pub struct Memcpy { destination: Raw, source: Raw }

#[track_caller]
pub fn memcpy<T: DType>(destination: &mut Tensor<T>, source: &Tensor<T>) -> Memcpy {
    assert!(destination.size() == source.size(), "cannot copy {} elements to {}", source.size(), destination.size());
    Memcpy { destination: destination.raw.clone(), source: source.raw.clone() }
}

impl DeviceOp for Memcpy {
    type Output = ();

    unsafe fn execute(self, context: &ExecutionContext) -> Result<(), DeviceError> {
        self.destination.transfer("copy_tensor", context, self.source.whole()?)
    }
}

impl GraphNode for Memcpy {}

pub trait DeviceOpReshape<T: DType>: DeviceOp<Output = Tensor<T>> {
    fn reshape(self, shape: &[usize]) -> Step<Self, Vec<usize>, Tensor<T>> {
        Step::new(self, shape.to_vec(), |tensor, shape, _| Ok(Reshape::reshape(tensor, &shape)?))
    }
}

impl<T: DType, Op: DeviceOp<Output = Tensor<T>>> DeviceOpReshape<T> for Op {}

pub trait DeviceOpReshapeShared<T: DType>: DeviceOp<Output = Arc<Tensor<T>>> {
    fn reshape(self, shape: &[usize]) -> Step<Self, Vec<usize>, Arc<Tensor<T>>> {
        Step::new(self, shape.to_vec(), |tensor, shape, _| Ok(Reshape::reshape(&tensor, &shape)?))
    }
}

impl<T: DType, Op: DeviceOp<Output = Arc<Tensor<T>>>> DeviceOpReshapeShared<T> for Op {}
