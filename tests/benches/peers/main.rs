//! Holds Paddock, with its defaults, to its targets against ACT and the TypeScript SDK.
//!
//! Words after `--` choose the rows whose names hold one of them.

mod contender;
mod footprint;
mod http;
mod load;
mod report;
mod scale;
mod stdio;

use paddock_tests::timing::{on_one_core, upstream};

use report::Report;

fn main() {
    if std::env::args().any(|it| it == upstream::FLAG) {
        return upstream::serve();
    }
    let report = Report::new();
    on_one_core(|| {
        stdio::round_trips(&report);
        stdio::starts(&report);
        stdio::fresh_instances(&report);
        stdio::bridge(&report);
        scale::live_bindings(&report);
    });
    scale::configured_bindings(&report);
    scale::neighbour(&report);
    http::load(&report);
    footprint::memory(&report);
    footprint::idle(&report);
    println!("{}", report::LEGEND);
}
