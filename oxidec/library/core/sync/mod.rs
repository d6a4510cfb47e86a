//! Synchronisation between threads.
#![incomplete]

pub mod atomic;
