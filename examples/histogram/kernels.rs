//! Counts bytes. Each block counts in shared memory, so few atomics reach global memory.

use cuda_device::atomic::AtomicOrdering::Relaxed;
use cuda_device::atomic::{BlockAtomicU32, DeviceAtomicU32};
use cuda_device::{SharedArray, kernel, launch_contract, thread};

/// Adds to `counts[b]` how often the byte `b` occurs. Any grid will do.
#[kernel]
#[launch_contract(domain = 1, block = (256, 1, 1), requires = (counts.len() == 256))]
pub fn histogram(bytes: &[u8], counts: &[DeviceAtomicU32]) {
    static mut LOCAL: SharedArray<u32, 256> = SharedArray::UNINIT;
    let local = |bin: u8| unsafe { BlockAtomicU32::from_ptr((&raw mut LOCAL).cast::<u32>().add(bin as usize)) };
    let mine = thread::threadIdx_x() as u8;

    local(mine).store(0, Relaxed);
    thread::sync_threads();
    let stride = thread::gridDim_x() as usize * 256;
    for i in (thread::index_1d().get()..bytes.len()).step_by(stride) {
        local(bytes[i]).fetch_add(1, Relaxed);
    }
    thread::sync_threads();
    counts[mine as usize].fetch_add(local(mine).load(Relaxed), Relaxed);
}
