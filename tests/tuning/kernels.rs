// Every kernel takes two inputs, two numbers and an output, so that one driver can launch them all.
#![allow(unused_variables)]
use cuda_device::atomic::{AtomicOrdering::Relaxed, DeviceAtomicU32};
use cuda_device::thread::{self, Runtime2DIndex};
use cuda_device::{DisjointSlice, SharedArray, kernel, launch_contract, warp};
use half::f16;

macro_rules! each_element {
    ($($name:ident($a:ident: $A:ty, $b:ident: $B:ty, $p:ident, $q:ident, $i:ident, $o:ident: $O:ty) $body:block)*) => { $(
        #[kernel]
        #[launch_contract(domain = 1, block = (64, 1, 1))]
        pub fn $name($a: &[$A], $b: &[$B], $p: u32, $q: u32, mut out: DisjointSlice<$O>) {
            let idx = thread::index_1d();
            let $i = idx.get();
            if let Some($o) = out.get_mut(idx) $body
        }
    )* };
}

fn soften(x: f32) -> f32 { 0.5 * x * (1.0 + (0.8 * (x + 0.04 * x * x * x)).tanh()) }

#[inline(never)]
fn apart(x: f32, y: &f32) -> f32 { x * *y + x }

each_element! {
    add(a: f32, b: f32, p, q, i, o: f32) { *o = a[i] + b[i] }
    halves(a: f16, b: f16, p, q, i, o: f16) { *o = a[i] * b[i] + *o }
    helpers(a: f32, b: f32, p, q, i, o: f32) { *o = soften(a[i]) * b[i] - apart(*o, &b[i]) }
    branches(a: f32, b: f32, p, q, i, o: f32) {
        let (x, y) = (a[i], b[i]);
        if x > 0.5 { *o = (x * y + 1.0).sqrt().exp() + y.sin() } else if y < 0.0 { *o = x * y } else { *o -= x * x }
    }
    leaky(a: f32, b: f32, p, q, i, o: f32) { if *o < 0.0 { *o *= 0.1 } }
    lagging(a: u32, b: u32, p, q, i, o: u32) { if i >= q as usize { *o = a[i] - a[i - q as usize] } }
    clipped(a: u32, b: u32, p, q, i, o: u32) { for k in i.saturating_sub(3)..=(i + 3).min(a.len().max(1) - 1) { *o += a[k] } }
    mixed(a: u8, b: f16, p, q, i, o: f64) { *o = a[i] as f64 * b[i].to_f64() + p as f64 }
    flags(a: f32, b: bool, p, q, i, o: bool) { *o = (a[i] > 0.0) != b[i] }
    neighbours(a: i16, b: i16, p, q, i, o: i16) {
        let left = if i > 0 { a[i - 1] } else { 7 };
        *o = left + a.get(i + 1).copied().unwrap_or(9) + b[i.saturating_sub(2)] + b[(i + 3).min(b.len() - 1)];
    }
    overrun(a: u32, b: u32, p, q, i, o: u32) { *o = a[(i as u32 + 1) as usize] ^ b[(i as i32 + 2 * q as i32) as usize] }
    gather(a: u16, b: f32, p, q, i, o: f32) { *o += b[a[i] as usize % 8] }
    rows(a: f32, b: f32, p, q, i, o: f32) { *o = a[i] * b[i % p as usize] + (i / p as usize) as f32 }
    signed_rows(a: i32, b: i32, p, q, i, o: i32) { *o = a[i] + b[(i as i32 % p as i32) as usize] + i as i32 / p as i32 + (i as i32 & 15) }
    reversed(a: u32, b: u32, p, q, i, o: u32) { *o = a[a.len() - 1 - i] + b[i] }
    joined(a: u32, b: u32, p, q, i, o: u32) { *o = if i < p as usize { a[i] } else { b[i - p as usize] } }
    window(a: f32, b: f32, p, q, i, o: f32) {
        let mut sum = 0.0;
        for k in 0..q as usize { sum += a[i + 4 * k] * b[k] }
        *o = sum;
    }
    local_array(a: u32, b: u32, p, q, i, o: u32) {
        let mut table = [0; 6];
        for k in 0..6 { table[k] = a[i].rotate_left(k as u32) }
        table[b[i] as usize % 6] += 1;
        *o = table.iter().fold(0, |sum, x| sum * 31 + x);
    }
    asserted(a: u32, b: u32, p, q, i, o: u32) { *o = a[i]; assert!(i as u32 != 37 * p + 200, "thread {i} has {}", b[i]) }
    uneven(a: u32, b: u32, p, q, i, o: u32) { for k in 0..a[i] % 5 { *o += b[i] >> k } }
    indirect(a: u16, b: u32, p, q, i, o: u32) { *o = (i..i + a[i] as usize % 9).fold(0, |s, j| 3 * s + b[a[j] as usize % 640]) }
    far(a: u32, b: u32, p, q, i, o: u32) { *o = a[i] + if (i as u32).wrapping_sub(p) < 100 { b[i] } else { 1 } + ((i as i32 - 300) as usize >> 40) as u32 }
}

#[kernel]
pub fn places(a: &[u32], b: &[u32], p: u32, q: u32, mut out: DisjointSlice<u32>) {
    if let Some((o, idx)) = out.get_mut_indexed() {
        let sizes = thread::blockDim_x() * 3 + thread::gridDim_x() * 5 + thread::gridDim_y();
        *o = a[idx.get()] + sizes + (thread::threadIdx_x() << 8) + (thread::blockIdx_x() << 18);
    }
}

#[kernel]
pub fn unguarded(a: &[u32], b: &[u32], p: u32, q: u32, out: &mut [u32]) {
    let i = (thread::blockIdx_x() * thread::blockDim_x() + thread::threadIdx_x()) as usize;
    if 2 * i + 1 < out.len() {
        out[2 * i] = a[i];
        out[2 * i + 1] += b[i];
    }
}

#[kernel]
#[launch_contract(domain = 1, block = (64, 1, 1))]
pub fn counted(a: &[u8], b: &[u8], p: u32, q: u32, out: &[DeviceAtomicU32]) {
    let i = thread::index_1d().get();
    if i < a.len() { out[a[i] as usize % 4].fetch_add(b[i] as u32, Relaxed); }
}

#[kernel]
#[launch_contract(domain = 2, block = (16, 2, 1))]
pub fn image(a: &[u8], b: &[u8], p: u32, q: u32, mut out: DisjointSlice<u8, Runtime2DIndex>) {
    let (width, height) = (out.row_width() as i32, (out.len() / out.row_width() as usize) as i32);
    let Some(idx) = thread::index_2d_runtime(&out) else { return };
    let (x, y) = (idx.col() as i32, idx.row() as i32);
    if let Some(o) = out.get_mut(idx) {
        for dy in -1..=1 {
            for dx in -1..2 {
                *o += a[((y + dy).clamp(0, height - 1) * width + (x + dx).max(0).min(width - 1)) as usize];
            }
        }
    }
}

#[kernel]
#[launch_contract(domain = 1, block = (64, 1, 1), requires = (a.len() >= p * q, b.len() >= q))]
pub fn product(a: &[f32], b: &[f32], p: u32, q: u32, mut out: DisjointSlice<f32>) {
    let idx = thread::index_1d();
    let row = idx.get() as u32;
    if let (true, Some(o)) = (row < p, out.get_mut(idx)) {
        let mut sum = 0.0;
        for k in 0..q { sum += a[(row * q + k) as usize] * b[k as usize] }
        *o = sum;
    }
}

#[kernel]
#[launch_contract(domain = 1, block = (64, 1, 1))]
pub fn staged(a: &[u32], b: &[u32], p: u32, q: u32, mut out: DisjointSlice<u32>) {
    static mut STAGE: SharedArray<u32, 64> = SharedArray::UNINIT;
    let (t, idx) = (thread::threadIdx_x() as usize, thread::index_1d());
    let (mut sum, mut k) = (0, 0);
    while k < p as usize {
        unsafe { STAGE[t] = if idx.get() + k < out.len() { a[idx.get() + k] } else { 1 } };
        thread::sync_threads();
        sum = sum * 3 + warp::shuffle_xor(unsafe { STAGE[63 - t] }, 1);
        thread::sync_threads();
        k += 8;
    }
    if let Some(o) = out.get_mut(idx) { *o = sum }
}

#[kernel]
#[launch_contract(domain = 1, block = (64, 1, 1))]
pub fn segments(a: &[u8], b: &[f32], p: u32, q: u32, mut out: DisjointSlice<f32>) {
    let idx = thread::index_1d();
    let i = idx.get();
    if let Some(o) = out.get_mut(idx) {
        let (start, mut sum) = (a[i] as usize % 4, 0.0);
        for k in start..start + a[i] as usize / 64 { sum += b[k] * b[k + 1] }
        *o = sum;
    }
}

#[kernel]
#[launch_contract(domain = 1, block = (64, 1, 1))]
pub fn striding(a: &[u32], b: &[u32], p: u32, q: u32, mut out: DisjointSlice<u32>) {
    let Some((o, idx)) = out.get_mut_indexed() else { return };
    let (mut i, mut j) = (idx.get(), -(q as i32));
    while i < a.len() {
        if a[i] % 97 == 0 { break }
        *o = *o * 3 + b[i];
        i += p as usize;
    }
    while j <= (i % 64) as i32 {
        *o ^= b[(j + q as i32) as usize];
        j += q as i32 + 2;
    }
}

// Fields are read and written in turn, so that joining their accesses must respect their order.
#[kernel]
pub fn in_place(a: &[u32], b: &[u32], p: u32, q: u32, out: &mut [u32]) {
    let i = 4 * thread::index_1d().get();
    if i < out.len() && i + 3 < out.len() {
        out[i] = p;
        let last = out[i + 3];
        out[i + 1] = last;
        out[i + 2] += out[i] + out[i + 1];
        out[i + 3] = out[i + 2] + a[i];
        out[i] += 1;
    }
}
