//! The library's impls that tie one of its types to another.

use std::borrow::Cow;
use std::cell::{LazyCell, OnceCell};
use std::collections::{BTreeMap, HashSet, VecDeque};
use std::ffi::{CString, OsStr};
use std::io::{BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::num::{NonZero, Wrapping};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};
use std::{fs, mem};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text = CString::new(b"it's\t\x01\xff \xc3\xa9\"".to_vec())?;
    println!("{text:?} {:?} {}", text.as_c_str().to_owned(), CString::default() < text);
    println!("{:?} {:?}", String::try_from(vec![111, 107]), u16::try_from('\u{10000}').is_err());
    println!("{:?}", <Box<[u8; 2]>>::try_from(Box::<[u8]>::from([1, 2, 3])));

    let greeting = Cow::from("a") + "b" + "cd".chars().rev().collect::<Cow<str>>();
    println!("{greeting} {} {}", Cow::from(&[1, 2]) == vec![1, 2], ['x', 'y'].iter().collect::<Box<str>>());
    let mut path = PathBuf::from(Cow::from(Path::new("a")));
    path.extend(["b", "c"]);
    println!("{path:?} {}", path == *OsStr::new("a//b/c"));

    let (cell, lazy) = (OnceCell::from(1), LazyCell::new(|| 2));
    println!("{:?} {lazy:?} {:?} {:?}", cell.clone(), OnceLock::from(3).clone(), LazyLock::<u8>::new(|| 4));
    println!("{} {lazy:?} {}", *lazy, -&Wrapping(1u8));
    println!("{} {}", NonZero::<u64>::from(NonZero::<u8>::MAX), HashSet::from([Some(1), Some(2), None].map(|x| mem::discriminant(&x))).len());

    let queue = VecDeque::from([1, 2]);
    println!("{} {}", queue == &[1, 2], queue < VecDeque::from([2]));
    println!("{:?}", BTreeMap::from([(1, 'a'), (5, 'b')]).range((Bound::Excluded(&1), Bound::Included(&5))).collect::<Vec<_>>());

    let mut writer = BufWriter::new(fs::File::create("digits")?);
    writer.write_all(b"0123456")?;
    writer.seek(SeekFrom::Start(4))?;
    writer.write_all(b"x")?;
    drop(writer);
    let (mut reader, mut pair) = (BufReader::new(fs::File::open("digits")?), [0; 2]);
    reader.read_exact(&mut pair)?;
    println!("{}", reader.seek(SeekFrom::Current(1))?);
    reader.read_exact(&mut pair)?;
    println!("{pair:?} {:?}", BufWriter::with_capacity(4, Vec::<u8>::new()));
    Ok(())
}
