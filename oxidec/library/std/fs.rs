//! Files and folders.
#![incomplete]

use crate::ffi::OsString;
use crate::io::{self, ErrorKind, Read, Result, Seek, SeekFrom, Write};
use crate::path::{Path, PathBuf};
use crate::sys;
use crate::time::{Duration, SystemTime};

#[derive(Debug)]
pub struct File {
    fd: i32,
}

#[lacks(lock, lock_shared, try_lock, try_lock_shared, unlock, set_modified, set_permissions, set_times, try_clone)]
impl File {
    #[precompiled]
    fn with_mode(path: &Path, mode: &str) -> Result<File> {
        Ok(File { fd: sys::number(&sys::ask("open", &[path.bytes(), mode.as_bytes()])?[0]) as i32 })
    }
    fn word(&self) -> Vec<u8> { sys::word(self.fd as i128) }

    pub fn open<P: AsRef<Path>>(path: P) -> Result<File> { File::with_mode(path.as_ref(), "r") }
    pub fn create<P: AsRef<Path>>(path: P) -> Result<File> { File::with_mode(path.as_ref(), "wct") }
    pub fn create_new<P: AsRef<Path>>(path: P) -> Result<File> { File::with_mode(path.as_ref(), "rwx") }
    pub fn options() -> OpenOptions { OpenOptions::new() }
    pub fn metadata(&self) -> Result<Metadata> { Metadata::of("file_status", &self.word()) }
    pub fn set_len(&self, len: u64) -> Result<()> { sys::tell("truncate", &[&self.word(), &sys::word(len as i128)]) }
    pub fn sync_all(&self) -> Result<()> { sys::tell("sync", &[&self.word()]) }
    pub fn sync_data(&self) -> Result<()> { self.sync_all() }
}

impl Drop for File {
    fn drop(&mut self) { unsafe { sys::close(self.fd) }; }
}

macro_rules! file_access {
    ($($t:ty),*) => { $(
        impl Read for $t {
            fn read(&mut self, buffer: &mut [u8]) -> Result<usize> { sys::counted(unsafe { sys::read(self.fd, buffer.as_mut_ptr(), buffer.len()) }) }
        }
        impl Write for $t {
            fn write(&mut self, bytes: &[u8]) -> Result<usize> { sys::counted(unsafe { sys::write(self.fd, bytes.as_ptr(), bytes.len()) }) }
            fn flush(&mut self) -> Result<()> { Ok(()) }
        }
        impl Seek for $t {
            fn seek(&mut self, to: SeekFrom) -> Result<u64> {
                let (offset, origin) = match to {
                    SeekFrom::Start(offset) => (offset as i128, b"0"),
                    SeekFrom::Current(offset) => (offset as i128, b"1"),
                    SeekFrom::End(offset) => (offset as i128, b"2"),
                };
                Ok(sys::number(&sys::ask("seek", &[&self.word(), &sys::word(offset), origin])?[0]) as u64)
            }
        }
    )* };
}
file_access!(File, &File);

/// The letters of the mode that the system is asked to open with.
#[derive(Clone, Debug)]
pub struct OpenOptions(String);

macro_rules! open_options {
    ($($name:ident $letter:literal)*) => {
        impl OpenOptions {
            pub fn new() -> OpenOptions { OpenOptions(String::new()) }
            $(pub fn $name(&mut self, is_wanted: bool) -> &mut Self { self.set($letter, is_wanted) })*
        }
    };
}
open_options!(read 'r' write 'w' append 'a' truncate 't' create 'c' create_new 'x');

impl OpenOptions {
    fn set(&mut self, letter: char, is_wanted: bool) -> &mut Self {
        self.0.retain(|other| other != letter);
        self.0.extend(is_wanted.then_some(letter));
        self
    }

    pub fn open<P: AsRef<Path>>(&self, path: P) -> Result<File> {
        if !self.0.contains(['w', 'a']) && self.0 != "r" {
            return Err(ErrorKind::InvalidInput.into());
        }
        File::with_mode(path.as_ref(), &self.0)
    }
}

#[derive(Clone, Debug)]
pub struct Metadata {
    mode: u32,
    len: u64,
    modified: Duration,
}

const TYPE_MASK: u32 = 0o170000;

#[lacks(accessed, created, file_type, permissions, is_symlink)]
impl Metadata {
    #[precompiled]
    fn of(request: &str, subject: &[u8]) -> Result<Metadata> {
        let words = sys::ask(request, &[subject])?;
        let number = |index: usize| sys::number(&words[index]) as u64;
        Ok(Metadata { mode: number(0) as u32, len: number(1), modified: Duration::from_nanos(number(2)) })
    }
    pub fn len(&self) -> u64 { self.len }
    pub fn is_dir(&self) -> bool { self.mode & TYPE_MASK == 0o040000 }
    pub fn is_file(&self) -> bool { self.mode & TYPE_MASK == 0o100000 }
    pub fn modified(&self) -> Result<SystemTime> { Ok(SystemTime(self.modified)) }
}

#[derive(Debug)]
pub struct DirEntry(PathBuf);

#[lacks(file_type)]
impl DirEntry {
    pub fn path(&self) -> PathBuf { self.0.clone() }
    pub fn file_name(&self) -> OsString { self.0.file_name().unwrap_or_default().to_os_string() }
    pub fn metadata(&self) -> Result<Metadata> { self.0.metadata() }
}

pub type ReadDir = crate::vec::IntoIter<Result<DirEntry>>;

pub fn read_dir<P: AsRef<Path>>(path: P) -> Result<ReadDir> {
    let names = sys::ask("list", &[path.as_ref().bytes()])?;
    Ok(Vec::from_iter(names.into_iter().map(|name| Ok(DirEntry(path.as_ref().join(PathBuf(name)))))).into_iter())
}

#[precompiled]
fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}
#[precompiled] fn read_text(path: &Path) -> Result<String> { io::read_to_string(File::open(path)?) }
#[precompiled] fn write_bytes(path: &Path, bytes: &[u8]) -> Result<()> { File::create(path)?.write_all(bytes) }

pub fn read<P: AsRef<Path>>(path: P) -> Result<Vec<u8>> { read_bytes(path.as_ref()) }
pub fn read_to_string<P: AsRef<Path>>(path: P) -> Result<String> { read_text(path.as_ref()) }
pub fn write<P: AsRef<Path>, C: AsRef<[u8]>>(path: P, contents: C) -> Result<()> { write_bytes(path.as_ref(), contents.as_ref()) }
pub fn copy<P: AsRef<Path>, Q: AsRef<Path>>(from: P, to: Q) -> Result<u64> { io::copy(&mut File::open(from)?, &mut File::create(to)?) }
pub fn rename<P: AsRef<Path>, Q: AsRef<Path>>(from: P, to: Q) -> Result<()> { sys::tell("rename", &[from.as_ref().bytes(), to.as_ref().bytes()]) }
pub fn metadata<P: AsRef<Path>>(path: P) -> Result<Metadata> { Metadata::of("status", path.as_ref().bytes()) }
pub fn canonicalize<P: AsRef<Path>>(path: P) -> Result<PathBuf> { Ok(PathBuf(sys::ask("resolve", &[path.as_ref().bytes()])?.remove(0))) }

pub fn exists<P: AsRef<Path>>(path: P) -> Result<bool> {
    match metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        outcome => outcome.map(|_| true),
    }
}

macro_rules! on_one_path {
    ($($name:ident $request:literal)*) => { $(
        pub fn $name<P: AsRef<Path>>(path: P) -> Result<()> { sys::tell($request, &[path.as_ref().bytes()]) }
    )* };
}
on_one_path! {
    create_dir "make_folder" create_dir_all "make_folders"
    remove_file "remove" remove_dir "remove_folder" remove_dir_all "remove_tree"
}
