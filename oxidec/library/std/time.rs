//! Clocks.
#![incomplete]

pub use core::time::Duration;

use core::fmt;
use core::ops::{Add, AddAssign, Sub, SubAssign};

unsafe extern "C" {
    safe fn oxidec_clock(is_wall: u32) -> u64;
}

/// Each is the time since its clock began.
macro_rules! clocks {
    ($($Time:ident $is_wall:literal;)*) => { $(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $Time(pub(crate) Duration);

        impl $Time {
            pub fn now() -> $Time { $Time(Duration::from_nanos(oxidec_clock($is_wall))) }
            pub fn checked_add(&self, span: Duration) -> Option<$Time> { self.0.checked_add(span).map($Time) }
            pub fn checked_sub(&self, span: Duration) -> Option<$Time> { self.0.checked_sub(span).map($Time) }
        }
        impl Add<Duration> for $Time {
            type Output = $Time;
            fn add(self, span: Duration) -> $Time { $Time(self.0 + span) }
        }
        impl Sub<Duration> for $Time {
            type Output = $Time;
            fn sub(self, span: Duration) -> $Time { $Time(self.0 - span) }
        }
        impl AddAssign<Duration> for $Time {
            fn add_assign(&mut self, span: Duration) { self.0 += span }
        }
        impl SubAssign<Duration> for $Time {
            fn sub_assign(&mut self, span: Duration) { self.0 -= span }
        }
    )* };
}
clocks!(Instant 0; SystemTime 1;);

impl Instant {
    pub fn elapsed(&self) -> Duration { Instant::now() - *self }
    pub fn duration_since(&self, earlier: Instant) -> Duration { *self - earlier }
    pub fn saturating_duration_since(&self, earlier: Instant) -> Duration { *self - earlier }
    pub fn checked_duration_since(&self, earlier: Instant) -> Option<Duration> { self.0.checked_sub(earlier.0) }
}

impl Sub for Instant {
    type Output = Duration;
    fn sub(self, earlier: Instant) -> Duration { self.0.saturating_sub(earlier.0) }
}

pub const UNIX_EPOCH: SystemTime = SystemTime(Duration::ZERO);

impl SystemTime {
    pub const UNIX_EPOCH: SystemTime = UNIX_EPOCH;

    pub fn elapsed(&self) -> Result<Duration, SystemTimeError> { SystemTime::now().duration_since(*self) }
    pub fn duration_since(&self, earlier: SystemTime) -> Result<Duration, SystemTimeError> {
        self.0.checked_sub(earlier.0).ok_or(SystemTimeError(earlier.0.saturating_sub(self.0)))
    }
}

#[derive(Clone, Debug)]
pub struct SystemTimeError(Duration);

impl SystemTimeError {
    pub fn duration(&self) -> Duration { self.0 }
}
impl fmt::Display for SystemTimeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { f.write_str("second time provided was later than self") }
}
impl core::error::Error for SystemTimeError {}
