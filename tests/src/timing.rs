//! What the benchmarks print.

use std::time::Duration;

/// Prints the median and the 99th percentile, after a tenth as many runs to warm up.
pub fn report_times(work: &str, runs: usize, run: impl FnMut() -> Duration) {
    let mut times: Vec<_> = std::iter::repeat_with(run).take(runs + runs / 10).collect();
    let times = &mut times[runs / 10..];
    times.sort();
    println!("{work:44}{:>10.1?}{:>10.1?}{runs:>8}", times[runs / 2], times[runs * 99 / 100]);
}
