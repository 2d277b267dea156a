//! Races a row's two sizes, and prints them.

use std::time::Duration;

use paddock_tests::timing::{Table, race, wanted};

use crate::door::INTERFACES;
use crate::stage::Stage;

const LENGTH: Duration = Duration::from_millis(400);

pub const LEGEND: &str = "
Times are medians, on all cores. A growth of about 10 is work in proportion to the size, and one over 15
is marked. A cli row starts a process, with a host of its own, for each run.";

/// The usual size, and what it counts.
pub type Size = (usize, &'static str);

pub struct Report(Table<6>);

impl Report {
    pub fn new() -> Self {
        Self(Table::new([
            ("row", 34),
            ("usual size", 16),
            ("usual", 10),
            ("ten times", 10),
            ("growth", 6),
            ("", 5),
        ]))
    }

    /// A row whose `prepare` returns, for a size, what does the work once and gives its time.
    pub fn row<Run>(&self, name: &str, (size, unit): Size, prepare: impl Fn(usize) -> Run)
    where
        Run: FnMut() -> Duration,
    {
        if !wanted(name) {
            return;
        }
        let times = race(LENGTH, [&mut prepare(size), &mut prepare(size * 10)]);
        let [usual, large] = times.map(|it| it.median());
        let growth = large.div_duration_f64(usual);
        self.0.row([
            name,
            &format!("{size} {unit}"),
            &format!("{usual:.1?}"),
            &format!("{large:.1?}"),
            &format!("{growth:.1}"),
            if growth > 15.0 { "STEEP" } else { "" },
        ]);
    }

    /// A row for each interface, of the call that `stage` sets up for a size.
    pub fn calls(&self, work: &str, size: Size, stage: impl Fn(usize) -> Stage) {
        for (name, interface) in INTERFACES {
            self.row(&format!("{work}/{name}"), size, |size| stage(size).through(interface));
        }
    }
}
