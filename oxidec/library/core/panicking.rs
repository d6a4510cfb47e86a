//! Panics that several parts of the library share.

use crate::fmt::{self, Debug, rt::List};
use crate::panic::Location;

#[cold]
#[track_caller]
pub fn comparison_failed<L: Debug + ?Sized, R: Debug + ?Sized>(op: &str, left: &L, right: &R) -> ! {
    panic!("assertion `left {} right` failed\n  left: {:?}\n right: {:?}", op, left, right)
}

// Host code panics through these. Nothing unwinds: the message is written and the process ends.

unsafe extern "C" {
    fn getpid() -> i32;
    fn oxidec_exit(status: i32) -> !;
}

#[lang = "panic_list"]
#[precompiled]
#[track_caller]
fn panic_list(template: &'static str, list: &dyn List) -> ! {
    let _ = fmt::print(2, format_args!(
        "\nthread 'main' ({}) panicked at {}:\n{}\n\
        note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace\n",
        unsafe { getpid() }, Location::caller(), fmt::Arguments::new(template, list),
    ));
    unsafe { oxidec_exit(101) }
}

#[lang = "panic_text"]
#[precompiled]
#[track_caller]
fn panic_text(text: &str) -> ! { panic!("{}", text) }

#[lang = "panic_bounds"]
#[precompiled]
#[track_caller]
fn panic_bounds(len: usize, index: usize) -> ! {
    panic!("index out of bounds: the len is {} but the index is {}", len, index)
}
