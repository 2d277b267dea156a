//! Prints a benchmark's rows as they come, and chooses which to run.

use std::time::Duration;

use super::Times;

/// Whether the row's name holds one of the words on the command line, if there are any.
pub fn wanted(row: &str) -> bool {
    // Cargo adds `--bench`.
    let words: Vec<_> = std::env::args().skip(1).filter(|it| !it.starts_with("--")).collect();
    words.is_empty() || words.iter().any(|it| row.contains(it))
}

pub struct Table<const N: usize> {
    widths: [usize; N],
}

impl<const N: usize> Table<N> {
    /// Prints the headings, each of which comes with its column's width.
    pub fn new(columns: [(&str, usize); N]) -> Self {
        let table = Self { widths: columns.map(|(_, width)| width) };
        table.row(columns.map(|(heading, _)| heading));
        table
    }

    pub fn row(&self, cells: [&str; N]) {
        let mut columns = cells.into_iter().zip(self.widths);
        let name = columns.next().map(|(cell, width)| format!("{cell:width$}"));
        let figures = columns.map(|(cell, width)| format!(" {cell:>width$}"));
        println!("{}", name.into_iter().chain(figures).collect::<String>().trim_end());
    }
}

/// Prints the median and the 99th percentile, after a tenth as many runs to warm up.
pub fn report_times(work: &str, runs: usize, run: impl FnMut() -> Duration) {
    let times = Times(std::iter::repeat_with(run).take(runs + runs / 10).skip(runs / 10).collect());
    println!("{work:44}{:>10.1?}{:>10.1?}{runs:>8}", times.median(), times.percentile(99));
}
