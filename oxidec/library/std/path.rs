//! Paths, as Unix writes them.
#![incomplete]

use crate::borrow::{Borrow, Cow};
use crate::cmp::Ordering;
use crate::ffi::{OsStr, OsString, owns};
use crate::hash::{Hash, Hasher};
use crate::ops::Deref;
use crate::{fmt, fs, io};

pub const MAIN_SEPARATOR: char = '/';
pub const MAIN_SEPARATOR_STR: &str = "/";

#[repr(transparent)]
pub struct Path([u8]);

#[derive(Clone, Default)]
pub struct PathBuf(pub(crate) Vec<u8>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Component<'a> {
    Prefix(crate::convert::Infallible),
    RootDir,
    CurDir,
    ParentDir,
    Normal(&'a OsStr),
}

impl<'a> Component<'a> {
    pub fn as_os_str(self) -> &'a OsStr {
        match self {
            Component::Prefix(never) => match never {},
            Component::RootDir => OsStr::new("/"),
            Component::CurDir => OsStr::new("."),
            Component::ParentDir => OsStr::new(".."),
            Component::Normal(name) => name,
        }
    }
}

pub type Components<'a> = crate::vec::IntoIter<Component<'a>>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StripPrefixError(());

impl fmt::Display for StripPrefixError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { f.write_str("prefix not found") }
}
impl crate::error::Error for StripPrefixError {}

#[lacks(as_mut_os_str, file_prefix, into_path_buf, is_symlink, read_link, symlink_metadata, with_added_extension)]
impl Path {
    fn of(bytes: &[u8]) -> &Path { unsafe { &*(bytes as *const [u8] as *const Path) } }
    pub(crate) fn bytes(&self) -> &[u8] { &self.0 }

    /// Each component, with where it starts and ends. A `.` counts only at the start.
    #[precompiled]
    fn parts(&self) -> Vec<(Component<'_>, usize, usize)> {
        let (mut parts, mut start) = (Vec::new(), 0);
        if self.has_root() {
            parts.push((Component::RootDir, 0, 1));
        }
        for name in self.0.split(|byte| *byte == b'/') {
            let end = start + name.len();
            match name {
                [b'.'] if start == 0 => parts.push((Component::CurDir, start, end)),
                [] | [b'.'] => {}
                [b'.', b'.'] => parts.push((Component::ParentDir, start, end)),
                _ => parts.push((Component::Normal(OsStr::of(name)), start, end)),
            }
            start = end + 1;
        }
        parts
    }

    pub fn new<S: AsRef<OsStr> + ?Sized>(text: &S) -> &Path { Path::of(text.as_ref().as_encoded_bytes()) }
    pub fn as_os_str(&self) -> &OsStr { OsStr::of(&self.0) }
    pub fn to_str(&self) -> Option<&str> { self.as_os_str().to_str() }
    pub fn to_string_lossy(&self) -> Cow<'_, str> { self.as_os_str().to_string_lossy() }
    #[precompiled] pub fn to_path_buf(&self) -> PathBuf { PathBuf(self.0.to_vec()) }
    pub fn display(&self) -> Display<'_> { Display(self) }
    pub fn has_root(&self) -> bool { matches!(self.0, [b'/', ..]) }
    pub fn is_absolute(&self) -> bool { self.has_root() }
    pub fn is_relative(&self) -> bool { !self.has_root() }
    #[precompiled] pub fn components(&self) -> Components<'_> { Vec::from_iter(self.parts().iter().map(|part| part.0)).into_iter() }
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &OsStr> { self.components().map(Component::as_os_str) }
    pub fn ancestors(&self) -> impl Iterator<Item = &Path> { crate::iter::successors(Some(self), |path| path.parent()) }

    #[precompiled]
    pub fn parent(&self) -> Option<&Path> {
        match self.parts().as_slice() {
            [] | [(Component::RootDir, ..)] => None,
            [_] => Some(Path::of(&[])),
            [.., (_, _, end), _] => Some(Path::of(&self.0[..*end])),
        }
    }

    #[precompiled]
    pub fn file_name(&self) -> Option<&OsStr> { if let Component::Normal(name) = self.parts().last()?.0 { Some(name) } else { None } }

    #[precompiled]
    fn stem_and_extension(&self) -> Option<(&OsStr, Option<&OsStr>)> {
        let name = self.file_name()?.as_encoded_bytes();
        Some(match name.iter().rposition(|byte| *byte == b'.') {
            Some(dot @ 1..) => (OsStr::of(&name[..dot]), Some(OsStr::of(&name[dot + 1..]))),
            _ => (OsStr::of(name), None),
        })
    }
    pub fn file_stem(&self) -> Option<&OsStr> { Some(self.stem_and_extension()?.0) }
    pub fn extension(&self) -> Option<&OsStr> { self.stem_and_extension()?.1 }

    pub fn starts_with<P: AsRef<Path>>(&self, base: P) -> bool { self.components().as_slice().starts_with(base.as_ref().components().as_slice()) }
    pub fn ends_with<P: AsRef<Path>>(&self, end: P) -> bool { self.components().as_slice().ends_with(end.as_ref().components().as_slice()) }

    pub fn strip_prefix<P: AsRef<Path>>(&self, base: P) -> Result<&Path, StripPrefixError> {
        if !self.starts_with(base.as_ref()) {
            return Err(StripPrefixError(()));
        }
        let parts = self.parts();
        let rest = &parts[base.as_ref().parts().len()..];
        Ok(Path::of(rest.first().zip(rest.last()).map_or(&[], |(first, last)| &self.0[first.1..last.2])))
    }

    fn changed(&self, change: impl FnOnce(&mut PathBuf)) -> PathBuf {
        let mut path = self.to_path_buf();
        change(&mut path);
        path
    }
    pub fn join<P: AsRef<Path>>(&self, rest: P) -> PathBuf { self.changed(|path| path.push(rest)) }
    pub fn with_file_name<S: AsRef<OsStr>>(&self, name: S) -> PathBuf { self.changed(|path| path.set_file_name(name)) }
    pub fn with_extension<S: AsRef<OsStr>>(&self, extension: S) -> PathBuf { self.changed(|path| { path.set_extension(extension); }) }

    #[precompiled] pub fn exists(&self) -> bool { self.metadata().is_ok() }
    pub fn try_exists(&self) -> io::Result<bool> { fs::exists(self) }
    pub fn is_file(&self) -> bool { self.metadata().is_ok_and(|found| found.is_file()) }
    pub fn is_dir(&self) -> bool { self.metadata().is_ok_and(|found| found.is_dir()) }
    pub fn metadata(&self) -> io::Result<fs::Metadata> { fs::metadata(self) }
    pub fn canonicalize(&self) -> io::Result<PathBuf> { fs::canonicalize(self) }
    pub fn read_dir(&self) -> io::Result<fs::ReadDir> { fs::read_dir(self) }
}

#[lacks(add_extension, capacity, into_boxed_path, leak, reserve, reserve_exact, shrink_to, shrink_to_fit, with_capacity)]
#[lacks(as_mut_os_string, try_reserve, try_reserve_exact)]
impl PathBuf {
    pub const fn new() -> PathBuf { PathBuf(Vec::new()) }
    pub fn as_path(&self) -> &Path { self }
    pub fn into_os_string(self) -> OsString { OsString(self.0) }
    pub fn clear(&mut self) { self.0.clear() }
    pub fn push<P: AsRef<Path>>(&mut self, rest: P) { self.push_path(rest.as_ref()) }

    #[precompiled]
    fn push_path(&mut self, rest: &Path) {
        if rest.has_root() {
            self.0.clear();
        } else if self.0.last().is_some_and(|byte| *byte != b'/') {
            self.0.push(b'/');
        }
        self.0.extend_from_slice(&rest.0);
    }

    pub fn pop(&mut self) -> bool {
        let Some(len) = self.parent().map(|parent| parent.0.len()) else { return false };
        self.0.truncate(len);
        true
    }

    pub fn set_file_name<S: AsRef<OsStr>>(&mut self, name: S) {
        if self.file_name().is_some() {
            self.pop();
        }
        self.push(name.as_ref());
    }

    pub fn set_extension<S: AsRef<OsStr>>(&mut self, extension: S) -> bool {
        let Some(stem) = self.file_stem() else { return false };
        let end = stem.as_encoded_bytes().as_ptr_range().end.addr() - self.0.as_ptr().addr();
        self.0.truncate(end);
        if !extension.as_ref().is_empty() {
            self.0.push(b'.');
            self.0.extend_from_slice(extension.as_ref().as_encoded_bytes());
        }
        true
    }
}

owns!(PathBuf Path, |path| Path::of(&path.0), |path| path.to_path_buf());

#[derive(Clone, Copy)]
pub struct Display<'a>(&'a Path);

impl fmt::Display for Display<'_> {
    #[precompiled] fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { f.pad(&self.0.to_string_lossy()) }
}
impl fmt::Debug for Display<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { fmt::Debug::fmt(self.0, f) }
}

macro_rules! by_components {
    ($($t:ident)*) => { $(
        impl AsRef<OsStr> for $t {
            fn as_ref(&self) -> &OsStr { OsStr::of(&self.0) }
        }
        impl Eq for $t {}
        impl PartialOrd for $t {
            fn partial_cmp(&self, other: &$t) -> Option<Ordering> { Some(Ord::cmp(self, other)) }
        }
        impl Ord for $t {
            #[precompiled] fn cmp(&self, other: &$t) -> Ordering { self.components().cmp(other.components()) }
        }
        impl Hash for $t {
            fn hash<H: Hasher>(&self, state: &mut H) { self.components().as_slice().hash(state) }
        }
    )* };
    (@equal $($left:ty, $right:ty;)*) => { $(
        impl PartialEq<$right> for $left {
            fn eq(&self, other: &$right) -> bool { Ord::cmp(Path::new(self), Path::new(other)).is_eq() }
        }
    )* };
    (@path $($t:ty),*) => { $(
        impl AsRef<Path> for $t {
            fn as_ref(&self) -> &Path { Path::new(self) }
        }
    )* };
}
by_components!(Path PathBuf);
by_components!(@equal Path, Path; PathBuf, PathBuf; Path, PathBuf; PathBuf, Path; &Path, PathBuf; PathBuf, &Path; Path, str; PathBuf, str;);
by_components!(@equal str, Path; str, PathBuf; Path, String; PathBuf, String; String, Path; String, PathBuf;);
by_components!(@equal Path, OsStr; PathBuf, OsStr; Path, OsString; PathBuf, OsString; OsStr, Path; OsStr, PathBuf; OsString, PathBuf;);
by_components!(@path Path, PathBuf, OsStr, OsString, str, String, Component<'_>);

impl AsRef<OsStr> for Component<'_> {
    fn as_ref(&self) -> &OsStr { self.as_os_str() }
}
impl<S: AsRef<OsStr> + ?Sized> From<&S> for PathBuf {
    fn from(text: &S) -> PathBuf { Path::new(text).to_path_buf() }
}
impl From<String> for PathBuf {
    fn from(text: String) -> PathBuf { PathBuf(text.into_bytes()) }
}
impl From<OsString> for PathBuf {
    fn from(text: OsString) -> PathBuf { PathBuf(text.0) }
}
impl From<PathBuf> for OsString {
    fn from(path: PathBuf) -> OsString { OsString(path.0) }
}
impl crate::str::FromStr for PathBuf {
    type Err = crate::convert::Infallible;
    fn from_str(text: &str) -> Result<PathBuf, Self::Err> { Ok(PathBuf::from(text)) }
}
impl<P: AsRef<Path>> FromIterator<P> for PathBuf {
    fn from_iter<I: IntoIterator<Item = P>>(parts: I) -> PathBuf { parts.into_iter().fold(PathBuf::new(), |path, part| path.join(part)) }
}
impl<P: AsRef<Path>> Extend<P> for PathBuf {
    fn extend<I: IntoIterator<Item = P>>(&mut self, parts: I) { parts.into_iter().for_each(|part| self.push(part)) }
}
