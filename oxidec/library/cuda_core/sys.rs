//! The raw driver calls and constants that programs use. Each call goes through the runtime too.
#![incomplete]

use crate::runtime::{self, Word, bytes, number};
use crate::{DriverError, memory};
use core::ffi::c_void;

pub use crate::graph::*;

pub type CUresult = u32;
pub type cudaError_enum = u32;
pub type CUdevice = i32;
pub type CUdeviceptr = u64;
pub type CUevent_flags = u32;
pub type CUstream = *mut CUstream_st;
pub type CUtensorMapDataType = u32;
pub type CUtensorMapInterleave = u32;
pub type CUtensorMapSwizzle = u32;
pub type CUtensorMapL2promotion = u32;
pub type CUtensorMapFloatOOBfill = u32;
pub type cuuint32_t = u32;
pub type cuuint64_t = u64;

pub struct CUstream_st(());

#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub struct CUtensorMap { pub opaque: [u64; 16] }

unsafe impl crate::DeviceCopy for CUtensorMap {}

macro_rules! constants {
    ($ty:ty: $($name:ident = $value:literal)*) => { $(pub const $name: $ty = $value;)* };
}

constants! { CUresult:
    cudaError_enum_CUDA_SUCCESS = 0
    cudaError_enum_CUDA_ERROR_INVALID_VALUE = 1
    cudaError_enum_CUDA_ERROR_OUT_OF_MEMORY = 2
    cudaError_enum_CUDA_ERROR_NO_DEVICE = 100
    cudaError_enum_CUDA_ERROR_INVALID_DEVICE = 101
    cudaError_enum_CUDA_ERROR_INVALID_IMAGE = 200
    cudaError_enum_CUDA_ERROR_NO_BINARY_FOR_GPU = 209
    cudaError_enum_CUDA_ERROR_INVALID_PTX = 218
    cudaError_enum_CUDA_ERROR_UNSUPPORTED_PTX_VERSION = 222
    cudaError_enum_CUDA_ERROR_FILE_NOT_FOUND = 301
    cudaError_enum_CUDA_ERROR_NOT_FOUND = 500
    cudaError_enum_CUDA_ERROR_NOT_READY = 600
    cudaError_enum_CUDA_ERROR_ILLEGAL_ADDRESS = 700
    cudaError_enum_CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES = 701
    cudaError_enum_CUDA_ERROR_ASSERT = 710
    cudaError_enum_CUDA_ERROR_ILLEGAL_INSTRUCTION = 715
    cudaError_enum_CUDA_ERROR_MISALIGNED_ADDRESS = 716
    cudaError_enum_CUDA_ERROR_LAUNCH_FAILED = 719
    cudaError_enum_CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE = 720
    cudaError_enum_CUDA_ERROR_NOT_SUPPORTED = 801
    cudaError_enum_CUDA_ERROR_UNKNOWN = 999
}
constants! { CUevent_flags:
    CUevent_flags_enum_CU_EVENT_DEFAULT = 0
    CUevent_flags_enum_CU_EVENT_BLOCKING_SYNC = 1
    CUevent_flags_enum_CU_EVENT_DISABLE_TIMING = 2
}
constants! { CUtensorMapDataType:
    CUtensorMapDataType_enum_CU_TENSOR_MAP_DATA_TYPE_UINT8 = 0
    CUtensorMapDataType_enum_CU_TENSOR_MAP_DATA_TYPE_UINT16 = 1
    CUtensorMapDataType_enum_CU_TENSOR_MAP_DATA_TYPE_UINT32 = 2
    CUtensorMapDataType_enum_CU_TENSOR_MAP_DATA_TYPE_INT32 = 3
    CUtensorMapDataType_enum_CU_TENSOR_MAP_DATA_TYPE_UINT64 = 4
    CUtensorMapDataType_enum_CU_TENSOR_MAP_DATA_TYPE_INT64 = 5
    CUtensorMapDataType_enum_CU_TENSOR_MAP_DATA_TYPE_FLOAT16 = 6
    CUtensorMapDataType_enum_CU_TENSOR_MAP_DATA_TYPE_FLOAT32 = 7
    CUtensorMapDataType_enum_CU_TENSOR_MAP_DATA_TYPE_FLOAT64 = 8
    CUtensorMapDataType_enum_CU_TENSOR_MAP_DATA_TYPE_BFLOAT16 = 9
    CUtensorMapDataType_enum_CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ = 10
    CUtensorMapDataType_enum_CU_TENSOR_MAP_DATA_TYPE_TFLOAT32 = 11
    CUtensorMapDataType_enum_CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ = 12
}
constants! { CUtensorMapInterleave:
    CUtensorMapInterleave_enum_CU_TENSOR_MAP_INTERLEAVE_NONE = 0
    CUtensorMapInterleave_enum_CU_TENSOR_MAP_INTERLEAVE_16B = 1
    CUtensorMapInterleave_enum_CU_TENSOR_MAP_INTERLEAVE_32B = 2
}
constants! { CUtensorMapSwizzle:
    CUtensorMapSwizzle_enum_CU_TENSOR_MAP_SWIZZLE_NONE = 0
    CUtensorMapSwizzle_enum_CU_TENSOR_MAP_SWIZZLE_32B = 1
    CUtensorMapSwizzle_enum_CU_TENSOR_MAP_SWIZZLE_64B = 2
    CUtensorMapSwizzle_enum_CU_TENSOR_MAP_SWIZZLE_128B = 3
}
constants! { CUtensorMapL2promotion:
    CUtensorMapL2promotion_enum_CU_TENSOR_MAP_L2_PROMOTION_NONE = 0
    CUtensorMapL2promotion_enum_CU_TENSOR_MAP_L2_PROMOTION_L2_64B = 1
    CUtensorMapL2promotion_enum_CU_TENSOR_MAP_L2_PROMOTION_L2_128B = 2
    CUtensorMapL2promotion_enum_CU_TENSOR_MAP_L2_PROMOTION_L2_256B = 3
}
constants! { CUtensorMapFloatOOBfill:
    CUtensorMapFloatOOBfill_enum_CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE = 0
    CUtensorMapFloatOOBfill_enum_CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA = 1
}

pub(crate) fn status(result: Result<(), DriverError>) -> CUresult {
    match result { Ok(()) => 0, Err(error) => error.0 }
}

pub unsafe fn cuDeviceGetCount(count: *mut i32) -> CUresult {
    status(runtime::query("device_count", &[]).map(|found| unsafe { *count = found as i32 }))
}

pub unsafe fn cuMemGetInfo_v2(free: *mut usize, total: *mut usize) -> CUresult {
    status(runtime::request("memory_info", &[]).map(|reply| unsafe {
        *free = reply.number(0) as usize;
        *total = reply.number(1) as usize;
    }))
}

pub unsafe fn cuStreamSynchronize(stream: CUstream) -> CUresult {
    status(runtime::command("raw_synchronize", &[number(stream as u64)]))
}

pub unsafe fn cuMemcpyHtoDAsync_v2(destination: CUdeviceptr, source: *const c_void, size: usize, stream: CUstream) -> CUresult {
    status(unsafe { memory::memcpy_htod_async(destination, source, size, stream) })
}

pub unsafe fn cuMemcpyDtoHAsync_v2(destination: *mut c_void, source: CUdeviceptr, size: usize, stream: CUstream) -> CUresult {
    status(unsafe { memory::memcpy_dtoh_async(destination, source, size, stream) })
}

pub unsafe fn cuMemcpyDtoDAsync_v2(destination: CUdeviceptr, source: CUdeviceptr, size: usize, stream: CUstream) -> CUresult {
    status(unsafe { memory::memcpy_dtod_async(destination, source, size, stream) })
}

pub unsafe fn cuMemsetD8Async(destination: CUdeviceptr, value: u8, count: usize, stream: CUstream) -> CUresult {
    status(unsafe { memory::fill(destination, &[value], count, stream) })
}

pub unsafe fn cuMemsetD32Async(destination: CUdeviceptr, value: u32, count: usize, stream: CUstream) -> CUresult {
    status(unsafe { memory::fill(destination, &value.to_le_bytes(), count, stream) })
}

pub unsafe fn cuTensorMapEncodeTiled(
    map: *mut CUtensorMap, data_type: CUtensorMapDataType, rank: u32, address: *mut c_void,
    shape: *const u64, strides: *const u64, box_shape: *const u32, element_strides: *const u32,
    interleave: CUtensorMapInterleave, swizzle: CUtensorMapSwizzle, promotion: CUtensorMapL2promotion,
    fill: CUtensorMapFloatOOBfill,
) -> CUresult {
    unsafe fn array<T>(start: *const T, count: u32) -> Word {
        if count == 0 { bytes(&()) } else { bytes(unsafe { core::slice::from_raw_parts(start, count as usize) }) }
    }
    let modes = [data_type, interleave, swizzle, promotion, fill];
    let axes = unsafe {
        [array(shape, rank), array(strides, rank.saturating_sub(1)), array(box_shape, rank), array(element_strides, rank)]
    };
    let arguments = [number(map as u64), number(address as u64), runtime::list(&axes), bytes(&modes)];
    status(runtime::command("encode_tensor_map", &arguments))
}
