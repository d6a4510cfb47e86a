//! The program's arguments, variables and folder.
#![incomplete]

use crate::ffi::{OsStr, OsString};
use crate::path::{Path, PathBuf};
use crate::vec::IntoIter;
use crate::{fmt, io, sys};

pub type Args = IntoIter<String>;
pub type ArgsOs = IntoIter<OsString>;
pub type Vars = IntoIter<(String, String)>;
pub type VarsOs = IntoIter<(OsString, OsString)>;

#[precompiled]
fn listed(request: &str, arguments: &[&[u8]]) -> IntoIter<OsString> {
    Vec::from_iter(sys::ask(request, arguments).unwrap_or_default().into_iter().map(OsString)).into_iter()
}

#[precompiled] fn text(word: OsString) -> String { word.into_string().unwrap() }

pub fn args_os() -> ArgsOs { listed("arguments", &[]) }
#[precompiled] pub fn args() -> Args { Vec::from_iter(args_os().map(text)).into_iter() }
pub fn vars() -> Vars { Vec::from_iter(vars_os().map(|(name, value)| (text(name), text(value)))).into_iter() }

pub fn vars_os() -> VarsOs {
    let mut words = listed("variables", &[]);
    Vec::from_iter(crate::iter::from_fn(|| words.next().zip(words.next()))).into_iter()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum VarError {
    NotPresent,
    NotUnicode(OsString),
}

impl fmt::Display for VarError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            VarError::NotPresent => f.write_str("environment variable not found"),
            VarError::NotUnicode(value) => write!(f, "environment variable was not valid unicode: {value:?}"),
        }
    }
}
impl crate::error::Error for VarError {}

#[precompiled]
fn text_variable(name: &OsStr) -> Result<String, VarError> { var_os(name).ok_or(VarError::NotPresent)?.into_string().map_err(VarError::NotUnicode) }

pub fn var<K: AsRef<OsStr>>(name: K) -> Result<String, VarError> { text_variable(name.as_ref()) }
pub fn var_os<K: AsRef<OsStr>>(name: K) -> Option<OsString> { listed("variable", &[name.as_ref().as_encoded_bytes()]).next() }

pub unsafe fn set_var<K: AsRef<OsStr>, V: AsRef<OsStr>>(name: K, value: V) {
    let words = [name.as_ref().as_encoded_bytes(), value.as_ref().as_encoded_bytes()];
    sys::tell("set_variable", &words).expect("failed to set environment variable")
}
pub unsafe fn remove_var<K: AsRef<OsStr>>(name: K) { listed("remove_variable", &[name.as_ref().as_encoded_bytes()]); }

pub fn current_dir() -> io::Result<PathBuf> { Ok(PathBuf(sys::ask("current_folder", &[])?.remove(0))) }
pub fn set_current_dir<P: AsRef<Path>>(path: P) -> io::Result<()> { sys::tell("change_folder", &[path.as_ref().bytes()]) }
pub fn temp_dir() -> PathBuf { var_os("TMPDIR").map_or_else(|| PathBuf::from("/tmp"), PathBuf::from) }
pub fn home_dir() -> Option<PathBuf> { var_os("HOME").map(PathBuf::from) }

/// There is no executable, so it is the source that stands in its place.
pub fn current_exe() -> io::Result<PathBuf> { crate::fs::canonicalize(args_os().next().unwrap_or_default()) }
