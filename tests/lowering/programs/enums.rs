// Takes enums through every form: built as leaves, stored, loaded again, and read in place.
use core::cmp::Ordering;
use core::num::NonZeroU16;

#[derive(Clone, Copy)]
enum Void {}
#[derive(Clone, Copy)]
enum Around { Before, Flag(bool), Never(Void), After, Last }
#[derive(Clone, Copy)]
enum Beside { Large(u32, char), Small(u16), Empty }
#[derive(Clone, Copy)]
#[repr(i16)]
enum Tagged { Low(u8) = -4, High(f32, bool) = 300 }

trait Sample: Copy {
    fn make(x: u64) -> Self;
    fn hash(self) -> u64;
}

macro_rules! samples {
    ($($t:ty, |$x:ident| $make:expr, |$v:ident| $hash:expr;)*) => { $(impl Sample for $t {
        fn make($x: u64) -> Self { $make }
        fn hash(self) -> u64 { let $v = self; $hash }
    })* };
}

samples! {
    bool, |x| x & 1 == 1, |v| v as u64;
    u64, |x| x, |v| v;
    Ordering, |x| (x % 3).cmp(&1), |v| v as u64;
    NonZeroU16, |x| NonZeroU16::new(x as u16 | 1).unwrap(), |v| v.get() as u64;
    &'static [u8], |x| &b"abc"[(x % 3) as usize..], |v| v.len() as u64 + v[0] as u64;
    Around,
    |x| [Around::Before, Around::Flag(x & 4 == 0), Around::After, Around::Last][(x % 4) as usize],
    |v| match v { Around::Before => 2, Around::Flag(f) => f as u64, Around::After => 3, _ => 4 };
    Beside,
    |x| match x % 3 { 0 => Beside::Large(x as u32, 'é'), 1 => Beside::Small(x as u16), _ => Beside::Empty },
    |v| match v { Beside::Large(n, c) => n as u64 + c as u64, Beside::Small(n) => n as u64, _ => 1 };
    Tagged,
    |x| if x & 1 == 0 { Tagged::Low(x as u8) } else { Tagged::High(1.5, x & 2 == 0) },
    |v| match v { Tagged::Low(n) => n as u64, Tagged::High(f, b) => f.to_bits() as u64 + b as u64 };
}

impl<T: Sample, E: Sample> Sample for Result<T, E> {
    fn make(x: u64) -> Self { if x & 1 == 0 { Ok(T::make(x >> 1)) } else { Err(E::make(x >> 1)) } }
    fn hash(self) -> u64 { match self { Ok(t) => t.hash() * 2, Err(e) => e.hash() * 2 + 1 } }
}

impl<T: Sample> Sample for Option<T> {
    fn make(x: u64) -> Self { if x % 4 == 0 { None } else { Some(T::make(x >> 2)) } }
    fn hash(self) -> u64 { match self { Some(t) => t.hash() + 1, None => 0 } }
}

#[inline(never)]
fn put<T>(place: &mut Option<T>, value: Option<T>) { *place = value }

fn round_trip<T: Sample>(x: u64) -> u64 {
    let mut place = Sample::make(!x);
    put::<T>(&mut place, Sample::make(x));
    place.hash() * 2 + place.is_some() as u64
}

pub fn eval(x: u64) -> u64 {
    let trips = [
        round_trip::<Option<bool>>,
        round_trip::<Ordering>,
        round_trip::<Option<NonZeroU16>>,
        round_trip::<&'static [u8]>,
        round_trip::<Around>,
        round_trip::<Beside>,
        round_trip::<Tagged>,
        round_trip::<Result<u64, Around>>,
        round_trip::<Result<Beside, bool>>,
    ];
    trips.iter().fold(0, |h, trip| h * 1_000_003 + trip(x))
}
