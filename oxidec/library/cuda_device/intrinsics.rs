//! The operations that the compiler's GPU passes and the CPU device understand themselves.
//! Every other instruction is stated with `#[instruction]`.

/// `REGISTER` is a position in `gpu.REGISTERS`: three axes each of the thread's index, the block's
/// size, the block's index and the grid's size; then the lane, the dynamic and total shared bytes,
/// and on the CPU the start of shared memory.
#[intrinsic] pub fn gpu_register<const REGISTER: u8>() -> u32;
#[intrinsic] pub fn gpu_block_barrier();
#[intrinsic] pub fn gpu_grid_barrier();
#[intrinsic] pub fn gpu_active_mask() -> u32;

/// On the CPU device only. Waits for the lanes of `mask`, and gives what each passed, by lane.
/// The table lasts until this thread's next exchange.
#[intrinsic] pub unsafe fn gpu_warp_exchange<T>(mask: u32, value: *const T) -> *const [T; 32];

/// The block's dynamic shared memory, aligned to at least `ALIGN`.
#[intrinsic] pub fn gpu_dynamic_shared<const ALIGN: usize>() -> *mut u8;

/// `format` is C's, with the conversion `v` for whichever suits the type. `arguments` is a tuple.
#[intrinsic] pub fn gpu_printf<A>(format: &'static str, arguments: A) -> i32;

/// `Out` and `In` are tuples. `In` starts with the present values of the operands that are both.
#[intrinsic]
pub unsafe fn gpu_asm<Out, In, const PURE: bool, const CONVERGENT: bool>(template: &'static str, constraints: &'static str, inputs: In) -> Out;

/// Where `pointer`, which points into the block's shared memory, is within it.
#[instruction(ptx = "{ .reg .u64 offset; cvta.to.shared.u64 offset, $1; cvt.u32.u64 $0, offset; }", pure)]
pub fn gpu_shared_offset(pointer: *const u8) -> u32 { (pointer as usize as u32).wrapping_sub(gpu_register::<15>()) }
