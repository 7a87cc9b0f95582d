//! What the benchmarks share.

pub mod workloads;
