//! Each line that it prints is compared with `simt.stdout`.
use cuda_core::{
    CudaContext, CudaStream, DeviceBuffer, DeviceCopy, LaunchAxis, LaunchConfig, LaunchConfig1D,
    LaunchConfig2D, LaunchContractError, LaunchDimension, PinnedHostBuffer, PreparedLaunch, memory, sys,
};
use cuda_device::thread::Runtime2DIndex;
use cuda_device::{ConstantMemory, DisjointSlice, Uniform, constant, kernel, launch_contract, thread};
use cuda_host::{RowWidth, cuda_launch, cuda_module};

#[derive(Clone, Copy, DeviceCopy)]
pub struct Affine { offset: u8, scale: u32 }

#[cuda_module]
mod kernels {
    use super::*;

    #[constant]
    static BIAS: ConstantMemory<u32> = ConstantMemory::UNINIT;

    #[kernel]
    #[launch_contract(domain = 1, block = (4, 1, 1), requires = (x.len() * 1 >= out.len()))]
    pub fn affine(map: Affine, extra: Uniform<u32>, x: &[u32], mut out: DisjointSlice<u32>) {
        if let Some((element, index)) = out.get_mut_indexed() {
            *element = map.scale * x[index.get()] + map.offset as u32 + extra.get() + BIAS.get();
        }
    }

    #[kernel]
    #[launch_contract(domain = 1, block = (4, 1, 1))]
    pub fn tabulate<F: Fn(u32) -> u32 + Copy, const STEP: u32>(f: F, mut out: DisjointSlice<u32>) {
        if let Some((element, index)) = out.get_mut_indexed() {
            *element = f(index.get() as u32 * STEP);
        }
    }

    pub mod grids {
        use super::*;

        #[kernel]
        #[launch_contract(domain = 2, block = (4, 4, 1))]
        pub fn rows(mut out: DisjointSlice<u32, Runtime2DIndex>) {
            if let Some(index) = thread::index_2d_runtime(&out) {
                let row = index.row() as u32;
                if let Some(element) = out.get_mut(index) {
                    *element = row;
                }
            }
        }
    }
}

#[kernel]
fn pick(position: usize, x: &[u32], mut out: DisjointSlice<u32>) {
    if let Some((element, _)) = out.get_mut_indexed() {
        *element = x[position];
    }
}

fn show(what: &str, stream: &CudaStream, buffer: &DeviceBuffer<u32>) {
    println!("{what}: {:?}", buffer.to_host_vec(stream).unwrap());
}

fn multiples<const STEP: u32>(module: &kernels::LoadedModule, stream: &CudaStream, out: &mut DeviceBuffer<u32>) {
    let base = 100;
    let f = move |i: u32| base + i;
    let launch = module.prepare_tabulate_for::<_, STEP>(&f, LaunchConfig1D::new(1, 4, 0)).unwrap();
    module.tabulate(stream, &launch, f, out).unwrap();
    show("closure", stream, out);
}

fn free_bytes() -> usize {
    let (mut free, mut total) = (0, 0);
    assert_eq!(unsafe { sys::cuMemGetInfo_v2(&mut free, &mut total) }, 0);
    free
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let context = CudaContext::new(0)?;
    let stream = context.new_stream()?;
    let module = unsafe { kernels::load(&context)? };
    let x = DeviceBuffer::from_host(&stream, &[1u32, 2, 3, 4])?;
    let mut out = DeviceBuffer::zeroed(&stream, 4)?;
    let map = Affine { offset: 1, scale: 10 };

    let start = stream.record_event(Some(sys::CUevent_flags_enum_CU_EVENT_DEFAULT))?;
    let launch: PreparedLaunch<kernels::__affine_CudaKernel> = module.prepare_affine(LaunchConfig1D::new(1, 4, 0))?;
    module.affine(&stream, &launch, map, 200, &x, &mut out)?;
    show("affine", &stream, &out);
    module.set_bias(&stream, &3000)?;
    module.affine(&stream, &launch, map, 0, &x, &mut out)?;
    show("constant", &stream, &out);
    assert!(start.elapsed_ms(&stream.record_event(None)?)? >= 0.0);

    multiples::<2>(&module, &stream, &mut out);
    multiples::<5>(&module, &stream, &mut out);

    let grids = kernels::grids::LoadedModule::from_parent(&module)?;
    grids.rows(&stream, &grids.prepare_rows(LaunchConfig2D::new((1, 1), (4, 4), 0))?, RowWidth::new(&mut out, 2))?;
    show("rows", &stream, &out);

    let refusal = |config| module.prepare_affine(config).unwrap_err();
    let (dimension, axis) = (LaunchDimension::Grid, LaunchAxis::X);
    assert!(refusal(LaunchConfig1D::new(0, 4, 0)) == LaunchContractError::ZeroDimension { kernel: "affine", dimension, axis });
    let mismatch = refusal(LaunchConfig1D::new(1, 8, 0));
    assert!(matches!(mismatch, LaunchContractError::BlockShapeMismatch { required: (4, 1, 1), actual: (8, 1, 1), .. }));
    let short = DeviceBuffer::zeroed(&stream, 0)?;
    if let Err(LaunchContractError::SizeRequirementViolated { relation, lhs, rhs, .. }) =
        module.affine(&stream, &launch, map, 0, &short, &mut out)
    {
        println!("{relation}: {lhs} and {rhs}");
    }
    println!("{mismatch}");

    let raw = context.load_module_from_file(concat!("anywhere/", "simt.cubin"))?;
    println!("missing: {}", context.load_module_from_file("other.cubin").unwrap_err().0);
    let config = LaunchConfig { grid_dim: (1, 1, 1), block_dim: (4, 1, 1), shared_mem_bytes: 0 };
    unsafe {
        cuda_launch! { kernel: pick, stream: stream, module: raw, config: config, args: [2usize, slice(x), slice_mut(out)] }?;
        show("untyped", &stream, &out);
        let narrow = cuda_launch! { args: [2u32, slice(x), slice_mut(out)], kernel: pick, stream: stream, module: raw, config: config };
        println!("{}", narrow.unwrap_err());
        cuda_launch! {
            kernel: kernels::tabulate::<_, 1>, stream: stream, module: raw, config: config,
            args: [|i: u32| i * i, slice_mut(out)],
        }?;
        show("inferred", &stream, &out);
        assert_eq!(sys::cuMemsetD32Async(out.cu_deviceptr(), 7, 3, stream.cu_stream()), 0);
        memory::memcpy_dtod_async(out.cu_deviceptr(), x.cu_deviceptr(), 4, stream.cu_stream())?;
    }
    let mut pinned = PinnedHostBuffer::zeroed(&context, 4)?;
    out.copy_to_pinned_host(&stream, &mut pinned)?;
    println!("raw calls: {:?}", pinned.as_slice());

    let large = DeviceBuffer::<u8>::zeroed(&stream, 1 << 28)?;
    let while_held = free_bytes();
    drop(large);
    println!("freed: {}", free_bytes() > while_held);

    unsafe { cuda_launch! { kernel: pick, stream: stream, module: raw, config: config, args: [9usize, slice(x), slice_mut(out)] }? };
    println!("after a panic: {}", out.to_host_vec(&stream).unwrap_err().0);
    Ok(stream.synchronize()?)
}
