//! What the compiler and the standard macros call.

pub use core::format_args_nl;

use crate::process::Termination;
use core::fmt;

#[lang = "start"]
fn start<F: FnOnce() -> T, T: Termination>(main: F) -> i32 { main().report().0 as i32 }

pub struct Printer(i32);

#[host_only = "`print!` and its kin on a device, where `gpu_printf!` prints"]
impl Printer {
    pub fn stdout() -> Printer { Printer(1) }
    pub fn stderr() -> Printer { Printer(2) }

    #[precompiled]
    pub fn print(self, arguments: fmt::Arguments<'_>) {
        assert!(fmt::print(self.0, arguments).is_ok(), "failed printing to {}", if self.0 == 1 { "stdout" } else { "stderr" });
    }
}
