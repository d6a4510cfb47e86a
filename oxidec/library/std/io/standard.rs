//! The three standard streams. Output is written at once, so that it stays in order with a kernel's.

use super::{BufRead, BufReader, Lines, Read, Result, Write};
use crate::marker::PhantomData;
use crate::sys;

unsafe extern "C" {
    safe fn isatty(file: i32) -> i32;
}

pub trait IsTerminal {
    fn is_terminal(&self) -> bool;
}

macro_rules! streams {
    ($($open:ident $Stream:ident $Lock:ident $file:literal $Access:ident;)*) => { $(
        #[derive(Debug)]
        pub struct $Stream(());
        pub struct $Lock<'a>(PhantomData<&'a ()>);

        pub fn $open() -> $Stream { $Stream(()) }

        impl $Stream {
            pub fn lock(&self) -> $Lock<'static> { $Lock(PhantomData) }
        }
        impl IsTerminal for $Stream {
            fn is_terminal(&self) -> bool { isatty($file) != 0 }
        }
        streams!(@$Access $file: $Stream, &$Stream, $Lock<'_>);
    )* };
    (@Write $file:literal: $($t:ty),*) => { $(
        impl Write for $t {
            fn write(&mut self, bytes: &[u8]) -> Result<usize> { sys::counted(unsafe { sys::write($file, bytes.as_ptr(), bytes.len()) }) }
            fn flush(&mut self) -> Result<()> { Ok(()) }
        }
    )* };
    (@Read $file:literal: $($t:ty),*) => { $(
        impl Read for $t {
            fn read(&mut self, buffer: &mut [u8]) -> Result<usize> { input().read(buffer) }
        }
    )* };
}
streams! {
    stdin Stdin StdinLock 0 Read;
    stdout Stdout StdoutLock 1 Write;
    stderr Stderr StderrLock 2 Write;
}

struct Unbuffered;

impl Read for Unbuffered {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> { sys::counted(unsafe { sys::read(0, buffer.as_mut_ptr(), buffer.len()) }) }
}

fn input() -> &'static mut BufReader<Unbuffered> {
    static mut INPUT: Option<BufReader<Unbuffered>> = None;
    unsafe { &mut *&raw mut INPUT }.get_or_insert_with(|| BufReader::new(Unbuffered))
}

impl BufRead for StdinLock<'_> {
    fn fill_buf(&mut self) -> Result<&[u8]> { input().fill_buf() }
    fn consume(&mut self, count: usize) { input().consume(count) }
}

impl Stdin {
    pub fn read_line(&self, text: &mut String) -> Result<usize> { input().read_line(text) }
    pub fn lines(self) -> Lines<StdinLock<'static>> { self.lock().lines() }
}
