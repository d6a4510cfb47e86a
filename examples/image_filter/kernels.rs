//! Draws a picture, and finds its edges with Sobel's filter. Neither kernel needs `unsafe`.

use cuda_device::{DisjointSlice, Runtime2DIndex, kernel, launch_contract, thread};

/// The part of the complex plane that the picture shows.
#[derive(Clone, Copy)]
pub struct Window {
    pub left: f32,
    pub top: f32,
    pub step: f32,
}

/// Shades each pixel by how soon its point escapes the Mandelbrot set.
#[kernel]
#[launch_contract(domain = 2, block = (16, 16, 1))]
pub fn draw(window: Window, mut image: DisjointSlice<u8, Runtime2DIndex>) {
    let Some(idx) = thread::index_2d_runtime(&image) else { return };
    let re = window.left + idx.col() as f32 * window.step;
    let im = window.top - idx.row() as f32 * window.step;
    let orbit = core::iter::successors(Some((re, im)), |&(x, y)| Some((x * x - y * y + re, 2.0 * x * y + im)));
    let steps = orbit.take(31).take_while(|(x, y)| x * x + y * y < 4.0).count();
    if let Some(pixel) = image.get_mut(idx) {
        *pixel = 8 * steps as u8;
    }
}

/// Writes the strength of the gradient at each pixel. Edge pixels repeat beyond the border.
#[kernel]
#[launch_contract(domain = 2, block = (16, 16, 1), requires = (image.len() == edges.len()))]
pub fn sobel(height: u32, image: &[u8], mut edges: DisjointSlice<u8, Runtime2DIndex>) {
    let width = edges.row_width() as usize;
    let Some(idx) = thread::index_2d_runtime(&edges) else { return };
    let (row, col) = (idx.row(), idx.col());
    let Some(pixel) = edges.get_mut(idx) else { return };

    let at = |down: isize, right: isize| {
        let y = row.saturating_add_signed(down).min(height as usize - 1);
        let x = col.saturating_add_signed(right).min(width - 1);
        i32::from(image[y * width + x])
    };
    let (mut across, mut along) = (0, 0);
    for (offset, weight) in [(-1, 1), (0, 2), (1, 1)] {
        across += weight * (at(offset, 1) - at(offset, -1));
        along += weight * (at(1, offset) - at(-1, offset));
    }
    *pixel = (across.abs() + along.abs()).min(255) as u8;
}
