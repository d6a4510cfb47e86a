//! Reading and writing bytes.
#![incomplete]

mod buffered;
mod error;
mod standard;

pub use buffered::{BufReader, BufWriter, IntoInnerError};
pub use error::{Error, ErrorKind, Result};
pub use standard::{IsTerminal, Stderr, StderrLock, Stdin, StdinLock, Stdout, StdoutLock, stderr, stdin, stdout};

pub mod prelude {
    pub use super::{BufRead, Read, Seek, Write};
}

use crate::fmt;

const CHUNK_BYTES: usize = 8192;

#[precompiled]
fn append_text(text: &mut String, bytes: &[u8]) -> Result<usize> {
    text.push_str(str::from_utf8(bytes).map_err(|_| Error::fixed(ErrorKind::InvalidData, "stream did not contain valid UTF-8"))?);
    Ok(bytes.len())
}

#[lacks(bytes, chain, take, read_vectored)]
pub trait Read {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize>;

    fn read_to_end(&mut self, bytes: &mut Vec<u8>) -> Result<usize> {
        let (before, mut chunk) = (bytes.len(), [0; CHUNK_BYTES]);
        while let count @ 1.. = self.read(&mut chunk)? {
            bytes.extend_from_slice(chunk.split_at(count).0);
        }
        Ok(bytes.len() - before)
    }

    fn read_to_string(&mut self, text: &mut String) -> Result<usize> {
        let mut bytes = Vec::new();
        self.read_to_end(&mut bytes)?;
        append_text(text, &bytes)
    }

    fn read_exact(&mut self, mut buffer: &mut [u8]) -> Result<()> {
        while !buffer.is_empty() {
            match self.read(buffer)? {
                0 => return Err(Error::fixed(ErrorKind::UnexpectedEof, "failed to fill whole buffer")),
                count => buffer = buffer.split_at_mut(count).1,
            }
        }
        Ok(())
    }

    fn by_ref(&mut self) -> &mut Self where Self: Sized { self }
}

#[lacks(write_vectored)]
pub trait Write {
    fn write(&mut self, bytes: &[u8]) -> Result<usize>;
    fn flush(&mut self) -> Result<()>;

    fn write_all(&mut self, mut bytes: &[u8]) -> Result<()> {
        while !bytes.is_empty() {
            match self.write(bytes)? {
                0 => return Err(Error::fixed(ErrorKind::WriteZero, "failed to write whole buffer")),
                count => bytes = bytes.split_at(count).1,
            }
        }
        Ok(())
    }

    fn write_fmt(&mut self, arguments: fmt::Arguments<'_>) -> Result<()> { self.write_all(fmt::format(arguments).as_bytes()) }
    fn by_ref(&mut self) -> &mut Self where Self: Sized { self }
}

#[lacks(split, skip_until)]
pub trait BufRead: Read {
    fn fill_buf(&mut self) -> Result<&[u8]>;
    fn consume(&mut self, count: usize);

    fn read_until(&mut self, last: u8, bytes: &mut Vec<u8>) -> Result<usize> {
        let before = bytes.len();
        loop {
            let waiting = self.fill_buf()?;
            let end = waiting.iter().position(|byte| *byte == last);
            let count = end.map_or(waiting.len(), |at| at + 1);
            bytes.extend_from_slice(waiting.split_at(count).0);
            self.consume(count);
            if end.is_some() || count == 0 {
                return Ok(bytes.len() - before);
            }
        }
    }

    fn read_line(&mut self, text: &mut String) -> Result<usize> {
        let mut bytes = Vec::new();
        self.read_until(b'\n', &mut bytes)?;
        append_text(text, &bytes)
    }

    fn lines(self) -> Lines<Self> where Self: Sized { Lines(self) }
}

pub struct Lines<B>(B);

impl<B: BufRead> Iterator for Lines<B> {
    type Item = Result<String>;
    fn next(&mut self) -> Option<Result<String>> {
        let mut line = String::new();
        match self.0.read_line(&mut line) {
            Ok(_) => line.lines().next().map(|text| Ok(String::from(text))),
            Err(error) => Some(Err(error)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SeekFrom { Start(u64), End(i64), Current(i64) }

pub trait Seek {
    fn seek(&mut self, to: SeekFrom) -> Result<u64>;
    fn rewind(&mut self) -> Result<()> { self.seek(SeekFrom::Start(0)).map(drop) }
    fn stream_position(&mut self) -> Result<u64> { self.seek(SeekFrom::Current(0)) }
    fn seek_relative(&mut self, offset: i64) -> Result<()> { self.seek(SeekFrom::Current(offset)).map(drop) }
}

pub fn read_to_string<R: Read>(mut reader: R) -> Result<String> {
    let mut text = String::new();
    reader.read_to_string(&mut text)?;
    Ok(text)
}

pub fn copy<R: Read + ?Sized, W: Write + ?Sized>(reader: &mut R, writer: &mut W) -> Result<u64> {
    let (mut total, mut chunk) = (0, [0; CHUNK_BYTES]);
    while let count @ 1.. = reader.read(&mut chunk)? {
        writer.write_all(&chunk[..count])?;
        total += count as u64;
    }
    Ok(total)
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Sink;

pub const fn sink() -> Sink { Sink }

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> Result<usize> { Ok(bytes.len()) }
    fn flush(&mut self) -> Result<()> { Ok(()) }
}

macro_rules! through_pointers {
    ($($Pointer:ty),*) => { $(
        impl<T: Read + ?Sized> Read for $Pointer {
            fn read(&mut self, buffer: &mut [u8]) -> Result<usize> { T::read(&mut **self, buffer) }
        }
        impl<T: BufRead + ?Sized> BufRead for $Pointer {
            fn fill_buf(&mut self) -> Result<&[u8]> { T::fill_buf(&mut **self) }
            fn consume(&mut self, count: usize) { T::consume(&mut **self, count) }
        }
        impl<T: Write + ?Sized> Write for $Pointer {
            fn write(&mut self, bytes: &[u8]) -> Result<usize> { T::write(&mut **self, bytes) }
            fn flush(&mut self) -> Result<()> { T::flush(&mut **self) }
        }
    )* };
}
through_pointers!(&mut T, Box<T>);

impl Read for &[u8] {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let (taken, rest) = self.split_at(buffer.len().min(self.len()));
        buffer.split_at_mut(taken.len()).0.copy_from_slice(taken);
        *self = rest;
        Ok(taken.len())
    }
}
impl BufRead for &[u8] {
    fn fill_buf(&mut self) -> Result<&[u8]> { Ok(*self) }
    fn consume(&mut self, count: usize) { *self = self.split_at(count).1 }
}
impl Write for &mut [u8] {
    fn write(&mut self, mut bytes: &[u8]) -> Result<usize> {
        let count = bytes.read(self)?;
        *self = core::mem::take(self).split_at_mut(count).1;
        Ok(count)
    }
    fn flush(&mut self) -> Result<()> { Ok(()) }
}
impl Write for Vec<u8> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        self.extend_from_slice(bytes);
        Ok(bytes.len())
    }
    fn flush(&mut self) -> Result<()> { Ok(()) }
}
