//! Launches that run later: as lazy operations, and replayed from a captured graph.

use cuda_async::device_box::DeviceBox;
use cuda_async::device_context::{init_device_contexts, with_cuda_context};
use cuda_async::device_operation::{DeviceOperation, value, with_context};
use cuda_core::{DeviceBuffer, DriverError, IntoResult, KernelLaunchContract, LaunchConfig, LaunchConfig1D, sys};
use cuda_device::thread::{self, Runtime2DIndex};
use cuda_device::{DisjointSlice, kernel, launch_bounds, launch_contract};
use cuda_host::{RowWidthOwned, cuda_launch_async, cuda_module};
use std::ptr::null_mut;

#[cuda_module]
mod kernels {
    use super::*;

    #[kernel]
    #[launch_bounds(32 * WARPS)]
    #[launch_contract(domain = 1, requires = (x.len() >= out.len()))]
    pub fn add<const WARPS: u32>(x: &[u32], mut out: DisjointSlice<u32>) {
        if let Some((sum, index)) = out.get_mut_indexed() {
            *sum += x[index.get()];
        }
    }

    #[kernel]
    pub fn apply<F: Fn(u32) -> u32 + Copy>(f: F, mut out: DisjointSlice<u32>) {
        if let Some((element, _)) = out.get_mut_indexed() {
            *element = f(*element);
        }
    }

    #[kernel]
    pub fn fill_row(value: u32, mut out: DisjointSlice<u32, Runtime2DIndex>) {
        if let Some(element) = thread::index_2d_runtime(&out).and_then(|index| out.get_mut(index)) {
            *element = value;
        }
    }
}

fn uploaded(values: Vec<u32>) -> impl DeviceOperation<Output = DeviceBox<[u32]>> {
    with_context(move |context| {
        let (address, len, _) = DeviceBuffer::from_host(context.get_cuda_stream(), &values).unwrap().into_raw_parts();
        value(unsafe { DeviceBox::from_raw_parts(address, len, context.get_device_id()) })
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    init_device_contexts(0, 1)?;
    let module = unsafe { kernels::load_async(0)? };
    let stream = with_cuda_context(0, |context| context.new_stream())??;
    let (proof, config) = (module.prepare_add::<2>(LaunchConfig1D::new(1, 64, 0))?, LaunchConfig::for_num_elems(3));
    println!("{:?}", <kernels::__add_CudaKernel<2> as KernelLaunchContract>::SPEC.block());
    println!("{:?}", stream.context().launch_limits()?.max_block_dim());

    let (x, mut out) = (DeviceBuffer::from_host(&stream, &[1, 2, 3])?, DeviceBuffer::zeroed(&stream, 3)?);
    drop(module.add_async(&proof, &x, &mut out)?);
    module.add_async(&proof, &x, &mut out)?.sync_on(&stream)?;
    println!("{:?}", out.to_host_vec(&stream)?);
    let short = uploaded(vec![1]).sync()?;
    println!("{}", module.add_async(&proof, &short, &mut out).is_err());

    let scale = {
        let factor = 10;
        let module = module.as_cuda_module();
        unsafe { cuda_launch_async! { kernel: kernels::apply::<_>, module: module, config: config, args: [move |v| v * factor, slice_mut(out)] } }
    };
    scale.sync_on(&stream)?;
    let (_, out) = uploaded(vec![4, 5, 6]).arc().and_then(|x| module.add_async_owned(&proof, x, out).unwrap()).sync()?;
    let rows = unsafe { module.fill_row_async_owned(config, 7, RowWidthOwned::new(out, 2))? }.sync()?;
    let mut out = rows.into_buffer();
    println!("{:?}", out.to_host_vec(&stream)?);

    let (raw, mut graph, mut executable) = (stream.cu_stream(), null_mut(), null_mut());
    let mut before = DeviceBuffer::zeroed(&stream, 3)?;
    unsafe {
        sys::cuStreamBeginCapture_v2(raw, sys::CUstreamCaptureMode_enum_CU_STREAM_CAPTURE_MODE_RELAXED).result()?;
        before.copy_from_device_async(&out, &stream)?;
        module.add(&stream, &proof, &x, &mut out)?;
        println!("{}", out.to_host_vec(&stream).is_err());
        sys::cuStreamEndCapture(raw, &mut graph).result()?;
        sys::cuGraphInstantiateWithFlags(&mut executable, graph, 0).result()?;
        sys::cuGraphDestroy(graph).result()?;
        for _ in 0..2 {
            sys::cuGraphLaunch(executable, raw).result()?;
        }
        sys::cuGraphExecDestroy(executable).result()?;
    }
    println!("{:?} {:?}", before.to_host_vec(&stream)?, out.to_host_vec(&stream)?);
    println!("{:?}", DriverError(2).error_name()?);
    Ok(())
}
