//! Each line that it prints is compared with `tile.stdout`.
use cuda_async::device_buffer::DeviceAllocation;
use cutile::bench::{BenchOptions, do_bench};
use cutile::prelude::*;

#[cutile::module]
mod kernels {
    use cutile::core::*;

    #[cutile::entry]
    fn shift<T: ElementType, const S: [i32; 2]>(out: &mut Tensor<T, S>, x: &Tensor<T, { [-1, -1] }>, by: T) {
        out.store(load_tile_like(x, out) + by.broadcast(out.shape()));
    }
}

fn show(what: &str, tensor: &Tensor<i32>, stream: &Arc<cuda_core::Stream>) {
    println!("{what}: {:?}", tensor.dup().to_host_vec().sync_on(stream).unwrap());
}

struct Foreign(u64, Arc<cuda_core::Stream>);

unsafe impl DeviceAllocation for Foreign {
    fn device_ptr(&self) -> u64 { self.0 }
    fn len_bytes(&self) -> usize { 64 }
    fn device_id(&self) -> usize { 0 }
}

impl Drop for Foreign {
    fn drop(&mut self) {
        unsafe { cuda_core::free_async(self.0, &self.1) };
        println!("freed");
    }
}

fn borrow_memory(out: &mut Tensor<i32>, stream: &Arc<cuda_core::Stream>) -> Result<(), Error> {
    let address = unsafe { cuda_core::malloc_async(64, stream) };
    let values: Vec<i32> = (0..16).collect();
    unsafe { cuda_core::memcpy_htod_async(address, values.as_ptr(), 16, stream) };
    let columns = unsafe { Tensor::<i32>::from_foreign(Arc::new(Foreign(address, stream.clone())), vec![2, 4], vec![1, 4]) };
    kernels::shift(out.partition([2, 2]), &columns, 0i32).sync_on(stream)?;
    println!("{}", columns.dup().sync_on(stream).err().unwrap());
    let pair = Arc::new(unsafe { Tensor::<i32>::borrow_raw_parts(address + 8, 0, vec![2], vec![1]) });
    println!("{:?}", pair.reinterpret::<u16>(&[4])?.to_host_vec().sync_on(stream)?);
    unsafe { cuda_core::free_async(cuda_core::malloc_async(stream.cu_stream(), 8)?, stream.cu_stream()) }?;
    Ok(())
}

fn main() -> Result<(), Error> {
    let stream = Device::new(0)?.new_stream()?;
    let lazy = api::arange::<i32>(8).reshape(&[2, 4]).inspect(|_| println!("runs"));
    println!("waits");
    let launch = kernels::shift(api::zeros(&[2, 4]).partition([2, 2]), lazy, 10i32);
    let (out, x, by) = launch.unzip();
    let (mut out, x, by) = zip!(out.unpartition(), x, by).sync_on(&stream)?;
    println!("{:?} by {by}", x.shape());
    show("owned", &out, &stream);

    let wide = api::arange::<i32>(16).reshape(&[2, 8]).sync_on(&stream)?;
    let generics = vec!["i32".to_string(), 2.to_string(), 2.to_string()];
    kernels::shift((&mut out).partition([2, 2]), &wide.slice(&[0..2, 3..7])?, 0i32).generics(generics).sync_on(&stream)?;
    show("strided", &out, &stream);

    let refused = kernels::shift((&mut out).partition([2, 2]), &x, 0i32).grid((3, 1, 1)).sync_on(&stream);
    println!("{}", refused.err().unwrap());

    let mut state = api::full(1, &[2, 4]).then(|ones| value(ones)).sync_on(&stream)?;
    let graph = CudaGraph::scope(&stream, |scope| {
        scope.record(kernels::shift((&mut out).partition([2, 2]), &state, 5i32))?;
        scope.record(api::memcpy(&mut state, &out))
    })?;
    show("recorded", &state, &stream);
    graph.launch().then(|()| graph.launch()).sync_on(&stream)?;
    show("replayed", &state, &stream);

    borrow_memory(&mut out, &stream)?;
    show("foreign", &out, &stream);

    let dry = |tile| kernels::shift(api::meta(&[2, 4]).partition(tile), api::meta::<i32>(&[2, 4]), 0i32);
    println!("compiles: {} {}", dry([2, 2]).compile().is_ok(), dry([2, 3]).compile().is_ok());
    println!("{}", dry([2, 2]).sync_on(&stream).err().unwrap());

    let options = BenchOptions { warmup: Default::default(), max_reps: 5, ..Default::default() };
    let times = do_bench(&stream, &options, |on| Ok(api::memcpy(&mut state, &out).sync_on(on)?))?;
    println!("timed: {} {}", times.reps(), times.min_ms() <= times.median_ms());
    Ok(())
}
