//! Files, paths, the environment and another process. It runs in an empty folder.
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

fn main() -> io::Result<()> {
    println!("{:?}", std::env::args().skip(1).collect::<Vec<_>>());
    println!("{:?} {:?}", std::env::var("GREETING"), std::env::var("NO_SUCH_VARIABLE"));
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    writeln!(io::stdout().lock(), "{line:?} {:?}", io::read_to_string(io::stdin())?)?;

    fs::create_dir_all("a/b")?;
    let path = PathBuf::from("a").join("b/table.csv");
    {
        let mut writer = BufWriter::new(File::create(&path)?);
        for row in 0..2000 {
            writeln!(writer, "{row},{}", row * row)?;
        }
    }
    OpenOptions::new().append(true).open(&path)?.write_all(b"end")?;
    let lines = BufReader::new(File::open(&path)?).lines().collect::<io::Result<Vec<_>>>()?;
    println!("{} {:?} {}", lines.len(), &lines[1999..], fs::metadata(&path)?.len());
    let (mut file, mut last) = (File::open(&path)?, [0; 3]);
    file.seek(SeekFrom::End(-3))?;
    file.read_exact(&mut last)?;
    println!("{last:?} {:?}", file.read_exact(&mut last));
    fs::rename(&path, path.with_extension("txt"))?;
    for entry in fs::read_dir("a/b")? {
        println!("{}", entry?.path().display());
    }
    let missing = fs::read_to_string(&path).unwrap_err();
    println!("{missing} {missing:?}");
    fs::remove_dir_all("a")?;

    for path in ["/x/y.tar.gz", "./.hidden/", "..", "/", ""].map(Path::new) {
        println!("{:?} {:?} {:?} {:?}", path.parent(), path.file_stem(), path.extension(), path.components().collect::<Vec<_>>());
    }
    let output = Command::new("sh").args(["-c", "echo $WORD; exit 3"]).env("WORD", "child").output()?;
    println!("{} {:?} {}", output.status, String::from_utf8_lossy(&output.stdout), Path::new("a").exists());
    Ok(())
}
