//! Requests to the operating system. `oxidec/host/system.py` answers them, and describes their form.

use crate::io;

unsafe extern "C" {
    fn oxidec_system(request: *const u8, len: usize) -> isize;
    fn oxidec_take_reply(reply: *mut u8);
    fn oxidec_errno() -> *mut i32;
    pub fn read(file: i32, data: *mut u8, len: usize) -> isize;
    pub fn write(file: i32, data: *const u8, len: usize) -> isize;
    pub fn close(file: i32) -> i32;
}

#[precompiled]
pub fn ask(name: &str, arguments: &[&[u8]]) -> io::Result<Vec<Vec<u8>>> {
    let mut request = Vec::new();
    let mut add = |word: &[u8]| {
        request.extend_from_slice(&word.len().to_le_bytes());
        request.extend_from_slice(word);
    };
    add(name.as_bytes());
    for argument in arguments {
        add(argument);
    }
    let len = unsafe { oxidec_system(request.as_ptr(), request.len()) };
    if len < 0 {
        return Err(io::Error::from_raw_os_error(-len as i32));
    }
    let mut reply = vec![0u8; len as usize];
    unsafe { oxidec_take_reply(reply.as_mut_ptr()) };
    let (mut rest, mut words) = (reply.as_slice(), Vec::new());
    while let Some((len, after)) = rest.split_first_chunk() {
        let (word, after) = after.split_at(usize::from_le_bytes(*len));
        words.push(word.to_vec());
        rest = after;
    }
    Ok(words)
}

#[precompiled] pub fn tell(name: &str, arguments: &[&[u8]]) -> io::Result<()> { ask(name, arguments).map(drop) }
#[precompiled] pub fn word(number: i128) -> Vec<u8> { number.to_string().into_bytes() }
#[precompiled] pub fn number(word: &[u8]) -> i128 { String::from_utf8_lossy(word).parse().unwrap_or(0) }

pub fn last_error() -> i32 { unsafe { *oxidec_errno() } }

/// What `read` or `write` answered.
pub fn counted(count: isize) -> io::Result<usize> { if count < 0 { Err(io::Error::last_os_error()) } else { Ok(count as usize) } }
