//! The macros of `cuda_device` and `cuda_host`, under the name of the crate that upstream defines them in.
#![no_std]
#![incomplete]

extern crate core;
extern crate cuda_device;
extern crate cuda_host;

pub use cuda_device::{
    cluster_launch, constant, convergent, cooperative_launch, cuda_module, device, gpu_printf, kernel,
    launch_bounds, launch_contract, ptx_asm, pure, readonly,
};
pub use cuda_host::{cuda_launch, cuda_launch_async};
