//! Printing, assertions and clocks.

pub use crate::{gpu_assert, gpu_printf};

/// Prints with C's conversions behind Rust's braces, and gives the number of arguments.
#[builtin_macro]
#[macro_export]
macro_rules! gpu_printf { () => {} }

/// A failure is a panic, so the host learns the line and the message.
#[macro_export]
macro_rules! gpu_assert {
    ($condition:expr $(,)?) => { $crate::__core::assert!($condition) };
    ($condition:expr, $message:literal $(,)?) => { $crate::__core::assert!($condition, "{}", $message) };
    ($condition:expr, $($message:tt)+) => { $crate::__core::compile_error!("the message of `gpu_assert!` must be a string literal") };
}

/// What a placeholder with no type letter can print. It is printed as a `Promoted`.
pub trait GpuPrintfArg {
    type Promoted: Copy;

    fn promote(self) -> Self::Promoted;
}

macro_rules! printable {
    ($($promoted:ty: $($([$($generics:tt)*])? <$t:ty>)*;)*) => { $($(
        impl<$($($generics)*)?> GpuPrintfArg for $t {
            type Promoted = $promoted;

            #[inline(always)] fn promote(self) -> $promoted { self as $promoted }
        }
    )*)* };
}
printable! {
    i64: <i8> <i16> <i32> <i64> <isize>;
    u64: <u8> <u16> <u32> <u64> <usize> <bool> <char> [T] <*const T> [T] <*mut T>;
    f64: <f16> <f32> <f64>;
}

impl<T: GpuPrintfArg + Copy> GpuPrintfArg for &T {
    type Promoted = T::Promoted;

    #[inline(always)] fn promote(self) -> T::Promoted { (*self).promote() }
}

#[inline(always)]
#[track_caller]
pub fn trap() -> ! { panic!("trap") }

#[instruction(ptx = "brkpt;")]
pub fn breakpoint() {}

#[instruction(ptx = "pmevent $0;", constraints = "n")]
#[doc(hidden)]
pub fn pmevent(_event: u32) {}

/// Counts one of the profiler's sixteen events.
#[inline(always)]
pub fn prof_trigger<const N: u32>() {
    const { assert!(N < 16, "the profiler's events are numbered from 0 to 15") }
    pmevent(N)
}

#[instruction(host = "clock_gettime")]
fn read_host_clock(clock: i32, seconds_and_nanoseconds: *mut [u64; 2]) -> i32;

/// Nanoseconds.
#[instruction(ptx = "mov.u64 $0, %globaltimer;")]
pub fn globaltimer() -> u64 {
    let mut time = [0; 2];
    read_host_clock(0, &mut time);
    time[0] * 1_000_000_000 + time[1]
}

// The multiprocessor's cycles. On the CPU device a cycle is a nanosecond.
#[instruction(ptx = "mov.u32 $0, %clock;")] pub fn clock() -> u32 { globaltimer() as u32 }
#[instruction(ptx = "mov.u64 $0, %clock64;")] pub fn clock64() -> u64 { globaltimer() }
