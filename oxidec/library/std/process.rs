//! Ending this process, and running others.
#![incomplete]

pub use crate::command::{Command, ExitStatus, Output, Stdio};

use core::convert::Infallible;
use core::fmt::Debug;

unsafe extern "C" {
    safe fn oxidec_exit(status: i32) -> !;
    #[link_name = "abort"]
    safe fn c_abort() -> !;
    safe fn getpid() -> i32;
}

pub fn exit(status: i32) -> ! { oxidec_exit(status) }
pub fn abort() -> ! { c_abort() }
pub fn id() -> u32 { getpid() as u32 }

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ExitCode(pub(crate) u8);

impl ExitCode {
    pub const SUCCESS: ExitCode = ExitCode(0);
    pub const FAILURE: ExitCode = ExitCode(1);
}

impl From<u8> for ExitCode {
    fn from(code: u8) -> ExitCode { ExitCode(code) }
}

#[lang = "termination"]
#[diagnostic::on_unimplemented(message = "`main` has invalid return type `{Self}`")]
pub trait Termination {
    fn report(self) -> ExitCode;
}

impl Termination for () {
    fn report(self) -> ExitCode { ExitCode::SUCCESS }
}
impl Termination for ! {
    fn report(self) -> ExitCode { self }
}
impl Termination for Infallible {
    fn report(self) -> ExitCode { match self {} }
}
impl Termination for ExitCode {
    fn report(self) -> ExitCode { self }
}
impl<T: Termination, E: Debug> Termination for Result<T, E> {
    fn report(self) -> ExitCode {
        match self {
            Ok(value) => value.report(),
            Err(error) => {
                eprintln!("Error: {error:?}");
                ExitCode::FAILURE
            }
        }
    }
}
