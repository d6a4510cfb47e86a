//! Readers and writers that make few system calls.

use super::{BufRead, CHUNK_BYTES, Error, Read, Result, Seek, SeekFrom, Write};
use crate::mem::ManuallyDrop;
use crate::{error, fmt};

/// `chunk[start..end]` has been read from `inner` and not yet from us.
pub struct BufReader<R> {
    chunk: Vec<u8>,
    start: usize,
    end: usize,
    inner: R,
}

impl<R: Read> BufReader<R> {
    pub fn new(inner: R) -> Self { Self::with_capacity(CHUNK_BYTES, inner) }
    pub fn with_capacity(capacity: usize, inner: R) -> Self { Self { chunk: vec![0; capacity.max(1)], start: 0, end: 0, inner } }
    pub fn capacity(&self) -> usize { self.chunk.len() }
    pub fn buffer(&self) -> &[u8] { &self.chunk[self.start..self.end] }
    pub fn get_ref(&self) -> &R { &self.inner }
    pub fn get_mut(&mut self) -> &mut R { &mut self.inner }
    pub fn into_inner(self) -> R { self.inner }
}

impl<R: Read> Read for BufReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

impl<R: Read> BufRead for BufReader<R> {
    fn fill_buf(&mut self) -> Result<&[u8]> {
        if self.start == self.end {
            (self.start, self.end) = (0, self.inner.read(&mut self.chunk)?);
        }
        Ok(self.buffer())
    }
    fn consume(&mut self, count: usize) { self.start = self.end.min(self.start + count) }
}

impl<R: Seek> Seek for BufReader<R> {
    fn seek(&mut self, to: SeekFrom) -> Result<u64> {
        let ahead = (self.end - self.start) as i64;
        let position = self.inner.seek(if let SeekFrom::Current(offset) = to { SeekFrom::Current(offset - ahead) } else { to })?;
        self.start = self.end;
        Ok(position)
    }
}

impl<R: fmt::Debug> fmt::Debug for BufReader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BufReader").field("reader", &self.inner).field("buffer", &Fullness(self.end - self.start, self.chunk.len())).finish()
    }
}

struct Fullness(usize, usize);

impl fmt::Debug for Fullness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { write!(f, "{}/{}", self.0, self.1) }
}

pub struct BufWriter<W: Write> {
    waiting: Vec<u8>,
    inner: W,
}

#[lacks(into_parts)]
impl<W: Write> BufWriter<W> {
    pub fn new(inner: W) -> Self { Self::with_capacity(CHUNK_BYTES, inner) }
    pub fn with_capacity(capacity: usize, inner: W) -> Self { Self { waiting: Vec::with_capacity(capacity), inner } }
    pub fn capacity(&self) -> usize { self.waiting.capacity() }
    pub fn buffer(&self) -> &[u8] { &self.waiting }
    pub fn get_ref(&self) -> &W { &self.inner }
    pub fn get_mut(&mut self) -> &mut W { &mut self.inner }

    pub fn into_inner(mut self) -> core::result::Result<W, IntoInnerError<Self>> {
        if let Err(error) = self.pass_on() {
            return Err(IntoInnerError(self, error));
        }
        self.waiting.shrink_to_fit();
        Ok(unsafe { core::ptr::read(&ManuallyDrop::new(self).inner) })
    }

    fn pass_on(&mut self) -> Result<()> {
        let outcome = self.inner.write_all(&self.waiting);
        self.waiting.clear();
        outcome
    }
}

impl<W: Write> Write for BufWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        if bytes.len() > self.capacity() - self.waiting.len() {
            self.pass_on()?;
        }
        if bytes.len() >= self.capacity() { self.inner.write(bytes) } else { self.waiting.write(bytes) }
    }
    fn flush(&mut self) -> Result<()> {
        self.pass_on()?;
        self.inner.flush()
    }
}

impl<W: Write + Seek> Seek for BufWriter<W> {
    fn seek(&mut self, to: SeekFrom) -> Result<u64> {
        self.pass_on()?;
        self.inner.seek(to)
    }
}

impl<W: Write + fmt::Debug> fmt::Debug for BufWriter<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BufWriter").field("writer", &self.inner).field("buffer", &Fullness(self.waiting.len(), self.capacity())).finish()
    }
}

impl<W: Write> Drop for BufWriter<W> {
    fn drop(&mut self) { let _ = self.pass_on(); }
}

pub struct IntoInnerError<W>(W, Error);

impl<W> IntoInnerError<W> {
    pub fn error(&self) -> &Error { &self.1 }
    pub fn into_parts(self) -> (Error, W) { (self.1, self.0) }
    pub fn into_error(self) -> Error { self.1 }
    pub fn into_inner(self) -> W { self.0 }
}
impl<W> From<IntoInnerError<W>> for Error {
    fn from(failure: IntoInnerError<W>) -> Error { failure.1 }
}
impl<W> fmt::Debug for IntoInnerError<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { f.debug_tuple("IntoInnerError").field(&self.1).finish() }
}
impl<W> fmt::Display for IntoInnerError<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { fmt::Display::fmt(&self.1, f) }
}
impl<W> error::Error for IntoInnerError<W> {}
