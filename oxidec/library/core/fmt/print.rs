//! Formatting straight to a file descriptor, which is how both printing and panics write.

use super::{Arguments, Error, Result, Write};

unsafe extern "C" {
    fn write(file: i32, data: *const u8, len: usize) -> isize;
}

/// Gathers the pieces of one message, so that a short one takes one system call.
struct Output {
    file: i32,
    len: usize,
    gathered: [u8; 1024],
}

fn write_all(file: i32, mut data: *const u8, mut len: usize) -> Result {
    while len > 0 {
        let count = unsafe { write(file, data, len) };
        if count <= 0 {
            return Err(Error);
        }
        data = unsafe { data.add(count as usize) };
        len -= count as usize;
    }
    Ok(())
}

impl Output {
    fn flush(&mut self) -> Result { write_all(self.file, self.gathered.as_ptr(), crate::mem::replace(&mut self.len, 0)) }
}

impl Write for Output {
    fn write_str(&mut self, text: &str) -> Result {
        if text.len() > self.gathered.len() - self.len {
            self.flush()?;
            return write_all(self.file, text.as_ptr(), text.len());
        }
        unsafe { text.as_ptr().copy_to_nonoverlapping(self.gathered.as_mut_ptr().add(self.len), text.len()) };
        self.len += text.len();
        Ok(())
    }
}

#[doc(hidden)]
#[precompiled]
pub fn print(file: i32, arguments: Arguments<'_>) -> Result {
    let mut output = Output { file, len: 0, gathered: [0; 1024] };
    let formatted = super::write(&mut output, arguments);
    output.flush()?;
    formatted
}
