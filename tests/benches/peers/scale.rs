//! A host with thousands of bindings, and one whose guests spin.

use std::time::Duration;

use paddock_tests::Channel;
use paddock_tests::timing::{race, wanted};
use paddock_tests::toml::binding;
use serde_json::json;

use crate::contender::{Contender, ECHO};
use crate::footprint::memory_kib;
use crate::report::Figure::{Kib, Time};
use crate::report::{Report, Target};
use crate::stdio::LENGTH;

/// `B1`, `B2` and so on, with `Echo` last.
fn echo_bindings(count: usize, more: &str) -> Contender {
    let names = (1..count).map(|it| format!("B{it}")).chain(["Echo".into()]);
    Contender::paddock(&names.map(|it| binding(&it, "echo", more)).collect::<String>(), ECHO)
}

pub fn live_bindings(report: &Report) {
    const COUNT: usize = 5000;
    let (memory, call) = ("live/5000/rss-each", "live/5000/call");
    if !wanted(memory) && !wanted(call) {
        return;
    }
    let hosts = [echo_bindings(COUNT, ""), echo_bindings(1, "")];
    let [mut many, mut one] = hosts.each_ref().map(|it| it.start(Channel::Pipes));
    for index in 1..COUNT {
        many.echoes(&format!("EchoService_B{index}_ToEcho"), "hello")();
    }
    let added = memory_kib(many.server_id(), "Rss") - memory_kib(one.server_id(), "Rss");
    report.row(memory, Kib(added / (COUNT - 1) as f64), Target::bound(Kib(256.0)), None);

    let times = race(LENGTH, [&mut many.echoes(ECHO, "hello"), &mut one.echoes(ECHO, "hello")]);
    let [many, one] = times.map(|it| Time(it.median()));
    report.row(call, many, Target::one_binding(one, 1.0 / 1.1), None);
}

pub fn configured_bindings(report: &Report) {
    let name = "configured/10000";
    if wanted(name) {
        let host = echo_bindings(10_000, "auto-initialize = false");
        let [times] = race(LENGTH, [&mut || host.first_result()]);
        let bound = Time(Duration::from_millis(500));
        report.row(name, Time(times.median()), Target::bound(bound), None);
    }
}

pub fn neighbour(report: &Report) {
    let name = "neighbour/p99";
    if !wanted(name) {
        return;
    }
    let spinners = ["A", "B", "C", "D"];
    let config =
        binding("Echo", "echo", "") + &spinners.map(|it| binding(it, "probe", "")).concat();
    let mut host = Contender::paddock(&config, ECHO);
    // The probes' greetings would break up the table.
    host.project = host.project.with_variable("PADDOCK_LOG", "warn");
    let mut client = host.start(Channel::Pipes);
    for spinner in spinners {
        let call = |method| json!({ "name": format!("ProbeService_{spinner}_{method}") });
        let (count, _) = client.ask("tools/call", &call("ToCount").to_string());
        assert_eq!(count["content"][0]["text"], "1");
        client.begin("tools/call", &call("ToSpin").to_string());
    }
    let mut echo = client.echoes(ECHO, "hello");
    // Back to back, the quick calls between two stalls would be nearly all of the samples.
    let mut paced = || {
        std::thread::sleep(Duration::from_millis(1));
        echo()
    };
    let [times] = race(LENGTH * 2, [&mut paced]);
    let bound = Time(Duration::from_millis(5));
    report.row(name, Time(times.percentile(99)), Target::bound(bound), None);
    report.detail("median", Time(times.median()));
}
