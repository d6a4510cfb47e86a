use cutile::prelude::*;

#[cutile::module]
mod kernels {
    use cutile::core::*;

    /// `out = scale * x + y`, with one block for each tile of `out`.
    #[cutile::entry]
    fn axpy<const TILE: i32>(
        out: &mut Tensor<f32, { [TILE] }>,
        scale: f32,
        x: &Tensor<f32, { [-1] }>,
        y: &Tensor<f32, { [-1] }>,
    ) {
        let scales = scale.broadcast(out.shape());
        out.store(scales * load_tile_like(x, out) + load_tile_like(y, out));
    }
}

fn main() -> Result<(), Error> {
    const COUNT: usize = 1000;
    let stream = Device::new(0)?.new_stream()?;

    // These only describe work. The partition fixes the grid, and `TILE`.
    let out = api::zeros(&[COUNT]).partition([128]);
    let (x, y) = (api::arange(COUNT), api::ones(&[COUNT]));

    // The launch takes its arguments and hands them back, so no input can be the output.
    let launch = kernels::axpy(out, 2.0, x, y);
    let results = launch.first().unpartition().to_host_vec().sync_on(&stream)?;

    for i in 0..COUNT {
        assert!(results[i] == 2.0 * i as f32 + 1.0, "element {i} is wrong");
    }
    println!("PASSED: {COUNT} elements");
    Ok(())
}
