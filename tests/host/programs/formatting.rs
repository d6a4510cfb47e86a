//! Every kind of placeholder, on numbers, text and derived `Debug`.
#![allow(dead_code)]
use std::fmt::{self, Write};
use std::time::Duration;

#[derive(Debug, Clone, Default)]
struct Point { x: f32, y: i64 }

#[derive(Debug)]
enum Shape { Empty, Dot(Point), Named { name: String, sides: Vec<(u8, char)>, inner: Option<Box<Shape>> } }

struct Celsius(f64);

impl fmt::Display for Celsius {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { write!(f, "{:.*}°C", f.precision().unwrap_or(1), self.0) }
}

fn floats() {
    for x in [0.0, -0.0, 1.0, 0.1, 0.5, 1.5, 2.5, 0.125, 1e-7, 123456.789, 1e15, 1e16, 1e21, 5e-324, f64::MAX, f64::NAN, f64::NEG_INFINITY] {
        let short = if x.abs() < 1e22 { x } else { 1.0 };
        println!("{short} {x:?} {x:e} {x:.2E} {short:.0} {short:+.2} [{short:10.3}] [{short:<8.1}] [{short:010.2}] {:?}", x as f32);
    }
    // A checksum of the text of floats spread over all exponents.
    let (mut bits, mut sum) = (1u64, 0u64);
    for _ in 0..2000 {
        bits = bits.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        let (wide, narrow) = (f64::from_bits(bits), f32::from_bits((bits >> 32) as u32));
        let text = format!("{wide:?} {wide:.4e} {narrow} {narrow:.3}");
        sum = text.bytes().fold(sum, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte as u64));
        assert!(wide.is_nan() || wide.to_string().parse::<f64>() == Ok(wide));
    }
    println!("{sum}");
}

fn main() {
    floats();
    let (n, width) = (-42i32, 7);
    println!("{n} {n:+} [{n:5}] [{n:<5}] [{n:^6}] [{n:05}] [{n:*>width$}] {n:x} {:#X} {:#010b} {:o} {:#06x?}", 255u8, 5u16, 64u64, [10, 11]);
    println!("{} {} {{}} {2} {0}", i128::MIN, u128::MAX, usize::MAX);
    println!("{:e} {:E} {:.1e} {:e} {:>8.0e}", 1234, 1200u64, 1250, 0, -35);
    println!("[{:>6}] [{:-^7.2}] [{:3}] {:?} {:?} {:?} {:5}|", "héé", "abcd", 'x', "a\"b'\n\u{7}é\u{301}", '\'', (), true);
    let dot = Shape::Dot(Point { x: 1.0, y: -2 });
    let shape = Shape::Named { name: "tri".into(), sides: vec![(1, 'a')], inner: Some(Box::new(dot)) };
    println!("{shape:?}\n{shape:#?}\n{:?} {:6.2?} {:?} {:02?}", Shape::Empty, Point::default(), (1,), 1..=2);
    println!("{} {:.3}", Celsius(21.55), Celsius(-1.0));
    for span in [Duration::ZERO, Duration::from_nanos(999), Duration::from_micros(2500), Duration::new(1, 999_999_999), Duration::from_secs_f64(0.1)] {
        println!("{span:?} {span:.0?} {span:.2?} [{span:>14.4?}]");
    }
    let mut text = String::new();
    writeln!(text, "{:?} {:?}", Ok::<u8, ()>(1), std::cmp::Ordering::Less).unwrap();
    print!("{text}");
    println!("{}", "long ".repeat(300).len());
    println!("{} {:?}", std::any::type_name::<Option<(&Point, [std::ops::Range<u8>; 2])>>(), &[1, 2, 3][(std::ops::Bound::Excluded(0), std::ops::Bound::Included(1))]);
}
