//! What the benchmarks share: a stdio client, a way to sample, and a table.

mod sample;
mod stdio;
mod table;
pub mod upstream;

use std::process::Command;
use std::time::Duration;

pub use sample::{Times, race, timed};
pub use stdio::StdioClient;
pub use table::{Table, report_times, wanted};

use crate::{Project, paths};

/// A project whose machine code outlasts the run. Unlike [`Project::new`], it compiles nothing first.
pub fn project(config: &str) -> Project {
    Project::sharing_code(config, &paths::profile_folder().join("test-code-cache"))
}

/// Runs a command that must succeed. Unlike the harness's own way, it neither polls nor gives up.
pub fn output_of(command: &mut Command) -> (String, Duration) {
    let (output, elapsed) = timed(|| command.output().expect("it starts"));
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(output.status.success(), "{command:?} failed: {stdout:.500}{stderr}");
    (stdout.into_owned(), elapsed)
}

/// Runs the work, and every process that it starts, on one core. Otherwise the time to wake
/// another core hides everything else.
pub fn on_one_core<T>(work: impl FnOnce() -> T) -> T {
    let status = std::fs::read_to_string("/proc/self/status").expect("this is Linux");
    let cores = status.lines().find_map(|it| it.strip_prefix("Cpus_allowed_list:"));
    let cores = cores.expect("Linux reports it").trim();
    pin(cores.split([',', '-']).next().expect("there is a core"));
    let value = work();
    pin(cores);
    value
}

fn pin(cores: &str) {
    let id = std::process::id().to_string();
    let output = Command::new("taskset").args(["--pid", "--cpu-list", cores, &id]).output();
    assert!(output.expect("taskset, from util-linux, is needed").status.success());
}

/// Paragraphs in which little needs escaping.
pub fn prose(bytes: usize) -> String {
    let sentence = "The horses came down to the gate at dusk, and waited there for their hay. ";
    repeated(&(sentence.repeat(8) + "\n"), bytes)
}

/// Short lines with quotes, so that JSON escapes a character in every thirteen.
pub fn quotes(bytes: usize) -> String {
    repeated("Some words, a \"quote\" and a line's end.\n", bytes)
}

fn repeated(part: &str, bytes: usize) -> String {
    part.chars().cycle().take(bytes).collect()
}
