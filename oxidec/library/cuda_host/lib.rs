//! The macros and helpers of host programs.
#![no_std]
#![incomplete]

extern crate core;
extern crate cuda_device;

pub use cuda_device::cuda_module;
