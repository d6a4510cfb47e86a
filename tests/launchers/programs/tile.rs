//! Each line that it prints is compared with `tile.stdout`.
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
    Ok(())
}
