#![allow(warnings)] // The ways in which a program can end, chosen by its argument.
use std::process::ExitCode;

#[track_caller]
fn fail_for_caller() { panic!("line {}", std::panic::Location::caller().line()) }

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let (how, numbers) = (std::env::args().nth(1).unwrap(), vec![1.5, 2.0]);
    print!("unfinished");
    match how.as_str() {
        "exit" => std::process::exit(3),
        "code" => return Ok(ExitCode::from(4)),
        "error" => drop(how.parse::<u8>()?),
        "format" => panic!("{numbers:?} and {how:>8}"),
        "index" => drop([1, 2][how.len()]),
        "vector" => drop(numbers[how.len()]),
        "divide" => drop(1 / (how.len() - 6)),
        "compare" => assert_eq!(numbers, [1.5], "of {}", how),
        "unwrap" => drop(Err::<u8, _>(how).unwrap()),
        "caller" => fail_for_caller(),
        "boundary" => drop(&"aéb"[..how.len() - 6]),
        _ => {}
    }
    Ok(ExitCode::SUCCESS)
}
