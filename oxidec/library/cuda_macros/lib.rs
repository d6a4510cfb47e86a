//! The attributes of `cuda_device`, under the name of the crate that upstream defines them in.
#![no_std]
#![incomplete]

extern crate core;
extern crate cuda_device;

pub use cuda_device::{
    cluster_launch, constant, convergent, cooperative_launch, cuda_module, device, gpu_printf, kernel,
    launch_bounds, launch_contract, ptx_asm, pure, readonly,
};
