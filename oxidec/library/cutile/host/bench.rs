//! Times work on a stream, with events.
#![incomplete]

use super::api;
use super::error::Error;
use super::tensor::Tensor;
use cuda_async::prelude::DeviceOp;
use cuda_core::Stream;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// `rep` is how long the timed runs should take together, which `min_reps` and `max_reps` overrule.
#[derive(Clone, Debug)]
pub struct BenchOptions { pub warmup: Duration, pub rep: Duration, pub min_reps: usize, pub max_reps: usize, pub clear_l2: bool }

impl Default for BenchOptions {
    fn default() -> Self {
        let [warmup, rep] = [25, 100].map(Duration::from_millis);
        Self { warmup, rep, min_reps: 5, max_reps: 1000, clear_l2: true }
    }
}

#[derive(Clone, Debug)]
pub struct Measurement(Vec<f32>);

impl Measurement {
    pub fn times_ms(&self) -> &[f32] { &self.0 }
    pub fn reps(&self) -> usize { self.0.len() }
    pub fn min_ms(&self) -> f32 { self.quantile_ms(0.0) }
    pub fn median_ms(&self) -> f32 { self.quantile_ms(0.5) }
    pub fn mean_ms(&self) -> f32 { self.0.iter().sum::<f32>() / self.reps() as f32 }

    /// Interpolates between neighbouring times.
    pub fn quantile_ms(&self, share: f32) -> f32 {
        let (mut times, last) = (self.0.clone(), self.reps() - 1);
        times.sort_unstable_by(f32::total_cmp);
        let place = share.clamp(0.0, 1.0) * last as f32;
        let (below, above) = (times[place as usize], times[last.min(place as usize + 1)]);
        below + (above - below) * place.fract()
    }
}

type Work<'a> = &'a mut dyn FnMut(&Arc<Stream>) -> Result<(), Error>;

pub fn do_bench<F>(stream: &Arc<Stream>, options: &BenchOptions, mut work: F) -> Result<Measurement, Error>
where
    F: FnMut(&Arc<Stream>) -> Result<(), Error>,
{
    let [only] = in_turns(stream, options, [&mut work])?;
    Ok(only)
}

pub fn do_bench_paired<A, B>(stream: &Arc<Stream>, options: &BenchOptions, mut first: A, mut second: B) -> Result<(Measurement, Measurement), Error>
where
    A: FnMut(&Arc<Stream>) -> Result<(), Error>,
    B: FnMut(&Arc<Stream>) -> Result<(), Error>,
{
    let [first, second] = in_turns(stream, options, [&mut first, &mut second])?;
    Ok((first, second))
}

/// The first round compiles, so the warm-up starts after it.
fn in_turns<const N: usize>(stream: &Arc<Stream>, options: &BenchOptions, mut sides: [Work; N]) -> Result<[Measurement; N], Error> {
    round(stream, &mut sides, &mut None)?;
    let (start, cache) = (Instant::now(), stream.device().l2_cache_size_bytes()?);
    let mut latest = round(stream, &mut sides, &mut None)?;
    while start.elapsed() < options.warmup {
        latest = round(stream, &mut sides, &mut None)?;
    }
    let wanted = options.rep.as_secs_f32() * 1e3 * N as f32 / latest.iter().sum::<f32>();
    let mut filler = if options.clear_l2 && cache > 0 { Some(api::zeros(&[2 * cache]).sync_on(stream)?) } else { None };
    let mut found = [(); N].map(|()| Measurement(Vec::new()));
    for _ in 0..(wanted as usize).min(options.max_reps).max(options.min_reps).max(1) {
        for (side, time) in found.iter_mut().zip(round(stream, &mut sides, &mut filler)?) {
            side.0.push(time);
        }
    }
    Ok(found)
}

/// Writing `filler` pushes all else out of L2.
fn round<const N: usize>(stream: &Arc<Stream>, sides: &mut [Work; N], filler: &mut Option<Tensor<u8>>) -> Result<[f32; N], Error> {
    let mut times = [0.0; N];
    for (time, work) in times.iter_mut().zip(sides) {
        if let Some(tensor) = filler.take() {
            *filler = Some(unsafe { api::fill(tensor, 0).async_on(stream) }?);
        }
        let start = stream.record_event()?;
        work(stream)?;
        let end = stream.record_event()?;
        end.synchronize()?;
        *time = start.elapsed_ms(&end)?;
    }
    Ok(times)
}
