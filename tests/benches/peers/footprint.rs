//! What a server takes of memory, and of the processor while it has nothing to do.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::thread::sleep;
use std::time::Duration;

use paddock_tests::timing::{timed, wanted};
use paddock_tests::{Channel, MODERN};
use serde_json::json;

use crate::contender::{Contender, ECHO};
use crate::report::Figure::{Kib, PercentOfCore};
use crate::report::{Report, Target};

/// A process's `Rss` or `Pss`.
pub fn memory_kib(process: u32, field: &str) -> f64 {
    let totals =
        fs::read_to_string(format!("/proc/{process}/smaps_rollup")).expect("it is running");
    let size = totals.lines().find_map(|it| it.strip_prefix(field)?.strip_prefix(':'));
    size.and_then(|it| it.trim_end_matches("kB").trim().parse().ok()).expect("Linux reports it")
}

/// On stdio, from a warm cache, after 1,000 calls.
pub fn memory(report: &Report) {
    let rows = [("memory/rss", "Rss"), ("memory/pss", "Pss")];
    if !rows.iter().any(|(name, _)| wanted(name)) {
        return;
    }
    let all = [Contender::sdk_guest(), Contender::act("rust"), Contender::typescript()];
    let clients = all.each_ref().map(|contender| {
        contender.first_result();
        let mut client = contender.start(Channel::Pipes);
        std::iter::repeat_with(client.echoes(contender.tool, "hello")).take(1000).for_each(drop);
        client
    });
    for (name, field) in rows {
        let [ours, act, typescript] =
            clients.each_ref().map(|it| Kib(memory_kib(it.server_id(), field)));
        report.row(name, ours, Target::act(act, 1.0), Some(typescript));
    }
}

/// For five seconds, from a second after a call.
pub fn idle(report: &Report) {
    if wanted("idle/stdio") {
        let host = Contender::sdk_guest();
        let client = host.start(Channel::Pipes);
        watch(report, "idle/stdio", client.server_id());
    }
    if wanted("idle/http") {
        let contender = Contender::sdk_guest();
        let host = contender.project.serve_http();
        assert_eq!(host.operator.mcp(MODERN).call(ECHO, json!({ "text": "hi" })).text(), "hi");
        watch(report, "idle/http", host.process.id());
    }
}

fn watch(report: &Report, name: &str, process: u32) {
    sleep(Duration::from_secs(1));
    let before = nanoseconds_run(process);
    let ((), elapsed) = timed(|| sleep(Duration::from_secs(5)));
    let after = nanoseconds_run(process);
    let used: u64 = after.iter().map(|(it, total)| total - before.get(it).unwrap_or(&0)).sum();
    let share = 100.0 * Duration::from_nanos(used).div_duration_f64(elapsed);
    report.row(name, PercentOfCore(share), Target::bound(PercentOfCore(0.1)), None);
}

/// By each thread, since the process's own total is in steps of 10 ms.
fn nanoseconds_run(process: u32) -> HashMap<PathBuf, u64> {
    let threads = fs::read_dir(format!("/proc/{process}/task")).expect("it is running");
    let totals = threads.flatten().filter_map(|thread| {
        let figures = fs::read_to_string(thread.path().join("schedstat")).ok()?;
        Some((thread.path(), figures.split(' ').next()?.parse().ok()?))
    });
    let totals: HashMap<_, _> = totals.collect();
    assert!(totals.values().any(|it| *it > 0), "this kernel keeps no schedstat");
    totals
}
