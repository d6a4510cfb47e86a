//! Running another program to its end.

use crate::ffi::{OsStr, OsString};
use crate::path::{Path, PathBuf};
use crate::{env, fmt, io, sys};

/// The letter by which the system is told what to do with a stream.
#[derive(Debug)]
pub struct Stdio(u8);

impl Stdio {
    pub fn inherit() -> Stdio { Stdio(b'i') }
    pub fn piped() -> Stdio { Stdio(b'p') }
    pub fn null() -> Stdio { Stdio(b'n') }
}

pub struct Command {
    words: Vec<OsString>,
    variables: Vec<(OsString, OsString)>,
    folder: PathBuf,
    streams: [Option<u8>; 3],
}

#[lacks(spawn, get_args, get_current_dir, get_envs)]
impl Command {
    pub fn new<S: AsRef<OsStr>>(program: S) -> Command {
        Command { words: vec![OsString::from(&program)], variables: env::vars_os().collect(), folder: PathBuf::new(), streams: [None; 3] }
    }

    fn with(&mut self, change: impl FnOnce(&mut Command)) -> &mut Command {
        change(self);
        self
    }
    pub fn get_program(&self) -> &OsStr { &self.words[0] }
    pub fn arg<S: AsRef<OsStr>>(&mut self, word: S) -> &mut Command { self.with(|command| command.words.push(OsString::from(&word))) }
    pub fn args<I: IntoIterator<Item = S>, S: AsRef<OsStr>>(&mut self, words: I) -> &mut Command { words.into_iter().fold(self, Command::arg) }
    pub fn current_dir<P: AsRef<Path>>(&mut self, path: P) -> &mut Command { self.with(|command| command.folder = path.as_ref().to_path_buf()) }
    pub fn env_clear(&mut self) -> &mut Command { self.with(|command| command.variables.clear()) }
    pub fn env_remove<K: AsRef<OsStr>>(&mut self, name: K) -> &mut Command { self.with(|command| command.variables.retain(|pair| pair.0 != name.as_ref())) }
    pub fn env<K: AsRef<OsStr>, V: AsRef<OsStr>>(&mut self, name: K, value: V) -> &mut Command {
        self.with(|command| command.variables.push((OsString::from(&name), OsString::from(&value))))
    }
    pub fn envs<I: IntoIterator<Item = (K, V)>, K: AsRef<OsStr>, V: AsRef<OsStr>>(&mut self, pairs: I) -> &mut Command {
        pairs.into_iter().fold(self, |command, (name, value)| command.env(name, value))
    }
    pub fn stdin<T: Into<Stdio>>(&mut self, stream: T) -> &mut Command { self.with(|command| command.streams[0] = Some(stream.into().0)) }
    pub fn stdout<T: Into<Stdio>>(&mut self, stream: T) -> &mut Command { self.with(|command| command.streams[1] = Some(stream.into().0)) }
    pub fn stderr<T: Into<Stdio>>(&mut self, stream: T) -> &mut Command { self.with(|command| command.streams[2] = Some(stream.into().0)) }

    pub fn output(&mut self) -> io::Result<Output> { self.run(b"npp") }
    pub fn status(&mut self) -> io::Result<ExitStatus> { Ok(self.run(b"iii")?.status) }

    #[precompiled]
    fn run(&self, defaults: &[u8; 3]) -> io::Result<Output> {
        let streams = [0, 1, 2].map(|index| self.streams[index].unwrap_or(defaults[index]));
        let count = sys::word(self.words.len() as i128);
        let mut request: Vec<&[u8]> = vec![&streams, self.folder.bytes(), &count];
        for word in &self.words {
            request.push(&word.0);
        }
        for (name, value) in &self.variables {
            request.extend_from_slice(&[&name.0, &value.0]);
        }
        let mut reply = sys::ask("command", &request)?;
        Ok(Output { stderr: reply.remove(2), stdout: reply.remove(1), status: ExitStatus(sys::number(&reply[0]) as i32) })
    }
}

impl fmt::Debug for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.words.iter().map(|word| format!("{word:?}"))).join(" "))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

/// The code, or a signal's number, negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExitStatus(i32);

impl ExitStatus {
    pub fn success(&self) -> bool { self.0 == 0 }
    pub fn code(&self) -> Option<i32> { (self.0 >= 0).then_some(self.0) }
}

impl fmt::Display for ExitStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 >= 0 { write!(f, "exit status: {}", self.0) } else { write!(f, "signal: {}", -self.0) }
    }
}
