//! Round trips and start-up on stdio.

use std::time::Duration;

use paddock_tests::Channel;
use paddock_tests::timing::{Times, prose, quotes, race, upstream, wanted};
use paddock_tests::toml::binding;

use crate::contender::{Contender, ECHO};
use crate::report::Figure::{self, Time};
use crate::report::{Report, Target};

pub const LENGTH: Duration = Duration::from_secs(2);

/// The contenders' median round trips with this text.
fn echoes<const N: usize>(all: [Contender; N], channel: Channel, text: &str) -> [Duration; N] {
    let mut clients = all.each_ref().map(|it| (it.start(channel), it.tool));
    let mut runs = clients.each_mut().map(|(client, tool)| client.echoes(tool, text));
    race(LENGTH, runs.each_mut().map(|it| it as _)).each_ref().map(Times::median)
}

/// The contenders' median times from start to first result. Warming up fills their caches.
fn first_results<const N: usize>(all: [Contender; N]) -> [Figure; N] {
    let mut runs = all.each_ref().map(|it| || it.first_result());
    race(LENGTH * 2, runs.each_mut().map(|it| it as _)).map(|it| Time(it.median()))
}

pub fn round_trips(report: &Report) {
    let texts = [
        ("echo", "hello".to_owned(), 2.5),
        ("large/prose", prose(1_000_000), 2.0),
        ("large/quotes", quotes(1_000_000), 2.0),
    ];
    let guests: [(_, fn() -> _); 2] =
        [("sdk", Contender::sdk_guest), ("plain", Contender::plain_component)];
    for (work, text, ratio) in texts {
        for (wire, channel) in [("pipes", Channel::Pipes), ("sockets", Channel::SocketPairs)] {
            for (guest, paddock) in guests {
                let name = format!("{work}/{wire}/{guest}");
                if wanted(&name) {
                    let all = [paddock(), Contender::act("rust"), Contender::typescript()];
                    let [ours, act, typescript] = echoes(all, channel, &text).map(Time);
                    report.row(&name, ours, Target::act(act, ratio), Some(typescript));
                }
            }
        }
    }
}

pub fn starts(report: &Report) {
    if wanted("start/rust") {
        let [ours, act] = first_results([Contender::sdk_guest(), Contender::act("rust")]);
        // Apart, since its turns are so long that the others would get few.
        let [typescript] = first_results([Contender::typescript()]);
        report.row("start/rust", ours, Target::act(act, 2.0), Some(typescript));
    }
    if wanted("start/python") {
        let [ours, act] = first_results([Contender::python_guest(), Contender::act("python")]);
        report.row("start/python", ours, Target::act(act, 8.0), None);
    }
}

pub fn fresh_instances(report: &Report) {
    let name = "fresh/lifetime-call";
    if wanted(name) {
        let paddock = Contender::paddock(&binding("Echo", "echo", "lifetime = 'call'"), ECHO);
        let [ours, act] = echoes([paddock, Contender::act("rust")], Channel::Pipes, "hello");
        report.row(name, Time(ours), Target::act(Time(act), 0.5), None);
    }
}

pub fn bridge(report: &Report) {
    let name = "bridge/added";
    if wanted(name) {
        let all = [
            Contender::paddock(&upstream::bridge(), upstream::BRIDGED),
            Contender::program(upstream::words().map(Into::into).into()),
            Contender::act("rust"),
        ];
        let [bridged, direct, act] = echoes(all, Channel::Pipes, "hello");
        report.row(name, Time(bridged.saturating_sub(direct)), Target::act(Time(act), 1.0), None);
        report.detail("through McpService", Time(bridged));
        report.detail("the upstream alone", Time(direct));
    }
}
