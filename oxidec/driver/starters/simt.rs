use cuda_core::{CudaContext, DeviceBuffer, LaunchConfig1D};
use cuda_device::{DisjointSlice, cuda_module, kernel, launch_contract, thread};

#[cuda_module]
mod kernels {
    use super::*;

    /// `out = scale * x + y`, with one thread for each element.
    #[kernel]
    #[launch_contract(
        domain = 1,
        block = (256, 1, 1),
        requires = (x.len() == out.len(), y.len() == out.len()),
    )]
    pub fn axpy(scale: f32, x: &[f32], y: &[f32], mut out: DisjointSlice<f32>) {
        let index = thread::index_1d();
        let i = index.get();
        if let Some(element) = out.get_mut(index) {
            *element = scale * x[i] + y[i];
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    const COUNT: u32 = 1000;
    let context = CudaContext::new(0)?;
    let stream = context.default_stream();
    let ramp: Vec<f32> = (0..COUNT).map(|i| i as f32).collect();
    let x = DeviceBuffer::from_host(&stream, &ramp)?;
    let mut out = DeviceBuffer::zeroed(&stream, ramp.len())?;

    // SAFETY: these are the kernels that were compiled with this program.
    let module = unsafe { kernels::load(&context)? };
    let launch = module.prepare_axpy(LaunchConfig1D::new(COUNT.div_ceil(256), 256, 0))?;
    // Inputs may be shared. Pass `&out` as one, and the borrow checker refuses the launch.
    module.axpy(&stream, &launch, 2.0, &x, &x, &mut out)?;

    let results = out.to_host_vec(&stream)?;
    for i in 0..ramp.len() {
        assert!(results[i] == 3.0 * ramp[i], "element {i} is wrong");
    }
    println!("PASSED: {COUNT} elements");
    Ok(())
}
