//! Times each kind of work through each interface, at a usual size and at ten times that.
//!
//! Words after `--` choose the rows whose names hold one of them.

mod builtins;
mod door;
mod guests;
mod hosting;
mod messaging;
mod report;
mod stage;

use paddock_tests::timing::upstream;

use report::Report;

fn main() {
    if std::env::args().any(|it| it == upstream::FLAG) {
        return upstream::serve();
    }
    let report = Report::new();
    guests::echoes(&report);
    guests::languages(&report);
    guests::requests(&report);
    guests::files(&report);
    guests::lasting(&report);
    builtins::host(&report);
    builtins::notes(&report);
    builtins::workers(&report);
    messaging::chat(&report);
    messaging::contact(&report);
    messaging::web_service(&report);
    hosting::tool_lists(&report);
    hosting::reloads(&report);
    hosting::wake_ups(&report);
    hosting::commands(&report);
    println!("{}", report::LEGEND);
}
