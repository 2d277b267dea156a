//! 200 HTTP clients through 50 reloads, and then in 60 waves that are too much for the host.

use std::time::Instant;

use paddock_tests::{Tally, crowd, overload};

fn report(what: &str, run: impl FnOnce() -> Tally) {
    let start = Instant::now();
    let Tally { answered, refused, memory_kib } = run();
    println!("{what}: {answered} calls answered and {refused} refused in {:.1?}", start.elapsed());
    let tenths: Vec<_> = memory_kib.chunks(memory_kib.len() / 10).flat_map(<[_]>::last).collect();
    println!("  memory after each tenth, KiB: {tenths:?}");
}

fn main() {
    report("200 clients, 50 reloads", || crowd(200, 50));
    report("200 clients, 60 waves of overload", || overload(200, 60));
}
