//! The failures of input and output.

use crate::{error, fmt, sys};

pub type Result<T> = core::result::Result<T, Error>;

macro_rules! kinds {
    ($($Kind:ident $text:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum ErrorKind { $($Kind),* }

        const KINDS: &[(ErrorKind, &str, &str)] = &[$((ErrorKind::$Kind, stringify!($Kind), $text)),*];
    };
}
kinds! {
    NotFound "entity not found" PermissionDenied "permission denied" ConnectionRefused "connection refused"
    ConnectionReset "connection reset" ConnectionAborted "connection aborted" NotConnected "not connected"
    AddrInUse "address in use" AddrNotAvailable "address not available" BrokenPipe "broken pipe"
    AlreadyExists "entity already exists" WouldBlock "operation would block" NotADirectory "not a directory"
    IsADirectory "is a directory" DirectoryNotEmpty "directory not empty"
    ReadOnlyFilesystem "read-only filesystem or storage medium" InvalidInput "invalid input parameter"
    InvalidData "invalid data" TimedOut "timed out" WriteZero "write zero" StorageFull "no storage space"
    Interrupted "operation interrupted" Unsupported "unsupported" UnexpectedEof "unexpected end of file"
    OutOfMemory "out of memory" Other "other error" Uncategorized "uncategorized error"
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { f.write_str(KINDS[*self as usize].2) }
}

pub struct Error(Cause);

enum Cause {
    System(i32),
    Kind(ErrorKind),
    Fixed(ErrorKind, &'static str),
    Custom(ErrorKind, Box<dyn error::Error + Send + Sync>),
}

#[precompiled]
fn describe(code: i32) -> (String, ErrorKind) {
    let words = sys::ask("describe_error", &[&sys::word(code as i128)]).ok().expect("an error's number has a description");
    let known = KINDS.iter().find(|kind| kind.1.as_bytes() == words[1]);
    (String::from_utf8_lossy(&words[0]).into_owned(), known.map_or(ErrorKind::Uncategorized, |kind| kind.0))
}

#[lacks(downcast, get_mut)]
impl Error {
    pub fn new<E: Into<Box<dyn error::Error + Send + Sync>>>(kind: ErrorKind, error: E) -> Error { Error(Cause::Custom(kind, error.into())) }
    pub fn other<E: Into<Box<dyn error::Error + Send + Sync>>>(error: E) -> Error { Self::new(ErrorKind::Other, error) }
    pub fn from_raw_os_error(code: i32) -> Error { Error(Cause::System(code)) }
    pub fn last_os_error() -> Error { Self::from_raw_os_error(sys::last_error()) }
    pub(crate) fn fixed(kind: ErrorKind, message: &'static str) -> Error { Error(Cause::Fixed(kind, message)) }

    pub fn raw_os_error(&self) -> Option<i32> { if let Cause::System(code) = self.0 { Some(code) } else { None } }
    pub fn get_ref(&self) -> Option<&(dyn error::Error + Send + Sync + 'static)> { if let Cause::Custom(_, error) = &self.0 { Some(&**error) } else { None } }
    pub fn into_inner(self) -> Option<Box<dyn error::Error + Send + Sync>> { if let Cause::Custom(_, error) = self.0 { Some(error) } else { None } }

    pub fn kind(&self) -> ErrorKind {
        match self.0 {
            Cause::System(code) => describe(code).1,
            Cause::Kind(kind) | Cause::Fixed(kind, _) | Cause::Custom(kind, _) => kind,
        }
    }
}

impl From<ErrorKind> for Error {
    fn from(kind: ErrorKind) -> Error { Error(Cause::Kind(kind)) }
}

impl fmt::Display for Error {
    #[precompiled]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Cause::System(code) => write!(f, "{} (os error {code})", describe(*code).0),
            Cause::Kind(kind) => fmt::Display::fmt(kind, f),
            Cause::Fixed(_, message) => f.pad(message),
            Cause::Custom(_, error) => fmt::Display::fmt(error, f),
        }
    }
}

impl fmt::Debug for Error {
    #[precompiled]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Cause::System(code) => {
                let (message, kind) = describe(*code);
                f.debug_struct("Os").field("code", code).field("kind", &kind).field("message", &message).finish()
            }
            Cause::Kind(kind) => f.debug_tuple("Kind").field(kind).finish(),
            Cause::Fixed(kind, message) => f.debug_struct("Error").field("kind", kind).field("message", message).finish(),
            Cause::Custom(kind, error) => f.debug_struct("Custom").field("kind", kind).field("error", error).finish(),
        }
    }
}

impl error::Error for Error {
    fn source(&self) -> Option<&(dyn error::Error + 'static)> { self.get_ref()?.source() }
}
