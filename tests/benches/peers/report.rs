//! Judges each figure against its target, and prints it.

use std::fmt;
use std::time::Duration;

use paddock_tests::timing::Table;

pub const LEGEND: &str = "
Times are medians, except in p99 rows. The ratio is how many times better Paddock's figure is than the
one that it is held against. Client and server share one core in the echo, large, start, fresh, bridge
and live rows. RSS is all of a server's resident pages, mapped files included; PSS divides each shared
page among the processes that map it.";

#[derive(Clone, Copy)]
pub enum Figure {
    Time(Duration),
    CallsASecond(f64),
    Kib(f64),
    PercentOfCore(f64),
}

impl Figure {
    /// Less is better.
    fn cost(self) -> f64 {
        match self {
            Self::Time(time) => time.as_secs_f64(),
            Self::CallsASecond(rate) => rate.recip(),
            Self::Kib(amount) | Self::PercentOfCore(amount) => amount,
        }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Time(time) => write!(out, "{time:.1?}"),
            Self::CallsASecond(rate) => write!(out, "{rate:.0}/s"),
            Self::Kib(size) => write!(out, "{size:.0} KiB"),
            Self::PercentOfCore(share) => write!(out, "{share:.3}%"),
        }
    }
}

/// What a figure is held against, and how many times better it must be.
pub struct Target {
    against: &'static str,
    figure: Figure,
    ratio: f64,
}

impl Target {
    pub fn act(figure: Figure, ratio: f64) -> Self {
        Self { against: "ACT", figure, ratio }
    }

    pub fn one_binding(figure: Figure, ratio: f64) -> Self {
        Self { against: "one binding", figure, ratio }
    }

    pub fn bound(figure: Figure) -> Self {
        Self { against: "bound", figure, ratio: 1.0 }
    }
}

pub struct Report(Table<7>);

impl Report {
    pub fn new() -> Self {
        Self(Table::new([
            ("row", 26),
            ("Paddock", 10),
            ("held against", 19),
            ("ratio", 6),
            ("target", 6),
            ("", 6),
            ("TypeScript", 10),
        ]))
    }

    pub fn row(&self, name: &str, ours: Figure, target: Target, typescript: Option<Figure>) {
        let ratio = target.figure.cost() / ours.cost();
        self.0.row([
            name,
            &ours.to_string(),
            &format!("{} {}", target.against, target.figure),
            &format!("{ratio:.2}"),
            &format!("{:.2}", target.ratio),
            if ratio >= target.ratio { "met" } else { "MISSED" },
            &typescript.map(|it| it.to_string()).unwrap_or_default(),
        ]);
    }

    /// A figure that explains the row before it.
    pub fn detail(&self, name: &str, figure: Figure) {
        self.0.row([&format!("  {name}"), &figure.to_string(), "", "", "", "", ""]);
    }
}
