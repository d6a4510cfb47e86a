//! Spans of time.
#![incomplete]

use crate::fmt::{self, Write};
use crate::iter::Sum;
use crate::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Sub, SubAssign};

const NANOS_PER_SECOND: u32 = 1_000_000_000;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Duration {
    seconds: u64,
    nanos: u32,
}

#[lacks(try_from_secs_f32, try_from_secs_f64, from_nanos_u128)]
impl Duration {
    pub const ZERO: Duration = Duration { seconds: 0, nanos: 0 };
    pub const MAX: Duration = Duration { seconds: u64::MAX, nanos: NANOS_PER_SECOND - 1 };

    const fn of_nanos(total: u128) -> Option<Duration> {
        let seconds = total / NANOS_PER_SECOND as u128;
        if seconds > u64::MAX as u128 { None } else { Some(Duration { seconds: seconds as u64, nanos: (total % NANOS_PER_SECOND as u128) as u32 }) }
    }

    #[track_caller]
    pub const fn new(seconds: u64, nanos: u32) -> Duration {
        Self::from_secs(seconds).checked_add(Self::from_nanos(nanos as u64)).expect("overflow in Duration::new")
    }
    pub const fn from_secs(seconds: u64) -> Duration { Duration { seconds, nanos: 0 } }
    pub const fn from_mins(count: u64) -> Duration { Self::from_secs(count.strict_mul(60)) }
    pub const fn from_hours(count: u64) -> Duration { Self::from_secs(count.strict_mul(3600)) }
    pub const fn from_millis(count: u64) -> Duration { Duration { seconds: count / 1000, nanos: (count % 1000) as u32 * 1_000_000 } }
    pub const fn from_micros(count: u64) -> Duration { Duration { seconds: count / 1_000_000, nanos: (count % 1_000_000) as u32 * 1000 } }
    pub const fn from_nanos(count: u64) -> Duration { Duration { seconds: count / 1_000_000_000, nanos: (count % 1_000_000_000) as u32 } }
    #[track_caller] pub fn from_secs_f32(seconds: f32) -> Duration { Self::from_secs_f64(seconds as f64) }

    /// Rounds exactly, a tie to even.
    #[precompiled]
    #[track_caller]
    pub fn from_secs_f64(seconds: f64) -> Duration {
        assert!(!(seconds < 0.0), "cannot convert float seconds to Duration: value is negative");
        assert!(seconds < u64::MAX as f64, "cannot convert float seconds to Duration: value is either too big or NaN");
        const BITS: u32 = 90;
        let scaled = (seconds.fract() * (1u128 << BITS) as f64) as u128 * NANOS_PER_SECOND as u128;
        let rounded = (scaled + (1 << (BITS - 1)) - 1 + (scaled >> BITS & 1)) >> BITS;
        Self::new(seconds as u64, rounded as u32)
    }

    pub const fn is_zero(&self) -> bool { self.seconds == 0 && self.nanos == 0 }
    pub const fn as_secs(&self) -> u64 { self.seconds }
    pub const fn subsec_millis(&self) -> u32 { self.nanos / 1_000_000 }
    pub const fn subsec_micros(&self) -> u32 { self.nanos / 1000 }
    pub const fn subsec_nanos(&self) -> u32 { self.nanos }
    pub const fn as_millis(&self) -> u128 { self.as_nanos() / 1_000_000 }
    pub const fn as_micros(&self) -> u128 { self.as_nanos() / 1000 }
    pub const fn as_nanos(&self) -> u128 { self.seconds as u128 * NANOS_PER_SECOND as u128 + self.nanos as u128 }
    pub const fn as_secs_f32(&self) -> f32 { self.seconds as f32 + self.nanos as f32 / 1e9 }
    pub const fn as_secs_f64(&self) -> f64 { self.seconds as f64 + self.nanos as f64 / 1e9 }

    pub const fn checked_add(self, rhs: Duration) -> Option<Duration> { Self::of_nanos(self.as_nanos() + rhs.as_nanos()) }
    pub const fn checked_sub(self, rhs: Duration) -> Option<Duration> { Self::of_nanos(self.as_nanos().wrapping_sub(rhs.as_nanos())) }
    pub const fn checked_mul(self, rhs: u32) -> Option<Duration> { Self::of_nanos(self.as_nanos() * rhs as u128) }
    pub const fn checked_div(self, rhs: u32) -> Option<Duration> { if rhs == 0 { None } else { Self::of_nanos(self.as_nanos() / rhs as u128) } }
    pub const fn saturating_add(self, rhs: Duration) -> Duration { if let Some(sum) = self.checked_add(rhs) { sum } else { Self::MAX } }
    pub const fn saturating_sub(self, rhs: Duration) -> Duration { if let Some(rest) = self.checked_sub(rhs) { rest } else { Self::ZERO } }
    pub const fn saturating_mul(self, rhs: u32) -> Duration { if let Some(product) = self.checked_mul(rhs) { product } else { Self::MAX } }
    pub const fn abs_diff(self, other: Duration) -> Duration { self.saturating_sub(other).saturating_add(other.saturating_sub(self)) }
    #[track_caller] pub fn mul_f32(self, rhs: f32) -> Duration { Self::from_secs_f32(rhs * self.as_secs_f32()) }
    #[track_caller] pub fn mul_f64(self, rhs: f64) -> Duration { Self::from_secs_f64(rhs * self.as_secs_f64()) }
    #[track_caller] pub fn div_f32(self, rhs: f32) -> Duration { Self::from_secs_f32(self.as_secs_f32() / rhs) }
    #[track_caller] pub fn div_f64(self, rhs: f64) -> Duration { Self::from_secs_f64(self.as_secs_f64() / rhs) }
    pub const fn div_duration_f32(self, rhs: Duration) -> f32 { self.as_nanos() as f32 / rhs.as_nanos() as f32 }
    pub const fn div_duration_f64(self, rhs: Duration) -> f64 { self.as_nanos() as f64 / rhs.as_nanos() as f64 }
}

macro_rules! operators {
    ($($Trait:ident $method:ident $Rhs:ident $failure:literal;)*) => { $(paste! {
        impl $Trait<$Rhs> for Duration {
            type Output = Duration;
            #[track_caller] fn $method(self, rhs: $Rhs) -> Duration { self.[<checked_ $method>](rhs).expect($failure) }
        }
        impl [<$Trait Assign>]<$Rhs> for Duration {
            #[track_caller] fn [<$method _assign>](&mut self, rhs: $Rhs) { *self = $Trait::$method(*self, rhs) }
        }
    })* };
}
operators! {
    Add add Duration "overflow when adding durations";
    Sub sub Duration "overflow when subtracting durations";
    Mul mul u32 "overflow when multiplying duration by scalar";
    Div div u32 "divide by zero error when dividing duration by scalar";
}

impl Mul<Duration> for u32 {
    type Output = Duration;
    #[track_caller] fn mul(self, rhs: Duration) -> Duration { rhs * self }
}
impl Sum for Duration {
    fn sum<I: Iterator<Item = Duration>>(items: I) -> Duration { items.fold(Duration::ZERO, |total, item| total + item) }
}
impl<'a> Sum<&'a Duration> for Duration {
    fn sum<I: Iterator<Item = &'a Duration>>(items: I) -> Duration { items.copied().sum() }
}

impl fmt::Debug for Duration {
    /// In the largest unit that leaves a whole part. A tie rounds to even.
    #[precompiled]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut scaled = self.as_nanos();
        let (mut places, unit) = match scaled {
            0..1000 => (0, "ns"),
            1000..1_000_000 => (3, "µs"),
            1_000_000..1_000_000_000 => (6, "ms"),
            _ => (9, "s"),
        };
        match f.precision() {
            Some(wanted) if wanted < places => {
                let dropped = 10u128.pow((places - wanted) as u32);
                (scaled, places) = ((scaled + dropped / 2 - 1 + scaled / dropped % 2) / dropped, wanted);
            }
            Some(_) => {}
            None => while places > 0 && scaled % 10 == 0 {
                (scaled, places) = (scaled / 10, places - 1);
            },
        }
        let (one, shown) = (10u128.pow(places as u32), f.precision().unwrap_or(places));
        let (sign, whole) = (if f.sign_plus() { "+" } else { "" }, scaled / one);
        let len = sign.len() + whole.max(1).ilog10() as usize + 1 + (shown > 0) as usize + shown + unit.chars().count();
        let after = f.begin_padding(len, fmt::Alignment::Left)?;
        write!(f, "{sign}{whole}")?;
        if shown > 0 {
            f.write_char('.')?;
        }
        if places > 0 {
            write!(f, "{:0places$}", scaled % one)?;
        }
        f.repeat('0', shown - places)?;
        f.write_str(unit)?;
        f.repeat(f.fill(), after)
    }
}
