//! Chooses among configurations by timing each.
#![incomplete]

use super::bench::{BenchOptions, do_bench};
use super::error::Error;
use cuda_core::Stream;
use std::sync::Arc;
use std::time::{Duration, Instant};

const TIMING: BenchOptions = BenchOptions { warmup: Duration::ZERO, rep: Duration::ZERO, min_reps: 9, max_reps: 9, clear_l2: false };

#[derive(Clone, Debug, PartialEq)]
pub enum ParamValue { Int(i64), Str(String) }

#[derive(Clone, Debug)]
pub struct Config { pub id: String, values: Vec<(String, ParamValue)> }

#[lacks(str)]
impl Config {
    pub fn new<Name: Into<String>>(values: impl IntoIterator<Item = (Name, ParamValue)>) -> Self {
        let values: Vec<(String, ParamValue)> = values.into_iter().map(|(name, value)| (name.into(), value)).collect();
        let mut id = String::new();
        for (name, value) in &values {
            let separator = if id.is_empty() { "" } else { "," };
            match value {
                ParamValue::Int(value) => id += &format!("{separator}{name}={value}"),
                ParamValue::Str(value) => id += &format!("{separator}{name}={value}"),
            }
        }
        Self { id, values }
    }

    pub fn int(&self, name: &str) -> Option<i64> {
        match self.values.iter().find(|(each, _)| each.as_str() == name)? {
            (_, ParamValue::Int(value)) => Some(*value),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub enum TrialState {
    Measured { median_ms: f32 },
    Invalid { reason: String },
}

#[derive(Clone, Debug)]
pub struct Trial { pub config_id: String, pub state: TrialState }

#[derive(Debug)]
pub struct Output { pub trials: Vec<Trial>, pub best: Option<Config> }

pub struct Autotuner { configs: Vec<Config>, filters: Vec<Box<dyn Fn(&Config) -> bool>>, budget: Option<Duration>, timing: BenchOptions }

#[lacks(log, run_with)]
impl Autotuner {
    pub fn new(_name: &str) -> Self { Self { configs: Vec::new(), filters: Vec::new(), budget: None, timing: TIMING } }
    pub fn configs(self, configs: Vec<Config>) -> Self { Self { configs, ..self } }
    pub fn bench(self, timing: BenchOptions) -> Self { Self { timing, ..self } }
    pub fn budget(self, budget: Duration) -> Self { Self { budget: Some(budget), ..self } }

    pub fn prune(mut self, keep: impl Fn(&Config) -> bool + 'static) -> Self {
        self.filters.push(Box::new(keep));
        self
    }

    /// `setup` gives the launch to time. A configuration for which either fails is passed over.
    pub fn run<Setup, Launch>(self, stream: &Arc<Stream>, mut setup: Setup) -> Result<Output, Error>
    where
        Setup: FnMut(&Arc<Stream>, &Config) -> Result<Launch, Error>,
        Launch: FnMut(&Arc<Stream>) -> Result<(), Error>,
    {
        let (start, mut least) = (Instant::now(), f32::INFINITY);
        let mut output = Output { trials: Vec::new(), best: None };
        for config in self.configs.iter().filter(|config| self.filters.iter().all(|keep| keep(config))) {
            if output.best.is_some() && self.budget.is_some_and(|budget| start.elapsed() > budget) {
                break;
            }
            let state = match setup(stream, config).and_then(|launch| do_bench(stream, &self.timing, launch)) {
                Ok(times) => {
                    let median_ms = times.median_ms();
                    if median_ms < least {
                        (least, output.best) = (median_ms, Some(config.clone()));
                    }
                    TrialState::Measured { median_ms }
                }
                Err(error) => TrialState::Invalid { reason: error.to_string() },
            };
            output.trials.push(Trial { config_id: config.id.clone(), state });
        }
        Ok(output)
    }
}
